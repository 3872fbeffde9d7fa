"""Forecasts as CSV, with their dates."""

import math
from contextlib import suppress
from itertools import chain
from pathlib import Path

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.series.codec import series_codec
from lstmgui.kinds.series.corpus import Series
from lstmgui.kinds.series.dataset import SeriesDataset
from lstmgui.kinds.series.forecasts import Continuation, OneStep, continuation
from lstmgui.kinds.series.methods import Recurrent
from lstmgui.kinds.series.parts import parts_at
from lstmgui.nn.functions import Array
from lstmgui.progress import Report, unwatched
from lstmgui.storage.csv_file import write_rows
from lstmgui.training.run import Run


def export_continuation(path: Path, column: str, found: Continuation) -> None:
    headings = ["row" if found.times is None else "date", column]
    write_rows(path, [headings, *zip(found.labels, map(_rounded, found.values.tolist()), strict=True)])


def export_forecasts(
    path: Path, run: Run, report: Report = unwatched, steps: int = 0, other: Series | None = None
) -> None:
    codec = series_codec(run.material)
    T = run.settings.T
    if other:
        _check_not_replaced(other, path)
        codec = codec.ending_as(other)
    following = continuation(Recurrent(run.model, codec, T), codec, steps or codec.usual_steps(T))
    dataset = run.dataset if other is None and run.material.corpus else None
    if isinstance(dataset, SeriesDataset):
        found = dataset.one_step(run.model, dataset.all_rows(), report)
        export_one_step(path, dataset.series, found, parts_at(found.rows, dataset.split), following)
    else:
        export_continuation(path, codec.column, following)


def _check_not_replaced(table: Series, path: Path) -> None:
    with suppress(OSError):  # either may not exist
        if table.source.path and path.samefile(table.source.path):
            raise UserError(tr("{name} is the table being continued. Choose another name.", name=path.name))


def export_one_step(
    path: Path, series: Series, found: OneStep, parts: Array, following: Continuation | None = None
) -> None:
    """`parts` says what each row is to the model. A missing value is left blank."""
    headings = ["row" if series.times is None else "date", series.names[0]]
    headings += ["forecast", "last_value", "linear", "seasonal", "part"]
    columns = (
        series.labels(found.rows),
        map(_blank_if_missing, found.truth.tolist()),
        map(_rounded, found.network.tolist()),
        found.last_value.tolist(),
        map(_rounded, found.linear.tolist()),
        map(_blank_if_missing, found.seasonal.tolist()),
        parts.tolist(),
    )
    later = zip(following.labels, following.values.tolist(), strict=True) if following else ()
    future = ((label, "", _rounded(value), "", "", "", "future") for label, value in later)
    write_rows(path, chain([headings], zip(*columns, strict=True), future))


def _blank_if_missing(value: float) -> float | str:
    return "" if math.isnan(value) else value


def _rounded(value: float) -> float:
    return float(f"{value:.10g}")
