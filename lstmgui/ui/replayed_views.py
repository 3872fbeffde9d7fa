"""The views of a kind that does not learn: it has Data and Step, and the other workspaces say why not."""

from typing import Any, NoReturn

from PySide6.QtCore import Qt

from lstmgui.i18n import tr
from lstmgui.progress import Report
from lstmgui.stepping.trace import Trace
from lstmgui.training.run import Run
from lstmgui.ui.kind_views import Views
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import px
from lstmgui.ui.widgets.controls import button, card, column, label, named, row
from lstmgui.ui.widgets.panel import Panel


class RefusalPage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context.session.changed)
        self._session = context.session
        self._words = named(label(size=15, muted=True, wrap=True), "refusal.words", tr("Why this is empty"))
        self._words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._words.setMaximumWidth(px(620))
        go = button("refusal.step", tr("Go to Step"), lambda: context.show("step"), look="primary")
        words = row(None, (self._words, 100), None)
        self.setLayout(column(card(column(None, words, row(None, go, None), None, spacing=14, margin=40))))

    def refresh(self) -> None:
        self._words.setText(tr(self._session.run.material.kind.refusal))


class ReplayedViews(Views):
    """The window asks for none of these parts, since it shows a RefusalPage in place of their workspaces."""

    def preview_pane(self) -> NoReturn:
        raise NotImplementedError

    def generate_page(self) -> NoReturn:
        raise NotImplementedError

    def neurons_panel(self) -> NoReturn:
        raise NotImplementedError

    def sample_card(self) -> NoReturn:
        raise NotImplementedError

    def compared_sample(self, run: Run, sampled: Any) -> NoReturn:
        raise NotImplementedError

    def own_outcome(self, trace: Trace, report: Report) -> NoReturn:
        raise NotImplementedError
