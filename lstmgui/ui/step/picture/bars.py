"""Bars for tokens or names, and many numbers that become one."""

import numpy as np
from PySide6.QtCore import QRectF

from lstmgui.i18n import tr
from lstmgui.stepping.notation import number, percent
from lstmgui.stepping.pictures.forms import BarColumn, BarsPicture, TallyPicture, stretch_starts
from lstmgui.ui.step.lettering import CENTRE, LEFT, RIGHT, TextRun
from lstmgui.ui.step.picture.canvas import Canvas, Span
from lstmgui.ui.step.picture.curve import paint_graph, split_for_graph
from lstmgui.ui.theme import blend, px

TALLEST_ROW, TALLEST_TALLY = 26, 200
MOST_UPRIGHT = 400  # beyond this, a bar is the mean of a few neighbours


def paint_bars(canvas: Canvas, area: QRectF, picture: BarsPicture) -> list[str]:
    if picture.graph:
        area, beside = split_for_graph(canvas, area, 0.45)
        paint_graph(canvas, beside, picture.graph, 0, canvas.theme.text)
    gap, line = canvas.gap, canvas.line
    room = int(area.height() / line) - 1
    has_rest = picture.count > min(room, len(picture.names))
    rows = sorted(picture.ranking[: max(1, room - has_rest)])
    names = [picture.names[row] for row in rows]
    if has_rest:
        names.append(tr("{count} others", count=f"{picture.count - len(rows):,}"))
    pitch = min(px(TALLEST_ROW), (area.height() - line) / len(names))
    label_width = min(area.width() * 0.45, max(canvas.type.width(name, bold=True) for name in names))
    top = area.top() + line
    lit = QRectF(area.left(), top + rows.index(picture.lit) * pitch, area.width(), pitch)
    canvas.fill(lit, blend(canvas.theme.lit, 0.3))
    canvas.lit.append(lit)
    for k, name in enumerate(names):
        place = QRectF(area.left() + gap, top + k * pitch, label_width, pitch)
        canvas.token(place, name, k == rows.index(picture.lit))
    left = area.left() + label_width + 3 * gap
    width = (area.right() - left) / len(picture.columns)
    for column in picture.columns:
        heading = QRectF(left, area.top() - 1, width, line)
        if not canvas.write(heading, canvas.formula(column.label, column.sign), LEFT):
            canvas.write(heading, canvas.formula(column.label.partition("(")[0], column.sign), LEFT)
        _column(canvas, QRectF(left, top, width - gap, pitch), picture, column, rows, has_rest)
        left += width
    return _about(picture)


def _column(
    canvas: Canvas, first: QRectF, picture: BarsPicture, column: BarColumn, rows: list[int], has_rest: bool
) -> None:
    values = column.values[rows].tolist()
    names = [picture.names[row] for row in rows]
    if has_rest and column.rest is not None:
        values.append(column.rest + float(np.delete(column.values, rows).sum()))
        names.append("…")
    texts = [percent(value) if column.is_share and value else number(value, 3) for value in values]
    text_width = max(canvas.type.width(text, bold=True) for text in texts) + canvas.gap
    text_width = text_width if text_width < 0.7 * first.width() else 0
    span = Span.fitting(values, first.left(), first.right() - text_width)
    if not column.is_share:
        canvas.rule(span.zero, first.top(), first.top() + len(values) * first.height())
    for k, (name, value, text) in enumerate(zip(names, values, texts, strict=True)):
        lane, is_lit = first.translated(0, k * first.height()), k == rows.index(picture.lit)
        label, track = f"{column.label} [{name}]", lane.adjusted(0, 0, -text_width, 0)
        if column.is_share:
            canvas.gauge(track, label, value, canvas.theme.forward if is_lit else canvas.theme.muted)
        else:
            canvas.bar(track, span, label, value)
        if text_width:
            canvas.write(lane, (TextRun(text, canvas.theme.text, is_lit),), RIGHT)


def _about(picture: BarsPicture) -> list[str]:
    token = picture.names[picture.lit]
    if picture.graph:
        return [
            tr("The less probability the target “{token}” got, the higher the loss.", token=token),
            tr("The target is “{token}”.", token=token),
        ]
    if not picture.in_order:
        return [
            tr("The likeliest tokens. The target is “{token}”.", token=token),
            tr("The target is “{token}”.", token=token),
        ]
    return [tr("The shares add up to 100%.")] if picture.columns[-1].is_share else []


def paint_tally(canvas: Canvas, area: QRectF, picture: TallyPicture) -> list[str]:
    line = canvas.line
    area = QRectF(area.left(), area.top(), area.width(), min(area.height(), px(TALLEST_TALLY)))
    heading = QRectF(area.left(), area.top(), area.width() / 2, line)
    canvas.write(heading, canvas.formula(picture.label), LEFT)
    value = TextRun(f" = {number(picture.result, 3)}", canvas.theme.text, bold=True)
    heading.translate(heading.width(), 0)
    if not canvas.write(heading, (*canvas.formula(picture.result_label), value), RIGHT):
        canvas.write(heading, (value,), RIGHT)
    if picture.is_mean:
        _mean(canvas, area.adjusted(0, line + 3, 0, -2), picture)
        count = f"{len(picture.values):,}"
        if picture.of_losses:
            return [tr("All {count} losses, and their mean.", count=count)]
        return [tr("All {count} numbers, and their mean.", count=count)]
    _running_sum(canvas, area.adjusted(0, line + 3, 0, -line - 2), picture)
    if picture.from_first:
        in_order = tr("Each timestep adds its share, from the first to the last.")
    else:
        in_order = tr("Each timestep adds its share, from the last to the first.")
    return [in_order, tr("Each timestep adds its share.")]


def _mean(canvas: Canvas, plot: QRectF, picture: TallyPicture) -> None:
    count = len(picture.values)
    starts = stretch_starts(count, MOST_UPRIGHT)
    sizes = np.diff(starts, append=count)
    means = (np.add.reduceat(picture.values.astype(float), starts) / np.maximum(sizes, 1)).tolist()
    span = Span.fitting(means, plot.bottom(), plot.top())
    for start, size, value in zip(starts.tolist(), sizes.tolist(), means, strict=True):
        pitch = plot.width() / count
        lane = QRectF(plot.left() + start * pitch, plot.top(), size * pitch, plot.height())
        name = (
            picture.name(start) if size == 1 else f"{picture.name(start)} … {picture.name(start + size - 1)}"
        )
        canvas.upright_bar(lane, span, name, value)
    if np.isfinite(picture.result):
        canvas.fill(QRectF(plot.left(), span.at(picture.result) - 1, plot.width(), 2), canvas.theme.text)


def _running_sum(canvas: Canvas, plot: QRectF, picture: TallyPicture) -> None:
    """Time runs left to right. The sum grows the way that the gradient travels, and ends in the total."""
    values = picture.values.tolist()
    count = len(values)
    pitch = plot.width() / (count + 1.5)  # the total has a lane too, and stands half a lane apart
    leftmost = QRectF(plot.left(), plot.top(), pitch, plot.height())
    if picture.from_first:
        ends = np.cumsum(values).tolist()
        lanes = [leftmost.translated(k * pitch, 0) for k in range(count)]
        total = leftmost.translated((count + 0.5) * pitch, 0)
        next_lanes = [*lanes[1:], total]
    else:
        ends = np.cumsum(values[::-1])[::-1].tolist()
        lanes = [leftmost.translated((k + 1.5) * pitch, 0) for k in range(count)]
        total = leftmost
        next_lanes = [total, *lanes[:-1]]
    span = Span.fitting(ends, plot.bottom(), plot.top())
    canvas.fill(QRectF(plot.left(), span.zero - 0.5, plot.width(), 1), canvas.theme.faint)
    canvas.fill(total, blend(canvas.theme.lit, 0.3))
    canvas.upright_bar(total, span, picture.result_label, picture.result)
    canvas.say(QRectF(total.left(), plot.bottom() + 2, pitch, canvas.line), "Σ")
    names = [picture.name(k) for k in range(count)]
    every = int((max(map(canvas.type.width, names)) + canvas.gap) / pitch) + 1
    for lane, next_lane, end in zip(lanes, next_lanes, ends, strict=True):
        if np.isfinite(end):
            left, right = sorted((lane.center().x(), next_lane.center().x()))
            canvas.fill(QRectF(left, span.at(end) - 0.5, right - left, 1), canvas.theme.muted)
    for k, (lane, name, value, end) in enumerate(zip(lanes, names, values, ends, strict=True)):
        canvas.upright_bar(lane, span, name, value, end - value)
        if k % every == 0 and k + every <= count:
            place = QRectF(lane.left(), plot.bottom() + 2, every * pitch, canvas.line)
            canvas.say(place, name, align=LEFT if every > 1 else CENTRE)
