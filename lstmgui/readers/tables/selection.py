"""The columns to forecast from, as numbers in time order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lstmgui.errors import UserError
from lstmgui.i18n import tr, tr_count
from lstmgui.readers.tables.cells import kind_of, plain
from lstmgui.readers.tables.dates import Times
from lstmgui.readers.tables.numbers import numbers_in, plain_cells, unreadable_note
from lstmgui.readers.tables.questions import ALL_ROWS, Question, excerpt, listed
from lstmgui.readers.tables.table import Table
from lstmgui.readers.tables.time_axis import TimeAxis, is_part_of_a_date, time_axis

MOST_GROUPS = 1000
Rows = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Selection:
    columns: tuple[str, ...]  # the one to forecast, then the other inputs
    values: NDArray[np.float64]  # (rows, columns), oldest first; NaN where missing
    times: Times | None
    notes: tuple[str, ...]


def select(
    table: Table,
    column: str = "",
    inputs: Sequence[str] = (),
    where: str = "",
    dates: str = "",
    decimal: str = "",
) -> Selection:
    """Raises a `Question` for the first thing that the table leaves open."""
    column = column and table.find(column)
    axis = time_axis(table, dates, besides=column)
    column = column or _only_measure(table, axis)
    columns = tuple(dict.fromkeys([column, *map(table.find, inputs)]))
    for heading in columns:
        if table.kinds[heading] != "number":
            raise _no_numbers(table, heading)
    numbers = [numbers_in(table, heading, decimal) for heading in columns]
    rows, notes = _matching(table, where), list(table.notes)
    if axis.backwards:
        rows = rows[::-1]
        notes.append(tr("The rows were put in order, oldest first."))
    elif axis.times is None:
        notes.append(tr("No dates were found, so the first row is taken as the oldest."))
    else:
        if axis.rivals:
            notes.append(tr("The dates are those of the column {column}.", column=axis.columns[0]))
        rows = _dated(table, axis, rows, numbers[0].values, notes)
        rows = _oldest_first(table, axis, rows, columns, notes)
        _check_repeats(table, axis, rows, columns, where, notes)
    for heading, found in zip(columns, numbers, strict=True):
        if found.unreadable[rows].any():
            notes.append(unreadable_note(table, heading, rows[found.unreadable[rows]]))
    values = np.stack([found.values[rows] for found in numbers], axis=1)
    return Selection(columns, values, None if axis.times is None else axis.times[rows], tuple(notes))


def measures(table: Table, axis: TimeAxis) -> list[str]:
    """The columns worth forecasting: not the dates, nor one that counts the rows or never changes."""
    numeric = [heading for heading in table.of_kind("number") if heading not in axis.columns]
    return [heading for heading in numeric if varies(table.columns[heading])] or numeric


def numeric_columns(table: Table) -> list[str]:
    """Those that measure something come first."""
    return sorted(
        table.of_kind("number"), key=lambda each: is_part_of_a_date(each) or not varies(table.columns[each])
    )


def groups(table: Table) -> dict[str, list[str]]:
    """The columns that could filter the rows, with their values."""
    found = {}
    for heading, cells in table.columns.items():
        if table.kinds[heading] != "date" and cells[: 20 * MOST_GROUPS].n_unique() <= MOST_GROUPS:
            values = cells.unique(maintain_order=True)
            if 1 < len(values) <= min(MOST_GROUPS, len(table) // 2):
                found[heading] = values.to_list()
    return found


def varies(cells: pl.Series) -> bool:
    steps = cells.cast(pl.Int64, strict=False).diff().slice(1)
    counts = not steps.has_nulls() and steps.unique().to_list() in ([1], [-1])
    return not counts and bool((cells != cells[0]).any())


def _no_numbers(table: Table, heading: str) -> UserError:
    cells = table.columns[heading][:200]
    at = next((at for at, cell in enumerate(cells) if kind_of(cell) == table.kinds[heading]), 0)
    message = tr(
        "The column {column} of {name} does not hold numbers: line {line} has “{cell}”. These do: {columns}",
        column=heading,
        name=table.name,
        line=table.lines[at],
        cell=excerpt(cells[at]),
        columns=listed(table.of_kind("number")) or "—",
    )
    return UserError(message)


def _only_measure(table: Table, axis: TimeAxis) -> str:
    found = measures(table, axis)
    if not found:
        message = tr(
            "{name} has no column of numbers to forecast. It has: {columns}",
            name=table.name,
            columns=listed(table.headings),
        )
        raise UserError(message)
    if len(found) > 1:
        question = tr("{name} has several columns of numbers. Which one is to be forecast?", name=table.name)
        raise Question(question, "column", {heading: heading for heading in found})
    return found[0]


def _matching(table: Table, where: str) -> Rows:
    """`where` has a COLUMN=VALUE on each line."""
    chosen = np.ones(len(table), bool)
    for condition in (each for each in where.split("\n") if each not in ("", ALL_ROWS)):
        column, equals, value = condition.partition("=")
        if not equals:
            raise UserError(
                tr("A filter is written COLUMN=VALUE, which “{filter}” is not.", filter=condition)
            )
        cells = table.columns[table.find(column.strip())]
        same = cells == value.strip()
        matches = chosen & (same if same.any() else plain_cells(cells) == plain(value)).to_numpy()
        if not matches.any():
            message = tr(
                "No row of {name} has {filter}. That column has: {values}",
                name=table.name,
                filter=condition,
                values=listed(cells.filter(chosen).unique(maintain_order=True)[:50]),
            )
            raise UserError(message)
        chosen = matches
    return np.flatnonzero(chosen)


def _dated(table: Table, axis: TimeAxis, rows: Rows, values: NDArray[np.float64], notes: list[str]) -> Rows:
    """A value without a date has no place in time, unless it is a total at the end."""
    assert axis.times is not None
    undated = np.isnat(axis.times[rows])
    lost = rows[undated & ~np.isnan(values[rows])]
    if len(lost) and (lost[0] < len(table) - 1 or undated.all()):
        message = tr(
            "“{cell}” on line {line} of {name} is not a date like the others. Correct it, or remove the row.",
            cell=_date_cells(table, axis, lost[0]),
            line=table.lines[lost[0]],
            name=table.name,
        )
        raise UserError(message)
    if undated.any():
        note = tr_count(
            "Line {line} has no date, and was left out.",
            "{count} rows without a date were left out, the first on line {line}.",
            int(undated.sum()),
            line=table.lines[rows[undated][0]],
        )
        notes.append(note)
    return rows[~undated]


def _oldest_first(
    table: Table, axis: TimeAxis, rows: Rows, chosen: tuple[str, ...], notes: list[str]
) -> Rows:
    times = axis.times
    assert times is not None
    steps = np.sign(np.diff(times[rows].astype(np.int64)))
    if not (steps < 0).any():
        return rows
    direction = -1 if steps.sum() < 0 else 1
    if (against := steps == -direction).any():  # perhaps a mistyped date
        pair = rows[against.argmax() :][:2]
        note = tr(
            "The dates are out of order, first between “{one}” and “{other}” on line {line}. "
            "The rows were sorted, oldest first.",
            one=_date_cells(table, axis, pair[0]),
            other=_date_cells(table, axis, pair[1]),
            line=table.lines[pair[1]],
        )
        notes.append(note)
    else:
        notes.append(tr("The rows were put in order, oldest first."))
    if direction < 0 and not _count_up_within_dates(table, rows, steps == 0, chosen):
        rows = rows[::-1]
    return rows[np.argsort(times[rows], kind="stable")]


def _count_up_within_dates(
    table: Table, rows: Rows, tied: NDArray[np.bool_], chosen: tuple[str, ...]
) -> bool:
    """The newest year may come first, and its periods still in their order."""
    if tied.sum() <= 4:
        return False
    for heading in (each for each in groups(table) if each not in chosen):
        cells = plain_cells(table.columns[heading].gather(rows))
        counts = cells.str.extract(r"^\D*(\d+)\D*$").cast(pl.Float64, strict=False).to_numpy()
        if (np.diff(counts)[tied] > 0).all():
            return True
    return False


def _date_cells(table: Table, axis: TimeAxis, row: int) -> str:
    return excerpt(" ".join(table.columns[heading][int(row)] for heading in axis.columns))


def _check_repeats(
    table: Table, axis: TimeAxis, rows: Rows, chosen: tuple[str, ...], where: str, notes: list[str]
) -> None:
    """Dates that come again and again are several series in one file, if some column tells them apart."""
    assert axis.times is not None
    times = pl.Series("time", axis.times[rows])
    repeats = len(rows) - times.n_unique()
    if not repeats:
        return
    if repeats > len(rows) // 20 and ALL_ROWS not in where.split("\n"):
        candidates = [heading for heading in groups(table) if heading not in (*chosen, *axis.columns)]
        cells = {heading: table.columns[heading].gather(rows) for heading in candidates}
        left = {heading: len(rows) - pl.DataFrame([times, cells[heading]]).n_unique() for heading in cells}
        telling = [heading for heading in cells if left[heading] < 0.9 * repeats]
        if telling:
            heading = min(
                telling, key=lambda each: (table.kinds[each] != "text", left[each], cells[each].n_unique())
            )
            question = tr(
                "Dates repeat in {name}. If it holds a series for each {column}, choose one. "
                "If it is one series, choose all rows.",
                name=table.name,
                column=heading,
            )
            values = cells[heading].unique(maintain_order=True)
            answers = {ALL_ROWS: tr("All rows")} | {f"{heading}={value}": value for value in values}
            choices = {f"{where}\n{answer}".strip(): title for answer, title in answers.items()}
            raise Question(question, "where", choices)
    again = rows[1:][np.diff(axis.times[rows]) == np.timedelta64(0)]
    note = tr_count(
        "Line {line} repeats a date. It was kept as a step of its own.",
        "{count} rows repeat a date, the first on line {line}. Each was kept as a step of its own.",
        repeats,
        line=table.lines[again.min()],
    )
    notes.append(note)
