"""The columns to forecast from, as numbers in time order."""

import re
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lstmgui.errors import UserError
from lstmgui.i18n import tr, tr_count
from lstmgui.kinds.series.column_choice import ask_of_stand_ins, only_measure, with_numbers
from lstmgui.kinds.series.reading import SeriesReading
from lstmgui.kinds.series.row_choice import Rows, ask_of_repeats, matching_rows, runs_across, turned
from lstmgui.readers.layout import Layout
from lstmgui.readers.tables.cells import kind_of
from lstmgui.readers.tables.dates import Times
from lstmgui.readers.tables.numbers import Numbers, numbers_in
from lstmgui.readers.tables.outline import SUBTOTAL
from lstmgui.readers.tables.questions import NONE, excerpt
from lstmgui.readers.tables.table import Table
from lstmgui.readers.tables.time_axis import read_times, with_time


@dataclass(frozen=True, eq=False)
class Selection:
    layout: Layout  # with nothing left open
    columns: tuple[str, ...]  # the one to forecast, then the other inputs
    values: Numbers  # (rows, columns), oldest first; NaN where missing
    times: Times | None
    lines: NDArray[np.int64]  # of the file, that the rows come from
    notes: tuple[str, ...]


def select(table: Table, reading: SeriesReading) -> Selection:
    """What the table's layout leaves open is proposed. Raises a `Question` for the first that cannot be."""
    is_open = not table.layout.order
    if is_open and not reading.time_column and reading.column not in table.columns and runs_across(table):
        table = replace(table, layout=replace(table.layout, across=True))
    where = reading.where
    if table.layout.across:
        table = turned(table, where)
        where = ""
    column = table.find(reading.column) if reading.column else ""
    layout = with_time(table, reading.time_column, reading.dates, column) if is_open else table.layout
    if not column:
        column = only_measure(table, layout)
    columns = tuple(dict.fromkeys([column, *map(table.find, reading.inputs)]))
    if is_open:
        layout = with_numbers(table, layout, columns, reading)
    values = np.stack([numbers_in(table.columns[name], name, layout) for name in columns], axis=1)
    rows = matching_rows(table, where)
    notes = list(table.notes)
    times = None
    if layout.order == "by date" and layout.date_columns:
        times = read_times(table, layout)
        rows = _by_date(table, layout, times, rows, values[:, 0], notes)
        if is_open:
            ask_of_repeats(table, times, rows, where, (*columns, *layout.time_columns))
        notes += _notes_on_dates(table, layout, times, rows)
    elif layout.order == "newest first":
        rows = rows[::-1]
        notes.append(tr("The rows were put in order, oldest first."))
    else:
        notes.append(tr("No dates were found, so the first row is taken as the oldest."))
    for name, found in zip(columns, values[rows].T, strict=True):
        if is_open and NONE not in reading.missing.splitlines():
            ask_of_stand_ins(name, found, reading.missing)
        notes += _notes_on_cells(table, name, np.sort(rows[np.isnan(found)]))
    times = None if times is None else times[rows]
    return Selection(layout, columns, values[rows], times, table.lines[rows], tuple(notes))


def _by_date(
    table: Table, layout: Layout, times: Times, rows: Rows, values: Numbers, notes: list[str]
) -> Rows:
    """Oldest first. A value without a date has no place in time, unless it is a total."""

    def written(row: int) -> str:
        return excerpt(" ".join(table.columns[table.find(name)][row] for name in layout.time_columns))

    undated = rows[np.isnat(times[rows])]
    rows = rows[~np.isnat(times[rows])]
    with_values = undated[~np.isnan(values[undated])]
    # A total says so, or else stands in the last row.
    lost = (row for row in with_values if row < len(table) - 1 and not re.search(SUBTOTAL, written(row)))
    first_lost = next(lost, None) if len(rows) else undated[0]
    if first_lost is not None:
        message = tr(
            "“{cell}” on line {line} of {name} is not a date like the others. "
            "Correct it, or choose the rows with --first-row and --last-row.",
            cell=written(first_lost),
            line=table.lines[first_lost],
            name=table.name,
        )
        raise UserError(message)
    if len(undated):
        note = tr_count(
            "Line {line} has no date, and was left out.",
            "{count} rows without a date were left out, the first on line {line}.",
            len(undated),
            line=table.lines[undated[0]],
        )
        notes.append(note)
    steps = np.sign(np.diff(times[rows].astype(np.int64)))
    direction = -1 if steps.sum() < 0 else 1
    if len(against := np.flatnonzero(steps == -direction)):  # perhaps a mistyped date
        one, other = rows[against[0] :][:2]
        note = tr(
            "The dates are out of order, first between “{one}” and “{other}” on line {line}. "
            "The rows were sorted, oldest first.",
            one=written(one),
            other=written(other),
            line=table.lines[other],
        )
        notes.append(note)
    elif direction < 0:
        notes.append(tr("The rows were put in order, oldest first."))
    rows = rows[::direction]
    return rows[np.argsort(times[rows], kind="stable")]


def _notes_on_dates(table: Table, layout: Layout, times: Times, rows: Rows) -> list[str]:
    notes = []
    if set(table.of_kind("date")) - set(layout.time_columns):
        notes.append(tr("The dates are those of the column {column}.", column=layout.date_columns[0]))
    if len(again := rows[1:][times[rows[1:]] == times[rows[:-1]]]):
        note = tr_count(
            "Line {line} repeats a date. It was kept as a step of its own.",
            "{count} rows repeat a date, the first on line {line}. Each was kept as a step of its own.",
            len(again),
            line=table.lines[again.min()],
        )
        notes.append(note)
    return notes


def _notes_on_cells(table: Table, column: str, missing_rows: Rows) -> list[str]:
    """On those that count as missing though they hold something."""
    cells = table.columns[column][missing_rows].tolist()
    odd = {cell for cell in set(cells) if kind_of(cell) != "missing"}
    rows = [row for row, cell in zip(missing_rows, cells, strict=True) if cell in odd]
    if not rows:
        return []
    note = tr_count(
        "“{cell}” on line {line} is no value of {column}, and counts as missing.",
        "{count} cells are no values of {column}, and count as missing, such as “{cell}” on line {line}.",
        len(rows),
        column=column,
        cell=excerpt(table.columns[column][rows[0]]),
        line=table.lines[rows[0]],
    )
    return [note]
