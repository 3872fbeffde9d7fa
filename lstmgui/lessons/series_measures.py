"""What a lesson can ask of a forecaster, in the table's units. docs/lessons.md lists these too."""

from collections.abc import Callable

import numpy as np

from lstmgui.lessons.facts import Facts, Unmeasurable
from lstmgui.nn.functions import Array


def _error(method: str) -> Callable[..., float]:
    """As Train scores it or, with `ahead`, as Generate plots it."""

    def error(facts: Facts, ahead: float | None = None) -> float:
        if ahead is None:
            return float(getattr(facts.forecast.scores, method))
        errors = facts.outlook.errors.get(method, ())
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
    found = facts.forecast
    return found.network - found.last_value, found.truth - found.last_value


def _right_direction(facts: Facts) -> float:
    foreseen, real = _moves(facts)
    return float((_known((foreseen * real)[real != 0]) > 0).mean())


def _training_error(facts: Facts) -> float:
    dataset = facts.table
    rows = dataset.all_rows()
    return dataset.one_step(facts.run.model, rows[rows < dataset.split], facts.report).scores.network


SERIES_MEASURES: dict[str, Callable[..., float]] = {
    "D": lambda facts: len(facts.table.format.inputs),
    "training_rows": lambda facts: facts.table.split,
    "held_out_rows": lambda facts: facts.table.series.end - facts.table.split,
    "training_peak": lambda facts: float(facts.table.targets().max()),
    "held_out_peak": lambda facts: float(_known(facts.forecast.truth).max()),
    "held_out_mean": lambda facts: float(_known(facts.forecast.truth).mean()),
    "on_changes": lambda facts: int(facts.table.format.scales[0].changes),
    "scale_mean": lambda facts: facts.table.format.scales[0].mean,
    "scale_spread": lambda facts: facts.table.format.scales[0].spread,
    "rmse": _error("network"),
    "last_value_rmse": _error("last_value"),
    "linear_rmse": _error("linear"),
    "training_rmse": _training_error,
    "beats_last_value": lambda facts: int(facts.forecast.scores.beside_last_value == "better"),
    "bias": lambda facts: float(_known(facts.forecast.network - facts.forecast.truth).mean()),
    "from_last_value": lambda facts: float(np.sqrt(np.square(_known(_moves(facts)[0])).mean())),
    "right_direction": _right_direction,
    "horizon": lambda facts: facts.horizon,
}
