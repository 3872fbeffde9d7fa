from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget


class Panel(QWidget):
    """A view that redraws from the state it watches, and costs nothing while it is hidden."""

    def __init__(self, *watched: SignalInstance) -> None:
        super().__init__()
        self._stale = True
        for signal in watched:
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        raise NotImplementedError

    def invalidate(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        # Qt shows the innermost widgets first, but an outer panel decides whether an inner one still applies.
        if not self._is_in_stale_panel():
            for panel in (self, *self.findChildren(Panel)):
                if panel._stale:
                    panel.invalidate()

    def _is_in_stale_panel(self) -> bool:
        outer = self.parentWidget()
        while outer and not (isinstance(outer, Panel) and outer._stale):
            outer = outer.parentWidget()
        return outer is not None
