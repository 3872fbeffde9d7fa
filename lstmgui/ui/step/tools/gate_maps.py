"""Each gate and state as a unit × time map, side by side in one plot."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from lstmgui.i18n import tr
from lstmgui.stepping import summaries
from lstmgui.stepping.notation import number
from lstmgui.stepping.trace import Trace
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.painting import LEFT, RIGHT, text
from lstmgui.ui.step.view import TraceView
from lstmgui.ui.theme import colours, font, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.colour_maps import Scale
from lstmgui.ui.widgets.controls import column, holding
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.plot import Plot


class _Headings(QWidget):
    """Above each map, its name and its colour bar."""

    def __init__(self, plot: Plot) -> None:
        super().__init__()
        self._plot = plot
        self.entries: list[tuple[str, str, Scale, float, float]] = []  # name, colour, scale, left, right
        self.setFixedHeight(px(15))
        plot.view.sigTransformChanged.connect(self._follow)

    def _follow(self) -> None:
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for name, colour, scale, *edges in self.entries:
                left, right = (self._plot.position_of(edge, 0).x() for edge in edges)
                area = QRectF(left, 0, right - left, self.height())
                painter.setFont(font(13, bold=True))
                text(painter, area, name, colour, LEFT)
                painter.setFont(font(9))
                ends = [number(end, 2) for end in (scale.low, scale.high)]
                ends[0] = ends[0] if area.width() > px(84) else ""
                ends[1] = ("±" if scale.low and not ends[0] else "") + ends[1]
                widths = [painter.fontMetrics().horizontalAdvance(end) + 2 for end in ends]
                legend = area.adjusted(max(px(14), area.width() - px(110)), 2, 0, 0)
                for end, side in zip(ends, (LEFT, RIGHT), strict=True):
                    text(painter, legend, end, QColor(colours().muted), side)
                bar = legend.adjusted(widths[0], px(4), -widths[1], -px(3))
                painter.fillRect(bar, scale.gradient(bar))


class GateMaps(TraceView):
    def __init__(self, context: Context, name: str) -> None:
        super().__init__(context)
        self.plot = Plot(tr("input token at t"), tr("unit"))
        self.plot.y_axis.whole = True
        self.plot.y_axis.setWidth(px(38))
        self.plot.grid.setContentsMargins(0, px(4), px(3), 0)
        self.plot.view.invertY()
        self.plot.describe = self._describe
        self.plot.clicked.connect(self._choose)
        self._headings = _Headings(self.plot)
        body = holding(column(self._headings, (self.plot, 1), spacing=0))
        self.figure = Figure(
            name, tr("Gates and states"), body, tip=tr("Click a map to pick that unit and timestep.")
        )
        self.setLayout(column(self.figure))

    def _pitch(self, trace: Trace) -> int:
        return self.timesteps(trace) + max(1, self.timesteps(trace) // 10)

    def _scale(self, trace: Trace, name: str, values: np.ndarray) -> Scale:
        gate = trace.cell.gate(name)
        if gate and gate.low == 0:
            return Scale.rising(colours().signal(trace.cell, name))
        return Scale.signed(1.0 if gate or name == "h" else summaries.round_up(summaries.largest(values)))

    def _lay_out(self, trace: Trace) -> dict[str, tuple[np.ndarray, Scale]]:
        pitch, names = self._pitch(trace), trace.cell.signals
        maps = {name: summaries.unit_map(trace, self.in_cell(name), self.stepper.row) for name in names}
        found = {name: (values, self._scale(trace, name, values)) for name, values in maps.items()}
        self.plot.clear_items()
        self.plot.x_axis.set_timesteps(self.inputs(trace), [k * pitch for k in range(len(names))])
        self.plot.set_range(
            (-0.5, (len(names) - 1) * pitch + self.timesteps(trace) - 0.5), (-0.5, trace.sizes["H"] - 0.5)
        )
        self._headings.entries = [
            (
                name,
                colours().signal(trace.cell, name),
                found[name][1],
                k * pitch - 0.5,
                k * pitch + self.timesteps(trace) - 0.5,
            )
            for k, name in enumerate(names)
        ]
        self._headings.update()
        return found

    def draw(self, trace: Trace) -> None:
        cursor, unit = self.stepper.cursor, self.stepper.unit
        for k, (name, (values, scale)) in enumerate(self.once("maps", lambda: self._lay_out(trace)).items()):
            left, known = k * self._pitch(trace), cursor.times(self.in_cell(name))
            show = partial(self.plot.heat_map, name, np.where(known, values, np.nan), scale, left)
            self.once(f"map {name}", show, sum(known))
            if cursor.moment.t is None:
                self.plot.hide_items(f"{name} cursor")
            else:
                self.plot.outline(
                    f"{name} cursor",
                    QRectF(left + cursor.moment.t - 0.5, -0.5, 1, len(values)),
                    colours().text,
                )
        self.plot.rule("unit", unit, colours().dimensions["H"], style=Qt.PenStyle.DotLine)
        self.figure.set_legend(rich.key(tr("unit {unit}", unit=unit), colours().dimensions["H"], "┈"))

    def _place(self, x: float, y: float) -> tuple[str, int, int] | None:
        trace = self.stepper.trace
        if not trace:
            return None
        k, t = divmod(round(x), self._pitch(trace))
        inside = (
            0 <= k < len(trace.cell.signals)
            and t < self.timesteps(trace)
            and 0 <= round(y) < trace.sizes["H"]
        )
        return (trace.cell.signals[k], round(y), t) if inside else None

    def _describe(self, x: float, y: float) -> str:
        if not ((place := self._place(x, y)) and self.stepper.trace):
            return ""
        name, unit, t = place
        value = float(self.plot.maps[name][unit, t])
        where = tr(
            "unit {unit}, t={t}, input {token}", unit=unit, t=t, token=self.inputs(self.stepper.trace)[t]
        )
        return f"{where}\n{name}: {tr('not computed yet') if np.isnan(value) else number(value)}"

    def _choose(self, x: float, y: float) -> None:
        if place := self._place(x, y):
            self.stepper.pick(unit=place[1])
            self.stepper.seek_timestep(place[2])
