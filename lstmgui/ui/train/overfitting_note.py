"""Words under the learning curve, once the run has begun to overfit."""

from PySide6.QtWidgets import QWidget

from lstmgui.analysis.overfitting import Best
from lstmgui.i18n import tr
from lstmgui.ui.state.session import Session
from lstmgui.ui.theme import px
from lstmgui.ui.widgets.controls import button, named, problem_label, row


class OverfittingNote(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._iteration = 0
        self._words = named(problem_label(), "train.overfitting", tr("Overfitting"))
        self._words.setIndent(px(4))
        tip = tr("Go back to where the held-out loss was lowest. The later iterations are kept.")
        self._back = button("train.best", tr("Go to the best"), lambda: session.go_to(self._iteration), tip)
        self.setLayout(row((self._words, 1), self._back))

    def show_best(self, best: Best | None) -> None:
        self.setVisible(best is not None)
        if best:
            document = self._session.document
            self._iteration = best.iteration
            self._words.setText(
                tr(
                    "Overfitting: since iteration {k} the training loss has fallen, but the held-out loss "
                    "has risen. The model is memorising its data.",
                    k=f"{best.iteration:,}",
                )
            )
            # If training stops itself, the held-out part is the test, so choosing by it would be unfair.
            reachable = document.timeline.earliest <= best.iteration != document.run.iteration
            self._back.setVisible(reachable and not document.run.material.kind.stops_itself)
