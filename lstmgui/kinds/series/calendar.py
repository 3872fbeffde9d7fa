"""When a series' rows were, and when the next ones will be."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from lstmgui.limits import MAX_FORECAST_STEPS

Times = NDArray[np.datetime64]
Unit = Literal["Y", "M", "D", "m", "s", "ms"]
_DAY = 86_400_000
_ONE_DAY = np.timedelta64(1, "D")
_ONE_MONTH = np.timedelta64(1, "M")
_RECENT = 1000  # the rows that say what the step is


@dataclass(frozen=True)
class Calendar:
    last: int  # the last value's time, in milliseconds from 1970; without dates, its row's number from 1
    step: int = 1
    counts: Literal["rows", "milliseconds", "weekdays", "months", "month ends"] = "rows"
    unit: Unit = "D"  # the finest that a label needs
    planned: tuple[int, ...] = ()  # the times of the table's blank rows after that, counted in the same way

    @classmethod
    def of(cls, times: Times | None, rows: int) -> "Calendar":
        if times is None:
            return cls(rows)
        units: tuple[Unit, ...] = ("Y", "M", "D", "m", "s", "ms")
        unit = next(unit for unit in units if (times == times.astype(f"M8[{unit}]")).all())
        recent = np.unique(times[-_RECENT:])
        last = int(times[-1].astype(np.int64))
        step = _usual(np.diff(recent).astype(np.int64)) if len(recent) > 1 else _DAY
        days = recent.astype("M8[D]")
        months = recent.astype("M8[M]")
        if step >= 28 * _DAY:
            apart = max(_usual(np.diff(months).astype(np.int64)), 1)
            if ((days + 4 * _ONE_DAY).astype("M8[M]") != months).all():  # also the last working day
                return cls(last, apart, "month ends", unit)
            if np.ptp((days - months).astype(np.int64)) <= 3:
                return cls(last, apart, "months", unit)
        if step == _DAY and len(recent) > 7 and np.is_busday(days).all():
            return cls(last, 1, "weekdays", unit)
        return cls(last, step, "milliseconds", unit)

    def up_to(self, end: int, times: Times | None) -> "Calendar":
        """For a table whose rows from `end` on are still to come."""
        moments = np.arange(1, self.last + 1) if times is None else times.astype(np.int64)
        planned = moments[end : end + MAX_FORECAST_STEPS]
        return replace(self, last=int(moments[end - 1]), planned=tuple(planned.tolist()))

    def following(self, count: int) -> Times | None:
        """The times of the next rows: those that the table gives, and then by the usual step."""
        if self.counts == "rows":
            return None
        given = np.array((self.last, *self.planned), "M8[ms]")
        return np.append(given[1:], self._after(given[-1], count))[:count]

    def _after(self, last: np.datetime64, count: int) -> Times:
        """It knows weekends, and no holidays."""
        steps = self.step * np.arange(1, count + 1)
        day = last.astype("M8[D]")
        month = last.astype("M8[M]")
        if self.counts == "milliseconds":
            return last + steps.astype("m8[ms]")
        if self.counts == "weekdays":
            return np.busday_offset(day, steps, "backward") + (last - day)
        months = month + steps * _ONE_MONTH
        ends = (months + _ONE_MONTH).astype("M8[D]") - _ONE_DAY
        days = ends if self.counts == "month ends" else np.minimum(months + (day - month), ends)
        return days + (last - day)

    def labels(self, times: Times) -> list[str]:
        return [label.replace("T", " ") for label in np.datetime_as_string(times, self.unit).tolist()]

    def following_labels(self, count: int) -> list[str]:
        times = self.following(count)
        return [str(self.last + 1 + k) for k in range(count)] if times is None else self.labels(times)


def _usual(steps: NDArray[np.int64]) -> int:
    return int(np.sort(steps)[(len(steps) - 1) // 2])
