"""What a lesson can ask of a forecaster, in the table's units. docs/lessons.md lists these too."""

from collections.abc import Callable

import numpy as np

from lstmgui.kinds.series.dataset import SeriesDataset, series_dataset
from lstmgui.kinds.series.forecasts import OneStep
from lstmgui.kinds.series.outlook import Outlook, horizon_of, outlook
from lstmgui.lessons.facts import Facts, Unmeasurable, kept
from lstmgui.nn.functions import Array


def _table(facts: Facts) -> SeriesDataset:
    if facts.run.material.corpus is None:
        raise Unmeasurable
    return series_dataset(facts.run)


@kept
def _forecast(facts: Facts) -> OneStep:
    """Of the held-out rows."""
    return _table(facts).one_step(facts.run.model, report=facts.report)


def _horizon(facts: Facts) -> int:
    return horizon_of(facts.run, facts.writing)


@kept
def _outlook(facts: Facts) -> Outlook:
    return outlook(facts.run, _horizon(facts), facts.report)


def _error(method: str) -> Callable[..., float]:
    """As Train scores it or, with `ahead`, as Generate plots it."""

    def error(facts: Facts, ahead: float | None = None) -> float:
        if ahead is None:
            return float(getattr(_forecast(facts).scores, method))
        errors = _outlook(facts).errors.get(method, ())
        if ahead not in range(1, len(errors) + 1):
            raise Unmeasurable
        return float(errors[int(ahead) - 1])

    return error


def _known(values: Array) -> Array:
    if not len(values := values[~np.isnan(values)]):
        raise Unmeasurable
    return values


def _moves(facts: Facts) -> tuple[Array, Array]:
    """From the last value: to the forecast, and to the truth."""
    found = _forecast(facts)
    return found.network - found.last_value, found.truth - found.last_value


def _right_direction(facts: Facts) -> float:
    foreseen, real = _moves(facts)
    return float((_known((foreseen * real)[real != 0]) > 0).mean())


def _training_error(facts: Facts) -> float:
    dataset = _table(facts)
    rows = dataset.all_rows()
    return dataset.one_step(facts.run.model, rows[rows < dataset.split], facts.report).scores.network


SERIES_MEASURES: dict[str, Callable[..., float]] = {
    "D": lambda facts: len(_table(facts).codec.inputs),
    "training_rows": lambda facts: _table(facts).split,
    "held_out_rows": lambda facts: _table(facts).series.end - _table(facts).split,
    "training_peak": lambda facts: float(_table(facts).targets().max()),
    "held_out_peak": lambda facts: float(_known(_forecast(facts).truth).max()),
    "held_out_mean": lambda facts: float(_known(_forecast(facts).truth).mean()),
    "on_changes": lambda facts: int(_table(facts).codec.scales[0].changes),
    "scale_mean": lambda facts: _table(facts).codec.scales[0].mean,
    "scale_spread": lambda facts: _table(facts).codec.scales[0].spread,
    "rmse": _error("network"),
    "last_value_rmse": _error("last_value"),
    "linear_rmse": _error("linear"),
    "training_rmse": _training_error,
    "beats_last_value": lambda facts: int(_forecast(facts).scores.beside_last_value == "better"),
    "bias": lambda facts: float(_known(_forecast(facts).network - _forecast(facts).truth).mean()),
    "from_last_value": lambda facts: float(np.sqrt(np.square(_known(_moves(facts)[0])).mean())),
    "right_direction": _right_direction,
    "horizon": _horizon,
}
