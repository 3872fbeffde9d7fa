"""Cells as dates and times: proposing their formats, and reading by them."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lstmgui.i18n import tr
from lstmgui.readers.tables.cells import (
    ASIDES,
    BEFORE_CLOCK,
    CLOCK,
    ERAS,
    MONTHS,
    Cells,
    plain,
    spread_sample,
)
from lstmgui.readers.tables.questions import Question, excerpt

Times = NDArray[np.datetime64]  # in milliseconds; NaT where a cell cannot be read

ISO = "ISO8601"
MIXED = "mixed"
SPREADSHEET = "spreadsheet"
# The formats are for dates as `_uniform` spells them.
ORDERS: dict[str, tuple[str, ...]] = {
    "day-first": ("%d-%m-%Y", "%d-%m-%y"),
    "month-first": ("%m-%d-%Y", "%m-%d-%y"),
    "year-first": ("%Y-%m-%d", "%y-%m-%d"),
}
DAYS = ("%Y-%m-%d", "%d-m%m-%Y", "m%m-%d-%Y", "%Y-m%m-%d", "%d-m%m-%y", "m%m-%d-%y")
# A column keeps to one of these. A year among months would be sorted in as a January.
_PERIODS = {
    "months": ("%Y-%m", "%m-%Y", "%Y-m%m", "m%m-%Y", "m%m-%y"),
    "quarters": ("%Y-q%m", "q%m-%Y"),
    "weeks": ("%G-w%V-%u",),
    "years": ("%Y",),
}
_DIGITS = {4: "%Y", 6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M"}
# Numbers that count from a day: the least and the most that are dates, that day, and milliseconds in one.
_COUNTS = {
    SPREADSHEET: (20_000, 80_000, "1899-12-30", 86_400_000),
    "unix seconds": (1e8, 5e9, "1970", 1000),
    "unix milliseconds": (1e11, 5e12, "1970", 1),
}
# Beside a column of years, counted from 1 January: how many months or days each is.
WITHIN_YEAR = {"quarter": (3, "%Y-%m"), "week": (7, "%Y-%j"), "day of year": (1, "%Y-%j")}
_ISO = r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d(\.\d+)?)?"
_CLOCK = re.compile(CLOCK)
_CLOCK_BEGINS = re.compile(r"午[前後]|\d\d?[:時：]")
_LATEST_SHORT_YEAR = 2044


def read_dates(cells: Cells, formats: tuple[str, ...], last_year: int = 0) -> Times:
    if formats == (ISO,):
        return _parsed(cells.astype(object), ISO)
    if formats and formats[0] in _COUNTS:
        *_, origin, milliseconds = _COUNTS[formats[0]]
        elapsed = np.round(counts(cells) * milliseconds, -3 if milliseconds > 1000 else 0)
        return np.datetime64(origin, "ms") + elapsed.astype("m8[ms]")
    days, clocks = _days_and_clocks(cells)
    places, distinct = pd.factorize(days)
    spell = _numbers if set(formats) & set(WITHIN_YEAR) else _uniform
    return _first_that_fits([*map(spell, distinct)], formats, last_year)[places] + read_clocks(clocks)


def read_clocks(cells: np.ndarray) -> NDArray[np.timedelta64]:
    """The time of day, or 0. Where the offset from UTC changes, all are given in the first one's."""
    places, distinct = pd.factorize(cells.astype(object))
    seconds, ahead = np.array([_clock(cell) for cell in distinct]).T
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
    if offset := re.fullmatch(r"([+-])(\d\d?):?(\d\d)?", found["offset"] or ""):
        sign, hours, minutes = offset.groups()
        ahead = 3600 * int(hours) + 60 * int(minutes or 0)
        return seconds, ahead if sign == "+" else -ahead
    is_summer_time = re.fullmatch(r"[a-z]+dt|[cew]est|bst", found["zone"] or "")
    return seconds, 3600 if is_summer_time else 0


def _days_and_clocks(cells: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
    """Apart, since a million rows have only a few thousand of either."""
    days, clocks = [], []
    seen: dict[str, str] = {}  # so that equal texts share their memory
    for cell in cells:
        found = _CLOCK_BEGINS.search(cell)
        day, clock = (cell[: found.start()], cell[found.start() :]) if found else (cell, "")
        days.append(seen.setdefault(day, day))
        clocks.append(seen.setdefault(clock, clock))
    return np.array(days, object), np.array(clocks, object)


def _numbers(day: str) -> str:
    return "-".join(re.findall(r"\d+", plain(day))[:2])


def _uniform(day: str) -> str:
    """Its numbers with hyphens between them: 5 March 2024 is 5-m3-2024."""
    day = re.sub(BEFORE_CLOCK, r"\1", re.sub(ASIDES, "", plain(day)).strip(" ,"))
    day = re.sub(r"(?<=\d)(?:st|nd|rd|th)| de(?= )|\.0\b(?= |$)", "", day).replace("元年", "1年")
    if re.search("[a-z]{3}|[éäû]", day):
        for number, spellings in enumerate(MONTHS, 1):
            day = re.sub(rf"(?<![a-z])(?:{spellings})[a-zéû]*", f"-m{number}-", day)
    day = re.sub(rf"^({'|'.join(ERAS)})(\d+)", lambda era: str(ERAS[era[1]] + int(era[2])), day)
    # Japan's fiscal year begins in April.
    day = re.sub(r"^\d{4}(?=年度 ?0?[123]月)", lambda year: str(int(year[0]) + 1), day)
    day = re.sub(r"q([1-4])", lambda quarter: f"-q{3 * int(quarter[1]) - 2}-", day)
    day = re.sub(r"(w\d\d)$", r"-\1-1", day)
    return "-".join(re.findall(r"[a-z]*[0-9]+|[a-z]+", day))


def _parsed(texts: list[str] | np.ndarray, format: str) -> Times:
    if format in WITHIN_YEAR:
        length, format = WITHIN_YEAR[format]
        texts = [re.sub(r"-(\d+)$", lambda n: f"-{length * (int(n[1]) - 1) + 1}", each) for each in texts]
    try:
        times = pd.to_datetime(texts, format=format, errors="coerce", utc=True, cache=False)
    except (ValueError, re.error):  # a model file may give any format
        return np.full(len(texts), "NaT", "M8[ms]")
    return times.tz_localize(None).to_numpy().astype("M8[ms]")


def _first_that_fits(days: list[str], formats: tuple[str, ...], last_year: int = 0) -> Times:
    times = np.full(len(days), "NaT", "M8[ms]")
    texts = np.array(days, object)
    for format in formats:
        unread = np.isnat(times)
        found = _parsed(texts[unread], format)
        if "%y" in format and last_year:
            found = _in_century_up_to(last_year, found)
        times[unread] = found
    return times


def _in_century_up_to(last_year: int, times: Times) -> Times:
    """Each is moved by whole centuries. NumPy can add those to a month, but not to a day."""
    months = times.astype("M8[M]")
    within_month = times - months
    centuries = (last_year - pd.DatetimeIndex(times).year.to_numpy()) // 100
    moved = months + (centuries * 100 * 12).astype("m8[M]")
    return moved.astype("M8[ms]") + within_month


def counts(cells: Cells) -> NDArray[np.float64]:
    return pd.to_numeric(np.strings.replace(cells, ",", ".").astype(object), errors="coerce").astype(float)


def _in_order(times: Times) -> bool:
    known = pd.DatetimeIndex(times).dropna()
    return bool(known.is_monotonic_increasing or known.is_monotonic_decreasing)


def formats_of_numbers(cells: Cells) -> tuple[str, ...]:
    """Years, 20240131, a spreadsheet's day numbers or Unix times, told apart by their size."""
    values = counts(cells)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    for digits, format in _DIGITS.items():
        scale = 10 ** (digits - 4)
        fits = low >= 1500 * scale and high < 2200 * scale and not np.any(values % 1 > 0)
        if fits and np.array_equal(np.isnat(read_dates(cells, (format,))), np.isnan(values)):
            return (format,)
    return tuple(name for name, (least, most, *_) in _COUNTS.items() if least <= low and high < most)


def formats_of_dates(cells: Cells, order: str = "") -> tuple[tuple[str, ...], int]:
    """With the last year that two digits can mean. Asks if the order of day and month is open."""
    sample = [*spread_sample(cells, 5000), cells[-1]]
    if np.ptp(np.strings.str_len(cells)) == 0 and all(re.fullmatch(_ISO, cell) for cell in sample):
        return (ISO,), 0  # which is read far quicker
    spelt = pd.unique(_days_and_clocks(sample)[0])
    days = [_uniform(day) for day in spelt]

    # Every way is tried, and those that read the most dates are kept.
    ways = {name: DAYS + ORDERS[name] for name in ([order] if order in ORDERS else ORDERS)} | _PERIODS
    readings = {name: _first_that_fits(days, ways[name], _last_year(days, ways[name])) for name in ways}
    unread = {name: np.isnat(times).sum() for name, times in readings.items()}
    fullest = [name for name in ways if unread[name] == min(unread.values())]
    if unread[fullest[0]] == len(days):
        return (), 0

    # Of those, the right one most likely has the dates in order.
    likely = [name for name in fullest if _in_order(readings[name])]
    if not likely and order not in ORDERS and (mixed := _mixed_formats(days)):
        if order == MIXED:
            return mixed, 0
        question = tr("Were days and months swapped up to the 12th, as a spreadsheet does?")
        choices = {MIXED: tr("Swap them back"), fullest[0]: tr("Read them as they are")}
        raise Question(question, "dates", choices)
    likely = likely or fullest
    if "day-first" in likely and any(re.match(r"\d\d?\. ?\d\d?\. ?\d{4}", day) for day in spelt):
        likely = ["day-first"]  # nobody who writes points puts the month first
    _ask_of_order(spelt, {name: readings[name] for name in likely if name in ORDERS})
    return ways[likely[0]], _last_year(days, ways[likely[0]])


def _ask_of_order(spelt: np.ndarray, readings: dict[str, Times]) -> None:
    """With the first cell on which the readings disagree, if there is one."""
    for cell, *times in zip(spelt, *readings.values(), strict=True):
        choices = {name: str(time.astype("M8[D]")) for name, time in zip(readings, times, strict=True)}
        if len(set(choices.values())) > 1:
            dates = " / ".join(f"{date} ({name})" for name, date in choices.items())
            question = tr("Which date is “{cell}”: {dates}?", cell=excerpt(cell), dates=dates)
            raise Question(question, "dates", choices)


def _mixed_formats(days: list[str]) -> tuple[str, ...]:
    """Day first and month first in one column, if that puts the dates in order."""
    both = ORDERS["day-first"] + ORDERS["month-first"]
    for formats in (both, both[::-1]):
        times = _first_that_fits(days, formats)
        if len(days) > 12 and not np.isnat(times).any() and _in_order(times):
            return formats
    return ()


def _last_year(days: list[str], formats: tuple[str, ...]) -> int:
    """Years of two digits are one stretch, which ends where their longest gap begins. 0 for whole years."""
    if any(re.search(r"\d{4}", day) for day in days):
        return 0
    seen = np.unique(pd.DatetimeIndex(_first_that_fits(days, formats)).dropna().year % 100)
    if not len(seen):
        return 0
    gaps = np.diff(seen, append=seen[0] + 100)
    last = 2000 + int(seen[gaps.argmax()])
    return last if last <= _LATEST_SHORT_YEAR else last - 100
