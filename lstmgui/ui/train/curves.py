"""The run's history: loss against its baselines, and the gradient of each weight against the clip line."""

import math

import numpy as np

from lstmgui.analysis.overfitting import overfitting_since
from lstmgui.i18n import tr, tr_count, tr_in
from lstmgui.nn.functions import Array, perplexity
from lstmgui.nn.network import Network
from lstmgui.stepping.notation import layer_titles, number, symbol
from lstmgui.training.evaluation import Evaluation, uniform_loss, unigram_loss
from lstmgui.training.history import thinned
from lstmgui.training.run import Run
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
from lstmgui.ui.widgets.scores import methods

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
        document, theme = self.session.document, colours()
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
        self._unigram: tuple[object, float | None] = (None, None)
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

    def _baselines(self, run: Run) -> list[tuple[str, str, float]]:
        if form := run.material.series:
            forecast = next((each.forecast for each in self.session.document.samples if each.forecast), None)
            if not (forecast and forecast.scores.rows):
                return []
            scaled = (
                (name, getattr(forecast.scores, name) / form.scales[0].spread)
                for name in ("last_value", "linear")
            )
            return [(name, methods(run)[name][0], error**2) for name, error in scaled]
        key = (run.material, run.settings.valid_fraction)
        if self._unigram[0] != key:
            self._unigram = key, unigram_loss(run.dataset.targets()) if run.material.corpus else None
        found = [("uniform", tr("uniform"), uniform_loss(len(run.material.vocabulary)))]
        return found if self._unigram[1] is None else [*found, ("unigram", tr("unigram"), self._unigram[1])]

    def _shown(self, losses: Array) -> Array:
        with np.errstate(over="ignore"):
            return np.exp(losses) if self._measure.value() == "perplexity" else losses

    def refresh(self) -> None:
        run, theme, plot = self.session.run, colours(), self.plot
        state = self.session.document.timeline.latest.state
        corpus = run.material.corpus
        measures = {"loss": tr("Loss"), "perplexity": tr("Perplexity")}
        if run.material.series:
            del measures["perplexity"]
        choices, task = self._choices, run.material.has_accuracy
        # A sentence has many right translations, so the share that match to the word says little.
        exact = task and not (run.material.pairs and run.material.tokenizer != "char")
        if exact != choices.was_task or choices.measure not in (*measures, *["accuracy"] * task):
            choices.was_task, choices.measure = exact, "accuracy" if exact else "loss"
        self._measure.set_options({"accuracy": tr("Accuracy"), **measures} if task else measures)
        self._measure.show_value(choices.measure)
        measure = self._measure.value()
        self._figure.set_message(
            "" if len(state.history) else tr("Press Train (Ctrl+T), and the loss appears here.")
        )
        about = (
            tr("The level lines are the held-out errors of the last value and of a linear model.")
            if run.material.series
            else tr("Uniform guesses every token alike; unigram guesses by how common each is.")
        )
        self._figure.set_title(
            tr("Learning curve"), f"{about} {tr('Click the curve to go back to that iteration.')}"
        )
        plot.set_log(measure == "perplexity")
        loss_title = tr("squared error (scaled)") if run.material.series else tr("loss (nats)")
        plot.y_axis.set_title(
            {"loss": loss_title, "perplexity": tr("perplexity (log)"), "accuracy": tr("accuracy")}[measure]
        )
        plot.clear_items()
        keys, column_name = [], "accuracy" if measure == "accuracy" else "loss"
        tables = (
            ("training", tr("training"), state.history, theme.forward),
            ("held-out", tr("held-out"), state.held_out, theme.backward),
        )
        for name, title, table, tint in tables:
            if len(table):
                x, y = thinned(table["iteration"], table[column_name], POINTS)
                plot.curve(
                    name,
                    x,
                    self._shown(y),
                    tint,
                    1.6 if name == "training" else 2,
                    dots=len(x) < 40,
                    title=title,
                )
                keys.append(rich.key(title, tint))
        baselines = [] if measure == "accuracy" else self._baselines(run)
        levels = self._shown(np.array([loss for _, _, loss in baselines]))
        for (name, title, _), level, style, sign in zip(
            baselines, levels, (DOTTED, DASHED), "┈╌", strict=False
        ):
            plot.rule(name, level, theme.muted, style=style)
            keys.append(rich.key(title, theme.muted, sign))
        best = overfitting_since(self.session.document.latest)
        self._overfitting.show_best(best)
        if best:
            plot.band("overfitting", best.iteration, state.iteration, theme.bad, 0.08)
        self.frame(*levels, *([1.0] if measure == "accuracy" else []))
        if run.state.text_since:
            keys.append(rich.key(tr("on another text"), blend(theme.lit, 0.5).name(), "■"))
        self._figure.set_legend(*keys, *self.mark_decays())
        self._score.setVisible(
            corpus is not None and run.dataset.held_out_targets > 0 and not run.material.series
        )
        self._measure.setVisible(not run.material.series)
        self._show_numbers(run, column_name)

    def _show_numbers(self, run: Run, column_name: str) -> None:
        def written(value: float) -> str:
            if column_name == "accuracy":
                return f"{value:.0%}"
            return number(perplexity(value) if self._measure.value() == "perplexity" else value, 4)

        held_out = (
            tr("held-out") if run.material.series else tr("held-out sample"),
            run.held_out_now(column_name),
        )
        if held_out[1] is not None and (k := int(run.state.held_out["iteration"][-1])) != run.iteration:
            held_out = tr("{what} (iteration {k})", what=held_out[0], k=f"{k:,}"), held_out[1]
        if self._scored and self._scored[0] is run:
            held_out = (tr("all held-out text"), getattr(self._scored[1], column_name))
        parts = (
            (tr("last 20 iterations"), run.recent(column_name), colours().forward),
            (*held_out, colours().backward),
        )
        self._numbers.setText(
            "&nbsp;&nbsp; ".join(
                f"{rich.unbroken(title)}&nbsp;<b>{rich.coloured(written(value), tint)}</b>"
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
        run, theme, plot = self.session.run, colours(), self.plot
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
