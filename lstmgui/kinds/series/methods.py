"""Three ways from the last values of a series to its next."""

from typing import Any, Protocol

import numpy as np

from lstmgui.kinds.series.codec import SeriesCodec, floored
from lstmgui.kinds.series.corpus import Series
from lstmgui.nn.batch import Batch
from lstmgui.nn.fast import Engine
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model

LAGS = 24
_ROWS_FOR_A_LAG = 4  # with fewer, least squares fits the noise
_MOST_TERMS = 2 / 3  # for each row; nearer to 1, a perfect fit may be chance
_CHUNK = 20_000  # rows at a time, for one column


class Method(Protocol):
    length: int  # how many rows it looks back over

    def __call__(self, recent: Array) -> Array:
        """From (M,length,D) to the (M,) next values of column 0."""


class LastValue:
    length = 1

    def __call__(self, recent: Array) -> Array:
        return recent[:, -1, 0]


class Linear:
    """Least squares on a constant and every column's last values, fitted to the first `rows`."""

    def __init__(self, series: Series, rows: int) -> None:
        self.length = max(1, min(LAGS, (rows - series.first) // _ROWS_FOR_A_LAG))
        seen = series.filled[series.first : max(rows, series.first + 1)]
        self._mean = seen.mean(axis=0)
        self._spread = np.where(np.ptp(seen, axis=0) > 0, seen.std(axis=0), 1.0)
        self._never_negative = not (series.values[:rows, 0] < 0).any()
        targets = np.flatnonzero(series.known[:rows])
        targets = targets[targets >= series.first + self.length]
        factor = self._factor(series, targets)
        used = self._terms_worth_fitting(factor, len(targets))
        self._weights = np.zeros(factor.shape[1] - 1)
        self._weights[:used] = np.linalg.lstsq(factor[:, :used], factor[:, -1], rcond=1e-10)[0]

    def _terms(self, recent: Array) -> Array:
        """A constant, the column's own values, then the other columns' from the newest back."""
        scaled = (recent - self._mean) / self._spread
        others = scaled[:, ::-1, 1:].reshape(len(recent), -1)
        return np.column_stack((np.ones(len(recent)), scaled[:, :, 0], others))

    def _factor(self, series: Series, targets: Array) -> Array:
        """R in the QR of [terms, target]. It stands for all the rows, in little memory."""
        D = len(series.names)
        factor: Any = np.zeros((1, self.length * D + 2))
        for start in range(0, len(targets), _CHUNK // D):
            rows = targets[start : start + _CHUNK // D]
            terms = self._terms(series.before(rows, self.length))
            wanted = (series.values[rows, 0] - self._mean[0]) / self._spread[0]
            factor = np.linalg.qr(np.vstack((factor, np.column_stack((terms, wanted)))), "r")
        return factor

    def _terms_worth_fitting(self, factor: Array, rows: int) -> int:
        """How far back to read the other columns, by generalised cross-validation.

        All their lags would drown a short table in noise, and make this baseline too easy to beat.
        """
        own = 1 + self.length
        others = len(self._mean) - 1
        counts = [own + lags * others for lags in range(1, self.length + 1)]

        def expected_error(count: int) -> float:
            unexplained = np.square(factor[count:, -1]).sum()
            return float(unexplained / (rows - count) ** 2)

        affordable = [count for count in counts if count <= _MOST_TERMS * rows]
        return min(affordable, key=expected_error, default=counts[0])

    def __call__(self, recent: Array) -> Array:
        forecasts = self._terms(recent) @ self._weights * self._spread[0] + self._mean[0]
        return floored(forecasts, recent[:, -1, 0]) if self._never_negative else forecasts


class Recurrent:
    """It reads the last T rows from a zero state, as it was trained to."""

    def __init__(self, model: Model, codec: SeriesCodec, T: int) -> None:
        self.length = T + 1
        self._model = model
        self._codec = codec
        self._engine = Engine(model)

    def __call__(self, recent: Array) -> Array:
        xs = self._codec.scaled(recent).astype(self._model.dtype)
        score = self._engine.score(self._model, Batch(xs, xs[:, :, :1]), self._model.zero_state(len(xs)))
        assert score.forecasts is not None
        return self._codec.unscaled(score.forecasts[:, -1], recent[:, -1, 0])
