"""Terms that add up: each bar starts where the one before it ended."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.stepping.pictures.forms import stretch_starts
from lstmgui.ui.step.picture.canvas import Canvas, Span

THINNEST = 2.0  # pixels; where bars would be thinner, neighbours are added into one


class Summand(NamedTuple):
    lane: QRectF
    label: str
    value: float


def summands(area: QRectF, terms: Array, label: str) -> list[Summand]:
    """From the top of the area to its bottom."""
    starts = stretch_starts(len(terms), max(1, int(area.height() / THINNEST)))
    ends = [*starts[1:].tolist(), len(terms)]
    pitch, found = area.height() / len(terms), []
    one, several = tr("{name}, term {k}"), tr("{name}, terms {k} to {last}")
    for start, end, value in zip(starts.tolist(), ends, np.add.reduceat(terms, starts).tolist(), strict=True):
        lane = QRectF(area.left(), area.top() + start * pitch, area.width(), (end - start) * pitch)
        name = (one if end - start == 1 else several).format(name=label, k=start, last=end - 1)
        found.append(Summand(lane, name if len(terms) > 1 else label, value))
    return found


def paint_waterfall(canvas: Canvas, parts: Sequence[Summand], total: Summand) -> None:
    ends = np.cumsum([part.value for part in parts]).tolist()
    span = Span.fitting([*ends, total.value], total.lane.left() + 1, total.lane.right() - 1)
    canvas.rule(span.zero, parts[0].lane.top(), total.lane.bottom())
    for part, end, following in zip(parts, ends, (*parts[1:], total), strict=True):
        if following.lane.top() - part.lane.top() > 5:
            canvas.rule(span.at(end), part.lane.center().y(), following.lane.center().y(), canvas.theme.muted)
    for part, start in zip(parts, (0, *ends), strict=False):
        canvas.bar(part.lane, span, part.label, part.value, start)
    canvas.bar(total.lane, span, total.label, total.value)
