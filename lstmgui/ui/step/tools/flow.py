"""One loss's gradient followed back alone, the gain of each step on its way, and which loss reaches where."""

import numpy as np
from PySide6.QtCore import QRectF

from lstmgui.i18n import mark, tr
from lstmgui.nn.functions import Array
from lstmgui.stepping import summaries
from lstmgui.stepping.flow import GradientFlow, flow, jacobian_norms, last_scored, spectral_radius
from lstmgui.stepping.notation import amount, number
from lstmgui.stepping.trace import Trace
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.attention.reach import ReachView
from lstmgui.ui.step.stage_bar import Picker
from lstmgui.ui.step.view import TraceView
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.colour_maps import ColourBar, Scale
from lstmgui.ui.widgets.controls import Choice, card, column, holding, label, named, row
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.plot import DASHED, DOTTED, SOLID, Plot

# The axis spans at least this, so that a gradient that fades and one that lasts are seen on one scale.
FAINTEST, STRONGEST = 1e-6, 10
STORY = mark(
    "This follows only the loss for predicting “{target}”. After {steps} steps back, "
    "its |dh| is {ratio} times what it was."
)
STORY_WITHOUT_LOSS = mark(
    "This follows only the gradient that comes in at “{target}”. After {steps} steps back, "
    "its |dh| is {ratio} times what it was."
)


class FlowView(TraceView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._sizes = np.zeros((0, 0))
        self._picked: int | None = None
        self._turns = 0
        self._source = Picker("step.flow.source", tr("The loss to follow"), 0, 0)
        self._source.valueChanged.connect(self._pick)
        self._story = named(label(size=12, wrap=True), "step.flow.story", tr("What the plot shows"))
        self._decay = Plot(tr("input token at t"), tr("× its size at the loss"), log=True)
        self._gain = Plot(tr("input token at t"), tr("factor (log)"), log=True)
        self._map, self._bar = Plot(tr("input token at t"), tr("loss at t")), ColourBar()
        self._map.y_axis.whole = True
        self._map.view.invertY()
        self._map.describe = self._describe
        self._map.clicked.connect(lambda x, y: self._pick(round(y)))
        tip = tr(
            "Each step back multiplies the gradient by that step's Jacobian. The Jacobian's norm is the most "
            "that it can stretch any gradient. Where the factor stays below 1 the gradient vanishes, and "
            "above 1 it explodes. ρ is the spectral radius of Wh: the factor that Wh alone would give in "
            "the long run. In a gated cell it is that of the candidate's columns."
        )
        self._figures = (
            Figure("step.flow.decay", tr("One loss's gradient"), self._decay),
            Figure("step.flow.gain", tr("Gain of each step back"), self._gain, tip=tip),
            Figure("step.flow.map", tr("|dh| of each loss"), self._map),
        )
        for figure in self._figures[:2]:
            figure.put_legend_below()
        self._figures[-1].add_footer(row(None, self._bar, None))
        ways = {"question": tr("to the question"), "cell": tr("through the open cell")}
        self._way = Choice("step.flow.way", tr("Where to follow it"), ways)
        self._way.activated.connect(self._turn)
        self._reach = ReachView(context)
        self._reach.picked.connect(self._pick)
        self._reach.told.connect(self._story.setText)
        self._in_cell = holding(row(*zip(self._figures, (35, 35, 30), strict=True)))
        for part in (self._way, self._reach):
            part.hide()
        self._follow = label(tr("Follow the loss at t ="), 12)
        story = row(self._follow, self._source, self._way, (self._story, 1), margin=3)
        story.setContentsMargins(px(8), px(2), px(8), px(2))
        heading = named(card(story), "step.flow.summary", tr("What the plot shows"))
        self.setLayout(column(heading, (self._in_cell, 1), (self._reach, 1), spacing=4))

    def _turn(self) -> None:
        self._turns += 1  # the sentence is the other view's by now
        self.invalidate()

    def _pick(self, source: int) -> None:
        self._picked = source
        self.invalidate()

    def draw(self, trace: Trace) -> None:
        block, row = self.stepper.block, self.stepper.row
        source = last_scored(trace, row, trace.network.blocks[block].backwards)
        if self._picked is not None:
            source = max(0, min(self._picked, trace.T - 1))
        has_question = trace.network.has_decoder
        to_question = has_question and self._way.value() == "question"
        self._way.setVisible(has_question)
        for among_losses in (self._follow, self._source, self._figures[-1]):
            among_losses.setVisible(not trace.network.pools)  # there a row has only one
        self._in_cell.setVisible(not to_question)
        self._reach.setVisible(to_question)
        if to_question:
            source = min(self.stepper.t, source) if self._picked is None and self.stepper.phase else source
            self._source.show_value(source, trace.T - 1)
            self._reach.follow(source)
            return
        found = self.later("flow", lambda report: flow(trace, block, row, report))
        for figure in self._figures:
            figure.set_message("" if found else tr("Following the gradients…"))
        if found:
            bounds = self.later(
                "bounds",
                lambda report: (jacobian_norms(trace, block, row, report), spectral_radius(trace, block)),
            )
            self.once("decay", lambda: self._draw_decay(trace, found, source), source)
            self.once("map", lambda: self._draw_map(trace, found, source), source, self._turns)
            drawn = source, bounds is None
            self.once(
                "gain", lambda: self._draw_gains(trace, found.gains[source], *bounds or (None, None)), drawn
            )

    def _curve(
        self, plot: Plot, name: str, values: Array, title: str, tint: str, dashed: bool = False
    ) -> str:
        """Returns its key."""
        style, dots = DASHED if dashed else SOLID, len(values) <= 60 and not dashed
        plot.curve(name, np.arange(len(values)), values, tint, style=style, dots=dots, title=title)
        return rich.key(title, tint, "╍" if dashed else "━")

    def _frame(self, trace: Trace, plot: Plot, *also: float) -> None:
        self.label_time(trace, plot.x_axis)
        plot.fit_range((-0.6, self.timesteps(trace) - 0.4), *also)

    def _entry(self, trace: Trace, source: int) -> int:
        """The step at which that loss's gradient enters the open cell."""
        sweep = trace.network.sweep_of[self.stepper.block]
        if sweep.phase is trace.network.phases[-1]:
            return source
        return int(sweep.last_steps(trace.batch)[self.stepper.row])

    def _far_end(self, trace: Trace) -> int:
        """The step that the open cell read first, and that the gradient reaches last."""
        return int(trace.network.sweep_of[self.stepper.block].first_steps(trace.batch)[self.stepper.row])

    def _mark_loss(self, trace: Trace, plot: Plot, source: int) -> None:
        entry = self._entry(trace, source)
        plot.band("loss", entry - 0.5, entry + 0.5, colours().lit)
        if trace.network.blocks[self.stepper.block].backwards:
            plot.caption(
                "way", self._far_end(trace) + 0.4, tr("runs back from the loss →"), colours().backward
            )
        else:
            plot.caption("way", entry + 0.4, tr("← runs back from this loss"), colours().backward)

    def _draw_decay(self, trace: Trace, found: GradientFlow, source: int) -> None:
        theme, plot = colours(), self._decay
        self._source.show_value(source, trace.T - 1)
        plot.clear_curves()
        entry = self._entry(trace, source)
        far_end = self._far_end(trace)
        keys = []
        for (name, sizes), tint in zip(found.sizes.items(), (theme.backward, theme.text), strict=False):
            ratios = _relative(sizes[source], entry)
            keys.append(self._curve(plot, name, ratios, f"|{name}|", tint) + _arriving(ratios[far_end]))
        if found.kept is not None and (gate := trace.cell.keep_gate):
            kept = _relative(found.kept[source], entry)
            title = tr("product of {gate}", gate=gate)
            tint = theme.signal(trace.cell, gate)
            keys.append(self._curve(plot, "kept", kept, title, tint, dashed=True) + _arriving(kept[far_end]))
        plot.rule("one", 1, theme.faint, style=SOLID)
        self._mark_loss(trace, plot, source)
        largest = summaries.largest(np.concatenate([ratios for _, ratios in plot.data.values()]))
        if largest > STRONGEST:
            self._frame(trace, plot, 1, largest * STRONGEST)  # with room for the caption
        else:
            self._frame(trace, plot, FAINTEST, STRONGEST)
        self._figures[0].set_legend(*keys)
        self._figures[0].title.setText(self.of_layer(trace, tr("One loss's gradient")))

    def _draw_gains(self, trace: Trace, gains: Array, norms: Array | None, radius: float | None) -> None:
        theme, plot = colours(), self._gain
        plot.clear_items()
        plot.rule("one", 1, theme.faint, style=SOLID)
        keys = [self._curve(plot, "gain", gains, tr("actual"), theme.backward)]
        if norms is not None:
            keys.append(self._curve(plot, "norm", norms, tr("Jacobian's norm"), theme.muted))
        if radius is not None:
            plot.rule("radius", radius, theme.forward, style=DOTTED)
            keys.append(rich.key(f"ρ(Wh)&nbsp;=&nbsp;{number(radius, 3)}", theme.forward, "┈"))
        self._frame(trace, plot, 1, radius or 1)
        self._figures[1].set_legend(*keys)

    def _draw_map(self, trace: Trace, found: GradientFlow, source: int) -> None:
        theme, self._sizes = colours(), found.sizes["dh"]
        low, high = summaries.decades(found.sizes["dh"])
        scale = Scale.rising(theme.backward, low, high)
        with np.errstate(divide="ignore"):
            self._map.heat_map("dh", np.log10(found.sizes["dh"]), scale, numbers=found.sizes["dh"])
        self._bar.set_decades(scale)
        first = self._entry(trace, source)
        left, right = sorted((first, self._far_end(trace)))
        self._map.outline("source", QRectF(left - 0.5, source - 0.5, right - left + 1, 1), theme.text)
        self.label_time(trace, self._map.x_axis)
        self._map.set_range((-0.5, self.timesteps(trace) - 0.5), (-0.5, trace.T - 0.5))

        far_end = self._far_end(trace)
        start, end = found.sizes["dh"][source, first], found.sizes["dh"][source, far_end]
        target = trace.array_labels("ts", self.stepper.row)[source]
        story = STORY if trace.network.has_loss else STORY_WITHOUT_LOSS
        self._story.setText(
            tr(
                story,
                target=target,
                steps=abs(first - far_end),
                ratio=number(end / start, 3),
            )
            if start > 0
            else tr("This step's loss does not count, so it sends no gradient.")
        )
        tip = tr(
            "Which loss reaches which step. The gradients of all the losses add up to the whole dh, "
            "to a relative {error}.",
            error=number(found.mismatch, 2),
        )
        self._figures[-1].title.setToolTip(rich.tooltip(tip))

    def _describe(self, x: float, y: float) -> str:
        sizes, source, t = self._sizes, round(y), round(x)
        if not (0 <= source < len(sizes) and 0 <= t < sizes.shape[1]) or np.isnan(sizes[source, t]):
            return ""
        return tr(
            "The loss at t={source} gives |dh| = {size} at t={t}.",
            source=source,
            t=t,
            size=number(sizes[source, t]),
        )


def _relative(sizes: Array, entry: int) -> Array:
    """As multiples of the size at `entry`. A gradient that starts at 0 has none."""
    if sizes[entry] > 0:
        ratios: Array = sizes / sizes[entry]
        return ratios
    return np.full_like(sizes, np.nan)


def _arriving(ratio: float) -> str:
    """What is left at the step that was read first, for a curve's key."""
    if np.isnan(ratio):
        return ""
    return f"&nbsp;<b>×{amount(ratio, 2)}</b>"


build = FlowView
