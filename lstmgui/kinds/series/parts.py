"""What each row of a table is to a model: one that it trained on, one that it held out, or unknown."""

from dataclasses import replace

import numpy as np

from lstmgui.kinds.series.codec import SeriesCodec
from lstmgui.kinds.series.corpus import Series
from lstmgui.nn.functions import Array

TRAINING = "training"
HELD_OUT = "held-out"
UNKNOWN = "unknown"


def parts_at(rows: Array, split: int) -> Array:
    """In a model's own table, which is held out from `split` on."""
    return np.where(rows < split, TRAINING, HELD_OUT)


def parts_in_another_table(series: Series, rows: Array, codec: SeriesCodec, held_out_share: float) -> Array:
    """It may be the model's table with rows added or taken away, so no row is held out without proof."""
    if end := _end_of_own_table(series, codec):
        own = replace(series, values=series.values[:end], times=None)
        return parts_at(rows, own.training_rows(held_out_share))
    if series.times is None or codec.calendar.counts == "rows":
        return np.full(len(rows), UNKNOWN)
    is_later = series.times[rows] > np.datetime64(codec.calendar.last, "ms")
    return np.where(is_later, HELD_OUT, UNKNOWN)


def _end_of_own_table(series: Series, codec: SeriesCodec) -> int | None:
    """The row after the last values that the model keeps, if this table has them."""
    ending = np.array(codec.ending)[:, 0]
    values = series.filled[:, 0]
    if not np.ptp(ending):  # any table may have a steady stretch
        return None
    ends = np.arange(len(ending), series.rows + 1)
    for back, value in enumerate(ending[::-1], 1):
        ends = ends[values[ends - back] == value]
    return int(ends[-1]) if len(ends) else None
