"""A series: each row of a batch is a stretch of T steps from the training rows, read from a zero state."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from lstmgui.data.dataset import Dataset, TooShort
from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.series.codec import series_codec
from lstmgui.kinds.series.corpus import Series
from lstmgui.kinds.series.forecasts import OneStep, one_step
from lstmgui.kinds.series.methods import Linear, Recurrent
from lstmgui.kinds.series.seasons import period_of
from lstmgui.nn.batch import Batch
from lstmgui.nn.fast import Score
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model
from lstmgui.progress import Report, unwatched
from lstmgui.training.run import Run

FEWEST_ROWS = 8
SAMPLE_ROWS = 1000  # scored for a live curve


class SeriesDataset(Dataset):
    """A position counts batches. Rows from `split` on are held out."""

    stride = 1
    carries_state = False

    def __init__(self, settings: Settings, material: Material) -> None:
        assert isinstance(material.corpus, Series)
        self._settings = settings
        self.series = material.corpus
        self.codec = series_codec(material)
        self.split = self.series.training_rows(settings.valid_fraction)
        self.warm_up = self.codec.warm_up(settings.T)
        self._starts = _starts(self.series, self.split, settings.T, self.warm_up)
        self.iterations_per_epoch = len(self._starts) // settings.N
        self.targets_per_batch = settings.N * settings.T
        self.held_out_targets = int(self.series.known[self.split :].sum())

    def check(self) -> None:
        series = self.series
        N = self._settings.N
        T = self._settings.T
        rows = int(series.known[series.first : self.split].sum())
        if rows < FEWEST_ROWS:
            message = tr(
                "Training needs {least} rows with values, and there are {rows}. "
                "Add rows, hold fewer out, or leave out an input that begins late.",
                least=FEWEST_ROWS,
                rows=rows,
            )
            raise UserError(message)
        if len(self._starts) < N:
            fit_T = min(T, rows // 3)
            fit_N = min(N, len(_starts(series, self.split, fit_T, self.codec.warm_up(fit_T))))
            message = tr(
                "There are {rows} rows to train on, too few for a batch of N×T = {N}×{T}. "
                "N={fit_N} and T={fit_T} would fit.",
                rows=f"{rows:,}",
                N=N,
                T=T,
                fit_N=fit_N,
                fit_T=fit_T,
            )
            raise TooShort(message, fit_N, fit_T)

    def chosen(self, position: int) -> Array:
        """The first row that each row of a batch reads. An epoch has each stretch once, in its own order."""
        return self._drawn(self._starts, position, self._settings)

    def batch(self, position: int) -> Batch:
        return self.batch_from(self.chosen(position))

    def batch_from(self, starts: Array, T: int = 0) -> Batch:
        """Its `rows` are the table's rows that xs is made of; the target at each is the row after it."""
        T = T or self._settings.T
        scaled = self.codec.scaled(self.series.before(starts + T + 1, T + 2)).astype(self._settings.dtype)
        rows = starts[:, None] + np.arange(T)
        scored = self.series.known[rows + 1]
        scored[:, : self.codec.warm_up(T)] = False
        return Batch(scaled[:, :-1], scaled[:, 1:, :1], scored, {"rows": rows})

    def held_out_batches(self, most: int | None, report: Report) -> Iterator[Batch]:
        return self._scoring(self.held_out_rows(most and SAMPLE_ROWS), report)

    def all_batches(self, report: Report = unwatched) -> Iterator[Batch]:
        return self._scoring(self.all_rows(), report)

    def _scoring(self, rows: Array, report: Report) -> Iterator[Batch]:
        """A stretch for each row, of which only the last step counts."""
        T = self._settings.T
        size = max(1, 4096 // T)
        for first in range(0, len(rows), size):
            report(first / len(rows))
            batch = self.batch_from(rows[first : first + size] - T)
            yield Batch(batch.xs, batch.ts, batch.counted & (np.arange(T) == T - 1))

    def targets(self) -> Array:
        return self.series.values[: self.split, 0][self.series.known[: self.split]]

    def labels(self, batch: Batch, array: str, row: int) -> list[str]:
        ahead = 1 if array == "ts" else 0  # a target is the row after its input
        return self.series.labels(batch["rows"][row] + ahead)

    def marks(self, batch: Batch, score: Score) -> tuple[int, int]:
        return 0, 0

    def all_rows(self) -> Array:
        """The rows that have a row before them to forecast from."""
        return np.arange(self.series.first + 1, self.series.end)

    def held_out_rows(self, most: int | None = None) -> Array:
        """The held-out rows or, with `most`, that many of them, evenly spread."""
        rows = np.arange(max(self.split, self.series.first + 1), self.series.end)
        return rows[np.linspace(0, len(rows) - 1, most).astype(int)] if most and len(rows) > most else rows

    @property
    def linear(self) -> Linear:
        return _linear(self.series, self.split)

    def forecaster(self, model: Model) -> Recurrent:
        return Recurrent(model, self.codec, self._settings.T)

    def one_step(self, model: Model, rows: Array | None = None, report: Report = unwatched) -> OneStep:
        """Of the held-out rows, unless others are given. Only all of them give a verdict."""
        rows = self.held_out_rows() if rows is None else rows
        period = _period(self.series, self.split)
        found = one_step(self.forecaster(model), self.linear, period, self.series, rows, report)
        return replace(found, judged=np.array_equal(rows, self.held_out_rows()))


def series_dataset(run: Run) -> SeriesDataset:
    assert isinstance(run.dataset, SeriesDataset)
    return run.dataset


# The window makes a dataset for every snapshot of a run.
@lru_cache(maxsize=4)
def _starts(series: Series, split: int, T: int, warm_up: int) -> Array:
    """The first row of each stretch whose targets are all training rows, with at least one to score."""
    starts = np.arange(series.first + 1, split - T)
    counted = series.known.cumsum()
    return starts[counted[starts + T] > counted[starts + warm_up]]


_linear = lru_cache(maxsize=4)(Linear)
_period = lru_cache(maxsize=4)(period_of)
