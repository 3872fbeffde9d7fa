"""The options for reading labelled examples."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

from lstmgui.flags import option
from lstmgui.i18n import mark
from lstmgui.readers.reading import check_choice
from lstmgui.tokens.reading import TokenReading

LABELS_FROM = {"folder": mark("Each file's folder"), "name": mark("Each file's name")}


@dataclass(frozen=True, kw_only=True)
class LabelReading(TokenReading):
    """Recordings have no use for the options of tokens."""

    kind: ClassVar[str] = "labels"

    label_column: str = option(
        "", "--label-column", mark("a table's column of labels: a heading, or a number"), metavar="NAME"
    )
    labels_from: str = option(
        "", "--labels-from", mark("what gives the labels of several files"), choices=tuple(LABELS_FROM)
    )
    former_columns: tuple[str, str] = ("", "")  # of the text and the label, in the model's own table

    def for_another_file(self) -> Self:
        former = (self.column, self.label_column)
        another = super().for_another_file()
        return replace(another, column="", label_column="", labels_from="", former_columns=former)

    def check(self) -> None:
        super().check()
        check_choice("labels_from", self.labels_from, ("", *LABELS_FROM))
