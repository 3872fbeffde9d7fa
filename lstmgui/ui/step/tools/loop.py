"""The loop over time beside the cell's code, with its variables filling up."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from lstmgui.i18n import tr
from lstmgui.stepping import summaries, time_loop
from lstmgui.stepping.notation import number
from lstmgui.stepping.trace import Trace
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.lettering import LEFT, RIGHT, Lettering
from lstmgui.ui.step.painting import plate
from lstmgui.ui.step.source_view import SourceView
from lstmgui.ui.step.view import PaintedView, TraceView
from lstmgui.ui.theme import blend, colours, font_px, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column, holding, label, named, row
from lstmgui.ui.widgets.figure import Figure

ROOM_FOR_THE_CELL = 1020  # the width from which the cell's code fits in as well


class Variables(PaintedView):
    """A line for each: its name, its value at each timestep so far as bars, and the latest."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._lettering = Lettering(font_px(12))
        self.role = ""

    def filled(self, trace: Trace) -> list[tuple[time_loop.Variable, np.ndarray]]:
        stepper = self.stepper
        cursor = stepper.cursor
        chosen = stepper.block, time_loop.is_forward(cursor.moment), stepper.row, stepper.unit
        found = self.later("variables", lambda report: time_loop.variables(trace, *chosen, report), chosen)
        return [(each, np.where(cursor.times(each.known_with), each.values, np.nan)) for each in found or ()]

    def draw(self, trace: Trace) -> None:
        self.setMinimumHeight(len(self.filled(trace)) * self._lettering.height)
        self.update()

    def numbers(self) -> list[list[object]]:
        filled = self.filled(self.stepper.trace) if self.stepper.trace else []
        columns = enumerate(zip(*(values for _, values in filled), strict=True))
        return [["t", *(each.text for each, _ in filled)], *([t, *values] for t, values in columns)]

    def _chart(self, trace: Trace) -> QRectF:
        names = max((self._lettering.width(each.text) for each, _ in self.filled(trace)), default=0)
        return QRectF(self.rect()).adjusted(
            names + px(12), 0, -self._lettering.width("−8.888e−8") - px(10), 0
        )

    def _timestep_at(self, trace: Trace, x: float) -> int | None:
        chart = self._chart(trace)
        t = math.floor((x - chart.left()) / max(1, chart.width()) * self.timesteps(trace))
        return t if 0 <= t < self.timesteps(trace) else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        trace, left = self.stepper.trace, event.button() == Qt.MouseButton.LeftButton
        if trace and left and (t := self._timestep_at(trace, event.position().x())) is not None:
            self.stepper.seek_timestep(t)
        event.ignore()

    def tip(self, trace: Trace, position: QPointF) -> str:
        if (t := self._timestep_at(trace, position.x())) is None:
            return ""
        known = [(each.text, values[t]) for each, values in self.filled(trace) if not np.isnan(values[t])]
        return rich.tooltip("\n".join([f"t={t}", *(f"{text} = {number(value)}" for text, value in known)]))

    def paint(self, painter: QPainter, trace: Trace) -> None:
        theme, filled, chart, moment = (
            colours(),
            self.filled(trace),
            self._chart(trace),
            self.stepper.cursor.moment,
        )
        if not filled:
            return
        colour = theme.forward if time_loop.is_forward(moment) else theme.backward
        height, pitch = min(self.height() / len(filled), px(46)), chart.width() / self.timesteps(trace)
        latest = self.stepper.t
        if self.marked_timestep(trace) is not None:
            now = QRectF(chart.left() + latest * pitch, 0, pitch, height * len(filled))
            plate(painter, now, px(3), blend(theme.lit, 0.24))
        for k, (variable, values) in enumerate(filled):
            line = QRectF(px(3), k * height, self.width() - px(6), height)
            middle, lit = line.center().y(), variable.role == self.role
            self._lettering.write(painter, line, variable.text, theme.text if lit else theme.muted, LEFT)
            if not np.isnan(values[latest]):
                self._lettering.write(
                    painter, line, number(values[latest]), colour if lit else theme.muted, RIGHT
                )
            painter.setPen(QPen(QColor(theme.line), 1))
            painter.drawLine(QLineF(chart.left(), middle, chart.right(), middle))
            size = summaries.largest(
                np.array([each.values for each, _ in filled if each.scale == variable.scale])
            )
            for t in np.flatnonzero(np.isfinite(values)).tolist():
                bar = QRectF(
                    chart.left() + (t + 0.14) * pitch, middle, pitch * 0.72, -values[t] / size * height * 0.47
                )
                painter.fillRect(bar.normalized(), blend(colour, 1 if lit else 0.5))


class TimeLoopView(TraceView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._loop = SourceView("step.loop.source", tr("The loop over time"))
        self._cell = SourceView("step.loop.cell.source", tr("Source code"))
        self._why = named(label(size=12, wrap=True), "step.loop.why", tr("What the lit line does"))
        self._why.setMinimumHeight(2 * self._why.fontMetrics().lineSpacing())
        self._why.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._why.setIndent(px(3))
        self._variables = named(Variables(context), "step.loop.variables", tr("The loop's variables"))
        body = holding(column(self._why, (self._variables, 1), spacing=2))
        self._figures = (
            Figure("step.loop", tr("The loop over time"), self._loop),
            Figure("step.loop.cell", tr("The cell's code"), self._cell),
            Figure("step.loop.totals", tr("The loop's variables"), body),
        )
        self.setLayout(row(*zip(self._figures, (41, 30, 31), strict=True)))

    def resizeEvent(self, event: object) -> None:
        self.invalidate()

    def draw(self, trace: Trace) -> None:
        stepper, (loop, cell, totals) = self.stepper, self._figures
        moment, operation, name = stepper.cursor.moment, stepper.operation, time_loop.class_name(trace.cell)
        lines, lit = time_loop.place(trace, stepper.block, moment, operation)
        loop.title.setText(self.of_layer(trace, f"Time{name}"))
        loop.set_legend("" if self.marked_timestep(trace) is None else f"t = {moment.t}")
        totals.set_legend(tr("row {row}, unit {unit}", row=stepper.row, unit=stepper.unit))
        self._loop.show_lines([line.text for line in lines], lit)
        self._why.setText(tr(time_loop.reason_for(lines[lit], trace, stepper.block)))
        self._variables.role = lines[lit].role
        cell.setVisible(self.width() >= px(ROOM_FOR_THE_CELL) and not stepper.predicting)
        forward = time_loop.is_forward(moment)
        cell.title.setText(f"{name}.{'forward' if forward else 'backward'}")
        if operation and operation.block == stepper.block:
            self._cell.show_lines(operation.listing.lines, operation.line)
        else:
            first = (trace.cell.forward if forward else trace.cell.backward).names[0]
            self._cell.show_lines(trace.program.operations[stepper.block, first].listing.lines, None)


build = TimeLoopView
