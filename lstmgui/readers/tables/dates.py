"""Cells as dates and times: reading them by their formats, and proposing those."""

import re
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lstmgui.i18n import tr
from lstmgui.readers.tables.cells import ASIDES, CLOCK, ERAS, MONTHS, Cells, plain, spread_sample
from lstmgui.readers.tables.numbers import numbers_in
from lstmgui.readers.tables.questions import Question, excerpt

Times = NDArray[np.datetime64]  # in milliseconds; NaT where a cell cannot be read
Formats = tuple[str, ...]  # for dates as `_uniform` spells them

ISO = "ISO8601"
MIXED = "mixed"
SPREADSHEET = "spreadsheet"
_CERTAIN = ("%Y-%m-%d", "%d-m%m-%Y", "m%m-%d-%Y", "%Y-m%m-%d", "%d-m%m-%y", "m%m-%d-%y")
_DAY_FIRST = ("%d-%m-%Y", "%d-%m-%y")
_MONTH_FIRST = ("%m-%d-%Y", "%m-%d-%y")
_ORDERS: dict[str, Formats] = {
    "day-first": _CERTAIN + _DAY_FIRST,
    "month-first": _CERTAIN + _MONTH_FIRST,
    "year-first": (*_CERTAIN, "%y-%m-%d"),
}
# A column keeps to one of these. A year among months would be sorted in as a January.
_PERIODS: dict[str, Formats] = {
    "months": ("%Y-%m", "%m-%Y", "%Y-m%m", "m%m-%Y", "m%m-%y"),
    "quarters": ("%Y-q%m", "q%m-%Y"),
    "weeks": ("%G-w%V-%u",),
    "years": ("%Y",),
}
# Beside a column of years, counted from 1 January: how many months or days each is.
WITHIN_YEAR = {"quarter": (3, "%Y-%m"), "week": (7, "%Y-%j"), "day of year": (1, "%Y-%j")}
# Numbers that count from a day: the least and the most that are dates, that day, and milliseconds in one.
_COUNTS = {
    SPREADSHEET: (20_000, 80_000, "1899-12-30", 86_400_000),
    "unix seconds": (1e8, 5e9, "1970", 1000),
    "unix milliseconds": (1e11, 5e12, "1970", 1),
}
_DIGITS = {4: "%Y", 6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M"}
_ISO = r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d(\.\d+)?)?"
_CLOCK = re.compile(CLOCK)
_CLOCK_BEGINS = re.compile(r"午[前後]|\d\d?[:時：]")
_LATEST_SHORT_YEAR = 2044


def read_dates(cells: Cells, formats: Formats, last_year: int = 0) -> Times:
    if formats == (ISO,):
        return _parsed(cells.astype(object), formats, last_year)
    if formats and formats[0] in _COUNTS:
        *_, origin, milliseconds = _COUNTS[formats[0]]
        elapsed = np.round(numbers_in(cells) * milliseconds, -3 if milliseconds > 1000 else 0)
        return np.datetime64(origin, "ms") + elapsed.astype("m8[ms]")
    days, clocks = _days_and_clocks(cells)
    places, distinct = pd.factorize(days)
    if formats and formats[0] in WITHIN_YEAR:
        length, format = WITHIN_YEAR[formats[0]]
        return _parsed([_in_year(day, length) for day in distinct], (format,))[places]
    return _parsed([*map(_uniform, distinct)], formats, last_year)[places] + read_clocks(clocks)


def read_clocks(cells: Cells) -> NDArray[np.timedelta64]:
    """The time of day, or 0. Where the offset from UTC changes, all are given in the first one's."""
    places, distinct = pd.factorize(cells.astype(object))
    seconds, ahead = np.array([*map(_clock, distinct)]).T
    if np.ptp(seconds):  # a daily close at 00:00 must not slip into the day before for the summer
        seconds = seconds - ahead + ahead[0]
    return np.rint(seconds * 1000).astype("m8[ms]")[places]


def _clock(cell: str) -> tuple[float, float]:
    """Seconds since midnight, and seconds ahead of UTC."""
    found = _CLOCK.search(re.sub(ASIDES, "", plain(cell)).strip())
    if not found:
        return 0, 0
    hour = int(found["hour"])
    if half := found["half"] or found["before"] or found["after"]:
        hour = hour % 12 + (12 if half in ("p", "午後") else 0)
    seconds = 3600 * hour + 60 * int(found["minute"] or 0) + float((found["second"] or "0").replace(",", "."))
    if found["sign"]:
        ahead = 3600 * int(found["hours_ahead"]) + 60 * int(found["minutes_ahead"] or 0)
        return seconds, ahead if found["sign"] == "+" else -ahead
    return seconds, 3600 if found["summer"] else 0


def _days_and_clocks(cells: Iterable[str]) -> tuple[Cells, Cells]:
    """Apart, since a million rows have only a few thousand of either."""
    days, clocks = [], []
    seen: dict[str, str] = {}  # so that equal texts share their memory
    for cell in cells:
        found = _CLOCK_BEGINS.search(cell)
        day, clock = (cell[: found.start()], cell[found.start() :]) if found else (cell, "")
        days.append(seen.setdefault(day, day))
        clocks.append(seen.setdefault(clock, clock))
    return np.array(days, object), np.array(clocks, object)


def _in_year(day: str, length: int) -> str:
    """With a length of 3 months, 2024 Q2 is 2024-4."""
    found = re.search(r"(\d+)(?:\.0)?\D+(\d+)", plain(day))
    return f"{found[1]}-{length * (int(found[2]) - 1) + 1}" if found else ""


def _uniform(day: str) -> str:
    """Its numbers with hyphens between them: 5 March 2024 is 5-m3-2024."""
    if day.isdecimal():
        return day
    day = re.sub(ASIDES, "", plain(day)).strip(" ,").replace("元年", "1年")
    day = re.sub(r"(?<=\d)(?:st|nd|rd|th|t$)| de(?= )|\.0\b(?= |$)", "", day)
    if re.search("[a-z]{3}|[éäû]", day):
        for number, spellings in enumerate(MONTHS, 1):
            day = re.sub(rf"(?<![a-z])(?:{spellings})[a-zéû]*", f"-m{number}-", day)
    day = re.sub(rf"^({'|'.join(ERAS)})(\d+)", lambda era: str(ERAS[era[1]] + int(era[2])), day)
    # Japan's fiscal year begins in April.
    day = re.sub(r"^\d{4}(?=年度 ?0?[123]月)", lambda year: str(int(year[0]) + 1), day)
    day = re.sub(r"q([1-4])", lambda quarter: f"-q{3 * int(quarter[1]) - 2}-", day)
    day = re.sub(r"(w\d\d)$", r"-\1-1", day)
    return "-".join(re.findall(r"[a-z]*[0-9]+|[a-z]+", day))


def _parsed(days: list[str] | Cells, formats: Formats, last_year: int = 0) -> Times:
    """Each by the first format that fits it."""
    times = np.full(len(days), "NaT", "M8[ms]")
    texts = np.asarray(days, object)
    for format in formats:
        unread = np.isnat(times)
        with suppress(ValueError, re.error):  # a model file may give any format
            found = pd.to_datetime(texts[unread], format=format, errors="coerce", utc=True, cache=False)
            if "%y" in format and last_year:
                found = _no_later_than(last_year, found)
            times[unread] = found.tz_localize(None).to_numpy("M8[ms]")
    return times


def _no_later_than(last_year: int, times: pd.DatetimeIndex) -> pd.DatetimeIndex:
    """pandas reads 68 as 2068. It may stand for 1968, or for 1868."""
    for _ in range(2):
        a_century_earlier = times - pd.DateOffset(years=100)
        times = times.where(times.year <= last_year, a_century_earlier)
    return times


def _in_order(times: Times) -> bool:
    known = pd.DatetimeIndex(times).dropna()
    return bool(known.is_monotonic_increasing or known.is_monotonic_decreasing)


def formats_of_numbers(cells: Cells) -> Formats:
    """Years, 20240131, a spreadsheet's day numbers or Unix times, told apart by their size."""
    values = numbers_in(cells)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    sample = np.array(spread_sample(cells[~np.isnan(values)]))
    for digits, format in _DIGITS.items():
        scale = 10 ** (digits - 4)
        if low >= 1500 * scale and high < 2200 * scale and not np.isnat(read_dates(sample, (format,))).any():
            return (format,)
    return tuple(name for name, (least, most, *_) in _COUNTS.items() if least <= low and high < most)


def formats_of_dates(cells: Cells, order: str) -> tuple[Formats, int]:
    """With the last year that two digits can mean. Asks if the order of day and month is open."""
    sample = [*spread_sample(cells, 2000), cells[-1]]
    if np.ptp(np.strings.str_len(cells)) == 0 and all(re.fullmatch(_ISO, cell) for cell in sample):
        return (ISO,), 0  # which is read far quicker
    spelt = pd.unique(_days_and_clocks(sample)[0])
    days = [*map(_uniform, spelt)]

    # Every way is tried. The right one reads the most dates, and most likely has them in order.
    ways = ({order: _ORDERS[order]} if order in _ORDERS else _ORDERS) | _PERIODS
    readings = {name: _parsed(days, formats, _last_year(days, formats)) for name, formats in ways.items()}
    read = {name: np.count_nonzero(~np.isnat(times)) for name, times in readings.items()}
    most = max(read.values())
    if not most:
        return (), 0
    fullest = [name for name in ways if read[name] == most]
    likely = [name for name in fullest if _in_order(readings[name])]
    if not likely and order not in _ORDERS and (mixed := _mixed_formats(days)):
        if order == MIXED:
            return mixed, 0
        question = tr("Were days and months swapped up to the 12th, as a spreadsheet does?")
        choices = {MIXED: tr("Swap them back"), fullest[0]: tr("Read them as they are")}
        raise Question(question, "dates", choices)
    likely = likely or fullest
    if "day-first" in likely and any(re.match(r"\d\d?\. ?\d\d?\. ?\d{4}", day) for day in spelt):
        likely = ["day-first"]  # nobody who writes points puts the month first
    _ask_of_order(spelt, {name: readings[name] for name in likely if name in _ORDERS})
    return ways[likely[0]], _last_year(days, ways[likely[0]])


def _ask_of_order(spelt: Cells, readings: dict[str, Times]) -> None:
    """With the first cell on which the readings disagree, if there is one."""
    for cell, *times in zip(spelt, *readings.values(), strict=True):
        choices = {name: str(time.astype("M8[D]")) for name, time in zip(readings, times, strict=True)}
        if len(set(choices.values())) > 1:
            dates = " / ".join(f"{date} ({name})" for name, date in choices.items())
            question = tr("Which date is “{cell}”: {dates}?", cell=excerpt(cell), dates=dates)
            raise Question(question, "dates", choices)


def _mixed_formats(days: list[str]) -> Formats:
    """Day first and month first in one column, if that puts the dates in order."""
    for formats in (_DAY_FIRST + _MONTH_FIRST, _MONTH_FIRST + _DAY_FIRST):
        times = _parsed(days, formats)
        if len(days) > 12 and not np.isnat(times).any() and _in_order(times):
            return formats
    return ()


def _last_year(days: list[str], formats: Formats) -> int:
    """Years of two digits are one stretch, which ends where their longest gap begins. 0 for whole years."""
    if any(re.search(r"\d{4}", day) for day in days):
        return 0
    years = pd.DatetimeIndex(_parsed(days, formats)).dropna().year
    seen = np.unique(years % 100)
    if not len(seen):
        return 0
    gaps = np.diff(seen, append=seen[0] + 100)
    last = 2000 + int(seen[gaps.argmax()])
    return last if last <= _LATEST_SHORT_YEAR else last - 100
