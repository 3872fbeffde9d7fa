"""The trace boiled down to what a plot or a table shows."""

import threading
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import Struct

from lstmgui.nn.functions import Array, length
from lstmgui.nn.interpreter import loss_of
from lstmgui.nn.network import Ref
from lstmgui.progress import Report, unwatched
from lstmgui.stepping.arithmetic import value_of
from lstmgui.stepping.trace import Trace


def lengths(trace: Trace, ref: Ref, row: int) -> Array:
    """(T,) the length of one row's vector at each step."""
    return np.linalg.norm(np.array([s[ref.name][row] for s in trace.steps[ref.block]], np.float64), axis=1)


def unit_map(trace: Trace, ref: Ref, row: int) -> Array:
    """(H,T) one row's values; NaN at its padding, which nothing reads."""
    values = np.stack([s[ref.name][row] for s in trace.steps[ref.block]], axis=1)
    return np.where(trace.real_steps(ref.block, row), values, np.nan)


def _losses(trace: Trace) -> Array:
    return trace.series(Ref(trace.network.output.name, "loss"))


def mean_losses(trace: Trace) -> Array:
    """(T,) over the rows; NaN at a step where none counts."""
    counted = trace.batch.counted
    with np.errstate(invalid="ignore"):
        return (_losses(trace) * counted).sum(axis=0) / counted.sum(axis=0)


def row_losses(trace: Trace, row: int) -> Array:
    return np.where(trace.batch.counted[row], _losses(trace)[row], np.nan)


def likeliest(chances: Array, count: int) -> list[tuple[int, float]]:
    count = min(count, len(chances))
    top = np.argpartition(-chances, count - 1)[:count]
    return sorted(
        ((int(token), float(chances[token])) for token in top), key=lambda pair: (-pair[1], pair[0])
    )


def largest(values: Array) -> float:
    """The largest finite size, for a colour scale; 1 if there is none."""
    finite = np.abs(values[np.isfinite(values)])
    return float(finite.max(initial=0)) or 1.0


def decades(*series: Array, most: int = 12) -> tuple[int, int]:
    """The powers of ten between which the positive values lie, for a log scale."""
    values = np.concatenate([np.ravel(values) for values in series])
    logs = np.log10(values[np.isfinite(values) & (values > 0)])
    if not len(logs):
        return -1, 0
    top = int(np.floor(logs.max())) + 1
    return max(int(np.floor(logs.min())), top - most), top


def statistics(values: Array) -> dict[str, float]:
    with np.errstate(all="ignore"):
        mean = values.mean(dtype=np.float64)
        deviation = values.std(dtype=np.float64)
        low, high = float(values.min()), float(values.max())
        return {"min": low, "max": high, "mean": float(mean), "std": float(deviation), "norm": length(values)}


def numpy_literal(values: Array, report: Report = unwatched) -> str:
    """Python that rebuilds the array exactly."""
    rows = []
    for k, row in enumerate(np.atleast_2d(values)):
        report(k / len(np.atleast_2d(values)))
        rows.append(", ".join(map(str, row)).replace("inf", "np.inf").replace("nan", "np.nan"))
    digits = "[" * values.ndim + "],\n          [".join(rows) + "]" * values.ndim
    return f"np.array({digits}, dtype=np.{values.dtype.name})"


def round_up(size: float) -> float:
    """To two significant digits, for the end of a colour bar."""
    unit = 10.0 ** (np.floor(np.log10(size)) - 1)
    return float(np.ceil(size / unit) * unit)


def size_over_time(trace: Trace, ref: Ref) -> float:
    """One colour scale for a tensor at every timestep, so that a vanishing one is seen to fade."""
    if extremes := trace.extremes.get(Ref(ref.block, ref.name)):
        return round_up(largest(np.array(extremes)))
    stepwise = ref.t is not None and not trace.is_share(ref)
    arrays = [s[ref.name] for s in trace.steps[ref.block]] if stepwise else [trace.tensor(ref)]
    return round_up(
        largest(np.array([extreme for array in arrays for extreme in (array.min(), array.max())]))
    )


def pooled(matrix: Array, most: int) -> Array:
    """At most `most` cells each way, each the most extreme of its block, so that no lone value is lost."""
    for axis in (0, 1):
        if matrix.shape[axis] > most:
            starts = np.linspace(0, matrix.shape[axis], most, endpoint=False).astype(int)
            high = np.maximum.reduceat(matrix, starts, axis)
            low = np.minimum.reduceat(matrix, starts, axis)
            matrix = np.where(high >= -low, high, low)
    return matrix


class Growth(Struct, frozen=True, eq=False):
    """How one weight's gradient builds up in the backward pass."""

    shares: Array  # (T,) the length of each step's share
    totals: Array  # (T,) the length of the sum from the step that is read last to each


def growth(trace: Trace, block: str, report: Report = unwatched) -> dict[str, Growth]:
    """For one cell's own weights."""
    T = trace.length(block)
    names = [f"d{symbol}" for symbol in trace.network.blocks[block].weights]
    sums: dict[str, Array] = {}
    found = {name: Growth(np.zeros(T), np.zeros(T)) for name in names}
    for done, t in enumerate(reversed(trace.network.sweep_of[block].times(T))):
        report(done / T)
        s = trace.rerun(Ref(block, names[0], t))
        for name in names:
            sums[name] = sums.get(name, 0) + s[name]
            found[name].shares[t] = length(s[name])
            found[name].totals[t] = length(sums[name])
    return found


def by_use(trace: Trace, gradient: Ref) -> dict[str, float]:
    """One element of a weight's gradient, split by the blocks that use the weight."""
    totals: dict[str, float] = {}
    for share in trace.parts(gradient) or ():
        totals[share.block] = totals.get(share.block, 0) + value_of(trace, share)
    return totals


class EmbeddingGrowth(Struct, frozen=True, eq=False):
    """How the gradient builds up in the rows of the tokens that the batch reads. Entry t sums from t on."""

    tokens: Array  # (K,)
    reads: Array  # (T,K) how often each was read
    by_use: dict[str, Array]  # (T,K) for each block that uses the embedding, the lengths of its share
    totals: Array  # (T,K) the lengths of their sum


def embedding_growth(trace: Trace, block: str, report: Report = unwatched) -> EmbeddingGrowth:
    read = trace.series(Ref(block, "token"))
    (weight,) = trace.network.blocks[block].weights.values()
    tokens = np.unique(read)
    T = trace.length(block)
    uses = {user.name: f"d{symbol}" for user, symbol in trace.network.uses[weight]}
    sums = np.zeros((len(uses), len(tokens), trace.model.weights[weight].shape[1]))
    sizes = np.zeros((len(uses), T, len(tokens)))
    totals = np.zeros((T, len(tokens)))
    reads = np.zeros((T, len(tokens)), int)
    for t in reversed(range(T)):
        report(1 - t / T)
        np.add.at(reads[t], np.searchsorted(tokens, read[:, t]), 1)
        sums += [trace.rerun(Ref(user, name, t))[name][tokens] for user, name in uses.items()]
        sizes[:, t] = np.linalg.norm(sums, axis=2)
        totals[t] = np.linalg.norm(sums.sum(axis=0), axis=1)
    return EmbeddingGrowth(
        tokens, reads[::-1].cumsum(axis=0)[::-1], dict(zip(uses, sizes, strict=True)), totals
    )


class Outcome(Struct, frozen=True):
    """The lengths of the gradient, the clipped gradient and the change: for each weight, and "" for all."""

    lengths: dict[str, tuple[float, ...]]
    loss_after: float


_outcomes: WeakKeyDictionary[Trace, Outcome] = WeakKeyDictionary()
_finding_outcome = threading.Lock()  # a second thread waits for the first one's result


def outcome(trace: Trace, report: Report = unwatched) -> Outcome:
    with _finding_outcome:
        if trace not in _outcomes:
            trace.sum_up(report)
            _outcomes[trace] = _outcome(trace)
    return _outcomes[trace]


@np.errstate(all="ignore")
def _outcome(trace: Trace) -> Outcome:
    names: tuple[str, ...] = ("grad",)
    loss = trace.loss
    if trace.network.has_loss:  # or else there is no update
        names = ("grad", "clipped", "change")
        loss = loss_of(trace.updated_model(), trace.batch, trace.state, trace.intervene)
    sizes = {
        weight: tuple(length(trace.tensor(Ref(weight, name))) for name in names) for weight in trace.weights
    }
    sizes[""] = tuple(length(np.array(column)) for column in zip(*sizes.values(), strict=True))
    return Outcome(sizes, loss)


def known_outcome(trace: Trace) -> Outcome | None:
    return _outcomes.get(trace)
