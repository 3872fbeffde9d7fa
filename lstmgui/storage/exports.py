"""A run's curves as CSV, and one recorded iteration as .npz."""

import csv
import io
import math
from pathlib import Path
from typing import Any

import numpy as np

from lstmgui.stepping.trace import Trace
from lstmgui.storage.atomic import replacing, write_atomically
from lstmgui.training.run import Run


def export_history(path: Path, run: Run) -> None:
    """One row for each iteration at which either curve has a point; a blank is a value not measured."""
    curves = {"": run.state.history, "valid_": run.state.held_out}
    rows: dict[int, dict[str, float]] = {}
    for prefix, table in curves.items():
        for iteration, span, *values in table.rows.tolist():
            row = rows.setdefault(int(iteration), {"iteration": int(iteration)})
            row[f"{prefix}span"] = int(span)
            named = zip(table.columns[2:], values, strict=True)
            row |= {prefix + column: value for column, value in named if not math.isnan(value)}
    columns = [prefix + column for prefix, table in curves.items() for column in table.columns[1:]]
    text = io.StringIO()
    writer = csv.DictWriter(text, ["iteration", *columns])
    writer.writeheader()
    writer.writerows(rows[iteration] for iteration in sorted(rows))
    write_atomically(path, text.getvalue().encode())


def export_trace(path: Path, trace: Trace) -> None:
    cell, batch = trace.model.cell, trace.batch
    arrays: dict[str, Any] = {"xs": batch.xs, "ts": batch.ts, "loss": np.float64(trace.loss)}
    if batch.scored is not None:
        arrays["scored"] = batch.scored
    arrays |= {f"{state}0": trace.state[state] for state in cell.states}
    arrays |= {name: trace.series(name) for name in (*cell.signals, *(f"d{state}" for state in cell.states))}
    arrays |= {f"grad.{name}": gradient for name, gradient in trace.gradients.items()}
    with replacing(path) as file:
        np.savez(file, **arrays)
