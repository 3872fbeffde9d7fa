"""The unrolled network for one row of the batch."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QScrollBar, QToolTip

from lstmgui.i18n import tr
from lstmgui.nn.network import Ref
from lstmgui.stepping import summaries
from lstmgui.stepping.notation import number
from lstmgui.stepping.trace import Trace
from lstmgui.text.vocabulary import visible
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.painting import LEFT, RIGHT, arrow, log_share, text
from lstmgui.ui.step.view import TraceView
from lstmgui.ui.theme import blend, colours, font, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column, named

LINE, GUESS, CELL, GUTTER, EXIT = 17, 15, 44, 112, 22
WHEEL_PER_COLUMN = 60  # half a notch
# What a column's look depends on, in the cell and in the output block.
IN_CELL, IN_OUTPUT = ("x", "h", "dh_out", "dh", "dh_prev"), ("scores", "p", "loss")


class Network(TraceView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._scroll = named(QScrollBar(Qt.Orientation.Horizontal), "step.network.scroll", tr("Timesteps"))
        self._scroll.valueChanged.connect(lambda: self.update())
        self._followed, self._turned = -1, 0
        self.setLayout(column(None, self._scroll))
        self.setMinimumHeight(px(3 * LINE + CELL) + px(GUESS) + 1)

    def draw(self, trace: Trace) -> None:
        shown, t = max(1, round(self._stage().width() / self._pitch(trace))), self.stepper.t
        self._scroll.setRange(0, trace.T - shown)
        self._scroll.setPageStep(shown)
        self._scroll.setVisible(shown < trace.T)
        if self._followed != t and not 0 < t - self._scroll.value() < shown - 1:
            self._scroll.setValue(t - shown // 2)
        self._followed = t
        self._update_changed_columns(trace)

    def _update_changed_columns(self, trace: Trace) -> None:
        cursor = self.stepper.cursor
        drawn: dict[int, tuple[bool, ...]] = self.once("drawn", dict)
        if not drawn:
            self.update()
        shown = [*map(self.in_cell, IN_CELL), *(Ref(trace.network.output.name, name) for name in IN_OUTPUT)]
        known = [cursor.times(self._made_as(trace, tensor)) for tensor in shown]
        for t, computed in enumerate(zip(*known, strict=True)):
            progress = (cursor.moment.t == t, *computed)
            if drawn.setdefault(t, progress) != progress:
                drawn[t], area = progress, self.column_area(t)
                reach = max(area.width() / 2, px(EXIT))  # of its arrows, into the next columns
                area.adjust(-reach if t else -px(GUTTER), 0, reach, 0)
                self.update(area.toAlignedRect())

    def _made_as(self, trace: Trace, tensor: Ref) -> Ref:
        return replace(trace.origin(replace(tensor, t=0)), t=None)

    def _has(self, trace: Trace, name: str, t: int) -> bool:
        block = trace.network.output.name if name in IN_OUTPUT else self.stepper.block
        return self.stepper.cursor.has(trace.origin(Ref(block, name, t)))

    def resizeEvent(self, event: object) -> None:
        self._followed = -1
        self.invalidate()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._turned += event.angleDelta().x() + event.angleDelta().y()
        columns = int(self._turned / WHEEL_PER_COLUMN)
        self._turned -= columns * WHEEL_PER_COLUMN
        self._scroll.setValue(self._scroll.value() - columns)

    def _stage(self) -> QRectF:
        return QRectF(self.rect()).adjusted(px(GUTTER), 0, -px(EXIT), -9 * self._scroll.isVisibleTo(self))

    def _pitch(self, trace: Trace) -> float:
        def narrowest() -> int:
            metrics = QFontMetrics(font(13, bold=True))
            widths = sorted(metrics.horizontalAdvance(token) for token in self.inputs(trace))
            return max(px(48), min(widths[len(widths) * 3 // 4] + px(38), px(104)))

        # Only whole columns are on show: half of a number would read as another number.
        room = max(1, self._stage().width())
        return room / max(1, min(trace.T, room // self.once("narrowest", narrowest)))

    def column_area(self, t: int) -> QRectF:
        assert self.stepper.trace
        stage, pitch = self._stage(), self._pitch(self.stepper.trace)
        return QRectF(stage.left() + (t - self._scroll.value()) * pitch, 0, pitch, stage.height())

    def _timestep_at(self, x: float) -> int | None:
        trace = self.stepper.trace
        if not (trace and self._stage().left() <= x < self._stage().right()):
            return None
        return min(trace.T - 1, int((x - self.column_area(0).left()) // self._pitch(trace)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (
            event.button() == Qt.MouseButton.LeftButton
            and (t := self._timestep_at(event.position().x())) is not None
        ):
            number_there = self._number_at(t, event.position().y())
            self.stepper.inspect(number_there) if number_there else self.stepper.seek_timestep(t)
        event.ignore()

    def _number_at(self, t: int, y: float) -> Ref | None:
        trace, row, rows = self.stepper.trace, self.stepper.row, self._rows()
        assert trace
        if (
            y < sum(rows["loss"])
            and self._has(trace, "loss", t)
            and trace.steps[trace.network.output.name][t].counted[row]
        ):
            return Ref(trace.network.output.name, "loss", t, (row,))
        top, height = rows["guesses"]
        if top <= y < top + height and self._has(trace, "p", t):
            guesses = self._guesses(trace, t)[int((y - top) // px(GUESS)) :]
            return Ref(trace.network.output.name, "p", t, (row, int(guesses[0][0]))) if guesses else None
        return None

    def _guesses(self, trace: Trace, t: int) -> list[tuple[int, float]]:
        chances = trace.steps[trace.network.output.name][t].p[self.stepper.row]
        return self.once(f"guesses {t}", lambda: summaries.likeliest(np.nan_to_num(chances), 5))

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        trace, t, row = self.stepper.trace, self._timestep_at(event.pos().x()), self.stepper.row
        lines = []
        if trace and t is not None:
            read, target = (
                visible(trace.vocabulary[ids[row, t]]) for ids in (trace.batch.xs, trace.batch.ts)
            )
            lines = [tr("t={t}: reads {read}, should predict {target}", t=t, read=read, target=target)]
            if self._has(trace, "p", t):
                guesses = summaries.likeliest(trace.steps[trace.network.output.name][t].p[row], 5)
                lines += [f"{visible(trace.vocabulary[token])}  {chance:.1%}" for token, chance in guesses]
        QToolTip.showText(event.globalPos(), rich.tooltip("\n".join(lines)) if lines else "", self)
        return True

    def _rows(self) -> dict[str, tuple[float, float]]:
        """The top and the height of each row. Guesses take what room is left."""
        spare = self._stage().height() - px(3 * LINE + CELL)
        guesses = max(1, min(5, int(spare // px(GUESS)))) * px(GUESS)
        heights: dict[str, float] = {"loss": px(LINE), "target": px(LINE), "guesses": guesses}
        heights |= {"cell": px(CELL) + spare - guesses, "input": px(LINE)}
        tops = np.cumsum([0, *heights.values()])
        return {
            name: (float(top), height) for (name, height), top in zip(heights.items(), tops, strict=False)
        }

    def paintEvent(self, event: QPaintEvent) -> None:
        trace = self.stepper.trace
        if not trace:
            return
        rows, stage, theme = self._rows(), self._stage(), colours()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(11))
            captions = {
                "loss": tr("loss"),
                "target": tr("target"),
                "guesses": tr("predicted"),
                "input": tr("input"),
            }
            for name, caption in captions.items():
                if rows[name][1]:
                    text(
                        painter,
                        QRectF(0, rows[name][0], stage.left() - px(10), px(LINE)),
                        caption,
                        theme.muted,
                        RIGHT,
                    )
            self._paint_entrance(painter, trace, rows)
            scrolled_to_end = self._scroll.value() == self._scroll.maximum()
            painter.setClipRect(stage.adjusted(0, 0, px(EXIT) * scrolled_to_end, 0))
            first, last = self._scroll.value(), self._timestep_at(stage.right() - 1) or 0
            moment = self.stepper.cursor.moment
            if moment.t is not None:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(blend(theme.lit, 0.24))
                painter.drawRoundedRect(self.column_area(moment.t), px(6), px(6))
            for t in range(first, last + 1):
                area = self.column_area(t)
                if not area.adjusted(-area.width() / 2, 0, area.width(), 0).intersects(QRectF(event.rect())):
                    continue
                boxes = {
                    name: QRectF(area.left(), top, area.width(), height)
                    for name, (top, height) in rows.items()
                }
                if area.intersects(QRectF(event.rect())):
                    self._paint_tokens(painter, trace, t, boxes)
                    self._paint_guesses(painter, trace, t, boxes["guesses"])
                self._paint_cell(painter, trace, t, boxes["cell"])

    def _gradient_width(self, trace: Trace, name: str, t: int) -> float:
        def measure() -> tuple[dict[str, np.ndarray], tuple[int, int]]:
            row, states = self.stepper.row, trace.cell.states
            back = np.linalg.norm(
                [summaries.lengths(trace, self.in_cell(f"d{state}_prev"), row) for state in states], axis=0
            )
            sizes = {"back": back, "out": summaries.lengths(trace, self.in_cell("dh_out"), row)}
            return sizes, summaries.decades(*sizes.values(), most=8)

        sizes, decades = self.once("sizes", measure)
        return px(60) / 10 * log_share(sizes[name][t], decades) + 0.8 if sizes[name][t] else 0.0

    def _paint_entrance(self, painter: QPainter, trace: Trace, rows: dict[str, tuple[float, float]]) -> None:
        """The state comes in from the previous batch; the gradient goes no further than here."""
        if self._scroll.value():
            return
        theme, edge, middle = colours(), self._stage().left(), rows["cell"][0] + rows["cell"][1] / 2
        carried = trace.run.dataset.carries_state and any(state.any() for state in trace.state.values())
        states = ", ".join(trace.cell.states)
        painter.setFont(font(10))
        caption = tr("{states} from last batch", states=states) if carried else f"{states} = 0"
        text(painter, QRectF(0, middle - px(14), edge - px(4), px(14)), caption, theme.forward, RIGHT)
        reached = self._has(trace, "dh_prev", 0)
        colour = theme.backward if reached else theme.muted
        text(painter, QRectF(0, middle, edge - px(8), px(14)), tr("gradient stops"), colour, RIGHT)
        painter.fillRect(QRectF(edge - px(4), middle, px(3), px(14)), QColor(colour))

    def _paint_tokens(self, painter: QPainter, trace: Trace, t: int, boxes: dict[str, QRectF]) -> None:
        theme, row, s, original = (
            colours(),
            self.stepper.row,
            trace.steps[trace.network.output.name][t],
            self.stepper.original,
        )
        swapped = original and original.batch.xs[row, t] != trace.batch.xs[row, t]
        painter.setFont(font(13, bold=True))
        text(painter, boxes["input"], self.inputs(trace)[t], theme.what_if if swapped else theme.text)
        text(
            painter,
            boxes["target"],
            visible(trace.vocabulary[s.target[row]]),
            theme.text if s.counted[row] else theme.faint,
        )
        painter.setFont(font(11))
        pill = QRectF(0, 0, min(px(46), boxes["loss"].width() - 4), px(LINE - 3))
        pill.moveCenter(boxes["loss"].center())
        if s.counted[row] and self._has(trace, "loss", t):
            loss = float(s.loss[row])
            # Full colour at the loss of a blind guess.
            share = min(1.0, loss / math.log(max(trace.sizes["V"], 2))) if math.isfinite(loss) else 1.0
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(blend(theme.muted, 0.06 + 0.34 * share))
            painter.drawRoundedRect(pill, px(7), px(7))
            text(painter, boxes["loss"], f"{loss:.2f}" if loss < 100 else number(loss, 2), theme.text)
        elif s.counted[row]:
            painter.setPen(QPen(QColor(theme.line), 1, Qt.PenStyle.DashLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(pill, px(7), px(7))

    def _paint_guesses(self, painter: QPainter, trace: Trace, t: int, box: QRectF) -> None:
        if not self._has(trace, "p", t):
            return
        theme, row, s = colours(), self.stepper.row, trace.steps[trace.network.output.name][t]
        guesses = self._guesses(trace, t)
        width = min(box.width() - px(4), px(130))
        painter.setFont(font(11))
        for rank, (token, chance) in enumerate(guesses[: round(box.height() / px(GUESS))]):
            line = QRectF(
                box.center().x() - width / 2, box.top() + rank * px(GUESS) + 1, width, px(GUESS) - 2
            )
            right = token == s.target[row]
            painter.fillRect(line, QColor(theme.sunken))
            bar = QRectF(line.topLeft(), QPointF(line.left() + chance * width, line.bottom()))
            painter.fillRect(bar, blend(theme.good if right else theme.forward, 0.3))
            percent = f"{chance:.0%}"
            taken = painter.fontMetrics().horizontalAdvance(percent) + px(3)
            colour = theme.good if right else theme.text
            shown = visible(trace.vocabulary[token]) + (" ✓" if right and width > px(56) else "")
            taken -= px(4) * (len(shown) == 1)  # a wide letter beside 100% is better tight than left out
            text(painter, line.adjusted(px(3), 0, -taken, 0), shown, colour, LEFT)
            text(painter, line.adjusted(0, 0, -px(2), 0), percent, colour if right else theme.muted, RIGHT)

    def _paint_cell(self, painter: QPainter, trace: Trace, t: int, area: QRectF) -> None:
        theme, cursor = colours(), self.stepper.cursor
        box = QRectF(0, 0, min(px(44), area.width() * 0.46), px(26))
        box.moveCenter(area.center())
        x, gap, thin = area.center().x(), area.width() - box.width(), px(14) / 10
        upper, lower = area.center().y() - px(6), area.center().y() + px(6)

        def forward(start: tuple[float, float], end: tuple[float, float], done: bool) -> None:
            arrow(
                painter, [QPointF(*start), QPointF(*end)], theme.forward if done else theme.line, thin, px(5)
            )

        def backward(start: tuple[float, float], end: tuple[float, float], name: str) -> None:
            if width := self._gradient_width(trace, name, t):
                arrow(painter, [QPointF(*start), QPointF(*end)], theme.backward, width, px(4) + width * 0.8)

        forward((x, area.bottom()), (x, box.bottom()), self._has(trace, "x", t))
        forward((x - px(6), box.top()), (x - px(6), area.top() + 1), self._has(trace, "scores", t))
        if t == 0:
            forward((area.left(), upper), (box.left(), upper), True)
        onward = box.right() + gap if t < trace.T - 1 else area.right() + px(EXIT - 6)
        forward((box.right(), upper), (onward, upper), self._has(trace, "h", t))
        if self._has(trace, "dh_out", t):
            backward((x + px(7), area.top() + 1), (x + px(7), box.top()), "out")
        if self._has(trace, "dh_prev", t):
            backward((box.left(), lower), (box.left() - gap if t else area.left(), lower), "back")
        colour = (
            theme.backward
            if self._has(trace, "dh", t)
            else theme.forward
            if self._has(trace, "x", t)
            else theme.faint
        )
        current = cursor.moment.t == t
        painter.setPen(QPen(QColor(colour), thin))
        painter.setBrush(QColor(colour) if current else blend(colour, 0.1))
        painter.drawRoundedRect(box, px(5), px(5))
        painter.setFont(font(11, bold=current))
        text(
            painter, box, f"t={t}" if box.width() >= px(34) else str(t), theme.card if current else theme.text
        )
