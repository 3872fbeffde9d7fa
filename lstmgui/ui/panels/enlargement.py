from PySide6.QtCore import QObject, Signal

from lstmgui.ui.state.context import Context


class Enlargement(QObject):
    """Which panel is to fill the window, by name. Each workspace keeps its own."""

    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._names: dict[str, str] = {}

    @property
    def name(self) -> str:
        return self._names.get(self._context.workspace, "")

    def choose(self, name: str) -> None:
        self._names[self._context.workspace] = name
        self.changed.emit()

    def clear(self) -> None:
        self.only("", "")

    def only(self, name: str, workspace: str) -> None:
        self._names = {workspace: name}
        self.changed.emit()
