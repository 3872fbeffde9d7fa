"""Between a table's units and the network's. All of it is decided by the training rows alone."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import msgspec
import numpy as np

from lstmgui.data.codec import Codec
from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.kinds.series.calendar import Calendar
from lstmgui.kinds.series.corpus import Numbers, Series
from lstmgui.limits import MAX_SERIES_COLUMNS, MAX_SIZES

HELD_OUT_SHARE = 0.2
_RETURNS = -3.43  # Dickey and Fuller's statistic: below this, at 1%, a series returns to its mean
_DRIFT = 0.75  # standard deviations between the means of the first third and the last
_BEYOND_CHANCE = 3  # standard errors
# The level is given in units of this many standard deviations. Kept so small, a level that training never
# reached does not saturate the gates.
_LEVEL_SPREADS = 6


def floored(forecasts: Numbers, last: Numbers) -> Numbers:
    """For a column such as rain. A negative value just before shows that it can go below zero after all."""
    return np.where(last < 0, forecasts, np.maximum(forecasts, 0.0))


@dataclass(frozen=True)
class ColumnScale:
    """The network sees (value − mean) / spread, the value being the column's own or its last change."""

    column: str
    changes: bool
    mean: float
    spread: float

    @classmethod
    def fitted(cls, column: str, values: Numbers, predict: str) -> "ColumnScale":
        values = values[~np.isnan(values)]
        changes = predict == "change" or (predict == "auto" and _wanders(values))
        seen = np.diff(values) if changes else values
        if not len(seen):
            return cls(column, changes, 0.0, 1.0)
        mean = float(seen.mean())
        spread = float(seen.std())
        # A steady column varies by rounding errors alone.
        steady = spread <= 1e-12 * np.abs(values).max()
        return cls(column, changes, mean, (abs(mean) or 1.0) if steady else spread)

    def scaled(self, values: Numbers) -> Numbers:
        """(…,T+1) in the table's units as (…,T) in the network's."""
        seen = values[..., 1:]
        if self.changes:
            seen = seen - values[..., :-1]
        return (seen - self.mean) / self.spread


def _wanders(values: Numbers) -> bool:
    """A network cannot forecast levels that it has never seen, but the changes there look like any others."""
    third = len(values) // 3
    if third < 2 or not np.ptp(values[:-1]):
        return False
    if abs(values[-third:].mean() - values[:third].mean()) > _DRIFT * values.std():
        return True
    level = values[:-1] - values[:-1].mean()
    change = np.diff(values) - np.diff(values).mean()
    pull = (level * change).sum() / np.square(level).sum()
    error = np.sqrt(np.square(change - pull * level).sum() / (len(change) - 2) / np.square(level).sum())
    return bool(pull > _RETURNS * error)


def _level_matters(values: Numbers) -> bool:
    """It tells of the next change if the series returns to its mean, or swings more the higher it is.

    Otherwise, as in a random walk, a network would only learn chance patterns from it.
    """
    values = values[~np.isnan(values)]
    if not _wanders(values):
        return True
    levels = values[:-1]
    swings = np.abs(np.diff(values))
    covariance = ((levels - levels.mean()) * (swings - swings.mean())).mean()
    by_chance = levels.std() * swings.std() / np.sqrt(len(swings))
    return bool(covariance > _BEYOND_CHANCE * by_chance)


@dataclass(frozen=True)
class SeriesCodec(Codec):
    """What a model keeps of its table: enough to read another like it, and to go on from its end."""

    scales: tuple[ColumnScale, ...]  # the first is that of the column to forecast
    calendar: Calendar
    ending: tuple[tuple[float, ...], ...]  # the rows up to the last value
    level: ColumnScale | None = None  # the column to forecast, read once more as it is, after the others
    never_negative: bool = False  # that column, in the training rows

    @classmethod
    def fitted(cls, series: Series, share: float = HELD_OUT_SHARE, predict: str = "auto") -> "SeriesCodec":
        """With "auto", the network forecasts the change, and also reads the level if that matters."""
        training = series.values[: series.training_rows(share)]
        name = series.names[0]
        values = training[:, 0]
        own = ColumnScale.fitted(name, values, "change" if predict == "auto" else predict)
        others = [
            ColumnScale.fitted(series.names[k], training[:, k], "auto") for k in range(1, len(series.names))
        ]
        level = None
        if predict == "auto" and _level_matters(values):
            level = ColumnScale.fitted(name, values, "level")
            level = replace(level, spread=_LEVEL_SPREADS * level.spread)
        never_negative = not (values < 0).any()
        return cls((own, *others), series.calendar, (), level, never_negative).ending_as(series)

    def ending_as(self, series: Series) -> "SeriesCodec":
        """The same scales, for this table."""
        ending = series.filled[series.first : series.end][-MAX_SIZES["T"] - 1 :]
        return replace(self, calendar=series.calendar, ending=tuple(map(tuple, ending.tolist())))

    @property
    def sizes(self) -> dict[str, int]:
        return {"D": len(self.inputs)}

    def entries(self, settings: Settings) -> dict[str, Any]:
        # The table may be left out of the file, so this keeps no more of it than a forecast needs.
        shortened = replace(self, ending=self.ending[-settings.T - 1 :])
        return {"series": msgspec.to_builtins(shortened)}

    def exported(self, settings: Settings) -> dict[str, Any]:
        return {
            "network": settings.network,
            "T": settings.T,
            "scales": [asdict(scale) for scale in self.inputs],
            "columns": self.input_columns,
            "never_negative": self.never_negative,
        }

    @property
    def inputs(self) -> tuple[ColumnScale, ...]:
        """The D numbers that the network reads at a timestep."""
        return (*self.scales, self.level) if self.level else self.scales

    @property
    def input_columns(self) -> list[int]:
        """The column that each of those is made from."""
        columns = list(range(len(self.scales)))
        return [*columns, 0] if self.level else columns

    @property
    def rule(self) -> str:
        """The one of PREDICTS that gives a new model the same inputs."""
        return "auto" if self.level else self.predicts

    def warm_up(self, T: int) -> int:
        """How many steps at the start of a stretch have no loss: they have seen too little to forecast."""
        return T // 2 if self.level else 0

    def usual_steps(self, T: int) -> int:
        """How far to forecast, unless told: over all the rows that the table leaves blank, and T at least."""
        return max(T, len(self.calendar.planned))

    @property
    def column(self) -> str:
        return self.scales[0].column

    @property
    def predicts(self) -> str:
        return "change" if self.scales[0].changes else "level"

    @property
    def is_sound(self) -> bool:
        """Are the numbers usable? A codec that was read from a file may be damaged."""
        numbers = [
            *(x for s in self.inputs for x in (s.mean, s.spread)),
            *(x for row in self.ending for x in row),
        ]
        widths = {len(row) for row in self.ending}
        calendar = self.calendar
        shaped = 0 < len(self.scales) <= MAX_SERIES_COLUMNS and widths == {len(self.scales)}
        dated = (
            all(abs(time) < 2**50 for time in (calendar.last, *calendar.planned))
            and 0 < calendar.step < 2**48
        )
        return (
            shaped and dated and bool(np.isfinite(numbers).all()) and all(s.spread > 0 for s in self.inputs)
        )

    def scaled(self, values: Numbers) -> Numbers:
        """(…,T+1,columns) in the table's units as (…,T,D) in the network's. Row 0 gives a change alone."""
        scaled = np.empty((*values[..., 1:, 0].shape, len(self.inputs)))
        # A column at a time, since NumPy is slow along an axis as short as D.
        for k, (scale, column) in enumerate(zip(self.inputs, self.input_columns, strict=True)):
            scaled[..., k] = scale.scaled(values[..., column])
        return scaled

    def unscaled(self, y: Numbers, last: Numbers) -> Numbers:
        """The network's outputs in the table's units. `last` is the value before each."""
        scale = self.scales[0]
        forecasts = np.asarray(y, np.float64) * scale.spread + scale.mean + scale.changes * last
        return floored(forecasts, last) if self.never_negative else forecasts


def series_codec(material: Material) -> SeriesCodec:
    assert isinstance(material.codec, SeriesCodec)
    return material.codec
