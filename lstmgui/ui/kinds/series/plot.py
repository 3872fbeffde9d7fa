"""A plot over the rows of a series, with their dates on its axis."""

import math

import numpy as np
from PySide6.QtCore import Qt

from lstmgui.i18n import tr
from lstmgui.kinds.series.calendar import Calendar
from lstmgui.kinds.series.corpus import Series
from lstmgui.nn.functions import Array
from lstmgui.ui.theme import blend, colours
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.plot import SOLID, Plot

POINTS = 1600
# From the finest: a unit of time, how many lie between two ticks, and the part of a date that names one.
_STEPS = (
    *(("s", count, slice(11, 19)) for count in (1, 10)),
    *(("m", count, slice(11, 16)) for count in (1, 10)),
    *(("h", count, slice(5, 16)) for count in (1, 3, 6, 12)),
    *(("D", count, slice(10)) for count in (1, 2, 7, 14)),
    *(("M", count, slice(7)) for count in (1, 2, 3, 6)),
    *(("Y", count, slice(4)) for count in (1, 2, 5, 10, 20, 50, 100, 500)),
)


class _Dates:
    """Ticks at round dates. The rows are evenly spaced, whatever time lies between them."""

    def __init__(self, times: Array, calendar: Calendar, first: int) -> None:
        self._times = times
        self._calendar = calendar
        self._first = first

    def names(self, places: list[int]) -> list[str]:
        return self._calendar.labels(self._times.take(np.array(places, int) - self._first, mode="clip"))

    def ticks(self, low: float, high: float, letters: float) -> dict[int, str]:
        start = max(math.ceil(low) - self._first, 0)
        times = self._times[start : max(math.floor(high) + 1 - self._first, 0)]
        for unit, count, part in _STEPS if len(times) else ():
            room = len(range(20)[part]) + 4
            first, last = (int(time.astype(f"M8[{unit}]").astype(np.int64)) for time in times[[0, -1]])
            too_fine = np.datetime_data(np.result_type(f"M8[{unit}]", f"M8[{self._calendar.unit}]"))[0]
            if (last - first) / count * room > letters or too_fine != self._calendar.unit:
                continue
            epoch = 1970 if unit == "Y" else 0
            marks = np.arange(first - (first + epoch) % count, last + 1, count).astype(f"M8[{unit}]")
            marks = marks[marks >= times[0]].astype(times.dtype)
            ticks = {}
            free = -math.inf
            for mark, at in zip(marks, np.searchsorted(times, marks).tolist(), strict=True):
                if at >= free:  # a gap in the dates would put two in one place
                    ticks[self._first + start + at] = str(mark).replace("T", " ")[part]
                    free = at + (room - 2) * (high - low) / letters
            return ticks
        return {}


class SeriesPlot(Plot):
    """x is a row's place in the series, from 0."""

    def __init__(self) -> None:
        super().__init__("", "")

    def set_times(self, times: Array | None, calendar: Calendar, first: int = 0) -> None:
        """Of the rows from `first` on. They may go on past the table's end."""
        self.x_axis.set_title(tr("row of the table") if times is None else "")
        self.x_axis.set_dates(None if times is None else _Dates(times, calendar, first))

    def draw_rows(
        self,
        name: str,
        rows: Array,
        values: Array,
        colour: str,
        title: str,
        width: float = 1.4,
        style: Qt.PenStyle = SOLID,
        most_dots: int = 60,
    ) -> None:
        """Of many rows, only the lowest and the highest of each stretch. NaN leaves a gap."""
        if len(rows) > POINTS:
            size = -(-2 * len(rows) // POINTS)
            stretches = np.pad(values, (0, -len(values) % size), "edge").reshape(-1, size)
            gaps = np.isnan(stretches)
            ends = np.where(gaps, np.inf, stretches).argmin(1), np.where(gaps, -np.inf, stretches).argmax(1)
            kept = np.unique(np.array(ends) + size * np.arange(len(stretches)))
            rows = rows[kept]
            values = values[kept]
        self.curve(name, rows, values, colour, width, style, dots=len(rows) <= most_dots, title=title)

    def fit_rows(self, first: int, last: int) -> None:
        """Make room for every curve. Unlike a loss, a series need not show 0."""
        values = np.concatenate([y for _, y in self.data.values()])
        values = values[np.isfinite(values)]
        low, high = (values.min(), values.max()) if len(values) else (0.0, 1.0)
        margin = 0.06 * (high - low) or 0.1 * abs(high) or 0.5
        self.set_range((first - 0.5, last + 0.5), (low - margin, high + margin))

    def show_series(self, series: Series, split: int) -> list[str]:
        """All of its column, with its missing values and its held-out end. Returns the legend's keys."""
        theme = colours()
        values = series.values[:, 0]
        keys = []
        self.clear_items()
        self.set_times(series.times, series.calendar)
        self.draw_rows("series", np.arange(series.rows), values, theme.forward, series.names[0])
        if series.missing:
            rows = np.flatnonzero(~series.known)
            rows = rows[np.unique(rows * POINTS // series.rows, return_index=True)[1]]
            foot = np.nanmin(values) - 0.05 * (np.nanmax(values) - np.nanmin(values))
            self.marks("missing", rows, np.full(len(rows), foot), theme.bad)
            keys.append(rich.key(tr("missing"), theme.bad, "●"))
        if split < series.end:
            self.band("held-out", split - 0.5, series.end - 0.5, theme.backward, 0.13)
            keys.append(rich.key(tr("held-out"), blend(theme.backward, 0.35).name(), "■"))
        self.fit_rows(0, series.rows - 1)
        return keys
