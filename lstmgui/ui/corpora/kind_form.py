"""The preview's question of what a file holds: running text, lines, or pairs in one of their layouts."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.text.corpus import Reading
from lstmgui.text.pairs import LAYOUTS, columns_of, looks_like_pairs
from lstmgui.text.source import Source, open_source
from lstmgui.training.material import Material
from lstmgui.ui.theme import px
from lstmgui.ui.widgets import dialogs
from lstmgui.ui.widgets.controls import Choice, button, named


@dataclass(frozen=True)
class Kind:
    """What the form says, for a worker to act on."""

    name: str  # "auto", "text", "lines", "series" or one of LAYOUTS
    answers: Source | Path | None
    columns: tuple[str, str]

    def applied(self, source: Source, reading: Reading, like: Material | None) -> tuple[Source, Reading]:
        """Left to itself, it takes the kind of the model that is kept, or else what the file looks like."""
        answers = open_source(self.answers) if isinstance(self.answers, Path) else self.answers
        if answers is not source.answers:
            source = replace(source, answers=answers)
        if self.name == "auto":
            is_pairs = bool(like.pairs) if like else looks_like_pairs(source, reading.encoding)
            return source, replace(reading, pairs="auto" if is_pairs else "", lines=bool(like and like.lines))
        reading = replace(reading, lines=self.name == "lines")
        layout, (question, answer) = self.name if self.name in LAYOUTS else "", self.columns
        return source, replace(reading, pairs=layout, question_column=question, answer_column=answer)


class KindForm(QObject):
    """Its `fields` go into the reading form's grid, and each is `needed` only by some kinds."""

    changed = Signal()

    def __init__(self, parent: QWidget, source: Source, reading: Reading, as_before: bool) -> None:
        super().__init__(parent)
        self._dialog_parent, self._source, self._reading = parent, source, reading
        self._answers: Source | Path | None = source.answers
        tip = tr("A language model learns running text. An encoder and a decoder learn to answer questions.")
        self._kind = Choice("preview.kind", tr("Read as"), {}, tip)
        self._file = named(
            button("preview.answers", tr("Choose…"), self._choose_answers), "preview.answers", tr("Answers")
        )
        self._file.setAutoDefault(False)
        self._columns = (
            Choice("preview.question_column", tr("Questions"), {}),
            Choice("preview.answer_column", tr("Answers"), {}),
        )
        self.fields: tuple[QWidget, ...] = (self._kind, self._file, *self._columns)
        self.show_resolved(None)
        self._kind.show_value(
            (reading.pairs or ("lines" if reading.lines else "text")) if as_before else "auto"
        )
        self._fill_in()
        self._kind.activated.connect(self._switch)
        for choice in self._columns:
            choice.activated.connect(self.changed)

    @property
    def kind(self) -> Kind:
        name = self._kind.value()
        question, answer = (choice.value() or "" if name == "table" else "" for choice in self._columns)
        return Kind(name, self._answers if name == "files" else None, (question, answer))

    def needed(self, field: QWidget) -> bool:
        return field is self._kind or self._kind.value() == ("files" if field is self._file else "table")

    def show_resolved(self, reading: Reading | None) -> None:
        kinds = {"text": tr("Running text"), "lines": tr("One example to a line")}
        kinds |= {key: tr(title) for key, title in LAYOUTS.items()}
        kinds["series"] = tr("A series to forecast")
        title = tr("Auto")
        if reading and self._kind.value() == "auto":
            title = tr(
                "Auto: {found}",
                found=tr("Pairs") if reading.pairs else kinds["lines" if reading.lines else "text"],
            )
        self._kind.set_options({"auto": title} | kinds)

    def choose(self, name: str) -> None:
        self._kind.show_value(name)
        self._switch()

    def _switch(self) -> None:
        self._fill_in()
        self.changed.emit()
        if self._kind.value() == "files" and self._answers is None:
            self._choose_answers()

    def _fill_in(self) -> None:
        if self._answers:
            show_name(self._file, self._answers.name)
        if self._kind.value() == "table" and not self._columns[0].count():
            self._list_columns()

    def _list_columns(self) -> None:
        """By heading and then, for a table without headings, by number."""
        headings: list[str] = []
        with suppress(UserError):  # the reading names the cause
            headings = columns_of(self._source, self._reading)
        options = {heading: heading[:30] for heading in headings if heading}
        options |= {
            str(k): tr("column {number}, no headings", number=k)
            for k in range(1, len(headings) + 1)
            if str(k) not in options
        }
        before = (self._reading.question_column, self._reading.answer_column)
        for choice, chosen, usual in zip(self._columns, before, [*options, "", ""], strict=False):
            choice.set_options(options)
            choice.show_value(chosen or usual)

    def _choose_answers(self) -> None:
        def chosen(path: Path) -> None:
            self._answers = path
            self._switch()

        choose_answers(self._dialog_parent, self._source.name, chosen)


def choose_answers(parent: QWidget, questions: str, chosen: Callable[[Path], object]) -> None:
    filters = [dialogs.any_file(), *dialogs.text_filters()[:1]]  # such files end in .en, .ja and the like
    dialogs.choose_file(parent, tr("Choose the answers to {name}", name=questions), filters, chosen)


def show_name(on: QPushButton, name: str) -> None:
    on.setText(on.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, px(170)).replace("&", "&&"))
