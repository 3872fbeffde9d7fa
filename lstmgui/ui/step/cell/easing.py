"""The moment in which the picture moves from one step to the next. Nothing ever waits for it."""

from time import monotonic

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from lstmgui.ui.step.cell.flow import Flow, between
from lstmgui.ui.step.cell.screen import is_on_screen

SECONDS = 0.16
FRAME_MS = 16


class Easing:
    def __init__(self, view: QWidget) -> None:
        self._view = view
        self._start: Flow | None = None
        self._end: Flow | None = None
        self._began = 0.0
        self._next_frame = QTimer(view, singleShot=True, interval=FRAME_MS)
        self._next_frame.timeout.connect(view.update)

    def forget(self) -> None:
        """The next picture has nothing to do with the last one."""
        self._start = self._end = None

    def shown(self, flow: Flow, painter: QPainter) -> Flow:
        """What to paint now. Only the screen sees the way there: a picture that is taken shows the end."""
        if not is_on_screen(self._view, painter):
            return flow
        now = monotonic()
        if flow != self._end:
            is_hurried = now - self._began < SECONDS  # as under a held key, where easing would only blur
            self._start = None if is_hurried else self._end
            self._end = flow
            self._began = now
        progress = (now - self._began + FRAME_MS / 1000) / SECONDS  # the first frame already moves
        if self._start is None or progress >= 1:
            self._next_frame.stop()
            return flow
        self._next_frame.start()
        return between(self._start, flow, 1 - (1 - progress) ** 3)
