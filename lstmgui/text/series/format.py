"""Between a table's units and the network's. All of it is decided by the training rows alone."""

from dataclasses import dataclass, replace

import numpy as np

from lstmgui.limits import MAX_SERIES_COLUMNS, MAX_SIZES
from lstmgui.text.series.calendar import Calendar
from lstmgui.text.series.corpus import Numbers, Series

HELD_OUT_SHARE = 0.2
PREDICTS = ("auto", "level", "change")
_RETURNS = -3.43  # Dickey and Fuller's statistic: below this, at 1%, a series returns to its mean
_DRIFT = 0.75  # standard deviations between the means of the first third and the last


@dataclass(frozen=True)
class Scale:
    """The network sees (value − mean) / spread, the value being the column's own or its last change."""

    column: str
    changes: bool
    mean: float
    spread: float

    @classmethod
    def fitted(cls, column: str, values: Numbers, predict: str) -> "Scale":
        values = values[~np.isnan(values)]
        changes = predict == "change" or (predict == "auto" and _wanders(values))
        seen = np.diff(values) if changes else values
        if not len(seen):
            return cls(column, changes, 0.0, 1.0)
        mean, spread = float(seen.mean()), float(seen.std())
        # A steady column varies by rounding errors alone.
        steady = spread <= 1e-12 * np.abs(values).max()
        return cls(column, changes, mean, (abs(mean) or 1.0) if steady else spread)


def _wanders(values: Numbers) -> bool:
    """A network cannot forecast levels that it has never seen, but the changes there look like any others."""
    third = len(values) // 3
    if third < 2 or not np.ptp(values[:-1]):
        return False
    if abs(values[-third:].mean() - values[:third].mean()) > _DRIFT * values.std():
        return True
    level, change = values[:-1] - values[:-1].mean(), np.diff(values) - np.diff(values).mean()
    pull = (level * change).sum() / np.square(level).sum()
    error = np.sqrt(np.square(change - pull * level).sum() / (len(change) - 2) / np.square(level).sum())
    return bool(pull > _RETURNS * error)


@dataclass(frozen=True)
class SeriesFormat:
    """What a model keeps of its table: enough to read another like it, and to go on from its end."""

    scales: tuple[Scale, ...]  # the first is that of the column to forecast
    calendar: Calendar
    ending: tuple[tuple[float, ...], ...]  # the last rows

    @classmethod
    def fitted(cls, series: Series, share: float = HELD_OUT_SHARE, predict: str = "auto") -> "SeriesFormat":
        training = series.values[: series.training_rows(share)]
        scales = tuple(
            Scale.fitted(name, training[:, k], "auto" if k else predict)
            for k, name in enumerate(series.names)
        )
        return cls(scales, series.calendar, ()).ending_as(series)

    def ending_as(self, series: Series) -> "SeriesFormat":
        """The same scales, for this table."""
        ending = series.filled[series.first :][-MAX_SIZES["T"] - 1 :]
        return replace(self, calendar=series.calendar, ending=tuple(map(tuple, ending.tolist())))

    @property
    def column(self) -> str:
        return self.scales[0].column

    @property
    def predicts(self) -> str:
        return "change" if self.scales[0].changes else "level"

    @property
    def is_sound(self) -> bool:
        """For one that a file gave."""
        numbers = [
            *(x for s in self.scales for x in (s.mean, s.spread)),
            *(x for row in self.ending for x in row),
        ]
        widths, calendar = {len(row) for row in self.ending}, self.calendar
        shaped = 0 < len(self.scales) <= MAX_SERIES_COLUMNS and widths == {len(self.scales)}
        dated = abs(calendar.last) < 2**50 and 0 < calendar.step < 2**48
        return (
            shaped and dated and bool(np.isfinite(numbers).all()) and all(s.spread > 0 for s in self.scales)
        )

    def scaled(self, values: Numbers) -> Numbers:
        """(…,T+1,D) in the table's units as (…,T,D) in the network's. The first row gives a change alone."""
        changes, mean, spread = np.array([(s.changes, s.mean, s.spread) for s in self.scales]).T
        return (values[..., 1:, :] - changes * values[..., :-1, :] - mean) / spread

    def unscaled(self, y: Numbers, last: Numbers) -> Numbers:
        """The network's outputs in the table's units. `last` is the value before each."""
        scale = self.scales[0]
        return np.asarray(y, np.float64) * scale.spread + scale.mean + scale.changes * last
