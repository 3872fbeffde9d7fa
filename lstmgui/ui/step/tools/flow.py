"""One loss's gradient, followed back alone; and the map of which loss reaches which step."""

import numpy as np
from PySide6.QtCore import QRectF

from lstmgui.i18n import tr
from lstmgui.stepping import summaries
from lstmgui.stepping.flow import Flow, flow, last_scored
from lstmgui.stepping.notation import number
from lstmgui.stepping.trace import Trace
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.work import Worker
from lstmgui.ui.step.stage_bar import Picker
from lstmgui.ui.step.view import TraceView
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.colour_maps import ColourBar, Scale
from lstmgui.ui.widgets.controls import card, column, label, named, row
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.plot import DASHED, Plot


class FlowView(TraceView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._worker = Worker(context.work, self)
        self._flow: tuple[tuple[int, int, str], Flow] | None = None  # with the trace, row and cell
        self._asked: tuple[int, int, str] | None = None
        self._picked: int | None = None
        self._source = Picker("step.flow.source", tr("The loss to follow"), 0, 0)
        self._source.valueChanged.connect(self._pick)
        self._story = named(label(size=12, wrap=True), "step.flow.story", tr("What the plot shows"))
        self._check = named(
            label(size=11, muted=True, wrap=True), "step.flow.sum", tr("Do the parts add up?")
        )
        self._decay = Plot(tr("distance: steps back from the loss"), tr("length (log)"), log=True)
        self._decay_figure = Figure("step.flow.decay", tr("One loss's gradient"), self._decay)
        self._map, self._bar = Plot(tr("reaches the step with this input"), tr("loss at t")), ColourBar()
        self._map.y_axis.whole = True
        self._map.view.invertY()
        self._map.describe = self._describe
        self._map.clicked.connect(lambda x, y: self._pick(round(y)))
        self._map_figure = Figure(
            "step.flow.map", tr("Which loss reaches which step: |dh|"), self._map, self._bar
        )
        side = card(
            column(
                row(label(tr("Follow the loss at t ="), 12), self._source),
                self._story,
                None,
                self._check,
                margin=8,
            )
        )
        side.setFixedWidth(px(230))
        self.setLayout(row(side, (self._decay_figure, 1), (self._map_figure, 1)))

    def _pick(self, source: int) -> None:
        self._picked = source
        self.invalidate()

    def _take(self, found: tuple[tuple[int, int, str], Flow]) -> None:
        self._flow = found
        self.invalidate()

    def draw(self, trace: Trace) -> None:
        key = (trace.serial, self.stepper.row, self.stepper.block)
        ready = self._flow is not None and self._flow[0] == key
        for figure in (self._decay_figure, self._map_figure):
            figure.set_message("" if ready else tr("Following the gradients…"))
        if self._flow and ready:
            source = (
                last_scored(trace, key[1]) if self._picked is None else max(0, min(self._picked, trace.T - 1))
            )
            found = self._flow[1]
            self.once("drawn", lambda: self._draw_flow(trace, found, source), source)
        elif self._asked != key:
            self._asked = key
            self._worker.start(lambda report: (key, flow(trace, key[2], key[1], report)), self._take)

    def _draw_flow(self, trace: Trace, found: Flow, source: int) -> None:
        theme, distances = colours(), np.arange(source + 1)
        self._source.show_value(source, trace.T - 1)
        self._decay.clear_curves()
        keys = []
        for (name, sizes), tint in zip(found.sizes.items(), (theme.backward, theme.text), strict=False):
            self._decay.curve(
                name, distances, sizes[source, source::-1], tint, dots=trace.T <= 60, title=f"|{name}|"
            )
            keys.append(rich.key(f"|{name}|", tint))
        if found.kept is not None and (gate := trace.cell.keep_gate):
            tint, title = theme.signal(trace.cell, gate), tr("product of {gate}", gate=gate)
            self._decay.curve(
                "kept", distances, found.kept[source, source::-1], tint, style=DASHED, title=title
            )
            keys.append(rich.key(title, tint, "╍"))
        self._decay.fit_range((-0.3, max(source, 1) + 0.3))
        self._decay_figure.set_legend(*keys)

        low, high = summaries.decades(found.sizes["dh"])
        scale = Scale.rising(theme.backward, low, high)
        with np.errstate(divide="ignore"):
            self._map.heat_map("dh", np.log10(found.sizes["dh"]), scale)
        self._bar.set_scale(scale, (f"1e{low}".replace("-", "−"), f"1e{high}".replace("-", "−")))
        self._map.outline("source", QRectF(-0.5, source - 0.5, source + 1, 1), theme.text)
        self._map.x_axis.set_timesteps(self.inputs(trace))
        self._map.set_range((-0.5, trace.T - 0.5), (-0.5, trace.T - 0.5))

        start, end = found.sizes["dh"][source, source], found.sizes["dh"][source, 0]
        target = trace.run.dataset.labels(trace.batch, "ts", self.stepper.row)[source]
        self._story.setText(
            tr(
                "This follows only the loss for predicting “{target}”. After {steps} steps back, "
                "its |dh| is {ratio} times what it was.",
                target=target,
                steps=source,
                ratio=number(end / start, 3),
            )
            if start > 0
            else tr("This step's loss does not count, so it sends no gradient.")
        )
        self._check.setText(
            tr(
                "The gradients of all the losses add up to the whole dh, to a relative {error}.",
                error=number(found.mismatch, 2),
            )
        )

    def _describe(self, x: float, y: float) -> str:
        sizes, source, t = self._flow[1].sizes["dh"] if self._flow else np.zeros((0, 0)), round(y), round(x)
        if not 0 <= t <= source < len(sizes):
            return ""
        return tr(
            "The loss at t={source} gives |dh| = {size} at t={t}.",
            source=source,
            t=t,
            size=number(sizes[source, t]),
        )


build = FlowView
