"""Which rows of a table are the series."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.readers.tables.cells import Cells, is_time, plain
from lstmgui.readers.tables.dates import Times
from lstmgui.readers.tables.questions import ALL_ROWS, Question, listed
from lstmgui.readers.tables.table import Table

MOST_GROUPS = 1000
Rows = NDArray[np.intp]


def runs_across(table: Table) -> bool:
    """The headings of most of its numbers are times, and it has no column of dates."""
    numbers = table.of_kind("number")
    times = sum(map(is_time, numbers))
    return times >= 4 and 2 * times > len(numbers) and not table.of_kind("date")


def groups(table: Table) -> dict[str, list[str]]:
    """The columns that could filter the rows, with their values."""
    if runs_across(table):
        return {name: _distinct(table.columns[name]) for name in table.headings if not is_time(name)}
    most = min(MOST_GROUPS, len(table) // 2)
    few = [name for name, cells in table.columns.items() if len(_distinct(cells[: 20 * most])) <= most]
    found = {name: _distinct(table.columns[name]) for name in few if table.kinds[name] != "date"}
    return {name: values for name, values in found.items() if 1 < len(values) <= most}


def _distinct(cells: Cells) -> list[str]:
    return list(dict.fromkeys(cells))


def matching_rows(table: Table, where: str) -> Rows:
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


def turned(table: Table, where: str) -> Table:
    """Where time runs across: the headings and the one row that `where` picks, as two columns."""
    times = [name for name in table.headings if is_time(name)]
    rows = matching_rows(table, where)
    if len(rows) > 1:  # then notes, and rows without any value, are not meant
        rows = rows[np.any([table.columns[name][rows] != "" for name in times], axis=0)]
    if len(rows) != 1:
        labels = {name: _distinct(cells[rows]) for name, cells in table.columns.items() if not is_time(name)}
        name = next((name for name, values in labels.items() if len(values) > 1), table.headings[0])
        question = tr("Time runs across {name}. Which row is to be forecast?", name=table.name)
        raise Question(question, "where", _filters(table, name, rows), where)
    cells = [[re.sub(r" \[\w+\]$", "", name), table.columns[name][rows[0]]] for name in times]
    time, value = np.array(cells, np.dtypes.StringDType()).reshape(-1, 2).T
    return replace(table, columns={"time": time, "value": value}, lines=table.lines[rows].repeat(len(times)))


def ask_of_repeats(table: Table, times: Times, rows: Rows, where: str, used: tuple[str, ...]) -> None:
    """Dates that come again and again are several series in one file, if some column tells them apart."""
    repeats = np.count_nonzero(times[rows[1:]] == times[rows[:-1]])
    if repeats <= len(rows) // 20 or ALL_ROWS in where.split("\n"):
        return
    telling = []
    for name, values in groups(table).items():
        pairs = pd.DataFrame({"time": times[rows], "group": table.columns[name][rows].astype(object)})
        repeats_left = pairs.duplicated().sum()
        if name not in used and repeats_left < 0.9 * repeats:
            telling.append((table.kinds[name] != "text", repeats_left, len(values), name))
    if telling:
        # A column of text is preferred, then one that leaves fewer repeats, then one with fewer values.
        *_, name = min(telling)
        question = tr(
            "Dates repeat in {name}. If it holds a series for each {column}, choose one. "
            "If it is one series, choose all rows.",
            name=table.name,
            column=name,
        )
        raise Question(question, "where", {ALL_ROWS: tr("All rows")} | _filters(table, name, rows), where)


def _filters(table: Table, column: str, rows: Rows) -> dict[str, str]:
    return {f"{column}={value}": value for value in _distinct(table.columns[column][rows])}
