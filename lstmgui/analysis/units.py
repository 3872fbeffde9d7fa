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

Layers = dict[str, dict[str, Array]]


@dataclass(frozen=True, eq=False)
class Activity:
    model: Model
    passage: Passage
    # By the cell's block: (L,H) for each gate and state, once each token has been read.
    layers: Layers


@np.errstate(all="ignore")
def read(model: Model, passage: Passage, report: Report = unwatched) -> Activity:
    L = len(passage)
    layers = {
        block.name: {name: np.empty((L, model.sizes["H"]), model.dtype) for name in model.cell.signals}
        for block in model.network.phases[0].cells
    }
    if passage.windows:
        _read_windows(model, passage.windows.batch, layers, report)
    elif passage.examples:
        _read_examples(model, passage.examples, passage, layers, report)
    else:
        _read_tokens(model, passage, layers, report)
    return Activity(model, passage, layers)


def _read_windows(model: Model, batch: Batch, layers: Layers, report: Report) -> None:
    """Each timestep overwrites the one before, so a place keeps the values at its window's end."""
    for block, t, s in forward(model, batch, model.zero_state(batch.rows), predict=False):
        report(t / batch.xs.shape[1])
        for name, values in layers.get(block.name, {}).items():
            values[:] = s[name]


def _read_tokens(model: Model, passage: Passage, layers: Layers, report: Report) -> None:
    """From a zero state at each of the passage's starts.

    An encoder does not read the line break after a question, which shows what it hands to the decoder.
    """
    encodes = model.network.has_decoder
    for start, end in pairwise((*passage.starts, len(passage))):
        places = np.arange(start, end - 1 if encodes else end)
        if encodes and model.specification.reverse:
            places = places[::-1]
        ids = passage.ids[None, places]
        no_answer = {"ys": ids[:, :0], "read": np.ones(ids.shape, bool)}
        batch = Batch(ids, ids, more=no_answer if encodes else {})
        for block, t, s in forward(model, batch, model.zero_state(1), predict=False):
            report((start + t) / len(passage))
            for name, values in layers.get(block.name, {}).items():
                values[places[t]] = s[name][0]
                values[end - 1] = s[name][0]


def _read_examples(model: Model, batch: Batch, passage: Passage, layers: Layers, report: Report) -> None:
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
