"""A dot for each unit of each gate: how often it is shut against how often it is open."""

import numpy as np
from PySide6.QtCore import QRectF, Qt, SignalInstance

from lstmgui.analysis.units import saturating_gates, saturation, thresholds
from lstmgui.i18n import tr
from lstmgui.ui.neurons.probe import Probe
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.panel import Panel
from lstmgui.ui.widgets.plot import DOTTED, Plot

NEAR = 0.06
BOX = 0.035


class Saturation(Panel):
    def __init__(self, probe: Probe, unit_changed: SignalInstance) -> None:
        super().__init__(probe.changed, unit_changed)
        self._probe = probe
        self._shown: object = None
        self._gates: list[str] = []
        self._plot = Plot("", "", whole_x=False)
        self._plot.describe = self._describe
        self._plot.clicked.connect(self._pick)
        self._plot.set_range((-0.05, 1.05), (-0.05, 1.05))
        tip = tr(
            "A dot for each unit; boxes mark the chosen one. At the top left a gate is always open, at the "
            "bottom right always shut, and along the diagonal it switches between the two."
        )
        self._figure = Figure("neurons.saturation", tr("Gate saturation"), self._plot, tip=tip)
        self.setLayout(column(self._figure))

    def refresh(self) -> None:
        activity = self._probe.activity
        unit = self._probe.unit
        plot = self._plot
        if self._shown == (shown := (activity, self._probe.block, unit)):
            return
        self._shown = shown
        lacking = "" if activity and activity.model.cell.gates else tr("This cell has no gate.")
        self._figure.set_message(lacking if activity else tr("There is no text yet."))
        plot.clear_items()
        if activity is None or lacking:
            self._figure.set_legend()
            return
        cell = activity.model.cell
        keys = []
        gates = saturating_gates(cell)
        self._gates = [gate.name for gate in gates]
        low, high = (f"{value:g}".replace("-", "−") for value in thresholds(gates[0]))
        plot.x_axis.set_title(tr("share of time below {value}", value=low))
        plot.y_axis.set_title(tr("share above {value}", value=high))
        plot.curve("limit", (0, 1), (1, 0), colours().faint, 1, DOTTED)
        for gate in gates:
            below, above = saturation(self._probe.signals[gate.name], gate)
            colour = colours().signal(cell, gate.name)
            plot.curve(gate.name, below, above, colour, style=Qt.PenStyle.NoPen, dots=True)
            box = QRectF(below[unit] - BOX / 2, above[unit] - BOX, BOX, 2 * BOX)
            plot.outline(f"{gate.name} chosen", box, colours().text)
            keys.append(rich.key(gate.name, colour, "●"))
        self._figure.set_legend(*keys)

    def _nearest(self, x: float, y: float) -> tuple[str, int] | None:
        gaps = np.array(
            [np.hypot(self._plot.data[name][0] - x, self._plot.data[name][1] - y) for name in self._gates]
        )
        gate, unit = np.unravel_index(gaps.argmin(), gaps.shape)
        return (self._gates[gate], int(unit)) if gaps.min() < NEAR else None

    def _describe(self, x: float, y: float) -> str:
        if not (found := self._nearest(x, y)):
            return ""
        gate, unit = found
        plot = self._plot
        shares = zip((plot.x_axis, plot.y_axis), plot.data[gate], strict=True)
        lines = (f"{axis.labelText}: {values[unit]:.0%}" for axis, values in shares)
        return "\n".join((tr("{signal} of unit {unit}", signal=gate, unit=unit), *lines))

    def _pick(self, x: float, y: float) -> None:
        if found := self._nearest(x, y):
            self._probe.choose(signal=found[0], unit=found[1])
