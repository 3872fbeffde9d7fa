"""Forecasts as CSV, with their dates."""

import math
from pathlib import Path

from lstmgui.forecasting import Continuation, OneStep
from lstmgui.storage.csv_file import write_rows
from lstmgui.text.series import Series


def export_continuation(path: Path, column: str, found: Continuation) -> None:
    headings = ["row" if found.times is None else "date", column]
    write_rows(path, [headings, *zip(found.labels, map(_rounded, found.values.tolist()), strict=True)])


def export_one_step(path: Path, series: Series, found: OneStep, split: int) -> None:
    """Rows from `split` on are marked as held out. A missing value is left blank."""
    headings = ["row" if series.times is None else "date", series.names[0]]
    headings += ["forecast", "last_value", "linear", "held_out"]
    columns = (
        series.labels(found.rows),
        ("" if math.isnan(value) else value for value in found.truth.tolist()),
        map(_rounded, found.network.tolist()),
        found.last_value.tolist(),
        map(_rounded, found.linear.tolist()),
        (found.rows >= split).astype(int).tolist(),
    )
    write_rows(path, [headings, *zip(*columns, strict=True)])


def _rounded(value: float) -> float:
    return float(f"{value:.10g}")
