"""All that a workspace is given."""

from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from lstmgui.i18n import mark
from lstmgui.training.run import Run
from lstmgui.ui.state.preferences import Preferences
from lstmgui.ui.state.session import Session
from lstmgui.ui.state.stepper import Stepper
from lstmgui.ui.state.work import Work

if TYPE_CHECKING:
    from lstmgui.ui.compare.comparison import Comparison

Shared = TypeVar("Shared", bound=QObject)
WORKSPACES = {
    "data": mark("Data"),
    "step": mark("Step"),
    "train": mark("Train"),
    "generate": mark("Generate"),
    "neurons": mark("Neurons"),
    "compare": mark("Compare"),
}


class Context(QObject):
    workspace_changed = Signal()
    requested = Signal(str)  # a widget asks the window to trigger the action of this name (ui/actions.py)
    comparison_changed = Signal()
    closing = Signal()  # stop any process or timer of your own

    def __init__(self, run: Run, preferences: Preferences, window: QWidget) -> None:
        super().__init__(window)
        self.window = window  # the parent for dialogs
        self.preferences = preferences
        self.work = Work(self)
        self.session = Session(run, self.work, self)
        self.stepper = Stepper(self.session, self.work, self)
        self.workspace = "step"
        self.comparison: Comparison | None = None  # once Compare has been opened

    @property
    def comparing(self) -> "Comparison | None":
        """The comparison, while it is what the Train key is about."""
        return self.comparison if self.workspace == "compare" and not self.session.training else None

    def show(self, workspace: str) -> None:
        if workspace in WORKSPACES and workspace != self.workspace:
            self.workspace = workspace
            self.workspace_changed.emit()

    def shared(self, kind: type[Shared]) -> Shared:
        """The one object of its kind, made on first use, for state that must outlive the widgets."""
        found = self.findChild(kind)
        return found if found is not None else kind(self)

    def close(self) -> None:
        self.closing.emit()
        self.stepper.play(False)
        self.session.trainer.close()
        self.work.close()
