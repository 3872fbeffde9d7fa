"""Which controls are on offer: all of them, or only those that a lesson's step uses."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QLayout, QWidget

from lstmgui.ui.state.context import Context
from lstmgui.ui.widgets.controls import row

if TYPE_CHECKING:
    from lstmgui.lessons.uses import Uses


class Offered(QObject):
    """It only hides: the menus and the keys work whatever is on offer."""

    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.uses: Uses | None = None  # of the step on show
        self.everything = False  # the learner has asked for all the controls

    def follow(self, uses: "Uses | None") -> None:
        if uses != self.uses:
            self.uses = uses
            self.changed.emit()

    def offer_everything(self, everything: bool) -> None:
        self.everything = everything
        self.changed.emit()

    @property
    def narrowed(self) -> bool:
        return self.uses is not None and not self.everything

    @property
    def shows_arithmetic(self) -> bool:
        return self.uses is None or self.everything or self.uses.arithmetic

    def is_needed(self, place: str, title: str = "") -> bool:
        """By the step on show, so that it must not be folded away."""
        return self.uses is not None and self.uses.has(place, title)

    def shows(self, place: str, title: str = "") -> bool:
        return not self.narrowed or self.is_needed(place, title)

    def shows_tabs_over(self, tool: str) -> bool:
        """A learner who has opened some other tool needs the tabs to get back."""
        return self.shows("step.tools") or (self.uses is not None and tool not in self.uses.tools)


class WhenOffered(QWidget):
    """Holds a control, with its caption, and hides while a lesson's step does not use it."""

    def __init__(self, context: Context, control: QWidget, layout: QLayout) -> None:
        super().__init__()
        self._offered = context.shared(Offered)
        self._control = control
        self.setLayout(layout)
        self._offered.changed.connect(self._follow)
        if not self._is_offered():  # showing it before it has a parent would make it a window
            self.hide()

    def _is_offered(self) -> bool:
        return self._offered.shows(self._control.objectName(), self._control.accessibleName())

    def _follow(self) -> None:
        self.setVisible(self._is_offered())


def when_offered(context: Context, control: QWidget) -> WhenOffered:
    """For a control that has no caption."""
    return WhenOffered(context, control, row(control))
