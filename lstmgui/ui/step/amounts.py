"""How an amount and a gate are drawn, wherever they appear: as a band, and as a valve across it."""

import math
from collections.abc import Iterable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from lstmgui.ui.step.painting import NO_BRUSH, inks, measures
from lstmgui.ui.theme import colours

THINNEST = 0.7  # pixels: an amount of zero is still a line, unlike one that is not computed yet
ROUND_NUMBERS = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)
LIP = 0.18  # the share of a valve's span that each shutter still takes when it is wide open


def full_scale(amounts: Iterable[float], least: float = 0.0) -> float:
    """The amount that the widest band stands for: a round number that none of these exceeds."""
    largest = max([least, *(abs(amount) for amount in amounts if math.isfinite(amount))])
    if largest < 1e-300:
        return 1.0
    decade = 10.0 ** math.floor(math.log10(largest))
    return next((step * decade for step in ROUND_NUMBERS if step * decade >= largest), largest)


def band_width(amount: float, full: float, widest: float) -> float:
    """In proportion, so that a valve that is half open is seen to let half through."""
    if math.isnan(amount):
        return THINNEST
    return max(THINNEST, min(abs(amount) / full, 1.0) * widest)


def band_colour(amount: float, is_gradient: bool = False) -> str:
    """A value has the colour of its sign, and a gradient that of the backward pass."""
    theme = colours()
    if amount == 0 or math.isnan(amount):
        return theme.muted
    if is_gradient:
        return theme.backward
    return theme.positive if amount > 0 else theme.negative


def valve_bore(area: QRectF, upright: bool = False) -> float:
    """The gap of a valve that is wide open."""
    return (area.width() if upright else area.height()) * (1 - 2 * LIP)


def paint_valve(
    painter: QPainter, area: QRectF, opening: float | None, colour: str | QColor, upright: bool = False
) -> None:
    """Two shutters in a frame, with `opening` of the bore between them. A band painted before shows through.

    The flow is level unless it is `upright`. A gate that is not computed yet has None, and an empty frame.
    """
    left, top, width, height = measures(area)
    radius = min(width, height) * 0.16
    edge = max(1.0, radius * 0.3)
    if opening is None or math.isnan(opening):
        painter.setBrush(NO_BRUSH)
        painter.setPen(QPen(QColor(colours().faint), edge, Qt.PenStyle.DotLine))
        painter.drawRoundedRect(area, radius, radius)
        return
    gap = valve_bore(area, upright) * min(max(opening, 0.0), 1.0)
    shape = QPainterPath()
    shape.addRoundedRect(area, radius, radius)
    # A second outline within the first is a hole.
    if upright:
        shape.addRect(left + (width - gap) / 2, top + edge, gap, height - 2 * edge)
    else:
        shape.addRect(left + edge, top + (height - gap) / 2, width - 2 * edge, gap)
    painter.fillPath(shape, inks(colour)[1])
