"""Each gate and state as a unit × time map, side by side in one plot."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from lstmgui.i18n import tr
from lstmgui.nn.network import Ref
from lstmgui.stepping import summaries
from lstmgui.stepping.notation import number
from lstmgui.stepping.trace import Trace
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.lettering import LEFT, RIGHT, Lettering, TextRun
from lstmgui.ui.step.tools.low_plot import LowPlot
from lstmgui.ui.step.view import TraceView
from lstmgui.ui.theme import colours, font_px, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.colour_maps import Scale
from lstmgui.ui.widgets.controls import column, holding
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.plot import Plot

Maps = dict[str, tuple[np.ndarray, Scale]]


class _Headings(QWidget):
    """Above each map, its name and its colour bar."""

    def __init__(self, plot: Plot) -> None:
        super().__init__()
        self._plot = plot
        self.entries: list[tuple[TextRun, str, Scale, float, float]] = []  # name, word, scale, left, right
        self._type, self._small = Lettering(font_px(12)), Lettering(font_px(9))
        self.setFixedHeight(self._type.height)
        plot.view.sigTransformChanged.connect(self._follow)

    def _follow(self) -> None:
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for name, word, scale, *edges in self.entries:
                left, right = (self._plot.position_of(edge, 0).x() for edge in edges)
                self._paint(painter, QRectF(left, 0, right - left, self.height()), name, word, scale)

    def _paint(self, painter: QPainter, area: QRectF, name: TextRun, word: str, scale: Scale) -> None:
        """The word, then the low end of the scale, give way as the room shrinks."""
        muted, small = colours().muted, self._small
        low, high = number(scale.low, 2), number(scale.high, 2)
        worded, short = (name, TextRun(f" {word}", name.colour)), ("", "±" * bool(scale.low) + high)
        for title, ends in ((worded, (low, high)), (worded, short), ((name,), (low, high)), ((name,), short)):
            widths = [small.width(end) + 2 for end in ends]
            room = area.width() - self._type.width(title) - px(5) - sum(widths)
            if room >= px(12):
                break
        self._type.draw(painter, area, title, LEFT)
        if room > 0:
            legend = area.adjusted(area.width() - sum(widths) - min(room, px(48)), 0, 0, 0)
            for end, side in zip(ends, (LEFT, RIGHT), strict=True):
                small.write(painter, legend, end, muted, side)
            bar = legend.adjusted(widths[0], area.height() * 0.34, -widths[1], -area.height() * 0.28)
            painter.fillRect(bar, scale.gradient(bar))


class GateMaps(TraceView):
    """A `brief` one leaves out the states."""

    def __init__(self, context: Context, name: str, brief: bool = False) -> None:
        super().__init__(context)
        self._brief = brief
        self.plot = LowPlot(tr("input token at t"), tr("unit"))
        self.plot.y_axis.whole = True
        self.plot.y_axis.setWidth(round(font_px(10) * 3.9))
        self.plot.grid.setContentsMargins(0, px(4), px(3), 0)
        self.plot.setMinimumHeight(px(48))  # its headings take a line of the card
        self.plot.view.invertY()
        self.plot.describe = self._describe
        self.plot.clicked.connect(self._choose)
        self._headings = _Headings(self.plot)
        body = holding(column(self._headings, (self.plot, 1), spacing=0))
        self.figure = Figure(name, tr("Gates"), body)
        self.setLayout(column(self.figure))

    def _names(self, trace: Trace) -> tuple[str, ...]:
        gates = tuple(gate.name for gate in trace.cell.gates)
        return gates if gates and self._brief else trace.cell.signals

    def _pitch(self, trace: Trace) -> int:
        return self.timesteps(trace) + max(1, self.timesteps(trace) // 10)

    def _scale(self, trace: Trace, name: str, values: np.ndarray) -> Scale:
        gate = trace.cell.gate(name)
        if gate and gate.low == 0:
            return Scale.rising(colours().signal(trace.cell, name))
        return Scale.signed(1.0 if gate or name == "h" else summaries.round_up(summaries.largest(values)))

    def _lay_out(self, trace: Trace) -> Maps:
        pitch, names = self._pitch(trace), self._names(trace)
        maps = {name: summaries.unit_map(trace, self.in_cell(name), self.stepper.row) for name in names}
        found = {name: (values, self._scale(trace, name, values)) for name, values in maps.items()}
        if set(self.plot.maps) != set(names):
            self.plot.clear_items()
        self.label_time(trace, self.plot.x_axis, [k * pitch for k in range(len(names))])
        self.plot.set_range(
            (-0.5, (len(names) - 1) * pitch + self.timesteps(trace) - 0.5), (-0.5, trace.sizes["H"] - 0.5)
        )
        entries = [
            (
                TextRun(name, colours().signal(trace.cell, name), bold=True),
                tr(gate.title) if (gate := trace.cell.gate(name)) and gate.title else "",
                found[name][1],
                k * pitch - 0.5,
                k * pitch + self.timesteps(trace) - 0.5,
            )
            for k, name in enumerate(names)
        ]
        if entries != self._headings.entries:
            self._headings.entries = entries
            self._headings.update()
        gates = tr("Gates and states") if "h" in names else tr("Gates")
        title = self.of_layer(trace, gates if trace.cell.gated else tr("Hidden state"))
        self.figure.set_title(title, tr("Click a map to pick that unit and timestep."))
        return found

    def draw(self, trace: Trace) -> None:
        """The values, the cursor and the unit are drawn apart, as most steps change only one of them."""
        cursor = self.stepper.cursor
        block = self.stepper.block
        maps = self.once("maps", lambda: self._lay_out(trace))
        known = {name: cursor.times(Ref(block, name)) for name in maps}
        self.once("values", lambda: self._draw_values(trace, maps, known), known)
        t = self.marked_timestep(trace)
        self.once("cursor", lambda: self._mark_timestep(trace, t), t)
        self.once("unit", self._mark_unit, self.stepper.unit)

    def _draw_values(self, trace: Trace, maps: Maps, known: dict[str, list[bool]]) -> None:
        pitch = self._pitch(trace)
        for k, (name, (values, scale)) in enumerate(maps.items()):
            self.plot.heat_map(name, np.where(known[name], values, np.nan), scale, k * pitch)

    def _mark_timestep(self, trace: Trace, t: int | None) -> None:
        pitch = self._pitch(trace)
        for k, name in enumerate(self._names(trace)):
            if t is None:
                self.plot.hide_items(f"{name} cursor")
            else:
                area = QRectF(k * pitch + t - 0.5, -0.5, 1, trace.sizes["H"])
                self.plot.outline(f"{name} cursor", area, colours().text)

    def _mark_unit(self) -> None:
        unit = self.stepper.unit
        colour = colours().dimensions["H"]
        self.plot.rule("unit", unit, colour, style=Qt.PenStyle.DotLine)
        self.figure.set_legend(rich.key(tr("unit {unit}", unit=unit), colour, "┈"))

    def _place(self, x: float, y: float) -> tuple[str, int, int] | None:
        trace = self.stepper.trace
        if not trace:
            return None
        k, t = divmod(round(x), self._pitch(trace))
        inside = (
            0 <= k < len(self._names(trace))
            and t < self.timesteps(trace)
            and 0 <= round(y) < trace.sizes["H"]
        )
        return (self._names(trace)[k], round(y), t) if inside else None

    def _describe(self, x: float, y: float) -> str:
        if not ((place := self._place(x, y)) and self.stepper.trace):
            return ""
        name, unit, t = place
        value = float(self.plot.maps[name][unit, t])
        where = tr(
            "unit {unit}, t={t}, input {token}", unit=unit, t=t, token=self.inputs(self.stepper.trace)[t]
        )
        if not self.stepper.trace.real_steps(self.stepper.block, self.stepper.row)[t]:
            return f"{where}\n{tr('padding')}"
        return f"{where}\n{name}: {tr('not computed yet') if np.isnan(value) else number(value)}"

    def _choose(self, x: float, y: float) -> None:
        if place := self._place(x, y):
            self.stepper.pick(unit=place[1])
            self.stepper.seek_timestep(place[2])
