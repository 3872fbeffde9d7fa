"""A series as it was read from a table."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr, tr_count
from lstmgui.kinds.series.calendar import Calendar, Times
from lstmgui.kinds.series.reading import SeriesReading
from lstmgui.progress import Report, unwatched
from lstmgui.readers.archives import TABLES
from lstmgui.readers.corpus import Corpus
from lstmgui.readers.records import is_prose
from lstmgui.readers.source import Source
from lstmgui.readers.tables.cells import kind_of, names_time, plain
from lstmgui.readers.tables.outline import TOTAL
from lstmgui.readers.tables.reader import is_table, read_table
from lstmgui.readers.tables.table import Table

Numbers = NDArray[np.float64]
_AMOUNT = r"\W{0,3}\d[\d.,' ]*[^\W\d]{1,3}\.?"
_QUESTION_HEADINGS = ("question", "questions", "problem", "prompt", "質問", "問題")  # of pairs, such as sums
_MOST_FOOTNOTES = 20
_READING = 0.85  # the share of the progress bar that the table takes
_MAY_END = mark(
    "“{cell}” on line {line} of {name} may be a total, or begin another table. "
    "Say where the data ends: --last-row."
)
_TOO_SHORT = mark(
    "“{cell}” on line {line} of {name} is far shorter than a row, and may be a note. "
    "Say where the data is: --first-row and --last-row."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Series(Corpus):
    """A row is a timestep, and column 0 is the one to forecast."""

    reading: SeriesReading
    names: tuple[str, ...]
    values: Numbers  # (rows, D), oldest first; NaN where missing
    times: Times | None
    lines: NDArray[np.int64] | None = None  # of the file, that the rows come from

    @property
    def rows(self) -> int:
        return len(self.values)

    @cached_property
    def known(self) -> NDArray[np.bool_]:
        """Only these rows are ever scored."""
        return ~np.isnan(self.values[:, 0])

    @property
    def missing(self) -> int:
        return self.rows - int(self.known.sum())

    @cached_property
    def first(self) -> int:
        """The first row by which every column has had a value. Nothing before it is read."""
        return int(np.isnan(self.values).argmin(axis=0).max())

    @cached_property
    def end(self) -> int:
        """The row after the last value. Blank rows from here on are still to come, and are forecast."""
        if self.reading.fills_end:
            return self.rows
        return self.rows - int(self.known[::-1].argmax())

    @cached_property
    def filled(self) -> Numbers:
        """What a model reads: in a gap, the last value before it."""
        latest = np.where(np.isnan(self.values), 0, np.arange(self.rows)[:, None])
        return np.take_along_axis(self.values, np.maximum.accumulate(latest), axis=0)

    @cached_property
    def calendar(self) -> Calendar:
        return Calendar.of(self.times, self.rows).up_to(self.end, self.times)

    def training_rows(self, held_out_share: float) -> int:
        """How many there are. The rest, up to the last value, are held out."""
        return self.end - int(self.end * held_out_share + 1e-6)

    def before(self, rows: NDArray[np.intp], length: int) -> Numbers:
        """(rows, length, D): the values that lead up to each row. The first row repeats to fill them."""
        return self.filled.take(np.maximum(rows[:, None] + np.arange(-length, 0), self.first), axis=0)

    def labels(self, rows: Iterable[int]) -> list[str]:
        """Their dates or, without any, their numbers from 1."""
        if self.times is None:
            return [str(row + 1) for row in rows]
        return self.calendar.labels(self.times[list(rows)])


def is_named_as_text(source: Source) -> bool:
    """It is then a series only if a column of it is asked for."""
    return source.origin == "file" and source.suffix == ".txt"


def holds_series(source: Source, reading: SeriesReading, report: Report = unwatched) -> bool:
    """Its chosen column holds numbers or, with none chosen, it has numbers and no column of prose."""
    first = source.parts[0]  # several tables of numbers are refused when they are read
    if is_named_as_text(first) and not reading.column:
        return False
    if first.origin in ("builtin", "task") and first.suffix not in TABLES:
        return False
    if not (reading.header_row or reading.first_row or is_table(first, reading.encoding)):
        return False
    from lstmgui.kinds.series.column_choice import ask_of_encoding, varies
    from lstmgui.kinds.series.row_choice import runs_across

    table = read_table(first, reading, report, most_rows=2000)
    if reading.encoding == "auto":
        ask_of_encoding(table)
    texts = [each for each in table.of_kind("text") if not _holds_amounts(table, each)]
    if reading.column:
        if reading.column not in table.columns and runs_across(table):
            return True
        heading = table.find(reading.column)
        return heading not in texts and table.kinds[heading] != "date"
    if not table.of_kind("number"):
        return not texts
    words = [heading for heading in table.of_kind("text") if not names_time(heading)]
    if not words:
        return True
    if any(plain(heading) in _QUESTION_HEADINGS for heading in words):
        return False
    # An id beside each name is nothing to forecast.
    measured = any(varies(table.columns[heading]) for heading in table.of_kind("number"))
    return measured and not any(is_prose(table.cells(heading).tolist()) for heading in words)


def _holds_amounts(table: Table, heading: str) -> bool:
    """Such as 1.5M. They are meant as numbers, so they are refused, and not learnt as text."""
    return 2 * sum(bool(re.fullmatch(_AMOUNT, cell)) for cell in table.cells(heading)) > len(table)


def read_series(source: Source, reading: SeriesReading, report: Report = unwatched) -> Series:
    table = read_table(source, reading, lambda share: report(_READING * share))
    return series_in(table, source, reading)


def series_in(table: Table, source: Source, reading: SeriesReading) -> Series:
    """Raises a `Question` where the table leaves something open."""
    from lstmgui.kinds.series.column_choice import ask_of_encoding
    from lstmgui.kinds.series.selection import select

    reading.check()
    if len(reading.inputs) >= limits.MAX_SERIES_COLUMNS:
        raise UserError(tr("A model reads {most} columns at most.", most=limits.MAX_SERIES_COLUMNS))
    if reading.encoding == "auto":
        ask_of_encoding(table)
    found = select(table, reading)
    if found.times is None and not (reading.layout or reading.lost_layout):
        if not reading.first_row:
            _check_is_full(table, 0)
        if not reading.last_row:
            _check_one_table(table, found.columns[0], found.lines)
            _check_is_full(table, -1)
    reading = replace(
        reading.without_layout().decoded_as(table.grid.encoding),
        layout=found.layout,
        sheet=table.grid.sheet,
        column=found.columns[0],
        inputs=found.columns[1:],
    )
    found.values.flags.writeable = False
    series = Series(
        source=source,
        reading=reading,
        names=found.columns,
        values=found.values,
        times=found.times,
        lines=found.lines,
    )
    _check_values(series)
    return replace(series, notes=(*found.notes, *_notes_on_blanks(series)))


def _check_one_table(table: Table, column: str, lines_read: NDArray[np.int64]) -> None:
    """Without dates, nothing else would notice a second table, or a total above a footnote."""
    first = table.headings[0]
    labels = table.columns[first]
    if table.kinds[first] == "number":
        rows = [row for row in np.flatnonzero(table.columns[column] == "") if kind_of(labels[row]) == "text"]
    else:
        last_rows = np.flatnonzero(np.isin(table.lines, lines_read))[-_MOST_FOOTNOTES:]
        totals = [row for row in last_rows if re.fullmatch(TOTAL, labels[row])]
        rows = totals if len(totals) == 1 else []  # several are a category of their own
    if rows:
        raise UserError(table.about(_MAY_END, int(rows[0]), first))


def _check_is_full(table: Table, row: int) -> None:
    """Between spaces, a short line of numbers above or below the table would pass for a row with gaps."""
    filled = [name for name, cells in table.columns.items() if cells[row]]
    if table.layout.separator == " " and 2 * len(filled) < len(table.columns):
        raise UserError(table.about(_TOO_SHORT, row, *table.columns))


def _check_values(series: Series) -> None:
    for column, values in zip(series.names, series.values.T, strict=True):
        read = values[: series.end]
        if np.count_nonzero(~np.isnan(read)) < 2:
            message = tr(
                "The column {column} of {name} has fewer than two values, so there is nothing to forecast.",
                column=column,
                name=series.source.name,
            )
            raise UserError(message)


def _notes_on_blanks(series: Series) -> Iterator[str]:
    gaps = np.isnan(series.values[: series.end]).sum(axis=0)
    for column, count in zip(series.names, gaps.tolist(), strict=True):
        if count:
            yield tr_count(
                "{count} value of {column} is missing. The last one before it is read in its place, "
                "and it is never scored.",
                "{count} values of {column} are missing. The last one before each is read in its place, "
                "and they are never scored.",
                count,
                column=column,
            )
    if to_come := series.rows - series.end:
        yield tr_count(
            "{column} is blank in {count} row at the end. The forecast begins with it.",
            "{column} is blank in {count} rows at the end. The forecast begins with them.",
            to_come,
            column=series.names[0],
        )
