"""The preview of pairs: a text's, with the file or the columns that hold the answers."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.pairs.layouts import columns_of
from lstmgui.kinds.pairs.reading import PairReading
from lstmgui.readers.source import Source
from lstmgui.ui.corpora.pane import PaneStart
from lstmgui.ui.kinds.tokens.form import show_name
from lstmgui.ui.kinds.tokens.pane import TokenPane
from lstmgui.ui.widgets import dialogs
from lstmgui.ui.widgets.controls import Choice, button, named


class PairPane(TokenPane):
    def own_fields(self, start: PaneStart) -> list[QWidget]:
        self._layout = start.choice
        self._answers: Source | Path | None = start.source.answers
        self._second_answers: Path | None = None
        self._columns: list[Choice] = []
        if self._layout == "files":
            self._file = button("preview.answers", tr("Choose…"), self._choose_answers)
            self._file.setAutoDefault(False)
            if self._answers:
                show_name(self._file, self._answers.name)
            return [named(self._file, "preview.answers", tr("Answers"))]
        if self._layout == "table":
            self._columns = self._column_choices(start.reading)
        return [*self._columns]

    def _column_choices(self, reading: PairReading) -> list[Choice]:
        """By heading and then, for a table without headings, by number."""
        headings: list[str] = []
        with suppress(UserError):  # the reading names the cause
            headings = columns_of(self.source, reading)
        options = {heading: heading[:30] for heading in headings if heading}
        for number in range(1, len(headings) + 1):
            options.setdefault(str(number), tr("column {number}, no headings", number=number))
        choices = [
            Choice("preview.question_column", tr("Questions"), options),
            Choice("preview.answer_column", tr("Answers"), options),
        ]
        before = (reading.question_column, reading.answer_column)
        for choice, chosen, usual in zip(choices, before, options, strict=False):
            choice.show_value(chosen or usual)
            choice.activated.connect(self.changed)
        return choices

    @property
    def reading(self) -> PairReading:
        reading = self.form.reading
        assert isinstance(reading, PairReading)
        question = answer = ""
        if self._columns:
            question, answer = (choice.value() or "" for choice in self._columns)
        return replace(
            reading,
            pairs=self._layout,
            question_column=question,
            answer_column=answer,
            answers_encoding="auto",
        )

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
