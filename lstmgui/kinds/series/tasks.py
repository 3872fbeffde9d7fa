"""Made-up series whose rule is known, as CSV files. Saved models find them by hash: keep their bytes."""

import numpy as np
from numpy.typing import NDArray

from lstmgui.data.hashed_random import hashed_random
from lstmgui.data.tasks import GeneratedTask
from lstmgui.i18n import mark
from lstmgui.kinds.series.reading import SeriesReading


def _noise(seed: str, count: int) -> NDArray[np.float64]:
    """Nearly normal, with a standard deviation of 1."""
    return (hashed_random(seed, 2**14, count, 12).sum(axis=1) + 6) / 2**14 - 6


def _table(headings: str, times: np.ndarray, values: NDArray[np.float64]) -> bytes:
    rows = (f"{time},{value:z.2f}\n" for time, value in zip(times.astype(str), values, strict=True))
    return f"{headings}\n{''.join(rows)}".encode()


def waves(period: int) -> bytes:
    hours = np.arange(40 * max(period, 25))
    turns = 2 * np.pi * hours / period
    heights = 10 * np.sin(turns) + 5 * np.sin(turns * 2.3 + 1) + _noise(f"waves {period}", len(hours))
    return _table("time,height", np.datetime64("2020-01-01T00:00") + hours.astype("m8[h]"), heights)


def seasons(years: int) -> bytes:
    months = np.arange(12 * years)
    season = np.array([-22, -26, -12, -2, 8, 22, 36, 32, 10, -8, -24, -14])[months % 12]
    sales = 100 + 0.5 * months + season + 3 * _noise(f"seasons {years}", len(months))
    return _table("month,sales", np.datetime64("2000-01") + months.astype("m8[M]"), sales)


def walk(days: int) -> bytes:
    prices = 500 + 2 * _noise(f"walk {days}", days).cumsum()
    return _table("date,price", np.busday_offset(np.datetime64("2000-01-03"), np.arange(days)), prices)


SERIES_TASKS = {
    "waves": GeneratedTask(
        mark("Waves (series)"),
        mark("A slow wave and a quicker one are added up, with a little noise."),
        mark("Period"),
        24,
        range(6, 201),
        waves,
        SeriesReading(),
    ),
    "seasons": GeneratedTask(
        mark("Seasons with a trend (series)"),
        mark("Monthly sales that peak every summer, and grow from year to year."),
        mark("Years"),
        20,
        range(3, 101),
        seasons,
        SeriesReading(),
    ),
    "walk": GeneratedTask(
        mark("Random walk (series)"),
        mark("A price that moves by chance alone. No forecast can be expected to beat the last value."),
        mark("Days"),
        1000,
        range(50, 5001),
        walk,
        SeriesReading(),
    ),
}
