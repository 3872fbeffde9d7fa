"""The stretch of a series that leads up to a typed date, as one row of a batch."""

import re
import unicodedata

import numpy as np

from lstmgui.data.own_input import OwnBatch, OwnInput
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.series.calendar import Times
from lstmgui.kinds.series.corpus import Series
from lstmgui.kinds.series.dataset import series_dataset
from lstmgui.training.run import Run

_BEFORE_EACH_NUMBER = ("", "-", "-", "T", ":", ":", ".")  # from the year to the milliseconds


def stretch_up_to(run: Run, own: OwnInput) -> OwnBatch:
    """Its last target is the value of that date. Near the table's start it is shorter than T."""
    dataset = series_dataset(run)
    series = dataset.series
    row = _row_named(series, own.text)
    T = min(run.settings.T, row - series.first)
    notes = [tr("This row is held out.")] if row >= dataset.split else []
    return OwnBatch(dataset.batch_from(np.array([row - T]), T), notes)


def _row_named(series: Series, typed: str) -> int:
    numbers = re.findall(r"[0-9]+", unicodedata.normalize("NFKC", typed))
    rows = range(series.first + 1, series.end)  # each has a row before it to forecast from
    first, last = series.labels([rows[0], rows[-1]])
    if series.times is None:
        if len(numbers) == 1 and len(numbers[0]) <= len(last) and int(numbers[0]) - 1 in rows:
            return int(numbers[0]) - 1
        raise UserError(tr("Give a row from {first} to {last}.", first=first, last=last))
    found = _first_from(series.times[rows.start : rows.stop], numbers)
    if found is None:
        raise UserError(tr("Give a date from {first} to {last}.", first=first, last=last))
    return rows[found]


def _first_from(times: Times, numbers: list[str]) -> int | None:
    """The place of the first time on or after a date, which may be just a year or a month."""
    if not numbers or len(numbers[0]) != 4:
        return None
    spelt = "".join(
        mark + number.zfill(2) for mark, number in zip(_BEFORE_EACH_NUMBER, numbers, strict=False)
    )
    try:
        date = np.datetime64(spelt)
    except ValueError:
        return None
    if not times[0].astype(date.dtype) <= date <= times[-1]:
        return None
    return int(np.searchsorted(times, date))
