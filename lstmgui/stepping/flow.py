"""Following one loss's gradient back through time. The backward pass is linear, so the parts add up."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.cells import Cell
from lstmgui.nn.description import Values
from lstmgui.nn.functions import Array
from lstmgui.nn.interpreter import backward, hook_at
from lstmgui.nn.network import Block, Ref
from lstmgui.progress import Report, unwatched
from lstmgui.stepping.trace import Trace

# The work grows with the cube of H. Each of these takes a second or two.
MOST_UNITS_FOR_JACOBIANS = 256
MOST_UNITS_FOR_EIGENVALUES = 1024


def follow(
    trace: Trace, block: str, rows: Array, sources: Array, report: Report = unwatched
) -> Iterator[tuple[int, Values]]:
    """Worker k follows only the loss of rows[k] at step sources[k]. Yields the block's values, last first.

    It runs in float64, where a vanishing gradient lasts far longer before it rounds to 0.
    """
    network = trace.network
    constants = {
        each: _constants(trace, each)
        for each in network.blocks.values()
        if each.layer.backward.computes and each is not network.output
    }

    def values_at(each: Block, t: int) -> Values:
        recorded = trace.steps[each.name][t]
        layer = each.layer
        if each is network.output:
            starts = {
                d: np.where((sources == t)[:, None], recorded[d][rows], 0) for d in layer.inputs.values()
            }
            return Values(**{name: _widened(gradient) for name, gradient in starts.items()})
        workers = _forward_values(trace, each, t, rows)
        return Values(hook_at(trace.intervene, each.name, t)).with_constants(
            workers | constants.get(each, {})
        )

    for each, t, s in backward(network, _batch_of(trace, rows, sources), values_at, from_losses=False):
        report(1 - t / trace.length(each.name))
        if each.name == block and _reaches(trace, block, sources, t).any():
            yield t, s


def _batch_of(trace: Trace, rows: Array, sources: Array) -> Batch:
    """A gradient that reaches a last state from outside counts as the loss of the step where it enters."""
    batch = trace.batch.take(rows)
    own: dict[str, Array] = {}
    for cell in trace.network.cells:
        enters = trace.network.sweep_of[cell.name].last_steps(batch) == sources
        own |= {name: np.where(enters[:, None], batch[name], 0) for name in cell.ends.values()}
    return batch.with_arrays(own)


def _constants(trace: Trace, block: Block) -> dict[str, Any]:
    weights = {symbol: _widened(W) for symbol, W in trace.model.weights_of(block).items()}
    return {**weights, **block.sizes(trace.model.sizes)}


def _forward_values(trace: Trace, block: Block, t: int, rows: Array) -> dict[str, Any]:
    recorded = trace.steps[block.name][t]
    layer = block.layer
    names = (*block.links, *(f"{z}_prev" for z in layer.states), *layer.forward.names)
    return {name: _widened(recorded[name][rows]) for name in names if name in recorded}


def _widened(array: Array) -> Array:
    return array.astype(np.float64) if array.dtype.kind == "f" else array


def _scored_beside(trace: Trace, block: str) -> bool:
    """Does the block run in the phase that has the losses?"""
    return trace.network.phase_of[block] is trace.network.phases[-1]


def _lies_behind(trace: Trace, block: str, sources: Array, t: int) -> Array:
    """For each loss: had the cell read step t by the time that it came to the loss?"""
    if not _scored_beside(trace, block):
        return np.ones(len(sources), bool)
    return (sources - t) * trace.network.sweep_of[block].direction >= 0


def _reaches(trace: Trace, block: str, sources: Array, t: int) -> Array:
    """For each loss: can its gradient get to step t? Below a top layer that reads both ways, all can."""
    network = trace.network
    if network.reads_both_ways and network.blocks[block] not in network.cells[-2:]:
        return np.ones(len(sources), bool)
    return _lies_behind(trace, block, sources, t)


@dataclass(frozen=True, eq=False)
class GradientFlow:
    """For one row. Entry [source, t] is about the loss at `source`, seen at step t; NaN where t is later."""

    sizes: dict[str, Array]  # (T,T) the length of dh and dc
    kept: Array | None  # (T,T) the product of the forget gates in between, as a mean over the units
    gains: Array  # (T,T) the factor by which going back through step t changed the whole state's gradient
    mismatch: float  # how far the sum of the parts is from the whole dh, relative to it


def flow(trace: Trace, block: str, row: int, report: Report = unwatched) -> GradientFlow:
    """Follow each loss's gradient back through one of the network's cells."""
    T = trace.T
    cell = trace.cell
    shape = (trace.T, trace.length(block))
    sizes = {f"d{state}": np.full(shape, np.nan) for state in cell.states}
    gains = np.full(shape, np.nan)
    kept = np.full(shape, np.nan)
    product = np.ones((T, trace.sizes["H"]))
    whole = trace.series(Ref(block, "dh"))[row]
    added = np.zeros(whole.shape)
    real = trace.real_steps(block, row)
    for t, s in follow(trace, block, np.full(T, row), np.arange(T), report):
        later = _reaches(trace, block, np.arange(T), t)
        for name, size in sizes.items():
            size[later, t] = np.linalg.norm(s[name][later], axis=1)
        going_in, coming_out = (
            np.linalg.norm(np.hstack(each), axis=1)[later]
            for each in (_state_gradient(cell, s), [s[f"d{state}_prev"] for state in cell.states])
        )
        with np.errstate(invalid="ignore"):
            gains[later, t] = coming_out / going_in
        added[t] = s.dh.sum(axis=0)
        if cell.keep_gate and real[t]:
            behind = _lies_behind(trace, block, np.arange(T), t)
            kept[behind, t] = product[behind].mean(axis=1)
            product[behind] *= s[cell.keep_gate][behind]
    mismatch = np.linalg.norm(added - whole) / (np.linalg.norm(added) or 1)
    return GradientFlow(sizes, kept if cell.keep_gate else None, gains, float(mismatch))


def _state_gradient(cell: Cell, s: Values) -> list[Array]:
    """The state's gradient between two steps. Within a step, dc would count dh a second time."""
    return [s.dh, *(s[f"d{state}_future"] for state in cell.states[1:])]


def jacobian_norms(trace: Trace, block: str, row: int, report: Report = unwatched) -> Array | None:
    """(T,) the most by which each step back can stretch a gradient: the 2-norm of ∂state / ∂state_prev."""
    cell = trace.cell
    H = trace.sizes["H"]
    T = trace.length(block)
    if H > MOST_UNITS_FOR_JACOBIANS:
        return None
    count = len(cell.states) * H
    norms = np.full(T, np.nan)
    constants = _constants(trace, trace.network.blocks[block])
    # Sent back through the cell, each row of the identity gives one row of the Jacobian.
    seeds = dict(
        zip((f"d{z}_future" for z in cell.states), np.hsplit(np.eye(count), len(cell.states)), strict=True)
    )
    for t in np.flatnonzero(trace.real_steps(block, row)).tolist():
        report(t / T)
        values = _forward_values(trace, trace.network.blocks[block], t, np.full(count, row))
        s = Values(hook_at(trace.intervene, block, t)).with_constants(values | constants | seeds)
        s.dh_out = np.zeros((count, H))
        cell.backward(s)
        jacobian = np.hstack([s[f"d{z}_prev"] for z in cell.states])
        if np.isfinite(jacobian).all():
            norms[t] = np.linalg.norm(jacobian, 2)
    return norms


def spectral_radius(trace: Trace, block: str) -> float | None:
    """Of Wh or, in a gated cell, of its columns for the candidate, which play the part of an RNN's Wh."""
    H = trace.sizes["H"]
    weights = trace.model.weights_of(trace.network.blocks[block])
    first = next((k * H for k, gate in enumerate(trace.cell.gates) if gate.low < 0), 0)
    square = weights["Wh"][:, first : first + H] if np.ndim(weights.get("Wh", 0)) == 2 else np.zeros(0)
    if (
        not trace.cell.gates_in_order
        or square.shape != (H, H)
        or H > MOST_UNITS_FOR_EIGENVALUES
        or not np.isfinite(square).all()
    ):
        return None
    return float(np.abs(np.linalg.eigvals(square.astype(np.float64))).max())


def last_scored(trace: Trace, row: int | None = None, backwards: bool = False) -> int:
    """The last timestep whose loss counts, in one row or in any. Read `backwards`, that is the leftmost."""
    counted = trace.batch.counted
    times = np.flatnonzero(counted.any(axis=0) if row is None else counted[row])
    if not len(times):
        return trace.T - 1
    return int(times[0 if backwards else -1])


def by_distance(trace: Trace, block: str, report: Report = unwatched) -> Array:
    """The length of the last loss's gradient in a cell's whole state, in all rows, 0, 1, 2... steps back."""
    sources = np.full(trace.N, last_scored(trace))
    steps = follow(trace, block, np.arange(trace.N), sources, report)
    sweep = trace.network.sweep_of[block]
    if not sweep.phase.mask:
        return np.array([np.linalg.norm(_state_gradient(trace.cell, s)) for _, s in steps])
    # The rows end at different timesteps, so each counts its steps back from its own end.
    ends = sweep.last_steps(trace.batch)
    squares = np.zeros(trace.length(block))
    for t, s in steps:
        real = trace.batch[sweep.phase.mask][:, t]
        by_row = np.square(np.hstack(_state_gradient(trace.cell, s))).sum(axis=1)
        np.add.at(squares, abs(ends[real] - t).astype(int), by_row[real])
    return np.sqrt(squares)
