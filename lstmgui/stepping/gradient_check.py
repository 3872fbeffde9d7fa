"""Is the gradient right? Measure it the slow way, in float64, and compare."""

from dataclasses import dataclass

import numpy as np

from lstmgui.nn.functions import length
from lstmgui.nn.interpreter import Recording, loss_of
from lstmgui.nn.model import Model
from lstmgui.nn.network import Index
from lstmgui.progress import Report, unwatched
from lstmgui.stepping.trace import Trace

TOLERANCE = 1e-6
STEPS = (1e-4, 1e-6, 1e-8, 1e-10)  # a steep loss needs a smaller step; the next is tried if one disagrees
CLEAR_OF_NOISE = 100  # how many times the rounding of the loss a slope must be, to count as measured
WORK = 4e8  # multiplications in the forward passes for one tensor, which sets how many elements are tried


class _Bench:
    """A float64 copy of the traced iteration."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self.model: Model = trace.model.copy("float64")
        self._state = {name: value.astype(np.float64) for name, value in trace.state.items()}
        recording = Recording(self.model, trace.batch, self._state, trace.intervene).backward()
        self.loss = recording.loss
        self.gradients = recording.gradients()
        # Below this, the difference of two losses says nothing about the gradient.
        self.rounding = float(4 * np.finfo(np.float64).eps * max(abs(self.loss), 1))

    def loss_with(self, name: str, index: Index, nudge: float) -> float:
        W = self.model.weights[name]
        original = W[index]
        W[index] += nudge
        loss = loss_of(self.model, self._trace.batch, self._state, self._trace.intervene)
        W[index] = original
        return loss


@dataclass(frozen=True)
class Nudge:
    gradient: float
    predicted: float  # the change of loss that the gradient promises
    measured: float
    measurable: bool  # or else both changes are lost in the rounding of the loss


def nudge(trace: Trace, name: str, index: Index, amount: float) -> Nudge:
    with np.errstate(all="ignore"):
        bench = _Bench(trace)
        gradient = float(bench.gradients[name][index])
        changes = gradient * amount, bench.loss_with(name, index, amount) - bench.loss
        return Nudge(gradient, *changes, not max(map(abs, changes)) <= CLEAR_OF_NOISE * bench.rounding)


@dataclass(frozen=True)
class TensorCheck:
    weight: str
    tried: int
    size: int
    analytic: float  # of the element with the largest gradient
    numeric: float
    error: float  # relative, over all the elements tried
    agrees: bool
    # Two step sizes measured the same slope, and it is not the gradient.
    # If a check neither agrees nor is wrong, the loss is too steep to tell.
    wrong: bool
    measurable: bool = True  # or else the slope is lost in rounding, and it neither agrees nor is wrong


def check_gradients(trace: Trace, report: Report = unwatched) -> list[TensorCheck]:
    """Every element of a small tensor; of a large one, those with the largest gradient and some at random."""
    with np.errstate(all="ignore"):
        bench = _Bench(trace)
        cost = sum(trace.schedule.lengths) * (
            trace.N * sum(W.size for W in bench.model.weights.values()) + 2e5
        )
        count = int(np.clip(WORK / cost, 2, 64))
        names = list(bench.gradients)
        return [
            _check(bench, name, count, lambda share, k=k: report((k + share) / len(names)))  # type: ignore[misc]
            for k, name in enumerate(names)
        ]


def _check(bench: _Bench, name: str, count: int, report: Report) -> TensorCheck:
    gradient = bench.gradients[name]
    order = np.argsort(-np.abs(gradient), axis=None, kind="stable")
    chosen = [*order[: count // 2], *np.random.default_rng(0).permutation(order[count // 2 :])[: count // 2]]
    analytic = gradient.ravel()[chosen]
    checks = []
    last = None
    for step in STEPS:
        numeric = np.empty(len(chosen))
        for k, flat in enumerate(chosen):
            report(k / len(chosen))
            index = tuple(int(axis) for axis in np.unravel_index(flat, gradient.shape))
            numeric[k] = (bench.loss_with(name, index, step) - bench.loss_with(name, index, -step)) / (
                2 * step
            )
        gap = length(analytic - numeric)
        size = max(length(analytic), length(numeric))
        noise = bench.rounding / STEPS[0] * len(chosen) ** 0.5
        measurable = not size <= CLEAR_OF_NOISE * noise
        agrees = measurable and bool(gap <= TOLERANCE * size + noise)
        error = gap / size if size else 0.0
        steady = last is not None and length(numeric - last) <= 0.1 * min(gap, length(numeric))
        wrong = measurable and steady and not agrees
        last = numeric
        checks.append(
            TensorCheck(
                name, len(chosen), gradient.size, analytic[0], numeric[0], error, agrees, wrong, measurable
            )
        )
        if agrees or wrong or not measurable:
            return checks[-1]
    return min(checks, key=lambda check: check.error)
