"""One step ahead over the truth, on past the end, and how the error grows on the way."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lstmgui.kinds.series.codec import SeriesCodec
from lstmgui.kinds.series.corpus import Series
from lstmgui.kinds.series.methods import LastValue, Method
from lstmgui.kinds.series.scores import Scores
from lstmgui.kinds.series.seasons import Period
from lstmgui.nn.functions import Array
from lstmgui.progress import Report, unwatched

_TIMESTEPS = 4096  # in one pass: few enough to stay in the cache


@dataclass(frozen=True, eq=False)
class OneStep:
    """Each forecast is made from the true values before its row."""

    rows: Array
    truth: Array  # NaN where missing
    network: Array
    last_value: Array
    linear: Array
    seasonal: Array  # NaN without a period, and in the table's first
    period: Period | None
    judged: bool = False  # the rows are all the held-out ones, so they give a verdict

    @cached_property
    def scores(self) -> Scores:
        forecasts = {"network": self.network, "last_value": self.last_value, "linear": self.linear}
        if self.period:
            forecasts["seasonal"] = self.seasonal
        return Scores.of(self.truth, forecasts, self.period, self.judged)


@dataclass(frozen=True, eq=False)
class Continuation:
    values: Array
    labels: list[str]  # dates, or the rows' numbers
    times: Array | None


@np.errstate(all="ignore")
def ahead(method: Method, recent: Array, steps: int, report: Report = unwatched) -> Array:
    """(M,steps): each forecast is read back as if it were true. The other columns stay as they last were."""
    values = np.concatenate((recent, recent[:, -1:].repeat(steps, axis=1)), axis=1)
    for step in range(steps):
        report(step / steps)
        values[:, method.length + step, 0] = method(values[:, step : method.length + step])
    return values[:, method.length :, 0]


def forecasts_from(
    method: Method, series: Series, rows: Array, steps: int = 1, report: Report = unwatched
) -> Array:
    """(rows,steps): of each row and those after it, from the true values before it."""
    found = np.empty((len(rows), steps))
    size = max(1, _TIMESTEPS // method.length)
    for start in range(0, len(rows), size):

        def reached(share: float, start: int = start) -> None:
            report(min(1.0, (start + share * size) / len(rows)))

        recent = series.before(rows[start : start + size], method.length)
        found[start : start + size] = ahead(method, recent, steps, reached)
    return found


def one_step(
    network: Method, linear: Method, period: Period | None, series: Series, rows: Array, report: Report
) -> OneStep:
    own = forecasts_from(network, series, rows, 1, report)[:, 0]
    last, fitted = (forecasts_from(method, series, rows)[:, 0] for method in (LastValue(), linear))
    seasonal = period.values_before(series, rows) if period else np.full(len(rows), np.nan)
    return OneStep(rows, series.values[rows, 0], own, last, fitted, seasonal, period)


def continuation(method: Method, codec: SeriesCodec, steps: int, report: Report = unwatched) -> Continuation:
    """Past the table's last row. It needs only what the model keeps."""
    ending = np.array(codec.ending)
    recent = ending[np.maximum(np.arange(-method.length, 0), -len(ending))]
    values = ahead(method, recent[None], steps, report)[0]
    return Continuation(values, codec.calendar.following_labels(steps), codec.calendar.following(steps))


@np.errstate(all="ignore")
def error_by_horizon(
    method: Method, series: Series, rows: Array, steps: int, report: Report = unwatched
) -> Array:
    """(steps,): the RMSE 1, 2, … rows ahead, starting at each of `rows`. NaN where the truth has run out."""
    truth = np.append(series.values[:, 0], np.full(steps, np.nan))[rows[:, None] + np.arange(steps)]
    squares = np.square(forecasts_from(method, series, rows, steps, report) - truth)
    known = ~np.isnan(truth)
    return np.sqrt(squares.sum(axis=0, where=known) / known.sum(axis=0))
