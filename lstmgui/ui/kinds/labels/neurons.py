"""Neurons, for a classifier: its texts coloured by one unit, or its recordings above that unit's value."""

import numpy as np
from PySide6.QtCore import SignalInstance

from lstmgui.i18n import mark, tr
from lstmgui.kinds.labels.codec import SoundCodec
from lstmgui.nn.functions import Array
from lstmgui.stepping.notation import number
from lstmgui.ui.kinds.labels.chart import SequenceChart
from lstmgui.ui.kinds.labels.lanes import CurveLane, LaneCurve, SoundLane
from lstmgui.ui.kinds.labels.spectrogram import loudness_bar
from lstmgui.ui.kinds.tokens.neurons import TokenReadingPanel
from lstmgui.ui.neurons.probe import Probe
from lstmgui.ui.neurons.reading_panel import ReadingPanel, keep_steady
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets.controls import column, scrolling
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.one_of import OneOf
from lstmgui.ui.widgets.panel import Panel


class ExampleReadingPanel(ReadingPanel):
    another = mark("Other examples")

    def __init__(self, context: Context, probe: Probe) -> None:
        super().__init__(context, probe)
        self._context = context
        self._probe = probe
        self._panels: OneOf[ReadingPanel] = OneOf()
        self.setLayout(column(self._panels))

    def show_probe(self) -> None:
        probe = self._probe
        run = probe.run if probe.activity else self._context.session.run
        panel = TokenReadingPanel if run.material.has_tokens else SoundReadingPanel
        self._panels.show_one(panel, self._context, probe).show_probe()


class SoundReadingPanel(ReadingPanel):
    def __init__(self, context: Context, probe: Probe) -> None:
        super().__init__(context, probe)
        traces = SoundTraces(probe, context.stepper.changed)
        keep_steady(traces)
        self.setLayout(column(traces))


class SoundTraces(Panel):
    def __init__(self, probe: Probe, unit_changed: SignalInstance) -> None:
        super().__init__(probe.changed, unit_changed)
        self._probe = probe
        title = tr("Recordings, and one unit")
        self._chart = SequenceChart("neurons.recordings.chart", title)
        tip = tr("Each recording is read from a zero state. Its label stands under it.")
        self._figure = Figure("neurons.recordings", title, scrolling(self._chart), loudness_bar(), tip=tip)
        self.setLayout(column(self._figure))

    def refresh(self) -> None:
        probe = self._probe
        activity = probe.activity
        codec = probe.run.material.codec
        batch = activity.passage.examples if activity else None
        if not (activity and batch and isinstance(codec, SoundCodec)):
            self._figure.set_message(probe.problem or tr("Reading the text…"))
            return
        self._figure.set_message("")
        passage = activity.passage
        names = [codec.labels[target] for target in batch.ts[:, 0]]
        theme = colours()
        unit = LaneCurve(
            tr("{signal} of unit {unit}", signal=probe.signal, unit=probe.unit),
            probe.signals[probe.signal][:, probe.unit],
            theme.signal(activity.model.cell, probe.signal),
        )
        feature = LaneCurve(
            tr(passage.feature_titles[probe.feature]), passage.features[probe.feature], theme.forward
        )
        frames = np.arange(len(passage) + 1)
        lanes = [
            SoundLane(codec.decibels(batch.xs[batch["read"]]), dict(zip(passage.starts, names, strict=True))),
            *(
                CurveLane(curve.name, [curve], frames, _ends(curve.values), passage.starts[1:])
                for curve in (unit, feature)
            ),
        ]
        self._chart.show_lanes(lanes, len(passage))


def _ends(values: Array) -> dict[float, str]:
    finite = np.nan_to_num(values)
    low = float(finite.min())
    high = max(float(finite.max()), low + 0.01)
    return {end: f"{end:,.0f}" if end >= 100 else number(end, 2) for end in (low, high)}
