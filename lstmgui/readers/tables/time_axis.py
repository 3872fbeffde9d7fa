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
from lstmgui.readers.tables.cells import CLOCK, Cells, is_time, names_time, plain, spread_sample
from lstmgui.readers.tables.numbers import numbers_in
from lstmgui.readers.tables.questions import NONE, Question
from lstmgui.readers.tables.table import HEAD_ROWS, Table

# The parts of a time that may have a column each, from the year down: their headings, and their cells.
_PARTS = {
    "year": ("years?|yr|yyyy|jahr|年|年度|西暦", r"\D*\d{1,4}(\.0|\D*)|.*元年"),
    "month": ("month|mo|mon|monat|月|period", r"m?(0?[1-9]|1[0-2])(\.0|月)?|\D{3,}"),
    "quarter": ("quarter|qtr|quartal|四半期|period", r"\D*0?[1-4]\D*"),
    "day of year": ("doy|day of year|yday|jday", r"[0-3]?\d?\d"),
    "week": ("week|wk|woche|週|kw", r"\D*[0-5]?\d\D*"),
    "day": ("day|dy|dd|tag|日", r"[0-3]?\d(\.0|日)?"),
    "hour": ("hour|hr|hh|hhmm|stunde|時", r"([01]?\d|2[0-4])([0-5]\d)?(\.0)?"),
    "minute": ("minute|minuten|mn|分", r"[0-5]?\d(\.0)?"),
    "clock": (".*", CLOCK),
    "half": (".*", r"[ap]m|[ap]\.m\.|午[前後]"),
}
# Which of them make a day, and which a time of day. The first that a table has are proposed.
_DAYS = (["date"], ["year", "month", "day"], *(["year", part] for part in ("month", *dates.WITHIN_YEAR)))
_CLOCKS = (["clock", "half"], ["clock"], ["hour", "minute"], ["hour"])
_DOTTED_CLOCK = r"[0-2]?\d\.[0-5]\d\.[0-5]\d"
_YEAR_AND_MONTH = r"(19|20)\d\d[01]\d(\d\d)?"
_NO_DATE = mark("“{cell}” in {name} is no date that can be read. Choose another --time-column, or none.")


def read_times(table: Table, layout: Layout) -> dates.Times:
    times = dates.read_dates(_days(table, layout), layout.date_formats, layout.last_year)
    if not layout.clock_columns:
        return times
    first, *others = map(table.cells, layout.clock_columns)
    if table.kinds[table.find(layout.clock_columns[0])] == "number":
        hours = numbers_in(first)
        minutes = hours * 60 if np.fmax.reduce(hours) <= 24 else hours // 100 * 60 + hours % 100  # 0930
        return times + (60_000 * sum(map(numbers_in, others), minutes)).astype("m8[ms]")
    if re.fullmatch(_DOTTED_CLOCK, first[0]):
        first = np.strings.replace(first, ".", ":")
    first = np.where(first == "1900-01-01", "24:00", first)  # as a workbook holds it
    return times + dates.read_clocks(reduce(np.strings.add, others, first))


def _days(table: Table, layout: Layout) -> Cells:
    """The parts of each date in one cell. A year that is left blank is the one above it."""
    first, *others = map(table.cells, layout.date_columns)
    if others:
        filled_rows = np.where(first == "", 0, np.arange(len(first)))
        first = first[np.maximum.accumulate(filled_rows)]
        if layout.fiscal_years:
            first = np.strings.rstrip(first, "年度") + "年度"
            others[0] = np.strings.rstrip(others[0], "月") + "月"
    return reduce(lambda left, right: left + " " + right, others, first)


def with_time(table: Table, asked: str = "", order: str = "", besides: str = "") -> Layout:
    """The table's layout, with the columns that are asked for as its time, or else with proposed ones."""
    undated = replace(table.layout, order="oldest first")
    if asked == NONE:
        return undated
    if asked:
        separator = "\n" if "\n" in asked else ","
        given = [asked] if asked in table.columns else asked.split(separator)
        names = [table.find(name.strip()) for name in given]
        steps = iter(names)
    else:
        others = [name for name in table.columns if name != besides and len(table.columns) > 1]
        names = _proposed(table, others)
        steps = (name for name in others if _may_be_time(table, name) or part_of(table, name) == "clock")
    if dated := _dated_by(table, names, order):
        return dated
    for name in steps:
        if direction := _direction(table, name):
            layout = replace(undated, date_columns=(name,))
            return layout if direction > 0 else replace(layout, order="newest first")
    if asked:
        raise UserError(table.about(_NO_DATE, 0, *names))
    return undated


def part_of(table: Table, name: str) -> str:
    """Which part of a time a column is, if both its heading and its cells say so; or else its kind."""
    if name == "kW":  # kilowatts, and not Kalenderwoche
        return table.kinds[name]
    heading = plain(name)
    if heading == "mm" and "yyyy" in map(plain, table.columns):
        heading = "month"
    sample = [*map(plain, spread_sample(table.cells(name)))]
    for part, (headings, spelling) in _PARTS.items():
        fits = (re.fullmatch(spelling, cell) is not None for cell in sample)
        if re.fullmatch(headings, heading) and sum(fits) > 0.8 * len(sample):
            return part
    # 18.00.00 looks like a date, so it is a time of day only under that heading, beside another date.
    may_be_clock = heading in ("time", "zeit", "uhrzeit", "ora") and len(table.of_kind("date")) > 1
    if may_be_clock and re.fullmatch(_DOTTED_CLOCK, table.columns[name][0]):
        return "clock"
    return table.kinds[name]


def _proposed(table: Table, names: list[str]) -> list[str]:
    """A column of dates, or a year, a month and so on in a column each. Either may have a time beside it."""
    part_by_name = {name: part_of(table, name) for name in names}
    parts = {part_by_name[name]: name for name in reversed(names)}  # the first column of each
    if dated := [name for name in names if part_by_name[name] == "date"]:
        parts["date"] = max(dated, key=lambda name: _fitness(table, name))
    days = _first_complete(_DAYS, parts) or [name for name in names if _spells_dates(table, name)][:1]
    if not days:
        return _leading_parts(table, names)
    has_clock = dates.read_clocks(table.columns[days[0]][:50]).any()
    return days if has_clock else days + _first_complete(_CLOCKS, parts)


def _first_complete(choices: tuple[list[str], ...], columns: dict[str, str]) -> list[str]:
    parts = next((parts for parts in choices if columns.keys() >= set(parts)), [])
    return [columns[part] for part in parts]


def _spells_dates(table: Table, name: str) -> bool:
    """With one number each, such as 20240131, or with years alone, such as 2024年."""
    if table.kinds[name] == "number":
        return _may_be_time(table, name) and bool(dates.formats_of_numbers(table.columns[name]))
    return table.kinds[name] == "date" and part_of(table, name) == "year"


def _leading_parts(table: Table, names: list[str]) -> list[str]:
    """Whatever their headings: a year, a month and so on, in as many first columns as tell the rows apart."""
    parts = ("year", "month", "day", "hour", "minute")
    columns = (table.columns[name][:HEAD_ROWS] for name in names[: len(parts)])
    rows = [row for row in zip(*columns, strict=True) if is_time(row[0])]
    years = [row[0] for row in rows]
    most_have_a_year = len(rows) >= 0.8 * min(len(table), HEAD_ROWS)
    run_one_way = sorted(years) in (years, years[::-1])
    if not (most_have_a_year and run_one_way):
        return []
    for at, part in enumerate(parts[: len(names)]):
        cells = {row[at] for row in rows}
        if not all(re.fullmatch(_PARTS[part][1], cell) for cell in cells):
            break
        tell_rows_apart = len({row[: at + 1] for row in rows}) == len(rows)
        if tell_rows_apart:
            may_be_else = part == "year" or (part == "month" and len(cells) <= 4)  # an amount, or quarters
            return [] if may_be_else else names[: at + 1]
    return []


def _fitness(table: Table, name: str) -> tuple[bool, int, bool]:
    """Of several columns of dates, the time is the one that runs one way and tells most rows apart."""
    return _direction(table, name) != 0, len(set(table.columns[name][:2000])), names_time(name)


def _may_be_time(table: Table, name: str) -> bool:
    """Its heading says so. The first column also may, if it is spelt like 202401 or labels the rows."""
    if names_time(name):
        return True
    if name != table.headings[0]:
        return False
    cell = next(filter(None, table.columns[name]), "")
    is_label = name == "1" and (table.kinds[name] == "text" or is_time(cell))
    return bool(re.fullmatch(_YEAR_AND_MONTH, cell) or (is_label and _direction(table, name)))


def _dated_by(table: Table, names: list[str], order: str) -> Layout | None:
    """Columns whose headings do not say which part they are go from the year down."""
    parts = {name: part_of(table, name) for name in names}
    if all(part in _PARTS for part in parts.values()):
        names = sorted(names, key=lambda name: list(_PARTS).index(parts[name]))
    days = [name for name in names if not any(parts[name] in each for each in _CLOCKS)]
    if not days:
        return None
    is_year = re.fullmatch(_PARTS["year"][1], table.columns[days[0]][0])
    days = days[:3] if is_year else days[:1]
    clocks = tuple(name for name in names if name not in days)
    layout = replace(table.layout, order="by date", date_columns=tuple(days), clock_columns=clocks)
    last_year = 0
    if len(days) == 2 and parts[days[1]] in dates.WITHIN_YEAR:
        formats: dates.Formats = (parts[days[1]],)
    elif len(days) == 1 and table.kinds[days[0]] == "number":
        formats = _formats_of_numbers(table, days[0], order)
    else:
        formats, last_year = dates.formats_of_dates(_days(table, layout), "year-first" if days[1:] else order)
    layout = replace(layout, date_formats=formats, last_year=last_year)
    if formats and days[0] == "年度" and days[1:] and parts[days[1]] == "month":
        # Offices also call a calendar year so. Then the dates jump about less if they are read as they are.
        return min(layout, replace(layout, fiscal_years=True), key=lambda each: _jumps(table, each))
    return layout if formats else None


def _jumps(table: Table, layout: Layout) -> int:
    """The time from each row to the next, forwards or back, in all."""
    times = read_times(table, layout)
    return int(np.abs(np.diff(times[~np.isnat(times)].astype(np.int64))).sum())


def _formats_of_numbers(table: Table, name: str, order: str) -> dates.Formats:
    """Under a heading such as time, 45000 may be a day in 2023, or just so many seconds."""
    formats = () if order == "steps" else dates.formats_of_numbers(table.columns[name])
    is_said = order == dates.SPREADSHEET or re.search("date|datum|fecha|month|日付|日時|年月", plain(name))
    if formats == (dates.SPREADSHEET,) and not is_said:
        question = tr("Are the numbers in the column {column} a spreadsheet's dates?", column=name)
        choices = {dates.SPREADSHEET: tr("Yes, they are dates"), "steps": tr("No, they count something else")}
        raise Question(question, "dates", choices)
    return formats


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
