"""Which rows of a table are the series."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.readers.tables.cells import Cells, is_time, plain
from lstmgui.readers.tables.dates import Times
from lstmgui.readers.tables.questions import ALL_ROWS, Question, listed
from lstmgui.readers.tables.table import Table

Rows = NDArray[np.intp]

_MOST_GROUPS = 1000
_NO_FILTER = mark("A filter is written COLUMN=VALUE, which “{filter}” is not.")
_NO_MATCH = mark("No row of {name} has {filter}. That column has: {values}")
_REPEATS = mark(
    "Dates repeat in {name}. If it holds a series for each {column}, choose one. "
    "If it is one series, choose all rows."
)


def runs_across(table: Table) -> bool:
    """The headings of most of its numbers are times, and it has no column of dates."""
    numbers = table.of_kind("number")
    times = sum(map(is_time, numbers))
    return times >= 4 and 2 * times > len(numbers) and not table.of_kind("date")


def groups(table: Table) -> dict[str, list[str]]:
    """The columns that could filter the rows, with their values."""
    if runs_across(table):
        return {name: _distinct(cells) for name, cells in table.columns.items() if not is_time(name)}
    most = min(_MOST_GROUPS, len(table) // 2)
    few = [name for name, cells in table.columns.items() if len(set(cells[: 20 * most])) <= most]
    found = {name: _distinct(table.columns[name]) for name in few if table.kinds[name] != "date"}
    return {name: values for name, values in found.items() if 1 < len(values) <= most}


def _distinct(cells: Cells) -> list[str]:
    return list(dict.fromkeys(cells))


def matching_rows(table: Table, where: str) -> Rows:
    """`where` has a COLUMN=VALUE on each line."""
    rows = np.arange(len(table))
    for condition in (each for each in where.split("\n") if each not in ("", ALL_ROWS)):
        column, equals, value = condition.partition("=")
        if not equals:
            raise UserError(tr(_NO_FILTER, filter=condition))
        cells = table.cells(column.strip())[rows]
        same = cells == value.strip()
        if not same.any():
            same = np.array([plain(cell) == plain(value) for cell in cells])
        if not same.any():
            raise UserError(tr(_NO_MATCH, name=table.name, filter=condition, values=listed(_distinct(cells))))
        rows = rows[same]
    return rows


def turned(table: Table, where: str) -> Table:
    """Where time runs across: the headings and the one row that `where` picks, as two columns."""
    times = [*filter(is_time, table.columns)]
    rows = matching_rows(table, where)
    if len(rows) > 1:  # then notes, and rows without any value, are not meant
        rows = rows[np.any([table.columns[name][rows] != "" for name in times], axis=0)]
    if len(rows) != 1:
        labels = (name for name in table.headings if not is_time(name))
        telling = (name for name in labels if len(set(table.columns[name][rows])) > 1)
        name = next(telling, table.headings[0])
        question = tr("Time runs across {name}. Which row is to be forecast?", name=table.name)
        raise Question(question, "where", _filters(table, name, rows), where)
    cells = [[re.sub(r" \[\w+\]$", "", name), table.columns[name][rows[0]]] for name in times]
    time, value = np.array(cells, np.dtypes.StringDType()).reshape(-1, 2).T
    layout = replace(table.layout, across=True)
    lines = table.lines[rows].repeat(len(times))
    return replace(table, layout=layout, columns={"time": time, "value": value}, lines=lines)


def ask_of_repeats(table: Table, times: Times, rows: Rows, where: str, used: tuple[str, ...]) -> None:
    """Dates that come again and again are several series in one file, if some column tells them apart."""
    repeats = np.count_nonzero(times[rows[1:]] == times[rows[:-1]])
    if repeats <= len(rows) // 20 or ALL_ROWS in where.split("\n"):
        return
    telling = []
    for name, values in groups(table).items():
        pairs = pd.DataFrame({"time": times[rows], "group": table.columns[name][rows].astype(object)})
        if name not in used and (left := pairs.duplicated().sum()) < 0.9 * repeats:
            telling.append((table.kinds[name] != "text", left, len(values), name))
    if telling:
        *_, name = min(telling)  # text first, then the fewest repeats left, then the fewest values
        choices = {ALL_ROWS: tr("All rows")} | _filters(table, name, rows)
        raise Question(tr(_REPEATS, name=table.name, column=name), "where", choices, where)


def _filters(table: Table, column: str, rows: Rows) -> dict[str, str]:
    return {f"{column}={value}": value for value in table.columns[column][rows]}
