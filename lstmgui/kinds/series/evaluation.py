"""A forecaster's errors beside the baselines', as the commands report them."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from lstmgui.data.material import Material
from lstmgui.data.result import Result
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.series.codec import HELD_OUT_SHARE, series_codec
from lstmgui.kinds.series.csv_files import export_one_step
from lstmgui.kinds.series.dataset import SeriesDataset, series_dataset
from lstmgui.kinds.series.parts import TRAINING, UNKNOWN, parts_at, parts_in_another_table
from lstmgui.kinds.series.reading import SeriesReading
from lstmgui.kinds.series.scores import Scores
from lstmgui.nn.functions import Array
from lstmgui.progress import Cancelled, Report
from lstmgui.tokens.sampling import too_large
from lstmgui.training.run import Run


def training_summary(run: Run, report: Report) -> dict[str, Any]:
    dataset = series_dataset(run)
    values: dict[str, Any] = {
        "column": dataset.codec.column,
        "predict": dataset.codec.predicts,
        "rows": dataset.series.rows,
        "missing": dataset.series.missing,
    }
    with suppress(Cancelled):
        values |= _errors(run, dataset.one_step(run.model, report=report).scores, "valid_")
    return values


def score_table(run: Run, material: Material, settings: Settings) -> Result:
    """The end of the table, so that the linear model has the rest to be fitted to."""
    own_share = run.settings.valid_fraction
    share = settings.valid_fraction or own_share or HELD_OUT_SHARE
    dataset = SeriesDataset(replace(settings, valid_fraction=share), material)
    forecast = dataset.one_step(run.model)
    if not forecast.scores.rows:
        raise UserError(tr("The end of {name} has no values to score.", name=material.text.name))
    if not np.isfinite(forecast.network).all():
        raise too_large()

    # The model's own split says what a row is, and the share that is scored does not.
    if _is_own_table(run, material):
        split = dataset.series.training_rows(own_share)
        parts = parts_at(forecast.rows, split)
        judged = dataset.split == split
    else:
        parts = parts_in_another_table(dataset.series, forecast.rows, series_codec(run.material), own_share)
        judged = TRAINING not in parts
    forecast = replace(forecast, judged=judged)

    values = {"column": dataset.series.names[0], "loss": dataset.score(run.model).loss}
    return Result(
        values | _errors(run, forecast.scores),
        _notes_on_flattery(parts),
        write_csv=lambda path: export_one_step(path, dataset.series, forecast, parts),
    )


def _errors(run: Run, scores: Scores, prefix: str = "") -> dict[str, Any]:
    return {
        f"{prefix}rows": scores.rows,
        f"{prefix}rmse": scores.network,
        "last_value_rmse": scores.last_value,
        "linear_rmse": scores.linear,
        "seasonal_rmse": scores.seasonal,
        "period": scores.period.title if scores.period else None,
        "verdict": scores.verdict(tr(run.model.cell.title)),
    }


def _is_own_table(run: Run, material: Material) -> bool:
    own = run.material.text
    given = material.text
    assert isinstance(own.reading, SeriesReading) and isinstance(given.reading, SeriesReading)
    same_rows = (given.reading.column, given.reading.where) == (own.reading.column, own.reading.where)
    return same_rows and given.sha256 == own.sha256


def _notes_on_flattery(parts: Array) -> list[str]:
    if TRAINING in parts:
        return [tr("The model was trained on some of these rows, so its score flatters it.")]
    if UNKNOWN in parts:
        return [tr("This is not the model's table. If it repeats training rows, the score is too good.")]
    return []
