"""The table that Generate continues in place of the model's own."""

from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.series.corpus import Series
from lstmgui.kinds.series.predict import read_other_table
from lstmgui.progress import Report
from lstmgui.readers.source import open_source
from lstmgui.readers.tables.questions import Question, excerpt
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document
from lstmgui.ui.state.work import Worker
from lstmgui.ui.widgets import dialogs


class OtherTable(QObject):
    """Each document has its own, for as long as its model reads the same table in the same way."""

    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._session = context.session
        self._worker = Worker(context.work, self)
        self._chosen: WeakKeyDictionary[Document, tuple[object, Series]] = WeakKeyDictionary()

    @property
    def table(self) -> Series | None:
        read_for, table = self._chosen.get(self._session.document, (None, None))
        return table if read_for == self._model_reads() else None

    def _model_reads(self) -> object:
        run = self._session.run
        return run.material.text, run.settings.T

    def choose(self) -> None:
        filters = [tr("Tables") + " (*.csv *.tsv *.xlsx *.xls *.ods *.txt)", dialogs.any_file()]
        dialogs.choose_file(self._context.window, tr("Go on from another table"), filters, self._read)

    def forget(self) -> None:
        self._chosen.pop(self._session.document, None)
        self.changed.emit()

    def _read(self, path: Path, **answers: str) -> None:
        document = self._session.document
        run = self._session.run
        read_for = self._model_reads()

        def read(report: Report) -> Series:
            return read_other_table(run, open_source(path, report), answers, report)

        def take(table: Series) -> None:
            self._chosen[document] = read_for, table
            self.changed.emit()

        self._worker.start(read, take, tr("Reading the table"), partial(self._fail, path, answers))

    def _fail(self, path: Path, answers: dict[str, str], error: UserError) -> None:
        if not isinstance(error, Question):
            dialogs.tell(self._context.window, str(error))
            return
        choices = {
            excerpt(shown): partial(self._read, path, **answers | {error.field: value})
            for value, shown in error.choices.items()
        }
        dialogs.ask(self._context.window, error.question, choices)
