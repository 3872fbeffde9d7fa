"""Which batch Data looks at, and which of its rows; and what stands there when there is no data."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from lstmgui.i18n import tr
from lstmgui.training.run import Run
from lstmgui.ui.state.context import Context
from lstmgui.ui.widgets.controls import Whole, button, card, column, label, named, row


class BatchBar(QWidget):
    moved = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._stepper = context.stepper
        self._run: Run | None = None
        self.ahead = self.row = 0  # batches beyond the next iteration's, and the row to follow
        tip = tr("The row of the batch to follow, here and in Step.")
        self._row = Whole("data.row", tr("Row"), 0, 0, tip)
        self._row.valueChanged.connect(lambda picked: context.stepper.pick(row=picked))
        self._which = named(label(size=12, wrap=True), "data.batch", tr("Batch"))
        tip = tr("Look at other batches. Nothing is trained.")
        self._previous = button(
            "data.previous", "‹ " + tr("Previous batch"), lambda: self._look(self.ahead - 1), tip
        )
        following = button("data.next", tr("Next batch") + " ›", lambda: self._look(self.ahead + 1), tip)
        self._current = button("data.current", tr("Back to now"), lambda: self._look(0), look="quiet")
        for each in (self._previous, following):
            each.setAutoRepeat(True)
        caption = label(tr("Row"), 12, muted=True)
        self.setLayout(row(self._previous, following, (self._which, 1), self._current, caption, self._row))

    def _look(self, ahead: int) -> None:
        self.ahead = max(0, ahead)
        self.moved.emit()

    def show_run(self, run: Run) -> None:
        if run is not self._run:
            self.ahead = 0
        self._run = run
        self.row = min(self._stepper.batch_row, run.settings.N - 1)
        k = f"{run.iteration + 1 + self.ahead:,}"
        self._which.setText(
            tr("Looking ahead to iteration {k}", k=k) if self.ahead else tr("The batch of iteration {k}", k=k)
        )
        self._previous.setEnabled(self.ahead > 0)
        self._current.setVisible(self.ahead > 0)
        self._row.show_value(self.row, run.settings.N - 1)


class MissingData(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._words = named(label(muted=True, wrap=True), "data.missing", tr("Corpus"))
        self._words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        text = tr("Find the model's text…")
        find = button("data.find", text, lambda: context.requested.emit("find-text"), look="primary")
        self.setLayout(
            column(card(column(None, self._words, row(None, find, None), None, spacing=12, margin=40)))
        )

    def show_run(self, run: Run) -> None:
        self.setVisible(run.material.corpus is None)
        advice = tr(
            "This model came without its text, {name}. It can generate as it is. "
            "To see its batches, step or train, find that text or open another.",
            name=run.material.text.name,
        )
        self._words.setText(advice)
