"""The training and held-out curves of every run on one plot."""

from collections.abc import Sequence
from itertools import zip_longest

from PySide6.QtWidgets import QWidget

from lstmgui.analysis.measures import loss_range
from lstmgui.i18n import tr
from lstmgui.training.history import thinned
from lstmgui.ui.run_labels import run_colour, run_key
from lstmgui.ui.state.comparison import Comparison
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column, label
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.panel import Panel
from lstmgui.ui.widgets.plot import DASHED, Plot

POINTS = 60
LONGEST_WHOLE_KEY = 26  # characters: half a name on the next line would read as another run's


class RunsFigure(Panel):
    """A plot with a curve for each run, and their key under it."""

    def __init__(
        self, comparison: Comparison, name: str, title: str, plot: Plot, tip: str, *extras: QWidget
    ) -> None:
        super().__init__(comparison.changed)
        self._comparison = comparison
        self.plot = plot
        plot.wanted_height = 96  # with less than this the workspace scrolls
        self.figure = Figure(name, title, plot, *extras, tip=tip)
        self._keys = label(size=11, muted=True, rich=True, wrap=True)
        self._keys.setIndent(4)
        self.figure.add_footer(column(self._keys))
        self.setLayout(column(self.figure))

    def set_message(self, text: str, notes: Sequence[str] = ()) -> None:
        """Each run's note follows its name in the key."""
        self.figure.set_message(text)
        labels = self._comparison.labels
        keys = [" ".join(filter(None, parts)) for parts in zip_longest(labels, notes[: len(labels)])]
        # A key that may wrap starts a line of its own, so that it wraps only if it must.
        between = "<br>" if any(len(each) > LONGEST_WHOLE_KEY for each in keys) else "&nbsp; "
        self._keys.setText(
            between.join(run_key(index, each, LONGEST_WHOLE_KEY) for index, each in enumerate(keys))
        )
        self._keys.setVisible(not text)


class Curves(RunsFigure):
    def __init__(self, comparison: Comparison, quantity: str) -> None:
        """`quantity` is "loss" or "accuracy"."""
        self._quantity = quantity
        title, y_title = (
            (tr("Loss"), tr("loss")) if quantity == "loss" else (tr("Accuracy"), tr("share right"))
        )
        tip = tr("Each point of a solid line is the mean over a stretch of iterations.")
        super().__init__(comparison, f"compare.{quantity}", title, Plot(tr("iteration"), y_title), tip)
        self.plot.y_axis.set_percent(quantity == "accuracy")

    def refresh(self) -> None:
        runs = self._comparison.runs
        labels = self._comparison.labels
        plot = self.plot
        last = max((run.iteration for run in runs), default=0)
        plot.clear_items()
        self.figure.set_legend()
        if not last:
            waiting = (
                tr("Starting…") if self._comparison.running else tr("Press Train all to draw the curves.")
            )
            self.set_message(waiting)
            return
        self.set_message("")
        for index, run in enumerate(runs):
            history = run.state.history
            held_out = run.state.held_out
            colour = run_colour(index)
            x, y = thinned(history["iteration"], history[self._quantity], POINTS)
            plot.curve(f"training.{index}", x, y, colour, dots=len(x) == 1, title=labels[index])
            x, y = thinned(held_out["iteration"], held_out[self._quantity], POINTS)
            title = f"{labels[index]} ({tr('held-out')})"
            plot.curve(f"held-out.{index}", x, y, colour, 1.4, DASHED, dots=len(x) == 1, title=title)
        keys = [rich.key(tr("training"), colours().muted)]
        if any(len(run.state.held_out) for run in runs):
            keys.append(rich.key(tr("held-out"), colours().muted, "╍"))
        curves = [y for _, y in plot.data.values()]
        bottom = 0.0
        top = 1.0
        if self._quantity == "loss":
            bottom, top = loss_range(curves, max(run.material.sizes.get("V", 0) for run in runs))
            if any((y > top).any() for y in curves):
                keys.append(tr("↑ some losses are off the scale"))
        self.figure.set_legend(*keys)
        margin = 0.04 * (top - bottom) or 0.5
        plot.set_range((0, last), (bottom - margin, top + margin))
