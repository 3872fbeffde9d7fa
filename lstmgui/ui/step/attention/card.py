"""Attention, opened: a row of bars over the question for each of its steps, forward and then backward."""

import math
from dataclasses import replace

import numpy as np
from msgspec import Struct
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from lstmgui.i18n import mark, tr
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Ref
from lstmgui.stepping.notation import number
from lstmgui.stepping.trace import Trace
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.lettering import LEFT, RIGHT, Lettering, TextRun, symbols
from lstmgui.ui.step.painting import pass_colour, plate
from lstmgui.ui.step.view import PaintedView
from lstmgui.ui.theme import blend, colours, font_px, px, veil
from lstmgui.ui.widgets import rich

STATES = ("dhs_sum", "dhs_score", "dhs")  # a vector for each token, drawn as its length
WORDS = {
    "score": mark("how well it matches h"),
    "attention": mark("softmax: they add up to 1"),
    "context": mark("weight × state, summed"),
    "dattention": mark("the loss's slope in each weight"),
    "dscore": mark("back through the softmax"),
    "dhs_sum": mark("through the weighted sum"),
    "dhs_score": mark("through the scores"),
    "dhs": mark("back to the encoder"),
    "dh": mark("dscore × state, summed"),
}
# Each token's term in these sums is its state times this.
FACTORS = {"context": "attention", "dh": "dscore"}


class AttentionBars(Struct, frozen=True):
    name: str
    values: Array  # by the question's token; NaN is not computed yet
    marked: int  # the token whose number is written

    @property
    def title(self) -> str:
        return f"|{self.name}|" if self.name in STATES else self.name


class AttentionCard(PaintedView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._small, self._large = Lettering(font_px(11), font_px(1)), Lettering(font_px(14), font_px(1))

    def timed_by(self, trace: Trace) -> str:
        return trace.network.phases[0].cells[0].name

    def _ref(self, name: str) -> Ref:
        return Ref(self.stepper.attention_block, name, self.stepper.t)

    def _current(self) -> str:
        operation = self.stepper.operation
        return operation.name if operation and operation.block == self.stepper.attention_block else ""

    def rows(self, trace: Trace) -> list[AttentionBars]:
        stepper, current = self.stepper, self._current()
        names = ["score", "attention", "context"]
        if stepper.cursor.has(trace.origin(self._ref("dcontext"))):
            names = ["attention", "dattention", "dscore", current if current in (*STATES, "dh") else "dhs"]
        marked = (self.focused(trace, self._ref("attention")).index or (0,))[-1]
        return [AttentionBars(name, self._values(trace, name), marked) for name in names]

    def _values(self, trace: Trace, name: str) -> Array:
        row, length = self.stepper.row, int(trace.batch["read"][self.stepper.row].sum())
        if not self.stepper.cursor.has(self._ref(name)):
            return np.full(length, np.nan)
        values = trace.tensor(self._ref(FACTORS.get(name, name)))[row, :length].astype(float)
        if name in FACTORS:
            return values * trace.tensor(self._ref("hs"))[row, :length, self.stepper.unit]
        return np.linalg.norm(values, axis=1) if name in STATES else values

    def _areas(self, count: int) -> tuple[QRectF, list[QRectF]]:
        """The question's, and each row's; both without the captions and the numbers."""
        left = max(self._large.width("dattention", bold=True), self._words_width()) + px(14)
        right = self._large.width("= −8.88e−88") + px(8)
        whole = QRectF(self.rect()).adjusted(left, 0, -right, -1)
        top = self._large.height + px(4)
        height = (whole.height() - top) / count
        rows = [QRectF(whole.left(), top + k * height, whole.width(), height) for k in range(count)]
        return QRectF(whole.left(), 0, whole.width(), top), rows

    def _words_width(self) -> float:
        """0 where the card is too small for them."""
        widest = max(self._small.width(tr(words)) for words in WORDS.values())
        tall = self.height() >= self._large.height * 5 + self._small.height * 4 + px(8)
        return widest if tall and widest < self.width() * 0.33 else 0

    def paint(self, painter: QPainter, trace: Trace) -> None:
        rows, theme = self.rows(trace), colours()
        heading, areas = self._areas(len(rows))
        tokens = self.inputs(trace)[: len(rows[0].values)]
        pitch, looked = heading.width() / len(tokens), not np.isnan(rows[0].values).all()
        for bars, area in zip(rows, areas, strict=True):
            if bars.name == self._current():
                plate(
                    painter, QRectF(0, area.top(), self.width(), area.height()), px(6), blend(theme.lit, 0.2)
                )
        if looked:
            stripe = QRectF(heading.left() + rows[0].marked * pitch, 0, pitch, self.height())
            plate(painter, stripe, px(3), veil(theme.muted, 0.12))
        caption = QRectF(0, 0, heading.left() - px(8), heading.height())
        self._small.write(painter, caption, tr("question"), theme.muted, RIGHT)
        self._paint_tokens(painter, heading, tokens, rows[0].marked if looked else None)
        for bars, area in zip(rows, areas, strict=True):
            self._paint_row(painter, bars, area)

    def _paint_tokens(self, painter: QPainter, area: QRectF, tokens: list[str], marked: int | None) -> None:
        """All of them where they fit, or else the marked one alone."""
        theme, pitch = colours(), area.width() / len(tokens)
        widths = [sorted(each.width(token, True) for token in tokens) for each in (self._large, self._small)]
        lettering = self._large if widths[0][-1] <= pitch else self._small
        fit = widths[1][len(tokens) * 3 // 4] <= pitch
        for s, token in enumerate(tokens):
            if fit or s == marked:
                single = len(token) == 1 or not fit  # a letter is never shortened
                width = max(pitch, lettering.width(token, True)) if single else pitch
                place = QRectF(area.left() + (s + 0.5) * pitch - width / 2, 0, width, area.height())
                colour = theme.text if marked in (s, None) else theme.muted
                lettering.write(painter, place, token, colour, bold=s == marked)

    def _paint_row(self, painter: QPainter, bars: AttentionBars, area: QRectF) -> None:
        theme, values, done = colours(), bars.values, not np.isnan(bars.values).all()
        colour = pass_colour(done, done and bars.name.startswith("d"))
        caption = QRectF(0, area.top(), area.left() - px(8), area.height())
        lift = self._small.height / 2 if self._words_width() else 0
        self._large.draw(painter, caption.translated(0, -lift), symbols(bars.title, colour), RIGHT)
        if lift:
            words = caption.translated(0, self._large.height / 2)
            self._small.write(painter, words, tr(WORDS[bars.name]), theme.muted, RIGHT)
        inner, finite = area.adjusted(0, px(4), 0, -px(4)), np.where(np.isfinite(values), values, 0)
        low, high = (0, 1) if bars.name == "attention" else (min(finite.min(), 0), max(finite.max(), 0))
        scale, pitch = inner.height() / (high - low or 1), area.width() / len(values)
        zero = inner.bottom() + low * scale
        painter.fillRect(QRectF(area.left(), zero, area.width(), 1), blend(theme.line, 1))
        width = min(pitch * 0.72, px(34))
        for s, value in enumerate(finite.tolist()):
            bar = QRectF(area.left() + (s + 0.5) * pitch - width / 2, zero, width, -value * scale)
            painter.fillRect(bar.normalized(), blend(colour, 1 if s == bars.marked else 0.55))
        if done:
            summed = bars.name in FACTORS
            said = f"Σ = {number(values.sum(), 3)}" if summed else f"= {number(values[bars.marked], 3)}"
            place = QRectF(area.right() + px(6), area.top(), self.width() - area.right(), area.height())
            self._large.draw(painter, place, (TextRun(said, theme.text),), LEFT)

    def _at(self, trace: Trace, point: QPointF) -> tuple[AttentionBars, int | None] | None:
        rows = self.rows(trace)
        for bars, area in zip(rows, self._areas(len(rows))[1], strict=True):
            if area.top() <= point.y() < area.bottom():
                s = math.floor((point.x() - area.left()) / area.width() * len(bars.values))
                return bars, s if 0 <= s < len(bars.values) else None
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A bar opens the inspector, and a row's name shows its equation."""
        event.ignore()
        stepper, trace = self.stepper, self.stepper.trace
        if (
            trace
            and event.button() == Qt.MouseButton.LeftButton
            and (at := self._at(trace, event.position()))
        ):
            bars, s = at
            if s is None or np.isnan(bars.values[s]):
                stepper.feature(Ref(self.stepper.attention_block, bars.name))
            else:
                index = (stepper.row, *self._place_in_row(bars, s))
                stepper.inspect(replace(self._ref(bars.name), index=index))

    def _place_in_row(self, bars: AttentionBars, s: int) -> tuple[int, ...]:
        """Of the number that the bar of token s leads to."""
        if bars.name in FACTORS:  # its bars are the terms of one unit's sum
            return (self.stepper.unit,)
        if bars.name in STATES:
            return s, self.stepper.unit
        return (s,)

    def tip(self, trace: Trace, position: QPointF) -> str:
        bars, s = self._at(trace, position) or (None, None)
        if bars is None or s is None or np.isnan(bars.values[s]):
            return ""
        said = f"{bars.title}: {tr(WORDS[bars.name])}"
        return rich.tooltip(f"{said}\n{self.inputs(trace)[s]} (s={s}): {number(bars.values[s])}")

    def numbers(self) -> list[list[object]]:
        if not (trace := self.stepper.trace):
            return []
        rows = self.rows(trace)
        by_token = zip(self.inputs(trace), *(bars.values.tolist() for bars in rows), strict=False)
        heading: list[object] = ["s", tr("question"), *(bars.title for bars in rows)]
        return [heading, *([s, *values] for s, values in enumerate(by_token))]
