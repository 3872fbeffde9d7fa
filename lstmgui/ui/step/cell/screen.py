"""Painting for the screen, which may move and take short cuts, unlike painting for a saved picture."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QWidget


def is_on_screen(view: QWidget, painter: QPainter) -> bool:
    window = view.window()
    if proxy := window.graphicsProxyWidget():  # an enlarged panel
        window = proxy.scene().views()[0].window()
    store = window.backingStore()
    return store is not None and painter.paintEngine().paintDevice() is store.paintDevice()


class StillLayer:
    """A part of a picture that stays the same from step to step. The screen gets it as ready pixels."""

    def __init__(self, view: QWidget) -> None:
        self._view = view
        self._key: object = None
        self._pixels = QPixmap()

    def paint(self, painter: QPainter, draw: Callable[[QPainter], None], depends_on: object) -> None:
        view = self._view
        if view.window().graphicsProxyWidget() or not is_on_screen(view, painter):
            draw(painter)  # pixels would blur when magnified
            return
        ratio = view.devicePixelRatioF()
        if self._key != (depends_on, ratio):
            self._key = depends_on, ratio
            self._pixels = QPixmap(view.size() * ratio)
            self._pixels.setDevicePixelRatio(ratio)
            self._pixels.fill(Qt.GlobalColor.transparent)
            with QPainter(self._pixels) as own:
                own.setRenderHints(painter.renderHints())
                draw(own)
        painter.drawPixmap(0, 0, self._pixels)
