"""The vocabulary with its counts."""

from PySide6.QtWidgets import QHeaderView, QLineEdit

from lstmgui.data.material import Material
from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.readers.decoding import normalise
from lstmgui.tokens.corpus import TokenCorpus
from lstmgui.tokens.vocabulary import visible
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.form_memory import FormMemory
from lstmgui.ui.state.work import Worker
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import Choice, column, holding, named, row, set_placeholder
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.table import Entry, TableView


class VocabularyList(Figure):
    def __init__(self, context: Context) -> None:
        search = QLineEdit(clearButtonEnabled=True)
        set_placeholder(search, tr("Search"))
        named(search, "data.search", tr("Search the vocabulary")).setMinimumWidth(px(60))
        order = Choice("data.order", tr("Order"), {"id": tr("By id"), "count": tr("By count")})
        table = TableView("data.vocabulary.table", tr("Vocabulary"), column_width=44)
        table.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        body = holding(column(row((search, 1), order, spacing=4), (table, 1), spacing=4, margin=2))
        super().__init__("data.vocabulary", tr("Vocabulary"), body)
        self._search = search
        self._order = order
        self.table = table
        self._material: Material | None = None
        self._counts: Array | None = None
        self._listed: list[int] = []
        self._worker = Worker(context.work, self)
        self._forms = context.shared(FormMemory)
        search.textChanged.connect(self._list)
        order.activated.connect(self._list)

    def show_material(self, material: Material) -> None:
        if material is self._material:
            return
        self._material = material
        self._counts = None
        self._worker.cancel()
        self._search.clear()
        self._forms.keep(self._search)
        self._list()
        if isinstance(corpus := material.corpus, TokenCorpus):
            self._worker.start(lambda report: corpus.counts, self._counted, tr("Counting tokens"))

    def _counted(self, counts: Array) -> None:
        self._counts = counts
        self._list()

    def _list(self) -> None:
        assert self._material
        tokens = self._material.vocabulary.tokens
        sought = normalise(self._search.text()).casefold()
        listed = list(range(len(tokens)))
        if self._order.value() == "count" and self._counts is not None:
            listed = (-self._counts).argsort(kind="stable").tolist()
        if sought:
            listed = [each for each in listed if sought in tokens[each].casefold() or sought == str(each)]
            listed.sort(key=lambda each: tokens[each].casefold() != sought)
        self._listed = listed
        size = f"{rich.dimension('V')} = {len(tokens):,}"
        self.set_legend(*([tr("{count} found", count=f"{len(listed):,}")] if sought else []), size)
        self._order.setEnabled(self._counts is not None)
        self.table.show_cells(len(listed), [tr("id"), tr("token"), tr("count")], self._entry)
        self.table.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.table.setColumnWidth(0, px(48 if len(tokens) > 1000 else 34))
        most = 0 if self._counts is None else int(self._counts.max())
        self.table.setColumnWidth(
            2, max(px(54), self.table.fontMetrics().horizontalAdvance(f"{most:,}") + px(14))
        )

    def _entry(self, line: int, part: int) -> Entry:
        assert self._material
        token_id = self._listed[line]
        if part == 0:
            return Entry(str(token_id), colours().muted)
        if part == 1:
            return Entry(visible(self._material.vocabulary[token_id]))
        return Entry("" if self._counts is None else f"{self._counts[token_id]:,}", colours().muted)

    def point_at(self, token_id: int) -> None:
        if token_id in self._listed:
            self.table.selectRow(self._listed.index(token_id))
