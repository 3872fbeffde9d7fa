"""What the commands do with a series."""

from argparse import Action, ArgumentParser, Namespace
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from lstmgui.cli import options, output
from lstmgui.errors import UserError
from lstmgui.forecasting import Recurrent, Scores, continuation
from lstmgui.forecasting.parts import TRAINING, UNKNOWN, parts_at, parts_in_another_table
from lstmgui.generation import too_large
from lstmgui.i18n import tr
from lstmgui.limits import MAX_FORECAST_STEPS
from lstmgui.progress import Cancelled, Report
from lstmgui.storage.forecasts import export_continuation, export_one_step
from lstmgui.text.reading import DATE_ORDERS, DECIMAL_MARKS, Reading
from lstmgui.text.series import HELD_OUT_SHARE, Series
from lstmgui.text.source import Source
from lstmgui.training.datasets.series import SeriesDataset
from lstmgui.training.material import Material
from lstmgui.training.other_table import read_other_table
from lstmgui.training.run import Run
from lstmgui.training.stopping import stopping_note, stopping_point

HEAD_VALUES = 200
_ONLY_FOR_SERIES = ("input", "inputs", "where", "dates", "decimal")
_ONLY_FOR_TOKENS = (
    "tokenizer",
    "max_tokens",
    "max_vocabulary",
    "prompt",
    "temperature",
    "skip",
    "beam",
    "stop",
    "count",
    "lines",
)


class _AddLine(Action):
    def __call__(self, parser: ArgumentParser, namespace: Namespace, value: Any, option: Any = None) -> None:
        setattr(namespace, self.dest, f"{getattr(namespace, self.dest) or ''}\n{value}".strip())


def add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(tr("reading a series")).add_argument
    add(
        "--inputs",
        type=lambda names: tuple(filter(None, map(str.strip, names.split(",")))),
        metavar="A,B",
        help=tr("more columns to read"),
    )
    add(
        "--where",
        action=_AddLine,
        metavar="COLUMN=VALUE",
        help=tr("read only these rows; repeatable. With all, rows that share a date are one series"),
    )
    add("--sheet", metavar="NAME", help=tr("the sheet of a workbook"))
    add("--dates", choices=DATE_ORDERS, help=tr("how to read a date such as 01/02/2024"))
    add("--decimal", choices=DECIMAL_MARKS, help=tr("the decimal mark of a number such as 1,234"))


def check_options(arguments: Namespace, is_series: bool, name: str) -> None:
    """An option that would do nothing is refused."""
    for option in _ONLY_FOR_TOKENS if is_series else _ONLY_FOR_SERIES:
        if getattr(arguments, option, None) not in (None, "", "auto", []):
            values = {"option": "--" + option.replace("_", "-"), "name": name}
            if is_series:
                raise UserError(tr("{option} is for text, and {name} is a series. Leave it out.", **values))
            raise UserError(tr("{option} is for a series, and {name} is read as text.", **values))


def describe(series: Series, as_json: bool) -> None:
    head, dated = series.values[:HEAD_VALUES, 0].tolist(), series.times is not None
    first, last = series.labels([0, series.rows - 1]) if dated else (None, None)
    result = {
        "column": series.names[0],
        "inputs": series.names[1:] if as_json else ", ".join(series.names[1:]) or None,
        "rows": series.rows,
        "missing": series.missing,
        "first": first,
        "last": last,
        "encoding": series.reading.encoding,
    }
    more = {"notes": series.notes, "head": head} if as_json else {"head": " ".join(f"{x:.10g}" for x in head)}
    output.say_result(result | more, as_json)


def iterations_to_train(run: Run, report: Report) -> int:
    with suppress(Cancelled):
        stop = stopping_point(run, report)
        output.note(stopping_note(stop) + " " + tr("To choose for yourself, give --iterations."))
        return max(stop - run.iteration, 0)
    return 0


def summary(run: Run, report: Report) -> dict[str, object]:
    """Beside what `train` says of every run."""
    dataset = run.dataset
    assert isinstance(dataset, SeriesDataset)
    result = {"column": dataset.format.column, "predict": dataset.format.predicts}
    result |= {"rows": dataset.series.rows, "missing": dataset.series.missing}  # type: ignore[dict-item]
    with suppress(Cancelled):
        return result | _scores(run, dataset.one_step(run.model, report=report).scores, "valid_")
    return dict(result)


def _scores(run: Run, scores: Scores, prefix: str = "") -> dict[str, object]:
    return {
        f"{prefix}rows": scores.rows,
        f"{prefix}rmse": scores.network,
        "last_value_rmse": scores.last_value,
        "linear_rmse": scores.linear,
        "seasonal_rmse": scores.seasonal,
        "period": scores.period.title if scores.period else None,
        "verdict": scores.verdict(tr(run.model.cell.title)),
    }


def evaluate(run: Run, material: Material, arguments: Namespace) -> None:
    """The end of the table, so that the linear model has the rest to be fitted to."""
    own = run.settings.valid_fraction
    settings = options.changed_settings(run.settings, arguments)
    settings = replace(settings, valid_fraction=arguments.valid_fraction or own or HELD_OUT_SHARE)
    dataset = SeriesDataset(settings, material)
    forecast = dataset.one_step(run.model)
    if not forecast.scores.rows:
        raise UserError(tr("The end of {name} has no values to score.", name=material.text.name))
    _check_finite(forecast.network)
    # The model's own split says what a row is, and the share that is scored does not.
    if _is_own_table(run, material):
        split = dataset.series.training_rows(own)
        parts, judged = parts_at(forecast.rows, split), dataset.split == split
    else:
        assert run.material.series
        parts = parts_in_another_table(dataset.series, forecast.rows, run.material.series, own)
        judged = TRAINING not in parts
    forecast = replace(forecast, judged=judged)
    _say_if_flattered(parts)
    if arguments.output:
        options.check_replaceable(arguments)
        export_one_step(arguments.output, dataset.series, forecast, parts)
    result = {"column": dataset.series.names[0], "loss": dataset.score(run.model).loss}
    output.say_result(result | _scores(run, forecast.scores), arguments.json)


def _is_own_table(run: Run, material: Material) -> bool:
    own, given = run.material.text, material.text
    same_rows = (given.reading.column, given.reading.where) == (own.reading.column, own.reading.where)
    return same_rows and given.sha256 == own.sha256


def _say_if_flattered(parts: np.ndarray) -> None:
    if TRAINING in parts:
        output.note(tr("The model was trained on some of these rows, so its score flatters it."))
    elif UNKNOWN in parts:
        output.note(tr("This is not the model's table. If it repeats training rows, the score is too good."))


def add_input(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--input", metavar="TABLE", help=tr("for a series: go on from the end of this table"))
    add("--column", metavar="NAME", help=tr("its column to forecast, if that has another heading"))
    add("--encoding", metavar="NAME", help=tr("such as utf-8 or cp932; detected if not given"))
    add_reading(parser)


def check_input(run: Run, arguments: Namespace) -> None:
    """The options that say how to read a table need one."""
    check_options(arguments, bool(run.material.series), run.material.text.name)
    if arguments.input is None and (fields := options.given(arguments, Reading)):
        raise UserError(tr("{option} needs a table. Give it with --input.", option=f"--{next(iter(fields))}"))


def generate(run: Run, source: Source | None, arguments: Namespace) -> None:
    """On from the end of `source` or, without one, of the model's own table."""
    form = run.material.series
    assert form
    if source:
        table = read_other_table(run, source, options.given(arguments, Reading))
        for note in table.notes:
            output.note(note)
        form = form.ending_as(table)
    steps = form.usual_steps(run.settings.T) if arguments.length is None else arguments.length
    if steps > MAX_FORECAST_STEPS:
        raise UserError(
            tr("A forecast goes {most:,} steps at most. Lower --length.", most=MAX_FORECAST_STEPS)
        )
    found = continuation(Recurrent(run.model, form, run.settings.T), form, steps)
    _check_finite(found.values)
    if len(form.scales) > 1:
        output.note(tr("The other columns are taken to stay at their last values."))
    if arguments.output:
        options.check_replaceable(arguments)
        export_continuation(arguments.output, form.column, found)
    if arguments.json:
        dates = None if found.times is None else found.labels
        output.say_json({"column": form.column, "values": found.values.tolist(), "dates": dates})
    else:
        output.say("\n".join(f"{at}\t{x:.6g}" for at, x in zip(found.labels, found.values, strict=True)))


def _check_finite(values: np.ndarray) -> None:
    if not np.isfinite(values).all():
        raise too_large()
