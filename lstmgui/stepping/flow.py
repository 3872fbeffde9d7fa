"""Following one loss's gradient back through time. The backward pass is linear, so the parts add up."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lstmgui.nn.description import Values
from lstmgui.nn.functions import Array
from lstmgui.nn.interpreter import backward, hook_at
from lstmgui.nn.network import Block, Ref
from lstmgui.progress import Report, unwatched
from lstmgui.stepping.trace import Trace


def follow(
    trace: Trace, block: str, rows: Array, sources: Array, report: Report = unwatched
) -> Iterator[tuple[int, Values]]:
    """Worker k follows only the loss of rows[k] at step sources[k]. Yields the block's values, last first.

    It runs in float64, where a vanishing gradient lasts far longer before it rounds to 0.
    """
    network = trace.network
    constants = {
        each: {symbol: W.astype(np.float64) for symbol, W in trace.model.weights_of(each).items()}
        | each.sizes(trace.model.sizes)
        for each in network.blocks.values()
        if each.layer.backward.computes and each is not network.output
    }

    def values_at(each: Block, t: int) -> Values:
        recorded, layer = trace.steps[each.name][t], each.layer
        if each is network.output:
            starts = {
                d: np.where((sources == t)[:, None], recorded[d][rows], 0) for d in layer.inputs.values()
            }
            return Values(**{name: _widened(gradient) for name, gradient in starts.items()})
        names = (*each.links, *(f"{z}_prev" for z in layer.states), *layer.forward.names)
        workers = {name: _widened(recorded[name][rows]) for name in names if name in recorded}
        return Values(hook_at(trace.intervene, each.name, t)).with_constants(
            workers | constants.get(each, {})
        )

    for each, t, s in backward(network, trace.batch.take(rows), values_at, from_losses=False):
        report(1 - t / trace.length(each.name))
        if each.name == block and not (_scored_beside(trace, block) and t > sources.max()):
            yield t, s


def _widened(array: Array) -> Array:
    return array.astype(np.float64) if array.dtype.kind == "f" else array


def _scored_beside(trace: Trace, block: str) -> bool:
    """Does the block run in the phase that has the losses?"""
    return trace.network.phase_of[block] is trace.network.phases[-1]


@dataclass(frozen=True, eq=False)
class Flow:
    """For one row. Entry [source, t] is about the loss at `source`, seen at step t; NaN where t is later."""

    sizes: dict[str, Array]  # (T,T) the length of dh and dc
    kept: Array | None  # (T,T) the product of the forget gates in between, as a mean over the units
    mismatch: float  # how far the sum of the parts is from the whole dh, relative to it


def flow(trace: Trace, block: str, row: int, report: Report = unwatched) -> Flow:
    """At one of the network's cells."""
    T, cell, shape = trace.T, trace.cell, (trace.T, trace.length(block))
    sizes = {f"d{state}": np.full(shape, np.nan) for state in cell.states}
    kept, product = np.full(shape, np.nan), np.ones((T, trace.sizes["H"]))
    whole = trace.series(Ref(block, "dh"))[row]
    added = np.zeros(whole.shape)
    for t, s in follow(trace, block, np.full(T, row), np.arange(T), report):
        later = slice(t if _scored_beside(trace, block) else 0, None)
        for name, size in sizes.items():
            size[later, t] = np.linalg.norm(s[name][later], axis=1)
        added[t] = s.dh.sum(axis=0)
        if cell.keep_gate:
            kept[later, t] = product[later].mean(axis=1)
            product[later] *= s[cell.keep_gate][later]
    mismatch = np.linalg.norm(added - whole) / (np.linalg.norm(added) or 1)
    return Flow(sizes, kept if cell.keep_gate else None, float(mismatch))


def last_scored(trace: Trace, row: int | None = None) -> int:
    """The last timestep whose loss counts, in one row or in any."""
    counted = trace.batch.counted
    times = np.flatnonzero(counted.any(axis=0) if row is None else counted[row])
    return int(times[-1]) if len(times) else trace.T - 1


def by_distance(trace: Trace, block: str, report: Report = unwatched) -> Array:
    """The length of the last loss's gradient in a cell's whole state, in all rows, 0, 1, 2... steps back."""
    sources = np.full(trace.N, last_scored(trace))
    # Measured where the state is handed on, since dc within a step counts dh a second time.
    return np.array(
        [
            np.linalg.norm([s.dh, *(s[f"d{state}_future"] for state in trace.cell.states[1:])])
            for _, s in follow(trace, block, np.arange(trace.N), sources, report)
        ]
    )
