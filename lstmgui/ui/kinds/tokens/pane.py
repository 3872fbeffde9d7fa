"""The preview of a text: its first tokens, its counts, and what was removed from it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from lstmgui.data.material import Material
from lstmgui.data.registry import kind_named
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import Report
from lstmgui.readers.archives import TABLES, is_workbook
from lstmgui.readers.source import Source, open_source
from lstmgui.readers.tables.outline import outlined
from lstmgui.readers.tables.reader import read_grid
from lstmgui.readers.tables.table import Grid
from lstmgui.tokens.corpus import TokenCorpus
from lstmgui.tokens.reading import TokenReading
from lstmgui.training.run import Run
from lstmgui.ui.corpora.layout_grid import Change, ColumnRole, LayoutGrid, PaintedGrid
from lstmgui.ui.corpora.pane import PaneStart, PreviewPane
from lstmgui.ui.kinds.tokens.form import TokenForm
from lstmgui.ui.kinds.tokens.layout import token_layout
from lstmgui.ui.kinds.tokens.token_text import TokenText
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import card, column, holding, label, named
from lstmgui.ui.widgets.table import Entry, TableView


@dataclass(frozen=True)
class GridLook:
    painted: PaintedGrid | None = None
    reading: TokenReading | None = None

    def grid_for(self, reading: TokenReading) -> Grid | None:
        """The grid that was read before, if it serves this reading too."""
        if not (self.painted and self.reading):
            return None
        is_same = (reading.encoding, reading.sheet) == (self.reading.encoding, self.reading.sheet)
        return self.painted.grid if is_same else None


TokenLook = tuple[Material | UserError, GridLook]


class TokenPane(PreviewPane):
    form: TokenForm

    def __init__(self, dialog: QWidget, start: PaneStart) -> None:
        super().__init__(dialog, start)
        self._token_layout = token_layout(kind_named(start.reading.kind))
        share = start.wanted.valid_fraction if start.share is None else start.share
        self.form = TokenForm(start, share, self._token_layout.held_out_share, self.own_fields(start))
        self.form.changed.connect(self.changed)
        self.form.held_out.second_chosen.connect(self.take_second)

        self._counts = named(label(rich=True, wrap=True), "preview.counts", tr("Counts"))
        self._notes = named(label(size=12, wrap=True), "preview.notes", tr("How it was read"))
        self._notes.hide()
        self._tokens = TokenText("preview.tokens", tr("The first tokens"))
        self._removed = TableView("preview.removed", tr("What was removed"), column_width=110)
        self._removed.horizontalHeader().setStretchLastSection(True)
        self._removed.horizontalHeader().hide()
        self._removed.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._cleaning = card(column(self.form.clean, self._removed, margin=10))
        text = card(column(self._counts, self._notes, (self._tokens, 1), margin=10))
        self._grid = LayoutGrid(self.changes_at)
        self._grid.asked.connect(self.change)
        self._look = GridLook()
        self._start_reading: TokenReading = start.reading
        self._row_options: Change = {}
        self.view = holding(column((self._grid, 1), (text, 1), self._cleaning, spacing=8))
        self._cleaning.setVisible(not start.reading.clean)
        self.second = start.second

    def own_fields(self, start: PaneStart) -> list[QWidget]:
        """Those of one kind alone, for the top of the form."""
        return []

    @property
    def reading(self) -> TokenReading:
        reading = self.own_options(replace(self.form.reading, **self._row_options))  # type: ignore[arg-type]
        return reading if reading == self._start_reading else reading.without_layout()

    def own_options(self, reading: TokenReading) -> TokenReading:
        return reading

    # The grid, where the file is a table

    def changes_at(self, name: str, cell: str) -> dict[str, Change]:
        return {tr("Learn the text of this column"): {"column": name}}

    def change(self, options: Change) -> None:
        for option, value in options.items():
            if option.endswith("column"):
                self.choose_column(option, str(value))
            else:
                self._row_options[option] = value
        self.changed.emit()

    def choose_column(self, option: str, name: str) -> None:
        self.form.choose_column(name)

    @staticmethod
    def paint(source: Source, reading: TokenReading, before: GridLook, report: Report) -> GridLook:
        """Runs in a worker. `reading` is as it came out or, if the file was refused, as it was asked for."""
        is_table = reading.layout or is_workbook(source.data) or source.suffix in TABLES
        if reading.is_plain or not is_table:
            return GridLook()
        grid = before.grid_for(reading) or read_grid(source, reading, report)
        roles = {reading.column: ColumnRole(tr("text"), colours().forward)} if reading.column else {}
        return GridLook(PaintedGrid(grid, reading.layout or outlined(grid, reading), roles), reading)

    @property
    def share(self) -> float:
        return self.form.held_out.share

    def take_second(self, second: Path | None) -> None:
        self.second = second
        self.form.held_out.show_second(second)
        self.changed.emit()

    def asked(self) -> object:
        return self.reading, self.second

    def hold_to(self, run: Run | None) -> None:
        self.form.hold_to(run.material.text.reading if run else None)

    def answer_files(self) -> tuple[Source | Path | None, Path | None]:
        """Those that go with the text and with the held-out text."""
        return None, None

    def job(self, open_now: Material, keeps: bool) -> Callable[[Report], TokenLook]:
        source = self.source
        reading = self.reading
        second = self.second
        answers, second_answers = self.answer_files()
        before = self._look

        def read(report: Report) -> Material:
            material = Material.read(_opened(source, answers), reading, open_now if keeps else None, report)
            if second is None:
                return material
            is_as_before = open_now.held_out is not None and second is open_now.held_out.source
            if is_as_before and material.text == open_now.text and material.codec.reads_like(open_now.codec):
                return open_now  # whose second text stays as it was read
            held_out = _opened(second, second_answers) if isinstance(second, Path) else second
            return material.holding_out(held_out, report)

        def look(report: Report) -> TokenLook:
            try:
                found: Material | UserError = read(report)
            except UserError as error:
                found = error
            as_read = found.text.reading if isinstance(found, Material) else reading
            try:
                return found, self.paint(source, as_read, before, report)  # type: ignore[arg-type]
            except UserError:  # then the reading has named the cause
                return found, before

        return look

    def take(self, look: TokenLook) -> Material:
        found, self._look = look
        self._grid.show_painted(self._look.painted)
        if isinstance(found, UserError):
            raise found
        return found

    def show_material(self, material: Material, settings: Settings, keeps: bool) -> None:
        corpus = material.corpus
        assert isinstance(corpus, TokenCorpus)
        self.form.show_resolved(corpus)
        notes = [note for each in (corpus, material.held_out) if each for note in each.notes]
        self._notes.setText("\n".join(notes))
        self._notes.setVisible(bool(notes))
        self._tokens.show_corpus(corpus)
        self._show_removed(corpus)
        self._show_counts(material, settings, keeps)

    def show_refusal(self, error: UserError) -> None:
        self.form.show_refusal(error)
        self._notes.hide()
        self._counts.clear()
        self._tokens.show_corpus(None)

    def _show_counts(self, material: Material, settings: Settings, keeps: bool) -> None:
        corpus = material.corpus
        second = material.held_out
        assert corpus
        facts = [tr(self._token_layout.counted, count=f"<b>{self._token_layout.count(corpus):,}</b>")]
        facts += [f"{rich.dimension(name)} = <b>{size:,}</b>" for name, size in material.sizes.items()]
        if corpus.unknown_rate or keeps:
            facts.append(tr("{share} unknown", share=f"<b>{corpus.unknown_rate:.2%}</b>"))
        if held_out := self._token_layout.held_out_count(material.dataset(settings)):
            facts.append(tr("{count} held out", count=f"<b>{held_out:,}</b>"))
        if second and second.unknown_rate:
            unknown = tr("{share} unknown", share=f"{second.unknown_rate:.2%}")
            facts[-1] += f" ({unknown})"
        self._counts.setText(" &nbsp;·&nbsp; ".join(facts))

    def _show_removed(self, corpus: TokenCorpus) -> None:
        rows = [
            [
                Entry(tr(each.kind), left=True),
                Entry(tr("{count} characters", count=f"{each.characters:,}"), colours().muted),
                Entry(each.excerpt, colours().muted, left=True),
            ]
            for each in corpus.removed
        ]
        self._removed.show_rows(["", "", ""], rows)
        self._removed.setColumnWidth(0, px(170))
        self._removed.setColumnWidth(1, px(125))
        self._removed.setFixedHeight(px(20) * len(rows) + px(4))
        self._removed.setVisible(bool(rows))
        self._cleaning.setVisible(bool(rows) or not corpus.reading.clean)


def _opened(text: Source | Path, answers: Source | Path | None) -> Source:
    source = open_source(text) if isinstance(text, Path) else text
    if isinstance(answers, Path):
        answers = open_source(answers)
    # The same object, where nothing changes: the preview knows the open text by it.
    return source if answers is source.answers else replace(source, answers=answers)
