"""The options for reading pairs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from lstmgui.flags import option
from lstmgui.i18n import mark
from lstmgui.readers.reading import check_choice
from lstmgui.tokens.reading import TokenReading

LAYOUTS = {
    "book": mark("Pairs: question_answer (the book's)"),
    "tab": mark("Pairs: separated by a tab"),
    "table": mark("Pairs: two columns of a table"),
    "files": mark("Pairs: answers in a second file"),
}


@dataclass(frozen=True, kw_only=True)
class PairReading(TokenReading):
    kind: ClassVar[str] = "pairs"

    pairs: str = "auto"  # how the file holds them: one of LAYOUTS
    question_column: str = option(
        "", "--question-column", mark("for pairs in a table: a heading, or a number from 1"), metavar="NAME"
    )
    answer_column: str = option("", "--answer-column", mark("the answers' column, likewise"), metavar="NAME")
    answers_encoding: str = "auto"  # of a second file that holds the answers

    def for_another_file(self) -> Self:
        return replace(super().for_another_file(), pairs="auto", answers_encoding="auto")

    def changed(self, asked: dict[str, object]) -> Self:
        if names_columns(asked):
            asked = asked | {"pairs": "table"}
        return super().changed(asked)

    def check(self) -> None:
        super().check()
        check_choice("pairs", self.pairs, ("auto", *LAYOUTS))


def names_columns(asked: Mapping[str, object]) -> bool:
    return bool(asked.get("question_column") or asked.get("answer_column"))
