from collections.abc import Callable

from PySide6.QtWidgets import QHeaderView

from lstmgui.i18n import tr
from lstmgui.readers.catalogue import CATALOGUE, Download, fetch, is_cached
from lstmgui.readers.source import Source, open_source
from lstmgui.training.memory import format_bytes
from lstmgui.ui.sheet import Sheet
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours, font, px
from lstmgui.ui.widgets import table
from lstmgui.ui.widgets.controls import card, column, label, named


class CatalogueDialog(Sheet):
    def __init__(self, context: Context, opened: Callable[[Source], object]) -> None:
        super().__init__(context, "catalogue", tr("Download a real text"), tr("Download"))
        self._opened = opened
        self._entries = list(CATALOGUE.values())
        self._cached = [is_cached(entry) for entry in self._entries]
        self._list = table.TableView("catalogue.texts", tr("Texts"), column_width=90)
        self._list.setFont(font(13))
        self._list.setSelectionBehavior(table.TableView.SelectionBehavior.SelectRows)
        self._list.verticalHeader().setDefaultSectionSize(px(26))
        self._list.show_rows(["", "", ""], [*map(self._row, self._entries, self._cached)])
        self._list.horizontalHeader().hide()
        self._list.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._list.setColumnWidth(1, px(140))
        self._terms = named(label(size=12, wrap=True), "catalogue.terms", tr("Terms"))
        self._address = label(size=11, muted=True)
        terms = card(
            column(label(tr("Terms"), 12, bold=True), self._terms, self._address, None, spacing=3, margin=10)
        )
        terms.setMinimumHeight(px(100))
        self.fill(720, 460, (self._list, 1), terms)
        self._list.selectionModel().currentRowChanged.connect(self._show_entry)
        self._list.doubleClicked.connect(self.confirm)
        self.worker.stopped.connect(self._show_entry)
        self._list.selectRow(0)
        self._list.setFocus()

    @staticmethod
    def _row(entry: Download, cached: bool) -> list[table.Entry]:
        return [
            table.Entry(tr(entry.title), left=True),
            table.Entry("✓ " + tr("downloaded") if cached else "", colours().good),
            table.Entry(format_bytes(entry.size), colours().muted),
        ]

    def _show_entry(self) -> None:
        index = self._list.currentIndex().row()
        entry = self._entries[index]
        self._terms.setText(tr(entry.terms))
        self._address.setText(tr("From {address}", address="/".join(entry.address.split("/")[2:5])))
        self.ok.setText(tr("Open") if self._cached[index] else tr("Download"))
        self.ok.setAccessibleName(self.ok.text())
        self.problem.clear()
        self._allow(True)

    def _allow(self, allowed: bool) -> None:
        self.ok.setEnabled(allowed)
        self._list.setEnabled(allowed)

    def confirm(self) -> None:
        entry = self._entries[self._list.currentIndex().row()]
        self._allow(False)
        label = tr("Downloading {name}", name=entry.file_name)
        self.work(lambda report: open_source(fetch(entry, report)), self._arrived, label)

    def _arrived(self, source: Source) -> None:
        self.accept()
        self._opened(source)

    def reject(self) -> None:
        """While a download runs, Cancel stops that alone."""
        if self.worker.busy:
            self.worker.stop()
        else:
            super().reject()
