"""What the network and the cell are both drawn with."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import pairwise
from typing import cast

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen, QPolygonF

from lstmgui.ui.theme import colours

NO_PEN = QPen(Qt.PenStyle.NoPen)
NO_BRUSH = QBrush()
BARB = 0.62  # half an arrowhead's width, for a length of 1
FINE = 20  # an arrow's sizes are rounded to 1/FINE of a pixel, so that similar arrows share a shape


def log_share(size: float, decades: tuple[int, int]) -> float:
    """Where a size lies on a log scale, from 0 to 1."""
    if not size > 0:
        return 0.0
    return max(0.0, min(1.0, (math.log10(size) - decades[0]) / (decades[1] - decades[0])))


def _towards(start: QPointF, end: QPointF, distance: float) -> QPointF:
    gap = end - start
    span = math.hypot(gap.x(), gap.y()) or 1
    return start + gap * (min(distance, span) / span)


def route(points: list[QPointF], radius: float = 10) -> QPainterPath:
    """Through the points, with rounded corners."""
    path = QPainterPath(points[0])
    for (before, corner), (_, after) in pairwise(pairwise(points)):
        path.lineTo(_towards(corner, before, radius))
        path.quadTo(corner, _towards(corner, after, radius))
    path.lineTo(points[-1])
    return path


@cache
def colour_of(name: str) -> QColor:
    return QColor(name)


@lru_cache(maxsize=1024)
def _inks(name: str | int, width: float) -> tuple[QPen, QBrush]:
    """Making these anew for every arrow would cost more than drawing it."""
    colour = QColor(name) if isinstance(name, str) else QColor.fromRgba(name)
    return QPen(colour, round(width, 1), c=Qt.PenCapStyle.FlatCap), QBrush(colour)


def inks(colour: str | QColor, width: float = 0) -> tuple[QPen, QBrush]:
    return _inks(colour if isinstance(colour, str) else colour.rgba(), width)


@lru_cache(maxsize=1024)
def _arrow_shape(points: tuple[tuple[float, float], ...], head: float) -> tuple[QPainterPath, QPainterPath]:
    *shaft, tip = (QPointF(*point) for point in points)
    base = _towards(tip, shaft[-1], head)
    across = QPointF(base.y() - tip.y(), tip.x() - base.x()) * BARB
    point = QPainterPath(tip)
    point.lineTo(base + across)
    point.lineTo(base - across)
    return route([*shaft, _towards(tip, shaft[-1], head * 0.9)]), point


@lru_cache(maxsize=256)
def _straight_shape(across: int, down: int, width: int, head: float) -> QPainterPath:
    """An arrow from the origin. `across`, `down` and `width` count in units of 1/FINE of a pixel."""
    tip = QPointF(across, down) / FINE
    base = _towards(tip, QPointF(), head)
    barb = QPointF(base.y() - tip.y(), tip.x() - base.x()) * BARB
    side = QPointF(-tip.y(), tip.x()) * (width / 2 / (math.hypot(across, down) or 1))
    shape = QPainterPath()
    shape.addPolygon(QPolygonF([side, base + side, base + barb, tip, base - barb, base - side, -side]))
    return shape


def arrow(painter: QPainter, points: list[QPointF], colour: str | QColor, width: float, head: float) -> None:
    """With its head at the last point."""
    head = round(head * 2) / 2
    pen, brush = inks(colour, width)
    if len(points) == 2:
        start, end = points
        reach = end - start
        shape = _straight_shape(round(reach.x() * FINE), round(reach.y() * FINE), round(width * FINE), head)
        painter.fillPath(shape.translated(start), brush)
        return
    shaft, point = _arrow_shape(tuple((each.x(), each.y()) for each in points), head)
    painter.strokePath(shaft, pen)
    painter.fillPath(point, brush)


def plate(
    painter: QPainter, area: QRectF, radius: float, fill: str | QColor, edge: QPen | None = None
) -> None:
    painter.setPen(edge or NO_PEN)
    painter.setBrush(inks(fill)[1])
    painter.drawRoundedRect(area, radius, radius)


def cross(painter: QPainter, centre: QPointF, arm: float, colour: str) -> None:
    """The mark of a dropped unit."""
    painter.setPen(QPen(QColor(colour), max(1.3, arm / 2.5), c=Qt.PenCapStyle.RoundCap))
    for reach in (QPointF(arm, arm), QPointF(arm, -arm)):
        painter.drawLine(centre - reach, centre + reach)


# An area's left, top, width and height, in one call to Qt.
measures = cast("Callable[[QRectF], tuple[float, float, float, float]]", QRectF.getRect)


def on_whole_pixels(area: QRectF) -> QRect:
    """Each edge is rounded by itself, so areas that touch neither overlap nor leave a seam."""
    x, y, width, height = measures(area)
    left, top = round(x), round(y)
    return QRect(left, top, round(x + width) - left, round(y + height) - top)


def around(centre: QPointF, width: float, height: float) -> QRectF:
    return QRectF(centre.x() - width / 2, centre.y() - height / 2, width, height)


def pass_colour(forward_done: bool, backward_done: bool) -> str:
    """That of the last pass to have reached something."""
    if backward_done:
        return colours().backward
    return colours().forward if forward_done else colours().faint
