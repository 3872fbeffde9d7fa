"""What the previews of a text and of a table share: each reads a source, and ends in a Plan."""

from collections.abc import Callable
from dataclasses import dataclass

from lstmgui.i18n import tr
from lstmgui.text.corpus import Reading
from lstmgui.text.source import Source
from lstmgui.training.settings import Settings
from lstmgui.ui.corpora.plan import Plan
from lstmgui.ui.sheet import Sheet
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document


@dataclass(frozen=True)
class Opening:
    source: Source
    reading: Reading
    document: Document  # the one whose model may be kept
    wanted: Settings
    chosen: Callable[[Plan], object]
    read_anew: Callable[[Reading], object]  # in the other kind of preview


class PlanningSheet(Sheet):
    def __init__(self, context: Context, name: str, opening: Opening) -> None:
        super().__init__(context, name, opening.source.name, tr("Open"))
        self._source, self._run, self._wanted = opening.source, opening.document.run, opening.wanted
        self._chosen, self._read_anew = opening.chosen, opening.read_anew
        self._plan: Plan | None = None
        self._confirmed = False

    def confirm(self) -> None:
        """Enter may come before the reading has ended; then it waits for it."""
        self._confirmed = self.worker.busy
        if plan := self._plan:
            self.accept()
            if not self._changes_nothing(plan):
                self._chosen(plan)

    def _changes_nothing(self, plan: Plan) -> bool:
        """A look at how the open data is read must not cost its model."""
        raise NotImplementedError
