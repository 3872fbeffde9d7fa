"""What each unit does as a model reads a passage."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lstmgui.analysis.features import feature_values, titles_of
from lstmgui.analysis.passage import Passage
from lstmgui.nn.batch import Batch
from lstmgui.nn.cells.cell import Cell, Gate
from lstmgui.nn.functions import Array
from lstmgui.nn.interpreter import forward
from lstmgui.nn.model import Model
from lstmgui.progress import Report, unwatched

MARGIN = 0.1  # a gate this near an end of its range is saturated


@dataclass(frozen=True, eq=False)
class Activity:
    model: Model
    passage: Passage
    # By the cell's block: (L,H) for each gate and state, once each token has been read.
    layers: dict[str, dict[str, Array]]


@np.errstate(all="ignore")
def read(model: Model, passage: Passage, report: Report = unwatched) -> Activity:
    L = len(passage)
    layers = {
        block.name: {name: np.empty((L, model.sizes["H"]), model.dtype) for name in model.cell.signals}
        for block in model.network.phases[0].cells
    }
    if windows := passage.windows:
        for block, t, s in forward(model, windows.batch, model.zero_state(L), predict=False):
            report(t / windows.batch.xs.shape[1])
            for name, values in layers.get(block.name, {}).items():
                values[:] = s[name]
        return Activity(model, passage, layers)
    if batch := passage.examples:
        _read_examples(model, batch, passage, layers, report)
        return Activity(model, passage, layers)
    encodes = len(model.network.phases) > 1
    for start, end in pairwise((*passage.starts, L)):
        places = np.arange(start, end - encodes)[:: -1 if encodes and model.specification.reverse else 1]
        ids = passage.ids[None, places]
        batch = Batch(ids, ids, more={"ys": ids[:, :0], "read": np.ones(ids.shape, bool)} if encodes else {})
        for block, t, s in forward(model, batch, model.zero_state(1), predict=False):
            report((start + t) / L)
            for name, values in layers.get(block.name, {}).items():
                values[places[t]] = values[end - 1] = s[name][0]
    return Activity(model, passage, layers)


def _read_examples(
    model: Model, batch: Batch, passage: Passage, layers: dict[str, dict[str, Array]], report: Report
) -> None:
    """A place after an example's end, such as a line break, keeps the values of its last timestep."""
    places = np.arange(len(passage))
    rows = np.searchsorted(passage.starts, places, side="right") - 1
    last_steps = model.network.phases[0].last_steps(batch)
    times = np.minimum(places - np.array(passage.starts)[rows], last_steps[rows])
    for block, t, s in forward(model, batch, model.zero_state(batch.rows), predict=False):
        report(t / batch.xs.shape[1])
        for name, values in layers.get(block.name, {}).items():
            values[times == t] = s[name][rows[times == t]]


def correlations(values: Array, feature: Array) -> Array:
    """(H,) Pearson's r between each column of values (L,H) and the feature; NaN where either never varies."""
    with np.errstate(all="ignore"):
        units = values - values.mean(axis=0, dtype=np.float64)
        wanted = feature - feature.mean()
        r = wanted @ units / (np.linalg.norm(units, axis=0) * np.linalg.norm(wanted))
        return np.where(np.ptp(values, axis=0) > 0, np.clip(r, -1, 1), np.nan)


def ranking(values: Array, feature: Array) -> list[tuple[int, float]]:
    """(unit, r), the closest trackers first, whichever their sign."""
    r = correlations(values, feature)
    order = np.argsort(-np.abs(r), kind="stable")
    return [(int(unit), float(r[unit])) for unit in order if not np.isnan(r[unit])]


@dataclass(frozen=True)
class Tracker:
    feature: str
    signal: str
    unit: int
    r: float


def best_tracker(activity: Activity, block: str, unit: int | None = None) -> Tracker | None:
    """The state of one unit, or of any, that follows some feature of the text most closely."""
    features = {name: feature_values(name, activity.passage) for name in titles_of(activity.passage)}
    found = (
        Tracker(feature, state, each, r)
        for feature, values in features.items()
        for state in activity.model.cell.states
        for each, r in ranking(activity.layers[block][state], values)
        if unit in (None, each)
    )
    return max(found, key=lambda tracker: abs(tracker.r), default=None)


def saturating_gates(cell: Cell) -> tuple[Gate, ...]:
    """The sigmoid gates or, in a cell that has none, its tanh."""
    return tuple(gate for gate in cell.gates if gate.low == 0) or cell.gates


def thresholds(gate: Gate) -> tuple[float, float]:
    return gate.low + MARGIN, 1 - MARGIN


def saturation(values: Array, gate: Gate) -> tuple[Array, Array]:
    """For each unit, the share of the tokens at which it is near the bottom, and near the top."""
    low, high = thresholds(gate)
    return (values < low).mean(axis=0), (values > high).mean(axis=0)
