"""What the network and the cell are both drawn with."""

import math
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen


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


def arrow(
    painter: QPainter, points: list[QPointF], colour: str | QColor, width: float, head: float = 0
) -> None:
    """With its head at the last point."""
    head = head or 4.5 + width * 1.1
    tip, base = points[-1], _towards(points[-1], points[-2], head)
    painter.strokePath(
        route([*points[:-1], _towards(tip, points[-2], head * 0.9)]),
        QPen(QColor(colour), width, c=Qt.PenCapStyle.FlatCap),
    )
    across = QPointF(base.y() - tip.y(), tip.x() - base.x()) * 0.62
    point = QPainterPath(tip)
    point.lineTo(base + across)
    point.lineTo(base - across)
    painter.fillPath(point, QColor(colour))


def plate(
    painter: QPainter, area: QRectF, radius: float, fill: str | QColor, edge: QPen | None = None
) -> None:
    painter.setPen(edge or Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(area, radius, radius)


def cross(painter: QPainter, centre: QPointF, arm: float, colour: str) -> None:
    """The mark of a dropped unit."""
    painter.setPen(QPen(QColor(colour), max(1.3, arm / 2.5), c=Qt.PenCapStyle.RoundCap))
    for reach in (QPointF(arm, arm), QPointF(arm, -arm)):
        painter.drawLine(centre - reach, centre + reach)


def around(centre: QPointF, width: float, height: float) -> QRectF:
    return QRectF(centre.x() - width / 2, centre.y() - height / 2, width, height)
