"""A run's curves as CSV, and one recorded iteration as .npz."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lstmgui.nn.functions import Array
from lstmgui.nn.network import Ref
from lstmgui.stepping.trace import Trace
from lstmgui.storage.atomic import replacing
from lstmgui.storage.csv_file import write_csv
from lstmgui.training.history import History
from lstmgui.training.run import Run


def export_history(path: Path, run: Run) -> None:
    """One row for each iteration at which either curve has a point; a blank is a value not measured."""
    write_csv(path, _history_columns(run), _history_rows(run))


def export_histories(path: Path, runs: Mapping[str, Run]) -> None:
    """One run after another, each named in the first column."""
    columns = dict.fromkeys(column for run in runs.values() for column in _history_columns(run))
    rows = ({"run": name, **row} for name, run in runs.items() for row in _history_rows(run))
    write_csv(path, ["run", *columns], rows)


def history_arrays(run: Run) -> dict[str, Array]:
    """The columns of `export_history`, with NaN for its blanks."""
    rows = _history_rows(run)
    return {name: np.array([row.get(name, math.nan) for row in rows]) for name in _history_columns(run)}


def _curves(run: Run) -> dict[str, History]:
    return {"": run.state.history, "valid_": run.state.held_out}


def _history_columns(run: Run) -> list[str]:
    curves = _curves(run).items()
    return ["iteration", *(prefix + column for prefix, curve in curves for column in curve.columns[1:])]


def _history_rows(run: Run) -> list[dict[str, float]]:
    rows: dict[int, dict[str, float]] = {}
    for prefix, curve in _curves(run).items():
        for iteration, span, *values in curve.rows.tolist():
            row = rows.setdefault(int(iteration), {"iteration": int(iteration)})
            row[f"{prefix}span"] = int(span)
            named = zip(curve.columns[2:], values, strict=True)
            row |= {prefix + column: value for column, value in named if not math.isnan(value)}
    return [rows[iteration] for iteration in sorted(rows)]


def export_trace(path: Path, trace: Trace) -> None:
    arrays = trace_arrays(trace)
    with replacing(path) as file:
        np.savez(file, **arrays)


def trace_arrays(trace: Trace) -> dict[str, Any]:
    cell = trace.model.cell
    batch = trace.batch
    arrays: dict[str, Any] = {"xs": batch.xs, "ts": batch.ts, "loss": np.float64(trace.loss)}
    if trace.network.pools:
        arrays["ts"] = batch.ts[:, 0]
    elif batch.scored is not None:
        arrays["scored"] = batch.scored
    over_time = (*cell.signals, *(f"d{z}" for z in cell.states))
    for block in trace.network.cells:
        first = trace.steps[block.name][-1 if block.backwards else 0]
        own = {f"{z}0": first[f"{z}_prev"] for z in cell.states}
        own |= {name: trace.series(Ref(block.name, name)) for name in over_time}
        arrays |= {f"{block.name}.{name}": array for name, array in own.items()}
        if not trace.network.has_decoder:
            arrays = own | arrays  # a bare name means the first layer
    arrays |= batch.more
    arrays |= {f"grad.{name}": gradient for name, gradient in trace.gradients.items()}
    trace.run.material.kind.finish_trace(trace, arrays)
    return arrays
