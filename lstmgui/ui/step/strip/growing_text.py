"""While a text is typed, the strip leaves room for it to grow, so that the columns on show stay put."""

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.stepping.trace import Trace

SPARE_COLUMNS = 6


class GrowingText:
    def __init__(self) -> None:
        self.room = 0  # the columns to lay the strip out for, where that is more than it has
        self.kept = 0  # how many timesteps read and predict the same tokens as before
        self._serial = 0
        self._before: Batch | None = None

    def follow(self, trace: Trace) -> None:
        if trace.serial == self._serial:
            return
        self._serial = trace.serial
        before = self._before
        self._before = trace.batch if _is_running_text(trace) else None
        if before is None or self._before is None or abs(before.xs.shape[1] - trace.T) != 1:
            self.room = self.kept = 0
            return
        self.kept = _common_start(before, trace.batch)
        if not trace.T <= self.room <= trace.T + 2 * SPARE_COLUMNS:
            self.room = trace.T + SPARE_COLUMNS


def _is_running_text(trace: Trace) -> bool:
    """Is it typed, and does each timestep depend only on those before it?"""
    is_one_line = len(trace.network.phases) == 1 and trace.batch.scored is None
    return bool(trace.own) and is_one_line and trace.run.material.has_tokens


def _common_start(one: Batch, other: Batch) -> int:
    T = min(one.xs.shape[1], other.xs.shape[1])
    is_same = (one.xs[0, :T] == other.xs[0, :T]) & (one.ts[0, :T] == other.ts[0, :T])
    return int(np.append(is_same, False).argmin())
