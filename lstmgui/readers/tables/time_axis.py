"""Which columns say when each row was."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lstmgui.readers.tables.cells import MONTHS, is_clock, names_time, plain
from lstmgui.readers.tables.dates import Times, clock_in, dates_from_numbers, dates_in, in_order
from lstmgui.readers.tables.numbers import numbers_in, plain_cells
from lstmgui.readers.tables.questions import Question
from lstmgui.readers.tables.table import Table

_PARTS = {
    "Y": ("year", "yr", "yyyy", "jahr", "年"),
    "Q": ("quarter", "qtr", "quartal", "四半期"),
    "W": ("week", "wk", "woche", "週"),
    "J": ("doy", "day of year", "yday", "jday"),
    "M": ("month", "mo", "mon", "monat", "月"),
    "D": ("day", "dy", "dd", "tag", "日"),
    "h": ("hour", "hr", "hh", "hhmm", "stunde", "時"),
    "m": ("minute", "minuten", "分"),
}
_MOST_IN_A_YEAR = {"J": 366, "W": 53}
_HALVES = {"am": "am", "a.m.": "am", "午前": "am", "pm": "pm", "p.m.": "pm", "午後": "pm"}
_SAMPLE = 2000


class TimeAxis(NamedTuple):
    columns: tuple[str, ...]
    times: Times | None
    backwards: bool = False  # without dates: the one column counts down
    rivals: bool = False  # other columns hold dates too


def time_axis(table: Table, order: str = "", besides: str = "") -> TimeAxis:
    """A column of dates, or a year, a month and so on in a column each. Either may have a time beside it."""
    dated = sorted(table.of_kind("date"), key=lambda heading: not names_time(heading))
    clocks = [heading for heading in dated if is_clock(_first(table.columns[heading]))]
    parts = {
        unit: heading
        for unit, names in _PARTS.items()
        for heading in table.headings
        if plain(heading) in names and heading != besides and heading not in dated
    }
    named = {plain(heading): heading for heading in table.headings if heading != besides}
    if {"yyyy", "mm"} <= named.keys():  # beside "year", it is more likely the rain
        parts.setdefault("M", named["mm"])
    if "jahr" in named and named.get("kw") == "KW":  # otherwise, kilowatts
        parts.setdefault("W", "KW")
    if days := [heading for heading in dated if heading not in clocks]:
        columns = [max(days, key=lambda each: _fitness(table.columns[each], order))] if days[1:] else days[:1]
        times = dates_in(table.columns[columns[0]], order)
    elif "Y" in parts and "M" in parts:
        columns = [parts[unit] for unit in "YMD" if unit in parts]
        cells = [table.columns[heading].str.strip_suffix(".0") for heading in columns]
        if table.kinds[parts["M"]] == "text":
            for number, spellings in enumerate(MONTHS, 1):
                cells[1] = cells[1].str.replace(rf"(?i)^(?:{spellings}).*", str(number))
        joined = pl.select(pl.concat_str(cells, separator="-")).to_series()
        times = dates_in(joined, "year-first")
    elif "Y" in parts and "Q" in parts:
        columns = [parts["Y"], parts["Q"]]
        year, quarter = (_digits(table.columns[heading]) for heading in columns)
        times = dates_in((year + "q" + quarter).fill_null(""), "year-first")
    elif found := _counted_from_new_year(table, parts) or _numbered_dates(table, besides):
        columns, times = found
    else:
        return _without_dates(table, clocks, besides)
    if not np.any((times - times.astype("datetime64[D]")) > np.timedelta64(0)):
        if clocks:
            times = times + clock_in(_clock_cells(table, clocks[0]))
            return TimeAxis((*columns, clocks[0]), times, rivals=len(days) > 1)
        for unit in "hm":
            if unit in parts and table.kinds[parts[unit]] == "number":
                minutes = _minutes(unit, numbers_in(table, parts[unit], "point").values)
                if minutes is None:
                    break
                columns.append(parts[unit])
                times = times + (minutes * 60_000).astype("timedelta64[ms]")
    return TimeAxis(tuple(columns), times, rivals=len(days) > 1)


def _fitness(cells: pl.Series, order: str) -> tuple[bool, int]:
    """Of several columns of dates, the time axis is the one that runs in order and tells most rows apart."""
    sample = cells[:_SAMPLE]
    try:
        return sample.n_unique() > 1 and in_order(dates_in(sample, order)), sample.n_unique()
    except Question:  # it is in order either way
        return True, sample.n_unique()


def _clock_cells(table: Table, heading: str) -> pl.Series:
    """With AM or PM, where that has a column of its own."""
    cells = plain_cells(table.columns[heading]).str.replace("^1900-01-01$", "24:00")  # as a workbook holds it
    for other in table.of_kind("text"):
        if set(plain_cells(table.columns[other][:_SAMPLE]).unique()) <= _HALVES.keys():
            return cells + plain_cells(table.columns[other]).replace_strict(_HALVES, default="")
    return cells


def _minutes(unit: str, values: NDArray[np.float64]) -> NDArray[np.float64] | None:
    """Of a column of hours, which may be written 0930, or of minutes. None if it holds no time of day."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if low >= 0 and high <= (24 if unit == "h" else 60):
        return values * (60 if unit == "h" else 1)
    if unit == "h" and low >= 0 and high <= 2400 and not np.any(values % 100 >= 60):
        return values // 100 * 60 + values % 100
    return None


def _without_dates(table: Table, clocks: list[str], besides: str) -> TimeAxis:
    """Times of day, days with no year or numbered steps still say which way time runs."""
    first = table.headings[0]
    headless = table.kinds[first] == "text" or re.fullmatch(r"(1[5-9]|20)\d\d", table.columns[first][0])
    for heading in (
        *clocks,
        *filter(names_time, table.headings),
        *([first] if first == "1" and headless else []),
    ):
        cells = table.columns[heading][:200]
        parts = [[float(part) for part in re.findall(r"\d{1,30}(?:\.\d+(?![.\d]))?", cell)] for cell in cells]
        # Mostly one part of a date changes from row to row, whichever that is.
        changes = [[y - x for x, y in zip(a, b, strict=False) if x != y] for a, b in pairwise(parts)]
        signs = [np.sign(change[0]) for change in changes if len(change) == 1]
        steady = abs(sum(signs)) >= (1 if table.kinds[heading] == "number" else 0.7) * len(signs)
        if heading != besides and len(table.headings) > 1 and 2 * len(signs) > len(changes) and steady:
            return TimeAxis((heading,), None, sum(signs) < 0)
    return TimeAxis((), None)


def is_part_of_a_date(heading: str) -> bool:
    return heading == "KW" or any(plain(heading) in names for names in _PARTS.values())


def _counted_from_new_year(table: Table, parts: dict[str, str]) -> tuple[list[str], Times] | None:
    """A year, and the number of a day or a week in it."""
    for unit, most in _MOST_IN_A_YEAR.items():
        if "Y" in parts and unit in parts:
            counts = _digits(table.columns[parts[unit]]).cast(pl.Float64).to_numpy()
            if np.fmax.reduce(counts) <= most:
                years = dates_in(_digits(table.columns[parts["Y"]]).fill_null(""), "year-first")
                elapsed = (counts - 1) * (7 if unit == "W" else 1)
                return [parts["Y"], parts[unit]], years + elapsed.astype("timedelta64[D]")
    return None


def _digits(cells: pl.Series) -> pl.Series:
    return plain_cells(cells).str.extract(r"([0-9]+)")


def _numbered_dates(table: Table, besides: str) -> tuple[list[str], Times] | None:
    for heading in table.of_kind("number"):
        if names_time(heading) and heading != besides:
            decimal = "comma" if "," in _first(table.columns[heading]) else "point"
            times = dates_from_numbers(numbers_in(table, heading, decimal).values)
            if times is not None:
                return [heading], times
    return None


def _first(cells: pl.Series) -> str:
    return cells.filter(cells != "")[0]
