"""Following one loss's gradient back through time. The backward pass is linear, so the parts add up."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lstmgui.nn.description import Values
from lstmgui.nn.functions import Array
from lstmgui.progress import Report, unwatched
from lstmgui.stepping.trace import Trace


def follow(
    trace: Trace, rows: Array, sources: Array, report: Report = unwatched
) -> Iterator[tuple[int, Values]]:
    """Worker k follows only the loss of rows[k] at step sources[k]. Yields each step's values, last first.

    It runs in float64, where a vanishing gradient lasts far longer before it rounds to 0.
    """
    cell = trace.cell
    forward = ["x", *(f"{state}_prev" for state in cell.states), *(q.name for q in cell.forward.computes)]
    weights = {weight.name: trace.steps[0][weight.name].astype(np.float64) for weight in cell.weights}
    future = {f"d{state}_future": np.zeros((len(rows), trace.sizes["H"])) for state in cell.states}
    for t in range(int(sources.max()), -1, -1):
        report(1 - t / trace.T)
        step = trace.steps[t]
        workers = {name: step[name][rows].astype(np.float64) for name in forward}
        dh_out = np.where((sources == t)[:, None], step.dh_out[rows], 0).astype(np.float64)
        s = trace.rerun("dh", t, **workers, **weights, **future, dh_out=dh_out)
        future = {f"d{state}_future": s[f"d{state}_prev"] for state in cell.states}
        yield t, s


@dataclass(frozen=True, eq=False)
class Flow:
    """For one row. Entry [source, t] is about the loss at `source`, seen at step t; NaN where t is later."""

    sizes: dict[str, Array]  # (T,T) the length of dh and dc
    kept: Array | None  # (T,T) the product of the forget gates in between, as a mean over the units
    mismatch: float  # how far the sum of the parts is from the whole dh, relative to it


def flow(trace: Trace, row: int, report: Report = unwatched) -> Flow:
    T, cell = trace.T, trace.cell
    sizes = {f"d{state}": np.full((T, T), np.nan) for state in cell.states}
    kept, product = np.full((T, T), np.nan), np.ones((T, trace.sizes["H"]))
    whole = trace.series("dh")[row]
    added = np.zeros(whole.shape)
    for t, s in follow(trace, np.full(T, row), np.arange(T), report):
        for name, size in sizes.items():
            size[t:, t] = np.linalg.norm(s[name][t:], axis=1)
        added[t] = s.dh.sum(axis=0)
        if cell.keep_gate:
            kept[t:, t] = product[t:].mean(axis=1)
            product[t:] *= s[cell.keep_gate][t:]
    mismatch = np.linalg.norm(added - whole) / (np.linalg.norm(added) or 1)
    return Flow(sizes, kept if cell.keep_gate else None, float(mismatch))


def last_scored(trace: Trace, row: int | None = None) -> int:
    """The last timestep whose loss counts, in one row or in any."""
    counted = trace.series("counted")
    times = np.flatnonzero(counted.any(axis=0) if row is None else counted[row])
    return int(times[-1]) if len(times) else trace.T - 1


def by_distance(trace: Trace, report: Report = unwatched) -> Array:
    """The length of the last loss's gradient in the whole state of all rows, 0, 1, 2... steps back."""
    sources = np.full(trace.N, last_scored(trace))
    # Measured where the state is handed on, since dc within a step counts dh a second time.
    return np.array(
        [
            np.linalg.norm([s.dh, *(s[f"d{state}_future"] for state in trace.cell.states[1:])])
            for _, s in follow(trace, np.arange(trace.N), sources, report)
        ]
    )
