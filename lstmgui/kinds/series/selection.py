"""The columns to forecast from, as numbers in time order."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lstmgui.errors import UserError
from lstmgui.i18n import tr, tr_count
from lstmgui.readers.decoding import ENCODINGS
from lstmgui.readers.tables.cells import Cells, is_time, kind_of, plain, spread_sample
from lstmgui.readers.tables.dates import Times
from lstmgui.readers.tables.layout import Layout
from lstmgui.readers.tables.numbers import Numbers, has_decimal_comma, number_in, numbers_in, suspicious
from lstmgui.readers.tables.questions import ALL_ROWS, NONE, Question, excerpt, listed
from lstmgui.readers.tables.table import Table
from lstmgui.readers.tables.time_axis import read_times, with_time

MOST_GROUPS = 1000
Rows = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Selection:
    layout: Layout  # with nothing left open
    columns: tuple[str, ...]  # the one to forecast, then the other inputs
    values: Numbers  # (rows, columns), oldest first; NaN where missing
    times: Times | None
    lines: NDArray[np.int64]  # of the file, that the rows come from
    notes: tuple[str, ...]


def select(
    table: Table,
    column: str = "",
    inputs: Sequence[str] = (),
    where: str = "",
    dates: str = "",
    decimal: str = "",
    time_column: str = "",
    missing: str = "",
) -> Selection:
    """What the table's layout leaves open is proposed. Raises a `Question` for the first that cannot be."""
    is_open = not table.layout.order
    if is_open and not time_column and column not in table.columns and runs_across(table):
        table = replace(table, layout=replace(table.layout, across=True))
    if table.layout.across:
        table, where = _turned(table, where), ""
    column = column and table.find(column)
    layout = with_time(table, time_column, dates, besides=column) if is_open else table.layout
    columns = tuple(dict.fromkeys([column or _only_measure(table, layout), *map(table.find, inputs)]))
    if is_open:
        layout = _with_numbers(table, layout, columns, decimal, missing)
    values = np.stack([numbers_in(table.columns[name], name, layout) for name in columns], axis=1)
    rows, times, notes = _matching(table, where), None, list(table.notes)
    if layout.order == "by date" and layout.date_columns:
        times = read_times(table, layout)
        rows = _by_date(table, layout, times, rows, values[:, 0], notes)
        if is_open:
            _ask_of_repeats(table, times, rows, where, (*columns, *layout.time_columns))
        notes += _notes_on_dates(table, layout, times, rows)
    elif layout.order == "newest first":
        rows = rows[::-1]
        notes.append(tr("The rows were put in order, oldest first."))
    else:
        notes.append(tr("No dates were found, so the first row is taken as the oldest."))
    for name, found in zip(columns, values[rows].T, strict=True):
        if is_open and NONE not in missing.splitlines():
            _ask_of_stand_ins(name, found, missing)
        notes += _notes_on_cells(table, name, np.sort(rows[np.isnan(found)]))
    times = None if times is None else times[rows]
    return Selection(layout, columns, values[rows], times, table.lines[rows], tuple(notes))


def runs_across(table: Table) -> bool:
    """The headings of most of its numbers are times."""
    numbers = table.of_kind("number")
    times = sum(map(is_time, numbers))
    return times >= 4 and 2 * times > len(numbers)


def groups(table: Table) -> dict[str, list[str]]:
    """The columns that could filter the rows, with their values."""
    if runs_across(table):
        return {name: _distinct(table.columns[name]) for name in table.headings if not is_time(name)}
    most = min(MOST_GROUPS, len(table) // 2)
    few = [name for name, cells in table.columns.items() if len(_distinct(cells[: 20 * most])) <= most]
    found = {name: _distinct(table.columns[name]) for name in few if table.kinds[name] != "date"}
    return {name: values for name, values in found.items() if 1 < len(values) <= most}


def varies(cells: Cells) -> bool:
    """It neither counts the rows nor stays the same."""
    with suppress(ValueError, OverflowError):
        if np.unique(np.diff(cells.astype(np.int64))).tolist() in ([1], [-1]):
            return False
    return bool((cells != cells[0]).any())


def ask_of_encoding(table: Table) -> None:
    """For an encoding that was guessed: it is in doubt if another makes numbers or dates of some text."""
    guess = table.grid.encoding
    for name in () if guess.lower().startswith("utf") else table.of_kind("text"):
        cell, choices = spread_sample(table.columns[name])[0], {}
        for encoding in ENCODINGS:
            with suppress(UnicodeError):
                other = cell.encode(guess).decode(encoding)
                if re.search(r"[0-9]", other) and kind_of(other) in ("number", "date"):
                    choices[encoding] = f"{other}  ({encoding})"
        if choices:
            question = tr(
                "Which encoding has {name}? As {guess}, a cell reads “{cell}”.",
                name=table.name,
                guess=guess,
                cell=excerpt(cell),
            )
            raise Question(question, "encoding", choices | {guess: f"{cell}  ({guess})"})


def _distinct(cells: Cells) -> list[str]:
    return list(dict.fromkeys(cells))


def _turned(table: Table, where: str) -> Table:
    """Where time runs across: the headings and the one row that `where` picks, as two columns."""
    times = [name for name in table.headings if is_time(name)]
    rows = _matching(table, where)
    if len(rows) > 1:  # then notes, and rows without any value, are not meant
        rows = rows[np.any([table.columns[name][rows] != "" for name in times], axis=0)]
    if len(rows) != 1:
        labels = {name: _distinct(cells[rows]) for name, cells in table.columns.items() if not is_time(name)}
        name = next((name for name, values in labels.items() if len(values) > 1), table.headings[0])
        choices = {
            f"{where}\n{name}={value}".strip(): value for value in _distinct(table.columns[name][rows])
        }
        raise Question(
            tr("Time runs across {name}. Which row is to be forecast?", name=table.name), "where", choices
        )
    cells = [[re.sub(r" \[\w+\]$", "", name), table.columns[name][rows[0]]] for name in times]
    time, value = np.array(cells, np.dtypes.StringDType()).reshape(-1, 2).T
    return replace(table, columns={"time": time, "value": value}, lines=table.lines[rows].repeat(len(times)))


def _with_numbers(
    table: Table, layout: Layout, columns: tuple[str, ...], decimal: str, missing: str
) -> Layout:
    commas, stand_ins = [], []
    for name in columns:
        _check_numbers(table, name)
        has_comma = decimal == "comma" if decimal else has_decimal_comma(table, name)
        commas += [name] if has_comma else []
        # A cell that is no number is missing anyway.
        values = [number_in(each, comma="," in each) for each in missing.splitlines()]
        stand_ins += [(name, value) for value in values if np.isfinite(value)]
    return replace(layout, decimal_commas=tuple(commas), missing=tuple(stand_ins))


def _check_numbers(table: Table, name: str) -> None:
    if table.kinds[name] != "number":
        cells = table.columns[name][:200]
        at = next((at for at, cell in enumerate(cells) if kind_of(cell) == table.kinds[name]), 0)
        message = tr(
            "The column {column} of {name} does not hold numbers: line {line} has “{cell}”. "
            "These do: {columns}",
            column=name,
            name=table.name,
            line=table.lines[at],
            cell=excerpt(cells[at]),
            columns=listed(table.of_kind("number")) or "—",
        )
        raise UserError(message)


def _only_measure(table: Table, layout: Layout) -> str:
    numeric = [name for name in table.of_kind("number") if name not in layout.time_columns]
    found = [name for name in numeric if varies(table.columns[name])] or numeric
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
        if not same.any():
            same = np.array([plain(cell) == plain(value) for cell in cells])
        matches = chosen & same
        if not matches.any():
            message = tr(
                "No row of {name} has {filter}. That column has: {values}",
                name=table.name,
                filter=condition,
                values=listed(_distinct(cells[chosen])[:50]),
            )
            raise UserError(message)
        chosen = matches
    return np.flatnonzero(chosen)


def _by_date(
    table: Table, layout: Layout, times: Times, rows: Rows, values: Numbers, notes: list[str]
) -> Rows:
    """Oldest first. A value without a date has no place in time, unless it is a total at the end."""

    def written(row: int) -> str:
        return excerpt(" ".join(table.columns[table.find(name)][row] for name in layout.time_columns))

    undated = rows[np.isnat(times[rows])]
    rows = rows[~np.isnat(times[rows])]
    lost = undated[~np.isnan(values[undated])] if len(rows) else undated
    if len(lost) and (lost[0] < len(table) - 1 or not len(rows)):
        message = tr(
            "“{cell}” on line {line} of {name} is not a date like the others. "
            "Correct it, or choose the rows with --first-row and --last-row.",
            cell=written(lost[0]),
            line=table.lines[lost[0]],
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


def _ask_of_repeats(table: Table, times: Times, rows: Rows, where: str, used: tuple[str, ...]) -> None:
    """Dates that come again and again are several series in one file, if some column tells them apart."""
    repeats = np.count_nonzero(times[rows[1:]] == times[rows[:-1]])
    if repeats <= len(rows) // 20 or ALL_ROWS in where.split("\n"):
        return
    telling = []
    for name, values in groups(table).items():
        pairs = pd.DataFrame({"time": times[rows], "group": table.columns[name][rows].astype(object)})
        left = pairs.duplicated().sum()
        if name not in used and left < 0.9 * repeats:
            telling.append((table.kinds[name] != "text", left, len(values), name))
    if telling:
        *_, name = min(telling)
        question = tr(
            "Dates repeat in {name}. If it holds a series for each {column}, choose one. "
            "If it is one series, choose all rows.",
            name=table.name,
            column=name,
        )
        answers = {f"{name}={value}": value for value in _distinct(table.columns[name][rows])}
        answers = {ALL_ROWS: tr("All rows")} | answers
        raise Question(question, "where", {f"{where}\n{each}".strip(): answers[each] for each in answers})


def _ask_of_stand_ins(column: str, values: Numbers, missing: str) -> None:
    for value in suspicious(values):
        spelt = f"{value:.12g}"
        question = tr(
            "{value} is far from every other value of {column}. Does it mean “missing”?",
            value=spelt,
            column=column,
        )
        answers = {spelt: tr("Yes, it is missing"), NONE: tr("No, it is a real value")}
        raise Question(question, "missing", {f"{missing}\n{each}".strip(): answers[each] for each in answers})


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
