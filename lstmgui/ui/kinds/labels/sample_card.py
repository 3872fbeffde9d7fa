"""Train's card: the confusion matrix, the accuracy beside the baselines', and one cell's examples."""

from PySide6.QtWidgets import QSizePolicy

from lstmgui.i18n import tr
from lstmgui.kinds.labels.answers import Marking, marking
from lstmgui.kinds.labels.verdict import NOTHING_HELD_OUT
from lstmgui.training.run import Run
from lstmgui.training.sample import Sample
from lstmgui.ui.kinds.labels.bars import NamedBar, NamedBars
from lstmgui.ui.kinds.labels.confusion import ConfusionFigures
from lstmgui.ui.kinds.labels.scores import accuracies, scores_title, verdict_text
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.work import Worker
from lstmgui.ui.state.writer import Writer
from lstmgui.ui.theme import colours, px
from lstmgui.ui.train.sample_card import SampleCard
from lstmgui.ui.widgets.controls import column, holding, label, named, row
from lstmgui.ui.widgets.figure import Figure

WIDTH = 27


class ConfusionCard(SampleCard):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._completing = Worker(context.work, self)
        self._whole: tuple[Run, Marking] | None = None
        self._confusion = ConfusionFigures(self, "train")
        self._confusion.opened.connect(self._open_example)
        self._bars = NamedBars("train.accuracy.bars", tr("Accuracy"))
        self._verdict = named(label(size=12, wrap=True, rich=True), "train.verdict", tr("Verdict"))
        self._verdict.setIndent(px(4))
        self._scores = Figure("train.samples", tr("Accuracy"), holding(column(self._bars, self._verdict)))
        self._scores.legend.hide()
        self._scores.title.setWordWrap(True)
        self._confusion.examples.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        beside = column(self._scores, (self._confusion.examples, 1))
        self.setLayout(row((self._confusion.matrix, 1), (beside, 1)))

    def width_for(self, run: Run) -> int:
        return WIDTH

    def show_samples(self, run: Run, seen: list[Sample]) -> None:
        sample: Marking | None = seen[-1].output
        message = ""
        if sample is None:
            message = tr(NOTHING_HELD_OUT) if run.material.complete else tr("This needs the model's text.")
        self._confusion.matrix.set_message(message)
        self._scores.setVisible(not message)
        self._confusion.examples.setVisible(not message)
        self._completing.cancel()
        if sample is None:
            return
        if self._whole and self._whole[0] is run:
            sample = self._whole[1]
        self._show(run, sample)
        if not sample.is_whole and not self._context.session.training:
            self._completing.start(lambda report: (run, marking(run, report)), self._take_whole, patience=0)

    def _take_whole(self, found: tuple[Run, Marking | None]) -> None:
        run, whole = found
        assert whole
        self._whole = run, whole
        self._show(run, whole)

    def _show(self, run: Run, marked: Marking) -> None:
        theme = colours()
        bars = []
        for place, (name, accuracy) in enumerate(accuracies(run, marked)):
            is_network = place == 0
            colour = theme.backward if is_network else theme.faint
            bars.append(NamedBar(name, ((accuracy, colour),), f"{accuracy:.1%}", bold=is_network))
        self._bars.show_bars(bars)
        self._scores.set_title(scores_title(marked))
        self._verdict.setText(verdict_text(run, marked))
        self._confusion.show_marking(run, marked)

    def _open_example(self, typed: str) -> None:
        self._context.shared(Writer).set_options(prompt=typed)
        self._context.show("generate")
