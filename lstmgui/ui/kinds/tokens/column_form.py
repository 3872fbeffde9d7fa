"""The preview's question of which part of a table, of records or of a page is the text."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from lstmgui.i18n import tr
from lstmgui.readers.reading import EDITION
from lstmgui.readers.records import NoText
from lstmgui.tokens.corpus import TokenCorpus
from lstmgui.tokens.reading import TokenReading
from lstmgui.ui.widgets.controls import Choice

RAW = ("raw",)  # a key that is no column's name


class ColumnForm(QObject):
    """Its `field` goes into the reading form's grid, once a reading has shown that it is `needed`."""

    changed = Signal()

    def __init__(self, parent: QWidget, reading: TokenReading) -> None:
        super().__init__(parent)
        tip = tr("The part of the file to learn.")
        self.field = Choice("preview.text_column", tr("Text"), {}, tip)
        self._first = RAW if reading.raw else reading.column
        self._edition = reading.edition
        self.needed = bool(self._first)
        self._columns: tuple[str, ...] = (reading.column,) if reading.column else ()
        self._list(tr("Auto"))
        self.field.show_value(self._first)
        self.field.activated.connect(self.changed)

    def applied(self, reading: TokenReading) -> TokenReading:
        """A text that older rules read keeps them, unless it is asked for in another way."""
        chosen = self.field.value()
        edition = self._edition if chosen == self._first else EDITION
        return replace(reading, column="" if chosen == RAW else chosen, raw=chosen == RAW, edition=edition)

    def choose(self, column: str) -> None:
        self._columns = tuple(dict.fromkeys(filter(None, (*self._columns, column))))
        self._list(tr("Auto"))
        self.field.show_value(column)

    def show_read(self, corpus: TokenCorpus) -> None:
        self.needed = corpus.columns is not None or corpus.reading.raw
        if corpus.columns is not None:
            self._columns = corpus.columns
            found = corpus.reading.column[:24] or tr("The page's prose")
            self._list(tr("Auto") if self.field.value() else tr("Auto: {found}", found=found))

    def show_refusal(self, error: NoText) -> None:
        self.needed = True
        self._columns = error.choices
        self._list(tr("Choose…") if error.choices else tr("Auto"))

    def _list(self, automatic: str) -> None:
        columns = {each: each[:30] for each in self._columns}
        self.field.set_options({"": automatic} | columns | {RAW: tr("The whole file, as it is")})
