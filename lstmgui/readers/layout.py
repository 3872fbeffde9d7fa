"""All that has to be known to read a table. A model stores it, and so never depends on a guess."""

from dataclasses import dataclass
from typing import Literal

Separator = Literal["\t", ";", "|", ",", " ", ""]


@dataclass(frozen=True, kw_only=True)
class Layout:
    # How the cells are split
    separator: Separator = ""  # none in a workbook, or in a single column
    quoted: bool = True  # a cell may stand between quotes
    words: int = 0  # in a whole row, where spaces separate the cells; with 0, any line is one
    spans: tuple[tuple[int, int], ...] = ()  # where those columns begin and end, if they are lined up
    fills_merged: bool = True  # a workbook's merged cell counts in each of its rows

    # Where the data is, in lines of the file from 1
    header_row: int = 0  # 0 for none
    first_row: int = 1
    last_row: int = 0  # 0 for the end of the file
    skipped_rows: tuple[int, ...] = ()  # totals, comments and repeated headings among the data
    names: tuple[str, ...] = ()  # of the columns; one without a heading goes by its number

    # Time. Only a series has this part and the next.
    across: bool = False  # the headings are the times, and one row is the series
    order: Literal["", "by date", "oldest first", "newest first"] = ""
    date_columns: tuple[str, ...] = ()  # a date, or its parts from the year down; or else numbered steps
    clock_columns: tuple[str, ...] = ()  # the time of day
    date_formats: tuple[str, ...] = ()  # each date is read by the first that fits it
    last_year: int = 0  # the latest that a year of two digits can mean
    fiscal_years: bool = False  # a column of years that begin in April, beside one of months

    # Numbers
    decimal_commas: tuple[str, ...] = ()  # the columns that have them
    missing: tuple[tuple[str, float], ...] = ()  # a column, and a number that stands for no value in it
    drops_footnotes: bool = True  # 12.5* is 12.5

    @property
    def time_columns(self) -> tuple[str, ...]:
        return self.date_columns + self.clock_columns
