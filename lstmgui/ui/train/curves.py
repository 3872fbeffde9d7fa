"""The run's history: loss against its baselines, and the gradient of each weight against the clip line."""

import math

import numpy as np

from lstmgui.analysis.overfitting import overfitting_since
from lstmgui.data.evaluation import Evaluation
from lstmgui.data.metric import ACCURACY, Metric
from lstmgui.i18n import tr, tr_count, tr_in
from lstmgui.nn.network import Network
from lstmgui.stepping.notation import layer_titles, number, symbol
from lstmgui.training.history import thinned
from lstmgui.training.run import Run
from lstmgui.ui.kind_views import views_of
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.work import Worker
from lstmgui.ui.theme import blend, colours, px
from lstmgui.ui.train.choices import Choices
from lstmgui.ui.train.overfitting_note import OverfittingNote
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import Choice, button, column, label, named, row
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.panel import Panel
from lstmgui.ui.widgets.plot import DASHED, DOTTED, SOLID, Plot

POINTS = 240
MOST_DECAYS = 12  # later ones, of a rate that is all but 0, would hide the curves


class HistoryPlot(Panel):
    """A click goes back to just before that iteration."""

    def __init__(self, context: Context, y_title: str, log: bool) -> None:
        super().__init__(context.session.changed)
        self.session = context.session
        self.plot = Plot(tr("iteration"), y_title, log)
        self.plot.clicked_once.connect(self._rewind)

    def _rewind(self, x: float, y: float) -> None:
        latest = self.session.document.timeline.latest.iteration
        self.session.go_to(max(0, min(round(x) - 1, latest)), self._say_where)

    def _say_where(self) -> None:
        k = f"{self.session.run.iteration + 1:,}"
        self.session.notice.emit(
            tr("The model is as it was just before iteration {k}. Step shows that iteration.", k=k)
        )

    def mark_decays(self) -> list[str]:
        """A line wherever the learning rate fell. Returns its key, if it did."""
        decays = self.session.document.latest.state.decays
        tint = blend(colours().what_if, 0.6).name()
        for index, iteration in enumerate(decays[:MOST_DECAYS]):
            self.plot.rule(f"decay.{index}", iteration, tint, vertical=True, style=DOTTED)
        fell = tr_count("rate fell", "rate fell {count} times", len(decays))
        return [rich.key(fell, colours().what_if, "┊")] if decays else []

    def frame(self, *also: float) -> None:
        document = self.session.document
        theme = colours()
        end = max(document.timeline.latest.iteration, 10)
        self.plot.hide_items("now", "later", "other text")
        if since := document.run.state.text_since:
            self.plot.band("other text", 0, since, theme.lit, 0.14)
        if document.ahead:
            self.plot.rule("now", document.run.iteration + 1, theme.text, vertical=True, style=SOLID)
            self.plot.band("later", document.run.iteration + 1, end, theme.faint, 0.3)
        self.plot.fit_range((0, end * 1.01), *also)


class LossCurves(HistoryPlot):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "", log=False)
        self._measure = Choice("train.measure", tr("What to plot"), {})
        self._measure.activated.connect(self._choose_measure)
        self._choices = context.shared(Choices)
        self._figure = Figure(
            "train.loss",
            tr("Learning curve"),
            self.plot,
            self._measure,
        )
        self._score = button(
            "train.score",
            tr("Score all held-out text"),
            self._evaluate,
            tr("The curve scores only a sample of it, to stay quick."),
            "quiet",
        )
        self._numbers = named(label(size=12, rich=True, wrap=True), "train.numbers", tr("Latest values"))
        self._numbers.setIndent(px(4))
        self._overfitting = OverfittingNote(self.session)
        self._figure.add_footer(column(self._overfitting, row((self._numbers, 1), self._score), spacing=1))
        self._worker = Worker(context.work, self)
        self._scored: tuple[Run, Evaluation] | None = None
        self.setLayout(column(self._figure))

    def _choose_measure(self) -> None:
        self._choices.measure = self._measure.value()
        self.invalidate()

    def _evaluate(self) -> None:
        run = self.session.run
        if run.dataset.held_out_targets:
            self._worker.start(
                lambda report: (run, run.dataset.score(run.model, report=report)),
                self._take_score,
                tr("Scoring"),
            )

    def _take_score(self, scored: tuple[Run, Evaluation]) -> None:
        self._scored = scored
        self.invalidate()

    def _chosen_metric(self, run: Run) -> Metric:
        """The learner's choice, until data comes for which another metric is the most telling."""
        metrics = {metric.name: metric for metric in run.material.metrics}
        choices = self._choices
        most_telling = next(iter(metrics))
        if choices.measure not in metrics or choices.most_telling != most_telling:
            choices.measure = choices.most_telling = most_telling
        self._measure.set_options({name: tr(metric.title) for name, metric in metrics.items()})
        self._measure.show_value(choices.measure)
        self._measure.setVisible(len(metrics) > 1)
        return metrics[choices.measure]

    def _draw_curves(self, metric: Metric) -> list[str]:
        """Returns their keys."""
        state = self.session.document.timeline.latest.state
        keys = []
        for name, title, table, tint, width in (
            ("training", tr("training"), state.history, colours().forward, 1.6),
            ("held-out", tr("held-out"), state.held_out, colours().backward, 2),
        ):
            if len(table):
                x, y = thinned(table["iteration"], table[metric.column], POINTS)
                self.plot.curve(name, x, metric.of(y), tint, width, dots=len(x) < 40, title=title)
                keys.append(rich.key(title, tint))
        return keys

    def _draw_baselines(self, run: Run, metric: Metric) -> tuple[list[str], list[float]]:
        """Returns their keys, and the levels that must stay in view."""
        samples = self.session.document.samples
        baselines = run.material.kind.baselines(run, samples[-1].output if samples else None)
        baselines = [each for each in baselines if not math.isnan(getattr(each, metric.column))]
        levels = metric.of(np.array([getattr(each, metric.column) for each in baselines])).tolist()
        keys = []
        for baseline, level, style, sign in zip(baselines, levels, (DOTTED, DASHED), "┈╌", strict=False):
            self.plot.rule(baseline.name, level, colours().muted, style=style)
            keys.append(rich.key(baseline.title, colours().muted, sign))
        if metric is ACCURACY:
            levels.append(1.0)  # every answer right
        return keys, levels

    def refresh(self) -> None:
        run = self.session.run
        views = views_of(run)
        state = self.session.document.timeline.latest.state
        metric = self._chosen_metric(run)
        self._figure.set_message(
            "" if len(state.history) else tr("Press Train (Ctrl+T), and the curve appears here.")
        )
        tip = f"{tr(views.baselines_tip)} {tr('Click the curve to go back to that iteration.')}"
        self._figure.set_title(tr("Learning curve"), tip)
        self.plot.set_log(metric.exponential)
        self.plot.y_axis.set_title(tr(metric.axis))
        self.plot.y_axis.set_percent(metric is ACCURACY)
        self.plot.clear_items()
        keys = self._draw_curves(metric)
        baseline_keys, levels = self._draw_baselines(run, metric)
        keys += baseline_keys

        best = overfitting_since(self.session.document.latest)
        self._overfitting.show_best(best)
        if best:
            self.plot.band("overfitting", best.iteration, state.iteration, colours().bad, 0.08)
        self.frame(*levels)
        if run.state.text_since:
            keys.append(rich.key(tr("on another text"), blend(colours().lit, 0.5).name(), "■"))
        self._figure.set_legend(*keys, *self.mark_decays())
        holds_out = run.material.corpus is not None and run.dataset.held_out_targets > 0
        self._score.setVisible(holds_out and views.scores_on_request)
        self._show_numbers(run, metric)

    def _held_out_score(self, run: Run, metric: Metric) -> tuple[str, float | None]:
        """Its title and its value: of all the held-out text if that was scored, or else the curve's last."""
        if self._scored and self._scored[0] is run:
            return tr("all held-out text"), getattr(self._scored[1], metric.column)
        title = tr(views_of(run).held_out_curve)
        score = run.held_out_now(metric.column)
        if score is not None:
            k = int(run.state.held_out["iteration"][-1])
            if k != run.iteration:
                title = tr("{what} (iteration {k})", what=title, k=f"{k:,}")
        return title, score

    def _show_numbers(self, run: Run, metric: Metric) -> None:
        def written(value: float) -> str:
            if metric is ACCURACY:
                return f"{value:.0%}"
            return number(float(metric.of(np.array(value))), 4)

        held_out_title, held_out = self._held_out_score(run, metric)
        parts = (
            (tr("last 20 iterations"), run.recent(metric.column), colours().forward),
            (held_out_title, held_out, colours().backward),
        )
        self._numbers.setText(
            "&nbsp;&nbsp; ".join(
                f"<nobr>{rich.unbroken(title)}</nobr>&nbsp;<b>{rich.coloured(written(value), tint)}</b>"
                for title, value, tint in parts
                if value is not None and not math.isnan(value)
            )
        )


class NormCurves(HistoryPlot):
    def __init__(self, context: Context) -> None:
        super().__init__(context, tr("norm (log)"), log=True)
        tip = tr("Before clipping. Where many iterations share a point, “all” shows the largest.")
        self._figure = Figure("train.norms", tr("Gradient norm"), self.plot, tip=tip)
        self.setLayout(column(self._figure))

    def refresh(self) -> None:
        run = self.session.run
        theme = colours()
        plot = self.plot
        history = self.session.document.timeline.latest.state.history
        self._figure.set_message(
            "" if len(history) else tr("Each weight's gradient appears here as the model trains.")
        )
        plot.clear_items()
        plot.curve(
            "all",
            *thinned(history["iteration"], history["norm"], POINTS, peaks=True),
            theme.text,
            1.6,
            title=tr("all"),
        )
        keys = [rich.key(tr("all"), theme.text)]
        for (name, (title, weights)), tint in zip(
            _norm_groups(run.model.network).items(), theme.series, strict=False
        ):
            norms = np.hypot.reduce([history[f"norm.{weight}"] for weight in weights])
            plot.curve(
                name, *thinned(history["iteration"], norms, POINTS // 3), blend(tint, 0.9), 1, title=title
            )
            keys.append(rich.key(symbol(title), tint))
        if run.settings.clip:
            plot.rule("clip", run.settings.clip, theme.bad)
            keys.append(rich.key(tr("clip"), theme.bad, "╌"))
        self.frame(run.settings.clip)
        self._figure.set_legend(*keys, *self.mark_decays())


def _norm_groups(network: Network) -> dict[str, tuple[str, list[str]]]:
    """Each curve's title and weights: one weight or, in a stack, which has too many, one block's."""
    if len(network.cells) == 1:
        return {name: (title, [name]) for name, title in network.weight_labels.items()}
    titles = {
        "embedding": tr("embedding"),
        network.output.name: tr_in("of a network", "output"),
        **layer_titles(network),
    }
    groups: dict[str, tuple[str, list[str]]] = {}
    for name, uses in network.uses.items():
        title = " + ".join(titles.get(block.name, block.name) for block, _ in uses)
        groups.setdefault(uses[0][0].name, (title, []))[1].append(name)
    return groups
