"""How a file is to be read. Each kind of data adds its own options to these."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Self, TypeVar

from lstmgui.errors import UserError
from lstmgui.flags import field_names, option, whole_number
from lstmgui.i18n import mark, tr
from lstmgui.readers.layout import Layout

# A saved model names the edition of the rules that read its text, so that it gets the same tokens again.
# The first knew only plain text. The second added tables, pages and folders.
MENDING_EDITION = 3  # detects encodings better, and mends garbled text, loose HTML and the names in a zip
FOURTH_EDITION = 4  # fills merged cells in ods too, and asks if a rare encoding fits better than the guess
EDITION = FOURTH_EDITION

Other = TypeVar("Other", bound="Reading")


@dataclass(frozen=True, kw_only=True)
class Reading:
    kind: ClassVar[str]  # the name of the kind that these options belong to
    column_holds: ClassVar[str] = "text"

    encoding: str = option(
        "auto", "--encoding", mark("such as utf-8 or cp932; detected if not given"), metavar="NAME"
    )
    column: str = option(
        "", "--column", mark("the column of a table, or the field of JSON, to read"), metavar="NAME"
    )
    sheet: str = option("", "--sheet", mark("the sheet of a workbook"), metavar="NAME")
    header_row: int | None = option(
        None,
        "--header-row",
        mark("the line with a table's headings; 0 for none"),
        type=whole_number(0),
        metavar="N",
    )
    first_row: int = option(
        0, "--first-row", mark("the first line of its data"), type=whole_number(1), metavar="N"
    )
    last_row: int = option(
        0, "--last-row", mark("the last line of its data"), type=whole_number(1), metavar="N"
    )
    edition: int = EDITION
    detected_encoding: str = field(default="", compare=False)  # what "auto" came to
    # What the options came to in this table. While it is kept, nothing is proposed or asked again.
    layout: Layout | None = field(default=None, compare=False)

    @property
    def mends(self) -> bool:
        """Garbled text is mended, unless someone chose the encoding."""
        return self.encoding in ("auto", self.detected_encoding)

    def decoded_as(self, encoding: str) -> Self:
        """With the encoding that was used, so that the same text is read again without detecting it."""
        return replace(self, encoding=encoding, detected_encoding=encoding if self.mends else "")

    def check(self) -> None:
        """Raise UserError if an option has a value that it cannot have."""

    def for_another_file(self) -> Self:
        """The same data, from the whole of a file that may have been saved in another way."""
        unplaced = replace(self.without_layout(), header_row=None, first_row=0, last_row=0)
        return replace(unplaced, encoding="auto", detected_encoding="", sheet="", edition=EDITION)

    def without_layout(self) -> Self:
        return replace(self, layout=None)

    def for_the_whole_file(self) -> Self:
        """The same file again, without any limit on how much of it is read."""
        return self

    def changed(self, asked: dict[str, object]) -> Self:
        """With the options that someone has asked for."""
        changed = replace(self, **asked)  # type: ignore[arg-type]
        return changed if changed == self else changed.without_layout()

    def changed_for_model(self, asked: dict[str, object]) -> Self:
        """Likewise, for a model that was trained with this reading. It refuses what cannot change."""
        return self.changed(asked)

    def converted(self, other: type[Other]) -> Other:
        """As another kind's options. Those that both kinds have keep their values."""
        shared = set(field_names(type(self))) & set(field_names(other))
        converted = other(**{name: getattr(self, name) for name in shared})
        return converted if other is type(self) else converted.without_layout()

    def following(self, other: "Reading") -> Self:
        """With the values that `other` has for the options that mean the same to both."""
        shared = set(field_names(type(self))) & set(field_names(type(other)))
        shared.remove("layout")
        if self.column_holds != other.column_holds:
            shared.remove("column")
        followed = replace(self, **{name: getattr(other, name) for name in shared})
        return followed if followed == self else followed.without_layout()


def check_choice(name: str, value: str, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        choices = ", ".join(choice for choice in allowed if choice)
        raise UserError(tr("{name} must be one of: {choices}.", name=name, choices=choices))
