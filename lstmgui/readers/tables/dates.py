"""A column's cells as dates and times."""

from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lstmgui.i18n import tr
from lstmgui.readers.tables.cells import ASIDES, BEFORE_CLOCK, CLOCK, ERAS, MONTH, MONTHS
from lstmgui.readers.tables.numbers import plain_cells
from lstmgui.readers.tables.questions import Question, excerpt

Times = NDArray[np.datetime64]  # in milliseconds; NaT where a cell cannot be read
UNIT = "datetime64[ms]"

# Each order's formats, for cells whose parts `_uniform` has joined with hyphens.
_ORDERS = {
    "day-first": ("%d-%m-%Y", "%d-%m-%y"),
    "month-first": ("%m-%d-%Y", "%m-%d-%y"),
    "year-first": ("%Y-%m-%d", "%y-%m-%d"),
}
_WITHOUT_DOUBT = (
    *("%Y-%m-%d", "%Y-%m", "%m-%Y", "%Y", "%Y-m-%m", "%G-w-%V-%u"),
    *("%d-%b-%Y", "%b-%d-%Y", "%Y-%b-%d", "%b-%Y", "%Y-%b", "%d-%b-%y", "%b-%d-%y", "%b-%y"),
)
_ENGLISH = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SUMMER_TIME = r"^(?:[a-z]+dt|[cew]est|bst)$"
_LAST_YEAR = 2044
_FIRST_YEAR = np.datetime64("1000", "ms")  # below it, two digits were taken for a whole year


def dates_in(cells: pl.Series, order: str = "") -> Times:
    for layout in ("%Y-%m-%d", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M"):
        if (
            not np.isnat(_parsed(cells[:1], layout)[0])
            and not np.isnat(times := _parsed(cells, layout)).any()
        ):
            return times
    spelt = plain_cells(cells).str.replace_all(ASIDES, "")
    days = spelt.str.replace(CLOCK, "")
    distinct = days.unique(maintain_order=True)
    places = days.cast(pl.Enum(distinct)).to_physical().to_numpy()
    return _days(distinct, order)[places] + clock_in(spelt)


def clock_in(cells: pl.Series) -> NDArray[np.timedelta64]:
    """The time of day, or 0. Where the offset from UTC changes, all are given in the first one's."""
    parts = cells.str.extract_groups(CLOCK).struct.unnest()
    hour, minute, second = (
        parts[name].str.replace(",", ".").cast(pl.Float64, strict=False).fill_null(0).to_numpy()
        for name in ("hour", "minute", "second")
    )
    half = parts.select(
        pl.coalesce("half", "before", "after").replace({"午前": "a", "午後": "p"})
    ).to_series()
    hour = np.where(half.is_null().to_numpy(), hour, hour % 12 + 12 * half.eq_missing("p").to_numpy())
    offset = (
        parts["offset"]
        .str.replace(r"^([+-])(\d)(:|$)", "${1}0${2}")
        .str.replace(":", "")
        .str.pad_end(5, "0")
        .cast(pl.Int64, strict=False)
        .fill_null(0)
        .to_numpy()
    )
    ahead = np.sign(offset) * (abs(offset) // 100 * 60 + abs(offset) % 100)
    ahead += 60 * parts["zone"].str.contains(_SUMMER_TIME).fill_null(False).to_numpy() * (offset == 0)
    minutes = hour * 60 + minute
    if np.ptp(minutes):  # a daily close at 00:00 must not slip into the day before for the summer
        minutes = minutes - ahead + ahead[0]
    return np.rint((minutes * 60 + second) * 1000).astype("timedelta64[ms]")


def dates_from_numbers(values: NDArray[np.float64]) -> Times | None:
    """Years, 20240131, a spreadsheet's day numbers or Unix times, told apart by their size."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    for digits, layout in ((4, "%Y"), (6, "%Y%m"), (8, "%Y%m%d"), (10, "%Y%m%d%H"), (12, "%Y%m%d%H%M")):
        scale = 10 ** (digits - 4)
        if low >= 1500 * scale and high < 2200 * scale and not np.any(values % 1 > 0):
            times = _parsed(pl.Series(values).cast(pl.Int64, strict=False).cast(pl.String), layout)
            if np.array_equal(np.isnat(times), np.isnan(values)):
                return times
    for least, most, origin, milliseconds in (
        (20_000, 80_000, "1899-12-30", 86_400_000),
        (1e8, 5e9, "1970", 1000),
        (1e11, 5e12, "1970", 1),
    ):
        if least <= low and high < most:
            elapsed = np.round(values * milliseconds, -3 if milliseconds > 1000 else 0)
            return np.datetime64(origin, "ms") + elapsed.astype("timedelta64[ms]")
    return None


def _parsed(cells: pl.Series, layout: str) -> Times:
    # The parser wants a whole date, and minutes after an hour.
    if layout.endswith("%H"):
        cells, layout = cells + "00", layout + "%M"
    if not any(month in layout for month in ("%m", "%b", "%V")):
        cells, layout = cells + " 1", layout + " %m"
    if "%d" not in layout and "%u" not in layout:
        cells, layout = cells + " 1", layout + " %d"
    times = cells.str.to_datetime(layout, time_unit="ms", strict=False, cache=False).to_numpy()
    return np.where(times < _FIRST_YEAR, np.datetime64("NaT", "ms"), times)


def _uniform(days: pl.Series) -> pl.Series:
    """Numbers and English months, with a hyphen between each two."""
    days = (
        days.str.strip_chars(" ,")
        .str.replace(BEFORE_CLOCK, "${1}")
        .str.replace_all(" de ", " ")
        .str.replace("元年", "1年")
        .str.replace(r"(\d)(?:st|nd|rd|th)", "${1}")
    )
    if days.str.contains(MONTH).any():
        for spellings, month in zip(MONTHS, _ENGLISH, strict=True):
            days = days.str.replace(rf"(^|[^a-z])(?:{spellings})[a-zéû]*", f"${{1}}-{month}-")
    if days.str.contains(era := rf"^({'|'.join(ERAS)})(\d+)").any():
        year = days.str.extract(era, 1).replace_strict(ERAS, default=None) + days.str.extract(era, 2).cast(
            int, strict=False
        )
        days = year.cast(pl.String).fill_null("") + days.str.replace(era, "")
    next_year = days.str.contains(r"^\d{4}年度 ?0?[123]月")  # Japan's fiscal year begins in April
    if next_year.any():
        year = days.str.slice(0, 4).cast(int, strict=False) + 1
        days = (year.cast(pl.String) + days.str.slice(4)).zip_with(next_year, days)
    if days.str.contains(r"q\d").any():
        days = days.str.replace_many(["q1", "q2", "q3", "q4"], ["-jan-", "-apr-", "-jul-", "-oct-"])
    days = days.str.replace(r"w(\d\d)$", "-w-${1}-1").str.replace(r"(\d)m(\d)", "${1}-m-${2}")
    return days.str.replace_all(r"[^0-9a-z]+", "-").str.strip_chars("-")


def _of_the_usual_length(days: pl.Series, cells: pl.Series) -> pl.Series:
    """A year among months, or a month among days, is no date like the others: it would be sorted in."""
    parts = np.minimum(days.str.count_matches("-").to_numpy() + 1, 3)
    periods = np.where(cells.str.contains(r"q\d").to_numpy(), 0, parts)
    dated = periods[days.str.contains(r"\d").to_numpy()]
    return (
        days.clone().scatter(np.flatnonzero(periods != np.bincount(dated).argmax()), "")
        if len(dated)
        else days
    )


def _first_that_fits(days: pl.Series, layouts: tuple[str, ...], times: Times | None = None) -> Times:
    times = np.full(len(days), "NaT", UNIT) if times is None else times.copy()
    for layout in layouts:
        if len(rest := np.flatnonzero(np.isnat(times))):
            times[rest] = _parsed(days.gather(rest), layout)
    return times


def _days(cells: pl.Series, order: str) -> Times:
    days = _of_the_usual_length(_uniform(cells), cells)
    sure = _first_that_fits(days, _WITHOUT_DOUBT)
    readings = {name: _first_that_fits(days, layouts, sure) for name, layouts in _ORDERS.items()}
    if not days.str.contains(r"\d{4}").any():
        readings = {name: _in_one_century(times) for name, times in readings.items()}
    if order:
        return readings[order]
    fewest = min(np.isnat(times).sum() for times in readings.values())
    fullest = {name: times for name, times in readings.items() if np.isnat(times).sum() == fewest}
    ordered = {name: times for name, times in fullest.items() if in_order(times)}
    if not ordered and (swapped := _half_swapped(readings["day-first"], readings["month-first"])) is not None:
        return swapped
    readings = ordered or fullest
    if "day-first" in readings and cells.str.contains(r"^\d\d?\. ?\d\d?\. ?\d{4}").any():
        return readings["day-first"]  # nobody who writes points puts the month first
    differing = [(a != b) & ~np.isnat(a) for a, b in pairwise(readings.values())]
    if not np.any(differing):
        return next(iter(readings.values()))
    at = int(np.argmax(np.any(differing, axis=0)))
    choices = {name: str(times[at].astype("datetime64[D]")) for name, times in readings.items()}
    question = tr(
        "Which date is “{cell}”: {dates}?",
        cell=excerpt(cells[at]),
        dates=" / ".join(f"{date} ({name})" for name, date in choices.items()),
    )
    raise Question(question, "dates", choices)


def _half_swapped(day_first: Times, month_first: Times) -> Times | None:
    """A spreadsheet of another country swaps day and month where it can, which is up to the 12th."""
    for one, other in ((day_first, month_first), (month_first, day_first)):
        times = np.where(np.isnat(one), other, one)
        if len(times) > 12 and in_order(times):
            return times
    return None


def _in_one_century(times: Times) -> Times:
    """Years of two digits begin after their longest gap, and end by _LAST_YEAR."""
    if np.isnat(times).all():
        return times
    months, years = times.astype("M8[M]"), times.astype("M8[Y]").astype(np.int64) + 1970
    seen = np.unique(years[~np.isnat(times)] % 100)
    last = _LAST_YEAR - (_LAST_YEAR - seen[np.diff(seen, append=seen[0] + 100).argmax()]) % 100
    shift = np.where(np.isnat(times), 0, last - (last - years) % 100 - years)
    return (months + 12 * shift).astype(UNIT) + (times - months)


def in_order(times: Times) -> bool:
    steps = np.diff(times[~np.isnat(times)].astype(np.int64))
    return bool((steps >= 0).all() or (steps <= 0).all())
