"""Which columns say when each row was."""

import re
from dataclasses import replace
from functools import reduce
from itertools import pairwise

import numpy as np

from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.readers.layout import Layout
from lstmgui.readers.tables import dates
from lstmgui.readers.tables.cells import Cells, is_clock, is_time, names_time, plain, spread_sample
from lstmgui.readers.tables.questions import NONE, Question, excerpt
from lstmgui.readers.tables.table import Table

# The parts of a time that may have a column each: their usual headings, and their cells.
_PARTS = {
    "year": ("year|yr|yyyy|jahr|年|年度|西暦", r"\D*\d{1,4}(\.0|\D*)|.*元年"),
    "month": ("month|mo|mon|monat|月|period", r"m?(0?[1-9]|1[0-2])(\.0|月)?|\D{3,}"),
    "quarter": ("quarter|qtr|quartal|四半期", r"\D*[1-4]\D*"),
    "day of year": ("doy|day of year|yday|jday", r"[0-3]?\d?\d"),
    "week": ("week|wk|woche|週|kw", r"\D*[0-5]?\d\D*"),
    "day": ("day|dy|dd|tag|日", r"[0-3]?\d(\.0|日)?"),
    "hour": ("hour|hr|hh|hhmm|stunde|時", r"([01]?\d|2[0-4])([0-5]\d)?(\.0)?"),
    "minute": ("minute|minuten|分", r"[0-5]?\d(\.0)?"),
}
_HALVES = ("am", "a.m.", "午前", "pm", "p.m.", "午後")
_SAYS_DATE = "date|datum|fecha|month|日付|日時|年月"
STEPS = "steps"  # as the order of dates: the numbers are no dates at all
_NO_DATE = mark("“{cell}” in {name} is no date that can be read. Choose another --time-column, or none.")


def read_times(table: Table, layout: Layout) -> dates.Times:
    days = _joined(table, layout.date_columns, layout.fiscal_years)
    times = dates.read_dates(days, layout.date_formats, layout.last_year)
    if not layout.clock_columns:
        return times
    first, *others = (table.columns[table.find(name)] for name in layout.clock_columns)
    if table.kinds[table.find(layout.clock_columns[0])] != "number":
        first = np.where(first == "1900-01-01", "24:00", first)  # as a workbook holds it
        return times + dates.read_clocks(reduce(np.strings.add, others, first))
    hours = dates.counts(first)
    minutes = hours * 60 if np.fmax.reduce(hours) <= 24 else hours // 100 * 60 + hours % 100  # as in 0930
    minutes = minutes + sum(map(dates.counts, others))
    return times + (minutes * 60_000).astype("m8[ms]")


def _joined(table: Table, names: tuple[str, ...], fiscal_years: bool = False) -> Cells:
    """A year that is written only beside its first month counts for the others too."""
    first, *others = (table.columns[table.find(name)] for name in names)
    if others:
        filled_rows = np.where(first == "", 0, np.arange(len(first)))
        latest_filled_rows = np.maximum.accumulate(filled_rows)
        first = first[latest_filled_rows]
        if fiscal_years:  # spelt as they are in one cell
            first = np.strings.rstrip(first, "年度") + "年度"
            others[0] = np.strings.rstrip(others[0], "月") + "月"
    return reduce(lambda left, right: left + " " + right, others, first)


def with_time(table: Table, asked: str = "", order: str = "", besides: str = "") -> Layout:
    """The table's layout, with the columns that are asked for as its time, or else with proposed ones."""
    undated = replace(table.layout, order="oldest first")
    if asked == NONE:
        return undated
    separator = "\n" if "\n" in asked else ","
    given = [asked] if asked in table.columns else asked.split(separator)
    names = [table.find(name.strip()) for name in given] if asked else _proposed(table, besides)
    if (dated := _dated_by(table, names, order)).date_formats:
        return dated
    for name in names if asked else _may_count_steps(table, besides):
        if direction := _direction(table, name):
            return replace(
                undated, date_columns=(name,), order="oldest first" if direction > 0 else "newest first"
            )
    if asked:
        raise UserError(tr(_NO_DATE, cell=excerpt(_joined(table, tuple(names))[0]), name=table.name))
    return undated


def part_named(table: Table, name: str) -> str:
    """Which part of a time a column is, if both its heading and its cells say so."""
    heading = "month" if plain(name) == "mm" and "yyyy" in map(plain, table.columns) else plain(name)
    for part, (headings, spelling) in _PARTS.items():
        if re.fullmatch(headings, heading) and name != "kW":  # kilowatts, and not Kalenderwoche
            fits = [bool(re.fullmatch(spelling, plain(cell))) for cell in spread_sample(table.columns[name])]
            return part if sum(fits) > 0.8 * len(fits) else ""
    return ""


def _is_clock(table: Table, name: str) -> bool:
    """By the column's first cell that is not empty."""
    return any(is_clock(cell) or plain(cell) in _HALVES for cell in spread_sample(table.columns[name], 1)[:1])


def _proposed(table: Table, besides: str) -> list[str]:
    """A column of dates, or a year, a month and so on in a column each. Either may have a time beside it."""
    names = [name for name in table.headings if name != besides]
    parts = {part_named(table, name): name for name in reversed(names)}
    clocks = [name for name in names if _is_clock(table, name)]
    dated = [name for name in table.of_kind("date") if name not in clocks]
    within_year = [parts[part] for part in ("month", "quarter", "day of year", "week") if part in parts]
    if "year" in parts and within_year and dated in ([], [parts["year"]]):
        days = [parts["year"], within_year[0]]
        if "month" in parts and "day" in parts:
            days.append(parts["day"])
    elif dated:
        days = [max(dated, key=lambda name: _fitness(table, name))]
    else:
        numbered = [name for name in names if table.kinds[name] == "number" and _may_be_dates(table, name)]
        days = [name for name in numbered if dates.formats_of_numbers(table.columns[name])][:1]
    if not days or dates.read_clocks(table.columns[days[0]][:50]).any():
        return days
    if clocks:
        return days + clocks[:1] + [name for name in clocks[1:] if table.kinds[name] == "text"]
    if "hour" not in parts:
        return days
    return days + [parts[part] for part in ("hour", "minute") if part in parts]


def _may_be_dates(table: Table, name: str) -> bool:
    """Its heading says so, or it comes first and is spelt like 202401 or 20240131."""
    is_first = name == table.headings[0] and len(table.columns) > 1 and len(table) > 31
    cells = spread_sample(table.columns[name])
    return names_time(name) or (
        is_first and all(re.fullmatch(r"(19|20)\d\d(0\d|1[012])(\d\d)?", each) for each in cells)
    )


def _fitness(table: Table, name: str) -> tuple[bool, int, bool]:
    """Of several columns of dates, the time is the one that runs one way and tells most rows apart."""
    return _direction(table, name) != 0, len(set(table.columns[name][:2000])), names_time(name)


def _dated_by(table: Table, names: list[str], order: str) -> Layout:
    """Columns whose headings do not say which part they are go from the year down."""
    parts = {name: part_named(table, name) for name in names}
    if all(parts.values()):
        names = sorted(names, key=lambda name: list(_PARTS).index(parts[name]))
    days = tuple(
        name for name in names if parts[name] not in ("hour", "minute") and not _is_clock(table, name)
    )
    if not days:
        return table.layout
    is_year = re.fullmatch(_PARTS["year"][1], table.columns[days[0]][0])
    days = days[:3] if is_year else days[:1]
    last_year = 0
    if len(days) == 2 and parts[days[1]] in dates.WITHIN_YEAR:
        formats: tuple[str, ...] = (parts[days[1]],)
    elif len(days) == 1 and table.kinds[days[0]] == "number":
        formats = _formats_of_numbers(table, days[0], order)
    else:
        formats, last_year = dates.formats_of_dates(_joined(table, days), "year-first" if days[1:] else order)
    clocks = tuple(name for name in names if name not in days)
    layout = replace(table.layout, order="by date", date_columns=days, clock_columns=clocks)
    layout = replace(layout, date_formats=formats, last_year=last_year)
    if days[0] == "年度" and len(days) > 1 and parts[days[1]] == "month":
        # Offices also call a calendar year so. Then the dates jump about less if they are read as they are.
        return min(layout, replace(layout, fiscal_years=True), key=lambda each: _jumps(table, each))
    return layout


def _jumps(table: Table, layout: Layout) -> int:
    """The time from each row to the next, forwards or back, in all."""
    times = read_times(table, layout)
    return int(np.abs(np.diff(times[~np.isnat(times)].astype(np.int64))).sum())


def _formats_of_numbers(table: Table, name: str, order: str) -> tuple[str, ...]:
    """Under a heading such as time, 45000 may be a day in 2023, or just so many seconds."""
    cells = table.columns[name]
    formats = () if order == STEPS else dates.formats_of_numbers(cells)
    if (
        formats == (dates.SPREADSHEET,)
        and order != dates.SPREADSHEET
        and not re.search(_SAYS_DATE, plain(name))
    ):
        question = tr("Are the numbers in the column {column} a spreadsheet's dates?", column=name)
        choices = {dates.SPREADSHEET: tr("Yes, they are dates"), STEPS: tr("No, they count something else")}
        raise Question(question, "dates", choices)
    return formats


def _may_count_steps(table: Table, besides: str) -> list[str]:
    names = [name for name in table.headings if _is_clock(table, name) or names_time(name)]
    if "1" in table.columns and (table.kinds["1"] == "text" or is_time(table.columns["1"][0])):
        names.append("1")
    return [name for name in names if name != besides and len(table.columns) > 1]


def _direction(table: Table, name: str) -> int:
    """Times of day, days with no year or numbered steps still say which way time runs. 0 if they do not."""
    rows = [re.findall(r"\d{1,30}(?:\.\d+(?![.\d]))?", cell) for cell in table.columns[name][:200]]
    signs = []
    for before, after in pairwise(rows):
        changes = [float(y) - float(x) for x, y in zip(before, after, strict=False) if float(x) != float(y)]
        if len(changes) == 1:  # mostly one part of a date changes from row to row, whichever that is
            signs.append(np.sign(changes[0]))
    needed = 1 if table.kinds[name] == "number" else 0.7
    is_steady = 2 * len(signs) >= len(rows) and abs(sum(signs)) >= needed * len(signs)
    return int(np.sign(sum(signs))) if is_steady else 0
