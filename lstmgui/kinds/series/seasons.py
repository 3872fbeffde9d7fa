"""The baseline “same as one period ago”. It goes by the dates, so a skipped row does not shift it."""

from dataclasses import dataclass

import numpy as np

from lstmgui.i18n import mark
from lstmgui.kinds.series.calendar import Calendar
from lstmgui.kinds.series.corpus import Series
from lstmgui.nn.functions import Array

_DAY = 86_400_000  # milliseconds


@dataclass(frozen=True)
class Period:
    title: str  # to translate
    length: int
    unit: str = "ms"

    def clock(self, series: Series) -> Array:
        """Each row's time, as a count of this period's unit."""
        assert series.times is not None
        return series.times.astype(f"M8[{self.unit}]").astype(np.int64)

    def values_before(self, series: Series, rows: Array) -> Array:
        """For each row, the latest value that is a whole period older. NaN where there is none."""
        clock = self.clock(series)
        earlier = np.searchsorted(clock, clock[rows] - self.length, "right") - 1
        return np.where(earlier >= 0, series.filled[earlier, 0], np.nan)


DAY = Period(mark("a day ago"), _DAY)
WEEK = Period(mark("a week ago"), 7 * _DAY)
YEAR_OF_WEEKS = Period(mark("a year ago"), 52 * 7 * _DAY)  # so that it lands on the same weekday
YEAR_OF_MONTHS = Period(mark("a year ago"), 12, "M")


def period_of(series: Series, split: int) -> Period | None:
    """Of the periods that the dates allow, the one that best forecasts the rows before `split`."""
    rows = np.flatnonzero(series.known[:split])
    if not len(rows):
        return None
    allowed = _periods_in(series.calendar)
    cycles = {period: np.ptp(period.clock(series)[rows]) / period.length for period in allowed}
    # A longer period must have come round twice, or too few rows would decide for it.
    periods = [period for period in allowed if cycles[period] >= (1 if period is allowed[0] else 2)]
    if not periods:
        return None
    misses = np.array([period.values_before(series, rows) - series.values[rows, 0] for period in periods])
    shared = ~np.isnan(misses).any(axis=0)
    return periods[int(np.square(misses[:, shared]).sum(axis=1).argmin())]


def _periods_in(calendar: Calendar) -> list[Period]:
    """The periods that last a whole number of steps, at least two. The shortest comes first."""
    if calendar.counts == "rows":
        return []
    if calendar.counts == "weekdays":
        return [WEEK, YEAR_OF_WEEKS]
    periods = [DAY, WEEK, YEAR_OF_WEEKS] if calendar.counts == "milliseconds" else [YEAR_OF_MONTHS]
    return [each for each in periods if each.length > calendar.step and each.length % calendar.step == 0]
