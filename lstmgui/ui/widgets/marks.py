"""What a Plot draws, drawn in the widget's pixels with ordinary pens.

pyqtgraph's own items use cosmetic pens, which stay hairlines when a plot is enlarged and which some SVG
viewers draw as slabs. They also work out their bounds to the pixel, which costs milliseconds.
"""

from bisect import insort

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPaintEngine,
    QPainter,
    QPen,
    QPolygonF,
    QTransform,
)
from PySide6.QtWidgets import QGraphicsView

from lstmgui.nn.functions import Array

FARTHEST = 1e5  # pixels: Qt drops a shape that reaches very far beyond the widget
MOST_JOINED = 100  # points: a longer line is far quicker as separate segments


class MarkSheet(pg.GraphicsObject):
    """All the marks of one plot. Qt asks each item of a scene many questions, so they share one item."""

    def __init__(self, view: pg.ViewBox, widget: QGraphicsView) -> None:
        super().__init__()
        self._widget = widget
        self.area: QRectF = view.viewRect()
        self._marks: list[Mark] = []  # the lowest first
        view.addItem(self, ignoreBounds=True)

    def add(self, mark: "Mark") -> None:
        insort(self._marks, mark, key=lambda each: each.level)

    def cover(self, area: QRectF) -> None:
        self.prepareGeometryChange()
        self.area = area

    def redraw(self, area: QRectF | None = None) -> None:
        """All of it, or else this area of the data."""
        changed = self.area if area is None else area & self.area
        in_widget = (self.sceneTransform() * self._widget.viewportTransform()).mapRect(changed)
        self._widget.viewport().update(in_widget.toAlignedRect().adjusted(-1, -1, 1, 1))

    def boundingRect(self) -> QRectF:
        return self.area

    def paint(self, painter: QPainter, *_: object) -> None:
        to_pixels = painter.worldTransform()
        painter.setWorldTransform(QTransform())
        for mark in self._marks:
            if mark.is_shown:
                painter.save()
                mark.draw(painter, to_pixels)
                painter.restore()


class Mark:
    def __init__(self, sheet: MarkSheet, level: int) -> None:
        """One of a higher `level` is drawn over it."""
        self._sheet = sheet
        self.level = level
        self.is_shown = False
        sheet.add(self)

    def set_shown(self, is_shown: bool) -> None:
        if is_shown != self.is_shown:
            self.is_shown = is_shown
            self._sheet.redraw()

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        raise NotImplementedError


def _pixels(to_pixels: QTransform, x: Array, y: Array) -> tuple[list[float], list[float]]:
    with np.errstate(all="ignore"):
        across = x * to_pixels.m11() + to_pixels.dx()
        down = y * to_pixels.m22() + to_pixels.dy()
    return across.clip(-FARTHEST, FARTHEST).tolist(), down.clip(-FARTHEST, FARTHEST).tolist()


class Polyline(Mark):
    _pen = QPen()
    _pieces: tuple[tuple[Array, Array], ...] = ()

    def set_points(self, x: Array, y: Array, pen: QPen) -> None:
        """NaN leaves a gap."""
        known = np.concatenate(([False], ~np.isnan(y), [False]))
        edges = np.flatnonzero(known[1:] != known[:-1]).reshape(-1, 2).tolist()
        self._pieces = tuple((x[start:end], y[start:end]) for start, end in edges if end - start > 1)
        self._pen = pen
        self._sheet.redraw()

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self._pen)
        to_file = painter.paintEngine().type() == QPaintEngine.Type.SVG
        for piece in self._pieces:
            x, y = _pixels(to_pixels, *piece)
            if len(x) <= MOST_JOINED or to_file or self._pen.style() != Qt.PenStyle.SolidLine:
                painter.drawPolyline(QPolygonF([*map(QPointF, x, y)]))
            else:
                painter.drawLines([*map(QLineF, x, y, x[1:], y[1:])])


class Dots(Mark):
    _points = QPolygonF()
    _pen = QPen()

    def set_points(self, x: Array, y: Array, colour: str | QColor, size: float) -> None:
        self._points = QPolygonF([*map(QPointF, x.tolist(), y.tolist())])
        self._pen = QPen(QColor(colour), size, c=Qt.PenCapStyle.RoundCap)
        self._sheet.redraw()

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        points = to_pixels.map(self._points)
        radius = self._pen.widthF() / 2
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if painter.paintEngine().type() == QPaintEngine.Type.SVG:  # where a point would be a very short line
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._pen.color())
            for point in points.toList():
                painter.drawEllipse(point, radius, radius)
        else:
            painter.setPen(self._pen)
            painter.drawPoints(points)


class Bars(Mark):
    _colour = QColor()
    _corners: tuple[tuple[Array, Array], ...] = ((np.zeros(0), np.zeros(0)),) * 2

    def set_bars(self, at: Array, size: Array, width: float, colour: str | QColor, horizontal: bool) -> None:
        corners = ((at - width / 2, np.zeros_like(size)), (at + width / 2, size))
        self._corners = tuple((y, x) if horizontal else (x, y) for x, y in corners)
        self._colour = QColor(colour)
        self._sheet.redraw()

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        starts, ends = (map(QPointF, *_pixels(to_pixels, *corner)) for corner in self._corners)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self._colour)
        painter.drawRects([QRectF(*corners).normalized() for corners in zip(starts, ends, strict=True)])


class Rule(Mark):
    _at = 0.0
    _vertical = False
    _pen = QPen()

    def set_place(self, at: float, vertical: bool, pen: QPen) -> None:
        if (at, vertical, pen) != (self._at, self._vertical, self._pen):
            self._at = at
            self._vertical = vertical
            self._pen = pen
            self._sheet.redraw()

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        area = self._sheet.area
        at = np.full(2, self._at)
        across = np.array([area.left(), area.right()])
        down = np.array([area.top(), area.bottom()])
        x, y = _pixels(to_pixels, *((at, down) if self._vertical else (across, at)))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self._pen)
        painter.drawLine(QLineF(x[0], y[0], x[1], y[1]))


class ShadedBand(Mark):
    _stretch = (0.0, 0.0)
    _shade = QColor()

    def set_stretch(self, start: float, end: float, shade: QColor) -> None:
        self._sheet.redraw(self._shaded())
        self._stretch = (start, end)
        self._shade = shade
        self._sheet.redraw(self._shaded())

    def _shaded(self) -> QRectF:
        start, end = self._stretch
        return QRectF(start, self._sheet.area.top(), end - start, self._sheet.area.height())

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        painter.fillRect(to_pixels.mapRect(self._shaded()), self._shade)


class Caption(Mark):
    """Words along the top, which end at a place on the x axis if there is room for that."""

    _end = 0.0
    _text = ""
    _colour = QColor()
    _font: QFont

    def set_words(self, end: float, text: str, colour: str, font: QFont) -> None:
        self._end = end
        self._text = text
        self._colour = QColor(colour)
        self._font = font
        self._sheet.redraw()

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        area = to_pixels.mapRect(self._sheet.area)
        metrics = QFontMetricsF(self._font)
        end = to_pixels.map(QPointF(self._end, 0)).x()
        start = max(area.left(), end - metrics.horizontalAdvance(self._text))
        painter.setFont(self._font)
        painter.setPen(self._colour)
        painter.drawText(QPointF(start, area.top() + metrics.ascent()), self._text)


class Outline(Mark):
    _box = QRectF()
    _pen = QPen()

    def set_box(self, box: QRectF, pen: QPen) -> None:
        if (box, pen) != (self._box, self._pen):
            self._box = box
            self._pen = pen
            self._sheet.redraw()

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        painter.setPen(self._pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(to_pixels.mapRect(self._box))


class HeatMap(Mark):
    """Where a value is not computed yet, hatching shows through."""

    _area = QRectF()
    _image: QImage | None = None
    _hatching = QBrush()

    def set_pixels(self, area: QRectF, rgba: Array | None, hatching: QBrush) -> None:
        self._area = area
        self._hatching = hatching
        self._image = None
        if rgba is not None:
            rows, columns, _ = rgba.shape
            self._bytes = rgba.tobytes()  # the image does not copy them
            self._image = QImage(self._bytes, columns, rows, 4 * columns, QImage.Format.Format_RGBA8888)
        self._sheet.redraw()

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        painter.setRenderHint(QPainter.RenderHint.NonCosmeticBrushPatterns)
        painter.fillRect(to_pixels.mapRect(self._area), self._hatching)
        if self._image:
            painter.setWorldTransform(to_pixels)  # which also turns it the right way up
            painter.drawImage(self._area, self._image)
