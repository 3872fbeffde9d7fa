"""In Compare: a run's confusion matrix in small. A click on a cell opens it large, with its examples."""

from lstmgui.i18n import tr
from lstmgui.kinds.labels.answers import Marking, confusion
from lstmgui.kinds.labels.codec import label_codec
from lstmgui.training.run import Run
from lstmgui.ui.compare.picture import ComparedPicture
from lstmgui.ui.kinds.labels.confusion import ConfusionFigures
from lstmgui.ui.kinds.labels.matrix import ConfusionMatrix
from lstmgui.ui.sheet import Sheet
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import px
from lstmgui.ui.widgets import dialogs
from lstmgui.ui.widgets.controls import column, row

SIDE = 72


class ComparedConfusion(ComparedPicture):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._shown: tuple[Run, Marking, str] | None = None
        self._matrix = ConfusionMatrix("compare.confusion", has_axes=False)
        self._matrix.setFixedWidth(px(SIDE))
        self._matrix.setMaximumHeight(px(SIDE))
        self._matrix.picked.connect(self._open)
        self.setLayout(column((self._matrix, 100), None))

    def show_sample(self, run: Run, sampled: Marking | None, title: str) -> None:
        self._matrix.setVisible(sampled is not None)
        if sampled:
            self._shown = run, sampled, title
            labels = label_codec(run.material).labels
            self._matrix.show_counts(
                labels, confusion(sampled.truths, sampled.network.guesses, len(labels)), None
            )

    def _open(self, truth: int, answer: int) -> None:
        assert self._shown
        dialog = ConfusionDialog(self._context, *self._shown)
        dialog.confusion.choose(truth, answer)
        dialogs.present(dialog)


class ConfusionDialog(Sheet):
    def __init__(self, context: Context, run: Run, marking: Marking, title: str) -> None:
        super().__init__(context, "confusion", title, tr("Close"))
        self.confusion = ConfusionFigures(self, "confusion")
        self.confusion.show_marking(run, marking)
        self.fill(960, 560, (row((self.confusion.matrix, 3), (self.confusion.examples, 2)), 1))
        self.cancel.hide()

    def confirm(self) -> None:
        self.accept()
