"""The model as it is now: how its gates are spread, and what it writes."""

from functools import partial
from html import escape

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QTextBrowser

from lstmgui.analysis.measures import Answers, task_answers
from lstmgui.i18n import tr
from lstmgui.text.tokenizers import pieces
from lstmgui.training.run import Run
from lstmgui.training.sample import BINS, SAMPLING, Sample, take_sample
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.work import Worker
from lstmgui.ui.theme import colours, font, font_px, px
from lstmgui.ui.train.forecast import ForecastView
from lstmgui.ui.widgets.answers import answer_keys, answered, marked_table
from lstmgui.ui.widgets.attention_map import AttentionMap
from lstmgui.ui.widgets.controls import holding, row
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.lines import copied_key, in_a_row
from lstmgui.ui.widgets.panel import Panel
from lstmgui.ui.widgets.plot import Plot

ROOM_FOR_THREE = 1000  # with less, the gates give way to the attention map or the forecast


class SamplePanel(Panel):
    sampled = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context.session.changed, context.session.training_changed)
        self._session = context.session
        self._worker = Worker(context.work, self)
        self.plots: list[Plot] = []
        self._plots_row = row(spacing=0)
        self._gates = Figure("train.gates", tr("Gate values"), holding(self._plots_row))
        self._text = QTextBrowser()
        self._text.setFont(font(13))
        self._text.setStyleSheet("QTextBrowser { border: none }")
        self._samples = Figure("train.samples", tr("What it writes"), self._text)
        for figure in (self._samples, self._gates):  # or the workspace would scroll before they shrank
            figure.body.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._answering = Worker(context.work, self)
        self._map = AttentionMap("train.attention")
        self._forecast = ForecastView(context)
        for part in (self._map, self._forecast):
            part.hide()
        self.setLayout(row((self._samples, 11), (self._forecast, 25), (self._map, 10), (self._gates, 9)))

    def resizeEvent(self, event: object) -> None:
        self.invalidate()

    def refresh(self) -> None:
        session, run = self._session, self._session.run
        attends = "attention" in run.model.network.blocks
        self._map.setVisible(attends)
        self._forecast.setVisible(forecasts := run.material.series is not None)
        self._samples.setVisible(not forecasts)
        self._gates.setVisible(not (attends or forecasts) or self.width() >= px(ROOM_FOR_THREE))
        self._samples.set_title(tr("What it answers") if run.material.pairs else tr("What it writes"))
        seen = [each for each in session.document.samples if each.iteration <= run.iteration]
        if seen and seen[-1].iteration == run.iteration:
            self._draw_gates(run, seen[-1])
            if forecasts:
                self._forecast.show_forecast(run, seen[-1].forecast)
            elif run.material.is_task:
                self._answering.start(
                    partial(task_answers, run), partial(self._draw_answers, run), patience=0
                )
            else:
                self._answering.cancel()
                self._draw_marked(run, seen[-1]) if run.material.pairs else self._draw_samples(run, seen)
        else:
            self._answering.cancel()
            self._text.clear()
            self._worker.start(lambda report: (run, take_sample(run)), self._take)

    def _take(self, found: tuple[Run, Sample]) -> None:
        if found[0] is self._session.run:
            self._session.document.keep_sample(found[1])
            self.sampled.emit()
        self.invalidate()

    def _draw_gates(self, run: Run, now: Sample) -> None:
        cell = run.model.cell
        if cell.gated or not cell.gates:
            tip = tr("The values of each gate in the next batch. Trained gates pile up near shut and open.")
            self._gates.set_title(tr("Gate values"), tip)
        else:
            tip = tr("The values of h in the next batch. Near −1 and 1, tanh passes almost no gradient.")
            self._gates.set_title(tr("Hidden state"), tip)
        lacking = tr("This needs the model's text.") if cell.gates else tr("This cell has no gate.")
        self._gates.set_message("" if now.gates else lacking)
        while len(self.plots) < len(now.gates):
            self.plots.append(Plot("", "" if self.plots else tr("share of values"), whole_x=False))
            self.plots[-1].setMinimumWidth(px(60))
            self.plots[-1].y_axis.setVisible(len(self.plots) == 1)
            self._plots_row.addWidget(self.plots[-1], 10 if len(self.plots) > 1 else 14)
        top = np.ceil(10 * max((shares.max() for shares in now.gates.values()), default=1)) / 10
        for plot in self.plots[len(now.gates) :]:
            plot.hide()
        for plot, gate in zip(self.plots[: len(now.gates)], cell.gates, strict=False):
            width, tint = (1 - gate.low) / BINS, colours().signal(cell, gate.name)
            plot.bars(
                "shares",
                gate.low + width * (np.arange(BINS) + 0.5),
                now.gates[gate.name],
                tint,
                width * 0.9,
                tr("share of values"),
            )
            plot.x_axis.set_title(gate.name, tint)
            plot.set_range((gate.low - width, 1 + width), (0, top))
            plot.show()

    def _draw_answers(self, run: Run, answers: Answers) -> None:
        self._samples.set_legend(*answer_keys())
        self._text.setHtml(answered(answers, run.material.vocabulary, 15))

    def _draw_marked(self, run: Run, now: Sample) -> None:
        first = now.answers[0] if now.answers else None
        asked = tr("held-out questions") if first and first.held_out else tr("questions that it trains on")
        self._samples.set_legend(asked if first else "")
        self._text.setHtml(marked_table(now.answers, run.material.pair_format, 13))
        self._map.set_message("" if first else tr("This needs the model's text."))
        if first and first.attention is not None:
            self._map.show_attention(first.attention, first.question, first.tokens, run.material.vocabulary)

    def _draw_samples(self, run: Run, seen: list[Sample]) -> None:
        how = tr("temperature {value}, always the same seed", value=SAMPLING.temperature)
        self._samples.set_legend(copied_key() if run.material.lines else how)
        rows, theme = [], colours()
        small = f"color: {theme.muted}; font-size: {font_px(11)}px; padding-right: {px(8)}px"
        margin = f"<td align=right style='{small}; white-space: nowrap'>"
        for age, each in enumerate(reversed(seen[-8:])):
            tokens = [run.material.vocabulary[token] for token in each.tokens]
            text = "".join(pieces(tokens, run.material.tokenizer)).strip().replace("\n", " ↵ ")
            look = (
                f"color: {theme.muted}; font-size: {font_px(12)}px" if age else f"font-size: {font_px(14)}px"
            )
            shown = escape(text[: 100 if age else None])
            if each.lines:
                shown = in_a_row(each.lines[: 10 if age else None], run.material)
            rows.append(f"<tr>{margin}{each.iteration:,}</td><td style='{look}'>{shown}</td></tr>")
        heading = f"<tr>{margin}{tr('iteration')}</td></tr>"
        self._text.setHtml(f"<table cellspacing={px(3)}>{heading}{''.join(rows)}</table>")
