"""The curves of a run, in bounded memory."""

from collections.abc import Sequence

import numpy as np

from lstmgui.nn.functions import Array

CAPACITY = 8192
KEPT_EXACT = 1024  # the newest rows are never merged


class History:
    """Rows of numbers: `iteration`, `span`, then means over the `span` iterations that end there.

    When it is full, old rows are merged. That depends on the rows alone, so a run that was saved,
    loaded or rewound has the same table as one that never stopped.
    """

    def __init__(self, columns: Sequence[str], rows: Array | None = None) -> None:
        self.columns = ("iteration", "span", *columns)
        self._rows = np.empty((0, len(self.columns))) if rows is None else rows
        self._count = len(self._rows)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, column: str) -> Array:
        return self.rows[:, self.columns.index(column)]

    def __reduce__(self) -> tuple[type, tuple[tuple[str, ...], Array]]:
        return History, (self.columns[2:], self.rows)

    @property
    def rows(self) -> Array:
        return self._rows[: self._count]

    def copy(self) -> "History":
        return History(self.columns[2:], self.rows.copy())

    def append(self, iteration: int, values: Sequence[float]) -> None:
        if self._count >= CAPACITY:
            self._merge()
        if self._count == len(self._rows):
            self._rows = np.concatenate((self._rows, np.empty((256, len(self.columns)))))
        self._rows[self._count] = (iteration, 1, *values)
        self._count += 1

    def recent(self, column: str, count: int = 20, after: int = 0) -> float | None:
        values = self[column][-count:][self["iteration"][-count:] > after]
        values = values[~np.isnan(values)]
        return float(values.mean()) if len(values) else None

    def _merge(self) -> None:
        old, new = self.rows[:-KEPT_EXACT], self.rows[-KEPT_EXACT:]
        width = 2 ** int(np.ceil(np.log2(max(old[-1, 0], CAPACITY) / (CAPACITY // 2))))
        starts = np.flatnonzero(np.diff((old[:, 0] - 1) // width, prepend=-1))
        weights = np.where(np.isnan(old[:, 2:]), 0, old[:, 1:2])
        with np.errstate(invalid="ignore"):
            totals = np.add.reduceat(np.nan_to_num(old[:, 2:]) * weights, starts)
            means = totals / np.add.reduceat(weights, starts)
        ends = np.maximum.reduceat(old[:, 0], starts)
        spans = np.add.reduceat(old[:, 1], starts)
        self._rows = np.concatenate((np.column_stack((ends, spans, means)), new))
        self._count = len(self._rows)


def training_history(weight_names: Sequence[str], rows: Array | None = None) -> History:
    """One row for each iteration. Accuracy is NaN except in tasks; norms are before clipping."""
    return History(("loss", "accuracy", "norm", *(f"norm.{name}" for name in weight_names)), rows)


def held_out_history(rows: Array | None = None) -> History:
    return History(("loss", "accuracy"), rows)


def thinned(x: Array, y: Array, points: int, peaks: bool = False) -> tuple[Array, Array]:
    """The first point and at most `points` more. Each is a stretch's mean or, with `peaks`, its maximum."""
    known = ~np.isnan(y)
    x, y = x[known], y[known]
    if len(x) <= points:
        return x, y
    starts = np.flatnonzero(np.diff((x - 1) // np.ceil(x[-1] / points), prepend=-1))
    starts = np.union1d(starts, [1])  # the first stays as it is, or an early rise would look like a fall
    means = np.add.reduceat(y, starts) / np.diff(starts, append=len(y))
    return np.maximum.reduceat(x, starts), np.maximum.reduceat(y, starts) if peaks else means
