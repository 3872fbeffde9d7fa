"""What the network and the cell are both drawn with."""

import math
from functools import cache, lru_cache
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen

NO_PEN = QPen(Qt.PenStyle.NoPen)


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


@lru_cache(maxsize=512)
def _inks(rgba: int, width: float) -> tuple[QPen, QBrush]:
    """Making these anew for every arrow would cost more than drawing it."""
    colour = QColor.fromRgba(rgba)
    return QPen(colour, width, c=Qt.PenCapStyle.FlatCap), QBrush(colour)


def inks(colour: str | QColor, width: float = 0) -> tuple[QPen, QBrush]:
    return _inks((colour_of(colour) if isinstance(colour, str) else colour).rgba(), round(width, 1))


@lru_cache(maxsize=1024)
def _arrow_shape(points: tuple[tuple[float, float], ...], head: float) -> tuple[QPainterPath, QPainterPath]:
    *shaft, tip = (QPointF(*point) for point in points)
    base = _towards(tip, shaft[-1], head)
    across = QPointF(base.y() - tip.y(), tip.x() - base.x()) * 0.62
    point = QPainterPath(tip)
    point.lineTo(base + across)
    point.lineTo(base - across)
    return route([*shaft, _towards(tip, shaft[-1], head * 0.9)]), point


def arrow(painter: QPainter, points: list[QPointF], colour: str | QColor, width: float, head: float) -> None:
    """With its head at the last point."""
    shaft, point = _arrow_shape(tuple((each.x(), each.y()) for each in points), round(head * 2) / 2)
    pen, brush = inks(colour, width)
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


def around(centre: QPointF, width: float, height: float) -> QRectF:
    return QRectF(centre.x() - width / 2, centre.y() - height / 2, width, height)
