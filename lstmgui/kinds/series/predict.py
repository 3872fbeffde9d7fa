"""Forecasting on from the end of a table: the model's own, or another."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lstmgui.data.material import Material
from lstmgui.data.request import Request
from lstmgui.data.result import Result
from lstmgui.errors import UserError
from lstmgui.flags import option
from lstmgui.i18n import mark, tr
from lstmgui.kinds.series.codec import series_codec
from lstmgui.kinds.series.corpus import Series
from lstmgui.kinds.series.csv_files import export_continuation
from lstmgui.kinds.series.forecasts import continuation
from lstmgui.kinds.series.methods import Recurrent
from lstmgui.limits import MAX_FORECAST_STEPS
from lstmgui.progress import Report, unwatched
from lstmgui.readers.source import Source
from lstmgui.storage.naming import source_named
from lstmgui.tokens.sampling import too_large
from lstmgui.training.run import Run


@dataclass(frozen=True, kw_only=True)
class ForecastRequest(Request):
    input: Source | None = option(
        None, "--input", mark("a table to go on from, or a file to label"), source_named, metavar="FILE"
    )
    # How to read `input`, where that differs from how the model's table was read.
    reading: Mapping[str, Any] = field(default_factory=dict)


def forecast_on(run: Run, request: ForecastRequest) -> Result:
    codec = series_codec(run.material)
    notes: list[str] = []
    if request.input:
        table = read_other_table(run, request.input, request.reading)
        codec = codec.ending_as(table)
        notes += table.notes
    steps = codec.usual_steps(run.settings.T) if request.length is None else request.length
    if steps > MAX_FORECAST_STEPS:
        raise UserError(
            tr("A forecast goes {most:,} steps at most. Lower --length.", most=MAX_FORECAST_STEPS)
        )

    found = continuation(Recurrent(run.model, codec, run.settings.T), codec, steps)
    if not np.isfinite(found.values).all():
        raise too_large()
    if len(codec.scales) > 1:
        notes.append(tr("The other columns are taken to stay at their last values."))
    dates = None if found.times is None else found.labels
    lines = (f"{label}\t{value:.6g}" for label, value in zip(found.labels, found.values, strict=True))
    return Result(
        {"column": codec.column, "values": found.values.tolist(), "dates": dates},
        notes,
        for_people="\n".join(lines),
        write_csv=lambda path: export_continuation(path, codec.column, found),
    )


def read_other_table(
    run: Run, source: Source, asked: Mapping[str, Any], report: Report = unwatched
) -> Series:
    """The columns that the model reads. `asked` replaces options of its reading."""
    reading = run.material.text.reading.for_another_file().changed(dict(asked))
    table = Material.read(source, reading, run.material, report).corpus
    assert isinstance(table, Series)
    needed = run.settings.T + 1
    rows = table.end - table.first
    if rows < needed:
        message = tr(
            "This model forecasts from the last {needed} rows, and {name} has only {rows}. Add earlier rows.",
            needed=needed,
            name=source.name,
            rows=rows,
        )
        raise UserError(message)
    return table
