"""What the network and the cell are both drawn with."""

import math
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def log_share(size: float, decades: tuple[int, int]) -> float:
    """Where a size lies on a log scale, from 0 to 1."""
    if not size > 0:
        return 0.0
    return max(0.0, min(1.0, (math.log10(size) - decades[0]) / (decades[1] - decades[0])))


def text(
    painter: QPainter, area: QRectF, words: str, colour: str | QColor, align: Qt.AlignmentFlag = CENTRE
) -> None:
    painter.setPen(QColor(colour))
    painter.drawText(
        area,
        align,
        painter.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, int(area.width()) + 1),
    )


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
