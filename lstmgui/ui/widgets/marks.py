"""Dots and bands for a Plot. pyqtgraph's own work out their bounds to the pixel, which costs milliseconds."""

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, QTransform

from lstmgui.nn.functions import Array


class Mark(pg.GraphicsObject):
    """It claims the whole of the view."""

    def __init__(self, view: pg.ViewBox) -> None:
        super().__init__()
        self._area: QRectF = view.viewRect()

    def cover(self, area: QRectF) -> None:
        self.prepareGeometryChange()
        self._area = area

    def boundingRect(self) -> QRectF:
        return self._area


class Dots(Mark):
    _points, _pen = QPolygonF(), QPen()

    def set_points(self, x: Array, y: Array, colour: str | QColor, size: float) -> None:
        self._points = QPolygonF([*map(QPointF, x.tolist(), y.tolist())])
        self._pen = QPen(QColor(colour), size, c=Qt.PenCapStyle.RoundCap)
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        points = painter.worldTransform().map(self._points)
        painter.setWorldTransform(QTransform())  # so that they are round
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self._pen)
        painter.drawPoints(points)


class Band(Mark):
    _stretch, _shade = (0.0, 0.0), QColor()

    def set_stretch(self, start: float, end: float, shade: QColor) -> None:
        self._stretch, self._shade = (start, end), shade
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        start, end = self._stretch
        painter.fillRect(QRectF(start, self._area.top(), end - start, self._area.height()), self._shade)
