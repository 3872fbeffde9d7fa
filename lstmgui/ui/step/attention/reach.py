"""How much of one answer token's gradient reaches each token of the question, and by which way."""

import numpy as np
from PySide6.QtCore import QRectF, Signal

from lstmgui.i18n import tr
from lstmgui.stepping import summaries
from lstmgui.stepping.notation import number
from lstmgui.stepping.questions import QuestionFlow, question_flow
from lstmgui.stepping.trace import Trace
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.view import TraceView
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.colour_maps import ColourBar, Scale
from lstmgui.ui.widgets.controls import row
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.plot import DASHED, Plot


class ReachView(TraceView):
    picked = Signal(int)  # an answer's token, on the map
    told = Signal(str)  # what the plot shows, in a sentence

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._source = 0
        along = tr("question, as the encoder reads it")
        self._curves, self._map = Plot(along, tr("length (log)"), log=True), Plot(along, tr("answer"))
        self._bar = ColourBar()
        self._map.view.invertY()
        self._map.clicked.connect(lambda x, y: self.picked.emit(round(y)))
        tip = tr(
            "The gradient of one answer token's loss at each embedding of the question. Without attention "
            "the hand-over is its only way, and it then goes back through the encoder step by step."
        )
        self._figures = (
            Figure("step.flow.question", tr("Gradient at the question"), self._curves, tip=tip),
            Figure("step.flow.answers", tr("From each answer token"), self._map, self._bar),
        )
        self._figures[0].put_legend_below()
        self.setLayout(row(*zip(self._figures, (58, 42), strict=True)))

    def follow(self, source: int) -> None:
        self._source = source
        self.invalidate()

    def timed_by(self, trace: Trace) -> str:
        return trace.network.phases[0].cells[0].name

    def draw(self, trace: Trace) -> None:
        row = self.stepper.row
        found = self.later("flow", lambda report: question_flow(trace, row, report))
        for figure in self._figures:
            figure.set_message("" if found else tr("Following the gradients…"))
        if found:
            source = min(self._source, trace.T - 1)
            self.once("plots", lambda: self._draw_plots(trace, found, source), source)
            self.told.emit(self._story(trace, found, source))

    def _draw_plots(self, trace: Trace, found: QuestionFlow, source: int) -> None:
        theme, row = colours(), self.stepper.row
        S, T = int(trace.batch["read"][row].sum()), int(trace.batch.counted[row].sum())
        steps, whole = np.arange(S), found.whole[:T, :S]
        attends = found.by_attention is not None
        titles = tr("with attention") if attends else tr("by the hand-over"), tr("by the hand-over alone")
        self._curves.clear_curves()
        self._curves.curve(
            "whole", steps, found.whole[source, :S], theme.backward, dots=True, title=titles[0]
        )
        keys = [rich.key(titles[0], theme.backward)]
        if attends:
            alone = found.by_hand_over[source, :S]
            self._curves.curve("hand-over", steps, alone, theme.text, style=DASHED, title=titles[1])
            keys.append(rich.key(titles[1], theme.text, "╍"))
        self._figures[0].set_legend(*keys)
        self._curves.fit_range((-0.6, S - 0.4))

        low, high = summaries.decades(whole, most=4)
        scale = Scale.rising(theme.backward, low, high)
        with np.errstate(divide="ignore"):
            self._map.heat_map("|dx|", np.log10(whole), scale, numbers=whole)
        self._bar.set_decades(scale)
        self._map.outline("source", QRectF(-0.5, source - 0.5, S, 1), theme.text)
        self._map.y_axis.set_names(trace.array_labels("ts", row)[:T])
        self._map.set_range((-0.5, S - 0.5), (-0.5, T - 0.5))
        for plot in (self._curves, self._map):
            plot.x_axis.set_timesteps(self.inputs(trace)[:S])

    def _story(self, trace: Trace, found: QuestionFlow, source: int) -> str:
        row, sizes, tokens = self.stepper.row, found.whole[source], self.inputs(trace)
        if not np.nansum(sizes) > 0:
            return tr("This step's loss does not count, so it sends no gradient.")
        target = trace.array_labels("ts", row)[source]
        if found.by_attention is None:
            last = int(trace.batch["read"][row].sum()) - 1
            return tr(
                "For “{target}”, the first token that the encoder read gets {first}, and the last {last}.",
                target=target,
                first=number(sizes[0], 2),
                last=number(sizes[last], 2),
            )
        s = int(np.nanargmax(sizes))
        return tr(
            "The answer's “{target}” sends the most to the question's “{token}”: {size}, "
            "or {alone} by the hand-over alone.",
            target=target,
            token=tokens[s],
            size=number(sizes[s], 2),
            alone=number(found.by_hand_over[source, s], 2),
        )
