"""The options for reading a series from a table."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

from lstmgui.flags import option
from lstmgui.i18n import mark
from lstmgui.readers.reading import Reading, check_choice

DATE_ORDERS = ("day-first", "month-first", "year-first", "mixed", "spreadsheet", "steps")
DECIMAL_MARKS = ("point", "comma")


def _column_names(typed: str) -> tuple[str, ...]:
    names = (name.strip() for name in typed.split(","))
    return tuple(name for name in names if name)


@dataclass(frozen=True, kw_only=True)
class SeriesReading(Reading):
    kind: ClassVar[str] = "series"
    column_holds: ClassVar[str] = "numbers"

    inputs: tuple[str, ...] = option(
        (), "--inputs", mark("more columns to read"), _column_names, metavar="A,B"
    )
    # One condition to a line.
    where: str = option(
        "",
        "--where",
        mark("read only these rows; repeatable. With all, rows that share a date are one series"),
        "\n".join,
        action="append",
        metavar="COLUMN=VALUE",
    )
    dates: str = option(
        "", "--dates", mark("how to read a date such as 01/02/2024 or 45000"), choices=DATE_ORDERS
    )
    decimal: str = option(
        "", "--decimal", mark("the decimal mark of a number such as 1,234"), choices=DECIMAL_MARKS
    )
    time_column: str = option(
        "",
        "--time-column",
        mark("the columns that hold the time, from the year down; or none"),
        metavar="A,B",
    )
    # One value to a line.
    missing: str = option(
        "",
        "--missing",
        mark("a number that stands for a missing value; repeatable. With none, no other does"),
        "\n".join,
        action="append",
        metavar="VALUE",
    )
    fills_end: bool = False  # blank rows at the end repeat the last value, as format 2's models read them
    # Format 2 stored no layout, so one is looked for that gives the series that the model remembers.
    lost_layout: bool = field(default=False, compare=False)
    # For that search: the share that was held out, if the model's scales were fitted to this very table.
    scaled_without: float | None = field(default=None, compare=False)

    def without_layout(self) -> Self:
        return replace(self, layout=None, lost_layout=False, scaled_without=None)

    def for_another_file(self) -> Self:
        return replace(super().for_another_file(), dates="", decimal="", fills_end=False)

    def check(self) -> None:
        check_choice("dates", self.dates, ("", *DATE_ORDERS))
        check_choice("decimal", self.decimal, ("", *DECIMAL_MARKS))
