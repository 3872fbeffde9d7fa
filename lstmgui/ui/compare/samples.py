"""What each run writes or, in a task, what it answers."""

from functools import partial
from html import escape

from PySide6.QtWidgets import QSizePolicy, QTextEdit

from lstmgui.analysis.measures import task_answers
from lstmgui.i18n import tr
from lstmgui.limits import MOST_RUNS
from lstmgui.text.tokenizers import pieces
from lstmgui.training.run import Run
from lstmgui.training.sample import SAMPLING, Sample, take_sample
from lstmgui.ui.compare.measuring import Measuring
from lstmgui.ui.run_labels import run_colour, run_key
from lstmgui.ui.state.comparison import Comparison
from lstmgui.ui.state.work import Work
from lstmgui.ui.theme import colours, font, font_px, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.answers import answer_keys, answered, marked_table
from lstmgui.ui.widgets.controls import column, holding, named, row
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.lines import copied_key, in_a_row
from lstmgui.ui.widgets.panel import Panel
from lstmgui.ui.widgets.scores import scored

MOST_ANSWERS = 4


class Samples(Panel):
    def __init__(self, comparison: Comparison, work: Work) -> None:
        super().__init__(comparison.changed)
        self._comparison = comparison
        self._answers = Measuring(comparison, work, task_answers, self)
        self._written = Measuring(comparison, work, partial(take_sample, quick=False), self, take_sample)
        self._boxes = [QTextEdit(readOnly=True, tabChangesFocus=True) for _ in range(MOST_RUNS)]
        self._shown = [""] * MOST_RUNS
        for index, box in enumerate(self._boxes):
            named(box, f"compare.sample.{index}", tr("Sample of run {number}", number=index + 1))
            box.setFont(font(13))
            box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            box.setStyleSheet(
                f"QTextEdit {{ border: none; border-left: {px(3)}px solid {run_colour(index)};"
                f" border-radius: 0 }} QTextEdit:focus {{ background: {colours().sunken} }}"
            )
        body = holding(row(*((box, 1) for box in self._boxes), spacing=8, margin=3))
        self._figure = Figure("compare.samples", tr("Samples"), body)
        self.setMinimumHeight(px(78))
        self.setLayout(column(self._figure))

    def refresh(self) -> None:
        runs = self._comparison.runs
        legend: tuple[str, ...]
        title, waiting = tr("Samples"), tr("What each run writes appears here as it trains.")
        if any(run.material.series for run in runs):
            title, waiting = tr("Scores"), tr("Each run's error appears here as it trains.")
        self._figure.set_title(title)
        if runs and all(run.material.is_task for run in runs):
            self._answers.keep_up()
            results = zip(self._answers.results, runs, strict=False)
            texts = [answered(each, run.material.vocabulary) for each, run in results]
            legend = answer_keys()
        else:
            self._written.keep_up()
            results = zip(self._written.results, runs, strict=False)
            texts = [_written(each, run) for each, run in results if self._comparison.trained]
            legend = (tr("temperature {value}", value=SAMPLING.temperature), "· " + tr("same random numbers"))
        if runs and all(run.material.pairs for run in runs):
            legend = answer_keys()
        elif runs and all(run.material.series for run in runs):
            legend = ()
        elif any(run.material.lines for run in runs):
            legend = (legend[0], copied_key())
        self._figure.set_legend(*(legend if texts else ()))
        self._figure.set_message("" if texts else waiting)
        labels = self._comparison.labels
        for index, box in enumerate(self._boxes):
            box.setVisible(index < len(texts))
            html = f"<b>{run_key(index, labels[index])}</b>{texts[index]}" if index < len(texts) else ""
            if html != self._shown[index]:
                self._shown[index] = html
                box.setHtml(html)


def _written(sample: Sample, run: Run) -> str:
    if sample.forecast:
        scores = scored(sample.forecast.scores, run, colours().text)
        return f"<div style='font-size: {font_px(12)}px'>{scores}</div>"
    if run.material.series:
        return ""
    if sample.answers:
        return marked_table(sample.answers[:MOST_ANSWERS], run.material.pair_format, 11, truths=False)
    if sample.lines:
        return f"<div>{in_a_row(sample.lines, run.material)}</div>"
    if not sample.tokens:
        return (
            f"<div>{rich.coloured(tr('Its weights are too large to write anything.'), colours().bad)}</div>"
        )
    text = "".join(
        pieces((run.material.vocabulary[token] for token in sample.tokens), run.material.tokenizer)
    )
    return "<div>" + escape(text).replace("\n", rich.coloured("↵", colours().muted) + " ") + "</div>"
