"""The columns to forecast from, as numbers in time order."""

import re
from typing import NamedTuple

import numpy as np

from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.kinds.series.column_choice import ask_of_stand_ins, only_measure, with_numbers
from lstmgui.kinds.series.reading import SeriesReading
from lstmgui.kinds.series.row_choice import Rows, ask_of_repeats, matching_rows, runs_across, turned
from lstmgui.readers.layout import Layout
from lstmgui.readers.tables.cells import kind_of
from lstmgui.readers.tables.dates import Times
from lstmgui.readers.tables.numbers import Numbers, values_in
from lstmgui.readers.tables.outline import SUBTOTAL
from lstmgui.readers.tables.table import Table, lines_in_words
from lstmgui.readers.tables.time_axis import read_times, with_time

_NO_DATE = mark(
    "“{cell}” on line {line} of {name} is not a date like the others. "
    "Correct it, or choose the rows with --first-row and --last-row."
)
_UNDATED = mark("Rows without a date were left out, on {lines}.")
_REPEATED = mark("Rows that repeat a date were kept as steps of their own, on {lines}.")
_SORTED = mark(
    "The dates are out of order, first between “{before}” and “{cell}” on line {line}. They were sorted."
)
_REVERSED = mark("The rows were put in order, oldest first.")
_NO_VALUES = mark("Cells such as “{cell}” are no values of {column}, and count as missing, on {lines}.")


class Selection(NamedTuple):
    layout: Layout  # with nothing left open
    columns: tuple[str, ...]  # the one to forecast, then the other inputs
    values: Numbers  # (rows, columns), oldest first; NaN where missing
    times: Times | None
    lines: np.ndarray  # of the file, that the rows come from
    notes: tuple[str, ...]


def select(table: Table, reading: SeriesReading) -> Selection:
    """What the table's layout leaves open is proposed. Raises a `Question` for the first that cannot be."""
    is_open = not table.layout.order
    where = reading.where
    may_turn = is_open and not reading.time_column and reading.column not in table.columns
    if table.layout.across or (may_turn and runs_across(table)):
        table = turned(table, where)
        where = ""
    column = reading.column and table.find(reading.column)
    layout = with_time(table, reading.time_column, reading.dates, column) if is_open else table.layout
    column = column or only_measure(table, layout)
    columns = tuple(dict.fromkeys([column, *map(table.find, reading.inputs)]))
    if is_open:
        layout = with_numbers(table, layout, columns, reading)
    values = np.stack([values_in(table.columns[name], name, layout) for name in columns], axis=1)
    rows = matching_rows(table, where)
    notes = list(table.notes)
    times = None
    if layout.order == "by date" and layout.date_columns:
        times = read_times(table, layout)
        rows = _dated(table, layout, times, rows, values[:, 0], notes)
        rows = _by_date(table, layout, times, rows, notes)
        if is_open:
            ask_of_repeats(table, times, rows, where, (*columns, *layout.time_columns))
    elif layout.order == "newest first":
        rows = rows[::-1]
        notes.append(tr(_REVERSED))
    else:
        notes.append(tr("No dates were found, so the first row is taken as the oldest."))
    for name, found in zip(columns, values[rows].T, strict=True):
        if is_open:
            ask_of_stand_ins(name, found, reading.missing)
        missing = rows[np.isnan(found)]
        are_odd = [kind_of(cell) != "missing" for cell in table.columns[name][missing]]
        notes += _note(table, _NO_VALUES, missing[are_odd], name)
    times = None if times is None else times[rows]
    return Selection(layout, columns, values[rows], times, table.lines[rows], tuple(notes))


def _dated(table: Table, layout: Layout, times: Times, rows: Rows, values: Numbers, notes: list[str]) -> Rows:
    """A value without a date has no place in time. It is refused, unless it is a total or stands last."""
    columns = layout.time_columns
    undated = rows[np.isnat(times[rows])]
    if len(undated) == len(rows):
        raise UserError(table.about(_NO_DATE, rows[0], *columns))
    for row in undated[~np.isnan(values[undated])]:
        if row < len(table) - 1 and not re.search(SUBTOTAL, table.written(row, *columns)):
            raise UserError(table.about(_NO_DATE, row, *columns))
    notes += _note(table, _UNDATED, undated, *columns)
    return rows[~np.isnat(times[rows])]


def _by_date(table: Table, layout: Layout, times: Times, rows: Rows, notes: list[str]) -> Rows:
    """Oldest first."""
    columns = layout.time_columns
    steps = np.sign(np.diff(times[rows].astype(np.int64)))
    direction = -1 if steps.sum() < 0 else 1
    if len(against := np.flatnonzero(steps == -direction)):  # perhaps a mistyped date
        before, row = rows[against[0] :][:2]
        notes.append(table.about(_SORTED, row, *columns, before=table.written(before, *columns)))
    elif direction < 0:
        notes.append(tr(_REVERSED))
    rows = rows[::direction]
    rows = rows[np.argsort(times[rows], kind="stable")]
    notes += _note(table, _REPEATED, rows[1:][times[rows[1:]] == times[rows[:-1]]], *columns)
    return rows


def _note(table: Table, message: str, rows: Rows, *columns: str) -> list[str]:
    """A note about these rows, or none if there are no rows."""
    if not len(rows):
        return []
    lines = lines_in_words(table.lines, np.sort(rows))
    return [table.about(message, rows.min(), *columns, lines=lines)]
