"""The preview of pairs: a text's, with the file or the columns that hold the answers."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from lstmgui.data.material import Material
from lstmgui.i18n import tr
from lstmgui.kinds.pairs.columns import chosen_columns, pair_grid
from lstmgui.kinds.pairs.layouts import with_layout
from lstmgui.kinds.pairs.reading import PairReading
from lstmgui.progress import Report
from lstmgui.readers.source import Source
from lstmgui.readers.tables.cells import kind_of
from lstmgui.tokens.reading import TokenReading
from lstmgui.ui.corpora.layout_grid import Change, ColumnRole, PaintedGrid
from lstmgui.ui.corpora.pane import PaneStart
from lstmgui.ui.kinds.tokens.held_out_form import show_name
from lstmgui.ui.kinds.tokens.pane import GridLook, TokenLook, TokenPane
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import dialogs
from lstmgui.ui.widgets.controls import Choice, button, named

_SIDES = ("question_column", "answer_column")


class PairPane(TokenPane):
    def own_fields(self, start: PaneStart) -> list[QWidget]:
        self._layout = start.choice
        self._answers: Source | Path | None = start.source.answers
        self._second_answers: Path | None = None
        self._columns: dict[str, Choice] = {}
        self._chosen = dict.fromkeys(_SIDES, "")
        if self._layout == "files":
            self._file = button("preview.answers", tr("Choose…"), self._choose_answers)
            self._file.setAutoDefault(False)
            if self._answers:
                show_name(self._file, self._answers.name)
            return [named(self._file, "preview.answers", tr("Answers"))]
        if self._layout == "table":
            self._columns = self._column_choices(start.reading)
        return [*self._columns.values()]

    def _column_choices(self, reading: PairReading) -> dict[str, Choice]:
        """The grid gives them their options."""
        self._chosen = {side: getattr(reading, side) for side in _SIDES}
        choices = {}
        for side, title in zip(_SIDES, (tr("Questions"), tr("Answers")), strict=True):
            choices[side] = Choice(f"preview.{side}", title, {})
            choices[side].activated.connect(partial(self._pick, side))
        return choices

    def _pick(self, side: str, _: int) -> None:
        self.change({side: self._columns[side].value()})

    def own_options(self, reading: TokenReading) -> PairReading:
        assert isinstance(reading, PairReading)
        question, answer = (self._chosen[side] for side in _SIDES)
        layout = "table" if question or answer else self._layout
        return replace(
            reading, pairs=layout, question_column=question, answer_column=answer, answers_encoding="auto"
        )

    def changes_at(self, name: str, cell: str) -> dict[str, Change]:
        return {
            tr("The questions are in this column"): {"question_column": name},
            tr("The answers are in this column"): {"answer_column": name},
        }

    def choose_column(self, option: str, name: str) -> None:
        """The other side keeps its column or, if that is this one, takes another."""
        painted = self._look.painted
        if not (name and painted):
            self._chosen = dict.fromkeys(_SIDES, "")
            return
        before = dict(zip(_SIDES, self._shown_columns(), strict=True))
        (other,) = set(_SIDES) - {option}
        last_row = zip(painted.layout.names, painted.grid.cells[-1], strict=False)
        of_words = [each for each, cell in last_row if kind_of(cell) == "text"]
        # Best first: the column it has, a swap of the two, a column of words, any column.
        candidates = (before[other], before[option], *of_words, *painted.layout.names)
        free = (each for each in candidates if each not in ("", name))
        self._chosen = {option: name, other: next(free, "")}

    def _shown_columns(self) -> list[str]:
        look = self._look
        assert look.painted and isinstance(look.reading, PairReading)
        return chosen_columns(look.painted.layout, look.reading)

    @staticmethod
    def paint(source: Source, reading: TokenReading, before: GridLook, report: Report) -> GridLook:
        assert isinstance(reading, PairReading)
        reading = with_layout(source, reading)
        if reading.layout is None:
            return GridLook()
        grid = before.grid_for(reading) or pair_grid(source, reading)
        sides = ColumnRole(tr("question"), colours().forward), ColumnRole(tr("answer"), colours().good)
        roles = dict(zip(chosen_columns(reading.layout, reading), sides, strict=True))
        roles.pop("", None)
        return GridLook(PaintedGrid(grid, reading.layout, roles), reading)

    def take(self, look: TokenLook) -> Material:
        try:
            return super().take(look)
        finally:
            self._show_columns()

    def _show_columns(self) -> None:
        if not (self._columns and self._look.painted):
            return
        options = {name: name[:30] for name in self._look.painted.layout.names}
        for choice, name in zip(self._columns.values(), self._shown_columns(), strict=True):
            choice.set_options(options if name else {"": tr("Choose…")} | options)
            choice.show_value(name)

    def answer_files(self) -> tuple[Source | Path | None, Path | None]:
        return (self._answers, self._second_answers) if self._layout == "files" else (None, None)

    def asked(self) -> object:
        return super().asked(), self.answer_files()

    def was_chosen(self) -> None:
        if self._layout == "files" and self._answers is None:
            self._choose_answers()

    def _choose_answers(self) -> None:
        def chosen(path: Path) -> None:
            self._answers = path
            show_name(self._file, path.name)
            self.changed.emit()

        self._ask_for_answers(self.source.name, chosen)

    def take_second(self, second: Path | None) -> None:
        take = super().take_second

        def chosen(answers: Path) -> None:
            self._second_answers = answers
            take(second)

        if second and self._layout == "files":
            self._ask_for_answers(second.name, chosen)
        else:
            take(second)

    def _ask_for_answers(self, questions: str, chosen: Callable[[Path], object]) -> None:
        filters = [dialogs.any_file(), *dialogs.text_filters()[:1]]  # such files end in .en, .ja and the like
        dialogs.choose_file(self.form, tr("Choose the answers to {name}", name=questions), filters, chosen)
