"""A function's curve with the chosen point and, going back, its slope there."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF

from lstmgui.i18n import tr
from lstmgui.stepping.notation import number
from lstmgui.stepping.pictures.forms import Graph
from lstmgui.ui.step.lettering import LEFT, RIGHT, TextRun
from lstmgui.ui.step.painting import NO_PEN, around, inks
from lstmgui.ui.step.picture.canvas import Canvas, Span
from lstmgui.ui.theme import px, veil

SAMPLES = 48
MOST_DOTS = 48
TALLEST = 190


def paint_graph(canvas: Canvas, area: QRectF, graph: Graph, chosen: int, colour: str) -> None:
    x, y = float(graph.inputs[chosen]), float(graph.outputs[chosen])
    xs = np.linspace(*graph.domain, SAMPLES + 1)
    if graph.domain[0] == 0:  # logarithms and roots are steep near 0
        least = min(0.02 * graph.domain[1], x) if x > 0 else 0.02 * graph.domain[1]
        xs = np.union1d(xs[1:], np.geomspace(least, xs[3], 8))
    with np.errstate(all="ignore"):
        ys = graph.function(xs)
    xs, ys = xs[np.isfinite(ys)], ys[np.isfinite(ys)]
    low, high = float(ys.min(initial=0)), float(ys.max(initial=0))
    if 0.95 < high < 1:  # a curve that flattens is labelled with its limits
        low, high = round(low), 1
    marks = {level: number(level, 2) for level in (low, high)}
    margin = max(map(canvas.type.width, marks.values())) + canvas.gap + 2
    area = QRectF(area.left(), area.top(), area.width(), min(area.height(), px(TALLEST)))
    plot = area.adjusted(margin, canvas.line + px(5), -px(5), -canvas.line - px(3))
    across = Span.fitting(list(graph.domain), plot.left(), plot.right())
    up = Span.fitting([low, high], plot.bottom(), plot.top())
    _frame(canvas, plot, graph, across, up)
    for level, text in marks.items():
        if plot.height() >= canvas.line or level == high:
            place = QRectF(area.left(), up.at(level) - canvas.line / 2, margin - canvas.gap - 2, canvas.line)
            canvas.say(place, text, align=RIGHT)
    points = map(QPointF, (across.zero + xs * across.unit).tolist(), (up.zero + ys * up.unit).tolist())
    canvas.painter.setPen(inks(colour, px(2))[0])
    canvas.painter.drawPolyline(QPolygonF(list(points)))
    _other_points(canvas, graph, across, up, colour)
    title = (TextRun(graph.name, colour, bold=True),)
    heading = QRectF(plot.left(), area.top(), plot.width(), canvas.line)
    if graph.slopes is None:
        canvas.write(heading, title)
    else:
        slope = tr("slope {slope}", slope=number(graph.slopes[chosen], 2))
        canvas.write(heading, (*title, TextRun(f"  {slope}", canvas.theme.backward, bold=True)))
    canvas.notes.append((area, f"{graph.name}({number(x)}) = {number(y)}"))
    if math.isfinite(x + y):
        point = QPointF(across.at(x), max(plot.top(), up.at(y)))
        if graph.slopes is not None:
            _tangent(canvas, plot, point, graph.slopes[chosen] * up.unit / across.unit)
        _point(canvas, plot, point)


def _frame(canvas: Canvas, plot: QRectF, graph: Graph, across: Span, up: Span) -> None:
    canvas.fill(plot, canvas.theme.sunken)
    canvas.rule(across.zero, plot.top(), plot.bottom())
    canvas.fill(QRectF(plot.left(), up.zero - 0.5, plot.width(), 1), canvas.theme.faint)
    below = QRectF(plot.left(), plot.bottom() + px(3), plot.width(), canvas.line)
    for end, side in zip(graph.domain, (LEFT, RIGHT), strict=True):
        half = below.width() / 2
        canvas.say(below.adjusted(side * half, 0, (side - 1) * half, 0), number(end, 2), align=side)


def _other_points(canvas: Canvas, graph: Graph, across: Span, up: Span, colour: str) -> None:
    """Where the other units are: on the steep part, or out on the flat."""
    canvas.painter.setPen(NO_PEN)
    canvas.painter.setBrush(veil(colour, 0.45))
    every = math.ceil(len(graph.inputs) / MOST_DOTS)
    for x, y in zip(graph.inputs[::every].tolist(), graph.outputs[::every].tolist(), strict=True):
        if math.isfinite(x + y) and len(graph.inputs) > 1:
            canvas.painter.drawEllipse(QPointF(across.at(x), up.at(y)), px(3), px(3))


def _tangent(canvas: Canvas, plot: QRectF, point: QPointF, rise: float) -> None:
    reach = QPointF(1, rise) * (0.3 * plot.width() / math.hypot(1, rise))
    canvas.painter.setPen(inks(canvas.theme.backward, px(2.5))[0])
    room_above, room_below = point.y() - plot.top() + 2, plot.bottom() - point.y() + 2
    ahead = min(1, room_above / max(abs(reach.y()), 1e-9), (plot.right() - point.x()) / reach.x())
    behind = min(1, room_below / max(abs(reach.y()), 1e-9), (point.x() - plot.left()) / reach.x())
    canvas.painter.drawLine(point - reach * behind, point + reach * ahead)


def _point(canvas: Canvas, plot: QRectF, point: QPointF) -> None:
    canvas.dashes(QPointF(point.x(), plot.bottom()), point, canvas.theme.muted)
    canvas.dashes(QPointF(plot.left(), point.y()), point, canvas.theme.muted)
    dot = around(point, px(9), px(9))
    canvas.point = point
    canvas.painter.setPen(inks(canvas.theme.text, 1.4)[0])
    canvas.painter.setBrush(inks(canvas.theme.lit)[1])
    canvas.painter.drawEllipse(dot)


def split_for_graph(canvas: Canvas, area: QRectF, share: float = 0.4) -> tuple[QRectF, QRectF]:
    """The rest of the picture, and the graph at its right."""
    width = min(area.width() * share, px(260))
    graph = QRectF(area.right() - width, area.top(), width, area.height())
    return area.adjusted(0, 0, -width - canvas.gap, 0), graph
