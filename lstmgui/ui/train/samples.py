"""The model as it is now: how its gates are spread, and what it writes."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy

from lstmgui.i18n import tr
from lstmgui.training.run import Run
from lstmgui.training.sample import BINS, Sample, take_sample
from lstmgui.ui.kind_views import views_of
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.work import Worker
from lstmgui.ui.theme import colours, px
from lstmgui.ui.train.sample_card import TEXT_WIDTH, SampleCard
from lstmgui.ui.widgets.controls import holding, row
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.one_of import OneOf
from lstmgui.ui.widgets.panel import Panel
from lstmgui.ui.widgets.plot import Plot

ROOM_FOR_THREE = 1000  # with less, the gates give way to a wide sample card


class SamplePanel(Panel):
    sampled = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context.session.changed, context.session.training_changed)
        self._context = context
        self._session = context.session
        self._worker = Worker(context.work, self)
        self.plots: list[Plot] = []
        self._plots_row = row(spacing=0)
        self._gates = Figure("train.gates", tr("Gate values"), holding(self._plots_row))
        # Or the workspace would scroll before the plots shrank.
        self._gates.body.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._cards: OneOf[SampleCard] = OneOf()
        self._row = row((self._cards, TEXT_WIDTH), (self._gates, 9))
        self.setLayout(self._row)

    def resizeEvent(self, event: object) -> None:
        self.invalidate()

    def refresh(self) -> None:
        run = self._session.run
        card = self._cards.show_one(views_of(run).sample_card(), self._context)
        width = card.width_for(run)
        self._row.setStretchFactor(self._cards, width)
        self._gates.setVisible(width == TEXT_WIDTH or self.width() >= px(ROOM_FOR_THREE))
        seen = [each for each in self._session.document.samples if each.iteration <= run.iteration]
        if seen and seen[-1].iteration == run.iteration:
            self._draw_gates(run, seen[-1])
            card.show_samples(run, seen)
        else:
            card.clear()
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
            width = (1 - gate.low) / BINS
            tint = colours().signal(cell, gate.name)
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
