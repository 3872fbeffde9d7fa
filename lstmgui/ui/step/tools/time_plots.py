"""Plots against the timesteps of one row, which fill in as the cursor moves."""

from collections.abc import Callable

import numpy as np

from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Ref
from lstmgui.stepping import summaries
from lstmgui.stepping.trace import Trace
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.amounts import full_scale
from lstmgui.ui.step.tools.low_plot import LowPlot
from lstmgui.ui.step.view import TraceView
from lstmgui.ui.theme import blend, colours
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.plot import DOTTED


class TimePlot(TraceView):
    """With `whole`, it shows the finished iteration wherever the cursor is."""

    def __init__(
        self,
        context: Context,
        name: str,
        title: str,
        y_title: str,
        log: bool = False,
        whole: bool = False,
        tip: str = "",
    ) -> None:
        super().__init__(context)
        self._whole = whole
        self._marked: int | None = None  # the timestep that the cursor's band is on
        self.plot = LowPlot(tr("input token at t"), y_title, log)
        self.plot.clicked.connect(self._seek)
        self.figure = Figure(name, title, self.plot, tip=tip)
        self.setLayout(column(self.figure))

    def _seek(self, x: float, y: float) -> None:
        if self.stepper.trace:
            last = self.timesteps(self.stepper.trace) - 1
            self.stepper.seek_timestep(max(0, min(round(x), last)), self.timed_by(self.stepper.trace))

    def so_far(self, values: Array, tensor: Ref) -> Array:
        return values if self._whole else np.where(self.stepper.cursor.times(tensor), values, np.nan)

    def frame(self, trace: Trace, y_range: tuple[float, float]) -> Array:
        """Set the axes and mark the cursor. Returns the timesteps."""
        self.label_time(trace, self.plot.x_axis)
        self.plot.set_range((-0.6, self.timesteps(trace) - 0.4), y_range)
        self.mark_cursor()
        return np.arange(self.timesteps(trace))

    def mark_cursor(self) -> None:
        trace = self.stepper.trace
        t = self.marked_timestep(trace) if trace else None
        if t == self._marked:
            return
        self._marked = t
        if t is None:
            self.plot.hide_items("cursor")
        else:
            self.plot.band("cursor", t - 0.5, t + 0.5, colours().lit)

    def redraw_if_filled(self, draw: Callable[[Trace], None], trace: Trace, *tensors: Ref) -> None:
        """In the other pass, only the cursor moves."""
        filled = (sum(self.stepper.cursor.times(tensor)) for tensor in tensors)
        self.once("values", lambda: draw(trace), *filled)
        self.mark_cursor()

    def traces(self, trace: Trace) -> list[Trace]:
        """The one on show and, under a what-if, the original."""
        return [trace, self.stepper.original] if trace.changes and self.stepper.original else [trace]


class LossPlot(TimePlot):
    def __init__(self, context: Context, name: str, whole: bool = False) -> None:
        super().__init__(context, name, tr("Loss"), tr("nats"), whole=whole)
        context.session.replaced.connect(self._hide_without_loss)
        if not context.session.run.model.network.has_loss:
            self.hide()

    def _hide_without_loss(self) -> None:
        self.setVisible(self.context.session.run.model.network.has_loss)

    def timed_by(self, trace: Trace) -> str:
        return trace.network.output.name

    def draw(self, trace: Trace) -> None:
        if not trace.network.has_loss:
            return
        draw = self._draw_by_row if trace.network.pools else self._draw_losses
        self.redraw_if_filled(draw, trace, Ref(trace.network.output.name, "loss"))

    def marked_timestep(self, trace: Trace) -> int | None:
        return self.stepper.row if trace.network.pools else super().marked_timestep(trace)

    def _seek(self, x: float, y: float) -> None:
        if self.stepper.trace and self.stepper.trace.network.pools:
            self.stepper.pick(row=round(x))
        else:
            super()._seek(x, y)

    def _draw_by_row(self, trace: Trace) -> None:
        """Where each row has only one loss, the rows take the place of the timesteps."""
        loss = Ref(trace.network.output.name, "loss")
        own, *original = (each.series(loss)[:, 0] for each in self.traces(trace))
        self.plot.x_axis.set_title(tr("row"))
        self.plot.x_axis.set_names([tr("row {row}", row=row) for row in range(trace.N)])
        top = 1.08 * summaries.largest(np.concatenate([own, *original]))
        self.plot.set_range((-0.6, trace.N - 0.4), (0, top))
        beside = original[0] if original else np.full(trace.N, trace.loss)
        titles = (tr("what if"), tr("original")) if original else (tr("each row"), tr("all rows"))
        self._draw_bars(trace, own, beside, titles, dots=trace.N <= 16)

    def _draw_losses(self, trace: Trace) -> None:
        row = self.stepper.row
        own, mean, *original = self.once(
            "losses",
            lambda: [
                summaries.row_losses(trace, row),
                summaries.mean_losses(trace),
                *(summaries.row_losses(other, row) for other in self.traces(trace)[1:]),
            ],
        )
        # A round number, so that the axis does not twitch from one batch to the next.
        top = full_scale([1.04 * summaries.largest(np.concatenate([own, mean, *original]))])
        self.frame(trace, (0, top))
        beside = original[0] if original else mean
        titles = (tr("what if"), tr("original")) if original else (tr("row {row}", row=row), tr("all rows"))
        self._draw_bars(trace, own, beside, titles, dots=trace.T <= 60)

    def _draw_bars(
        self, trace: Trace, own: Array, beside: Array, titles: tuple[str, str], dots: bool
    ) -> None:
        """A bar for each loss, and a curve of the losses to compare them with."""
        theme = colours()
        loss = Ref(trace.network.output.name, "loss")
        places = np.arange(len(own))
        is_what_if = len(self.traces(trace)) > 1
        colour = theme.what_if if is_what_if else theme.forward
        self.plot.y_axis.set_title(tr(trace.run.material.loss_metric.unit))
        self.plot.bars("row", places, self.so_far(own, loss), blend(colour, 0.7), title=titles[0])
        if trace.N == 1 and not is_what_if:  # all rows are this row
            self.plot.hide_items("beside")
            self.figure.set_legend()
            return
        self.figure.set_legend(rich.key(titles[0], colour, "■"), rich.key(titles[1], theme.text, "●"))
        self.plot.curve(
            "beside", places, self.so_far(beside, loss), theme.text, 1.2, dots=dots, title=titles[1]
        )


class GradientPlot(TimePlot):
    def __init__(self, context: Context, name: str, whole: bool = False) -> None:
        tip = tr("The length of this row's gradient at each step, from all the later losses together.")
        super().__init__(context, name, tr("Gradient"), tr("log scale"), log=True, whole=whole, tip=tip)
        self._scale = 0.01, 1.0

    def draw(self, trace: Trace) -> None:
        if self._whole or self.stepper.cursor.is_going_back:
            gradients = (self.in_cell(f"d{state}") for state in trace.cell.states)
            self.redraw_if_filled(self._draw_lengths, trace, *gradients)
        else:
            self.redraw_if_filled(self._draw_blank, trace)

    def _draw_blank(self, trace: Trace) -> None:
        """Before the backward pass. The scale stays as it was until there are numbers for a new one."""
        self.frame(trace, self._scale)
        self.plot.clear_curves()
        self._name_curves(trace)

    def _name_curves(self, trace: Trace) -> dict[str, str]:
        """Sets the title and the legend, and returns each curve's colour."""
        theme = colours()
        names = [f"d{state}" for state in trace.cell.states]
        tints = dict(zip(names, (theme.backward, theme.text), strict=False))
        keys = [rich.key(f"|{name}|", tint) for name, tint in tints.items()]
        if len(self.traces(trace)) > 1:
            keys.append(rich.key(tr("original"), theme.muted, "┄"))
        self.figure.title.setText(self.of_layer(trace, tr("Gradient")))
        self.figure.set_legend(*keys)
        return tints

    def _draw_lengths(self, trace: Trace) -> None:
        row = self.stepper.row
        tints = self._name_curves(trace)
        names = list(tints)
        sizes = self.once(
            "sizes",
            lambda: [
                {name: summaries.lengths(each, self.in_cell(name), row) for name in names}
                for each in self.traces(trace)
            ],
        )
        low, high = summaries.decades(*(size for each in sizes for size in each.values()), most=40)
        self._scale = 10.0**low, 10.0**high
        times = self.frame(trace, self._scale)
        drawn = [*names, *(f"original {name}" for name in names if len(sizes) > 1)]
        self.plot.hide_items(*(name for name in self.plot.data if name not in drawn))
        for name, tint in tints.items():
            self.plot.curve(
                name,
                times,
                self.so_far(sizes[0][name], self.in_cell(name)),
                tint,
                dots=len(times) <= 60,
                title=f"|{name}|",
            )
            for original in sizes[1:]:
                title = f"|{name}|, {tr('original')}"
                self.plot.curve(
                    f"original {name}",
                    times,
                    self.so_far(original[name], self.in_cell(name)),
                    tint,
                    1.2,
                    DOTTED,
                    title=title,
                )
