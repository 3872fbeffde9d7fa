"""How much of the last loss's gradient reaches each earlier step, in every run."""

from lstmgui.analysis.measures import gradient_by_distance
from lstmgui.i18n import tr
from lstmgui.ui.compare.curves import RunsFigure
from lstmgui.ui.compare.measuring import Measuring
from lstmgui.ui.run_labels import run_colour
from lstmgui.ui.state.comparison import Comparison
from lstmgui.ui.state.work import Work
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.plot import DOTTED, SOLID, Plot

MOST_DOTS = 50


class Distance(RunsFigure):
    def __init__(self, comparison: Comparison, work: Work) -> None:
        tip = tr(
            "The last loss of the next batch, followed back through time. "
            "A line that falls steeply means that distant tokens teach the model almost nothing. "
            "Compare slopes, not heights: a run with little left to learn has small gradients everywhere."
        )
        plot = Plot(tr("steps back from the last loss"), tr("gradient length (log)"), log=True)
        super().__init__(comparison, "compare.distance", tr("Gradient against distance"), plot, tip)
        self._measuring = Measuring(comparison, work, gradient_by_distance, self)
        self._drawn: object = None

    def refresh(self) -> None:
        measuring = self._measuring
        measuring.keep_up()
        if self._drawn is measuring.results:
            return
        self._drawn = results = measuring.results
        self.plot.clear_items()
        # These stopped at an earlier iteration.
        overflowed = [index for index, each in enumerate(self._comparison.documents) if each.overflowed]
        keys = [tr("at iteration {k}", k=f"{measuring.iteration:,}")] if results and measuring.level else []
        self.figure.set_legend(
            *keys, *([rich.key(tr("Overflowed"), colours().muted, "┈")] if overflowed else [])
        )
        waiting = tr("There are no runs yet.") if self._comparison.run_set.problem else tr("Measuring…")
        self.set_message("" if results else measuring.problem or waiting)
        for index, (sizes, title) in enumerate(zip(results, self._comparison.labels, strict=False)):
            style, dots = DOTTED if index in overflowed else SOLID, len(sizes) <= MOST_DOTS
            self.plot.curve(
                f"run.{index}",
                range(len(sizes)),
                sizes,
                run_colour(index),
                style=style,
                dots=dots,
                title=title,
            )
        if results:
            self.plot.fit_range((-0.3, max(map(len, results)) - 0.7))
