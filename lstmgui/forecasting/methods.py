"""Three ways from the last values of a series to its next."""

from typing import Any, Protocol

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.fast import Engine
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model
from lstmgui.text.series import Series, SeriesFormat

LAGS = 24
_ROWS_FOR_A_LAG = 4  # with fewer, least squares fits the noise
_CHUNK = 20_000


class Method(Protocol):
    length: int  # how many rows it looks back over

    def __call__(self, recent: Array) -> Array:
        """From (M,length,D) to the (M,) next values of column 0."""


class LastValue:
    length = 1

    def __call__(self, recent: Array) -> Array:
        return recent[:, -1, 0]


class Linear:
    """Least squares on the column's own last values and a constant, fitted to the first `rows`."""

    def __init__(self, series: Series, rows: int) -> None:
        self.length = max(1, min(LAGS, (rows - series.first) // _ROWS_FOR_A_LAG))
        targets = np.flatnonzero(series.known[:rows])
        seen = series.values[targets if len(targets) else series.known, 0]
        self._mean, self._spread = seen.mean(), seen.std() or 1.0
        targets = targets[targets >= series.first + self.length]
        # A triangular factor stands for all the rows so far, so a long series takes little memory.
        factor: Any = np.zeros((1, self.length + 2))
        for start in range(0, len(targets), _CHUNK):
            terms = self._terms(series.before(targets[start : start + _CHUNK] + 1, self.length + 1))
            factor = np.linalg.qr(np.vstack((factor, terms)), "r")
        self._weights = np.linalg.lstsq(factor[:, :-1], factor[:, -1], rcond=1e-10)[0]

    def _terms(self, recent: Array) -> Array:
        return np.column_stack((np.ones(len(recent)), (recent[:, :, 0] - self._mean) / self._spread))

    def __call__(self, recent: Array) -> Array:
        return self._terms(recent) @ self._weights * self._spread + self._mean


class Recurrent:
    """It reads the last T rows from a zero state, as it was trained to."""

    def __init__(self, model: Model, form: SeriesFormat, T: int) -> None:
        self.length = T + 1
        self._model, self._form, self._engine = model, form, Engine(model)

    def __call__(self, recent: Array) -> Array:
        xs = self._form.scaled(recent).astype(self._model.dtype)
        score = self._engine.score(self._model, Batch(xs, xs[:, :, :1]), self._model.zero_state(len(xs)))
        assert score.forecasts is not None
        return self._form.unscaled(score.forecasts[:, -1], recent[:, -1, 0])
