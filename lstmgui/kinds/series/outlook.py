"""A series continued past its end, and how wrong such continuations were on the held-out rows."""

from dataclasses import dataclass

import numpy as np

from lstmgui.data.writing import Writing
from lstmgui.kinds.series.codec import SeriesCodec, series_codec
from lstmgui.kinds.series.corpus import Series
from lstmgui.kinds.series.dataset import SeriesDataset
from lstmgui.kinds.series.forecasts import Continuation, continuation, error_by_horizon
from lstmgui.kinds.series.methods import LastValue, Method, Recurrent
from lstmgui.limits import MAX_FORECAST_STEPS
from lstmgui.nn.functions import Array
from lstmgui.progress import Report, unwatched
from lstmgui.training.run import Run

FEWEST_STARTS = 10
MOST_STARTS = 1000
MOST_FORECASTS = 20_000  # of one method: starts × steps


@dataclass(frozen=True, eq=False)
class Outlook:
    """By method, as `Scores` names them. Without the table there is only the network, and no error."""

    run: Run
    table: Series | None  # the one that is continued
    ahead: dict[str, Continuation]
    errors: dict[str, Array]  # the RMSE 1, 2, … steps ahead
    starts: int  # how many held-out rows those start from


def _codec(run: Run, other: Series | None) -> SeriesCodec:
    codec = series_codec(run.material)
    return codec.ending_as(other) if other else codec


def horizon_of(run: Run, writing: Writing, other: Series | None = None) -> int:
    return min(writing.horizon or _codec(run, other).usual_steps(run.settings.T), MAX_FORECAST_STEPS)


def outlook(run: Run, steps: int, report: Report = unwatched, other: Series | None = None) -> Outlook:
    """On from the end of `other`, if it is given. The errors are always those on the model's own table."""
    codec = _codec(run, other)
    dataset = run.dataset if run.material.corpus else None
    table = other
    methods: dict[str, Method] = {"network": Recurrent(run.model, codec, run.settings.T)}
    if isinstance(dataset, SeriesDataset):
        methods |= {"last_value": LastValue(), "linear": dataset.linear}
        table = other or dataset.series
    ahead = {name: continuation(method, codec, steps, report) for name, method in methods.items()}
    if not (isinstance(dataset, SeriesDataset) and dataset.held_out_targets):
        return Outlook(run, table, ahead, {}, 0)
    # The same starts at every horizon, or the curve would compare easy rows with hard ones.
    rows = dataset.held_out_rows()
    reach = min(steps, max(1, len(rows) // 2))
    rows = rows[: len(rows) - reach + 1]
    most = max(FEWEST_STARTS, min(MOST_STARTS, MOST_FORECASTS // reach))
    rows = np.sort(np.random.default_rng(0).permutation(rows)[:most])  # evenly spaced ones would ripple
    errors = {
        name: error_by_horizon(each, dataset.series, rows, reach, report) for name, each in methods.items()
    }
    return Outlook(run, table, ahead, errors, len(rows))
