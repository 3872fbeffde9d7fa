"""The passage, coloured by one unit."""

import numpy as np
from PySide6.QtCore import SignalInstance

from lstmgui.analysis.features import COUNTS, FEATURES, feature_values
from lstmgui.i18n import tr
from lstmgui.nn.cells import Cell
from lstmgui.nn.functions import Array
from lstmgui.stepping.notation import number
from lstmgui.stepping.summaries import largest
from lstmgui.tokens.vocabulary import visible
from lstmgui.ui.kinds.tokens.coloured_text import ColouredText
from lstmgui.ui.neurons.probe import Probe
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.colour_maps import ColourBar, Scale
from lstmgui.ui.widgets.controls import column
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.panel import Panel

STRENGTH = 0.58


def _scale(cell: Cell, signal: str, values: Array) -> Scale:
    gate = cell.gate(signal)
    if gate and gate.low == 0:
        return Scale.rising(colours().signal(cell, signal))
    return Scale.signed(max(1.0, largest(values)))


class TextPanel(Panel):
    def __init__(self, probe: Probe, unit_changed: SignalInstance) -> None:
        super().__init__(probe.changed, unit_changed)
        self._probe = probe
        self._shown: object = None
        self._text = ColouredText()
        self._bar = ColourBar(strength=STRENGTH)
        self._text.setObjectName("neurons.tokens")
        self._text.describe = self._describe
        self._text.picked.connect(self._pick)
        self._text.selected.connect(self._mark)
        tip = tr("Each token has the colour of the unit's value once the model has read that token.")
        self._figure = Figure(
            "neurons.text", tr("The text, coloured by one unit"), self._text, self._bar, tip=tip
        )
        self._figure.numbers = self._numbers
        self.setLayout(column(self._figure))

    def refresh(self) -> None:
        probe = self._probe
        activity = self._probe.activity
        self._figure.set_message("" if activity else probe.problem or tr("Reading the text…"))
        self._bar.setVisible(activity is not None)
        shown = (activity, probe.block, probe.signal, probe.unit, probe.feature, probe.marked, probe.picked)
        if activity is None:
            self._figure.set_legend()
        if activity is None or shown == self._shown:
            return
        self._shown = shown
        values = probe.signals[probe.signal][:, probe.unit]
        scale = _scale(activity.model.cell, probe.signal, values)
        self._bar.set_scale(scale)
        fills = scale.rgba(values)
        fills[:, 3] = np.round(fills[:, 3] * STRENGTH)
        # Nearly every token has a position above 0, so underlining them would say nothing.
        underlined = (feature_values(probe.feature, activity.passage, probe.marked) > 0) & (
            probe.feature not in COUNTS
        )
        keys = [rich.key(tr(FEATURES[probe.feature]), colours().text, "▁")] if underlined.any() else []
        name = tr("{signal} of unit {unit}", signal=probe.signal, unit=probe.unit)
        self._figure.set_legend(*keys, "&nbsp;" + rich.coloured(f"<b>{name}</b>", colours().text))
        self._text.set_pieces(activity.passage.pieces)
        self._text.paint_tokens(fills.tolist(), underlined.tolist(), probe.picked)

    def _numbers(self) -> list[list[object]]:
        probe = self._probe
        activity = self._probe.activity
        if activity is None:
            return []
        tokens = (visible(probe.vocabulary[token]) for token in activity.passage.ids)
        rows = zip(tokens, probe.signals[probe.signal][:, probe.unit], strict=True)
        return [[tr("token"), f"{probe.signal}[{probe.unit}]"], *([token, value] for token, value in rows)]

    def _describe(self, place: int) -> str:
        probe = self._probe
        activity = self._probe.activity
        if activity is None:
            return ""
        value = number(float(probe.signals[probe.signal][place, probe.unit]))
        token = visible(probe.vocabulary[activity.passage.ids[place]])
        return f"{token}\n{probe.signal}[{probe.unit}] = {value}"

    def _pick(self, place: int) -> None:
        self._probe.choose(picked=place)

    def _mark(self, first: int, end: int) -> None:
        if self._probe.feature == "marked" and first < end:
            self._text.drop_selection()
            self._probe.picked = end - 1
            self._probe.toggle_marks(range(first, end))
