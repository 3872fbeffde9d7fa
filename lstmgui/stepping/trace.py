"""The next iteration of a run, recorded once with the textbook code. Nothing here changes the run."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from lstmgui.nn import unroll, update
from lstmgui.nn.description import Quantity, Values
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model, weight_table
from lstmgui.progress import Report, unwatched
from lstmgui.stepping import program
from lstmgui.stepping.cursor import schedule
from lstmgui.stepping.what_if import Change, changed_inputs, forced, intervention
from lstmgui.training.run import Run

Index = tuple[int, ...]
_serials = count(1)
REMADE = ("scores", "dscores")  # as large as p, and seldom looked at: computed again when they are


@dataclass(frozen=True)
class Ref:
    """A tensor of the trace, or with an `index` one element of it.

    `where` is its timestep, or the name of the weight that it belongs to, or None.
    """

    name: str
    where: int | str | None = None
    index: Index | None = None

    @property
    def t(self) -> int | None:
        return self.where if isinstance(self.where, int) else None


class Trace:
    def __init__(self, run: Run, changes: Sequence[Change], report: Report) -> None:
        self.serial = next(_serials)  # lets a cache tell traces apart without keeping them alive
        self.run, self.changes, self.state = run, tuple(changes), run.state.carried
        self.model, self.batch = changed_inputs(run.model, run.batch(), changes)
        self.cell, self.vocabulary = self.model.cell, run.material.vocabulary
        self.N, self.T = self.batch.xs.shape
        self.sizes = {"N": self.N, "T": self.T, **self.model.sizes}
        self.weights = weight_table(self.cell)
        self.operations = program.operations(self.cell.name, run.settings.optimizer)
        self.schedule = schedule(self.cell.name, run.settings.optimizer, self.T)
        self.intervene = intervention(self.cell, self.changes)
        self.extremes: dict[str, list[float]] = {name: [] for name in REMADE}  # over all timesteps
        self._remade: dict[tuple[str, int], Array] = {}  # the last one asked for
        watch = self._watching(report)
        self.steps, self.whole = unroll.forward(self.model, self.batch, self.state, watch, REMADE)
        self.gradients = unroll.backward(self.model, self.steps, REMADE)
        self._per_weight = {name: Values(grad=grad) for name, grad in self.gradients.items()}
        for s in self._per_weight.values():
            update.measure(s)
        self.whole.sizes = np.array([s.size for s in self._per_weight.values()])
        self.whole.limit, self.whole.lr = run.settings.clip or math.inf, run.settings.lr
        self.whole.k = run.state.moments.steps + 1
        update.limit(self.whole)
        self.loss, self.norm = float(self.whole.L), float(self.whole.norm)
        self._series: dict[str, Array] = {}
        self._freeze()

    def _watching(self, report: Report) -> unroll.Intervention:
        intervene, T, extremes = self.intervene, self.T, self.extremes

        def watch(t: int, name: str, value: Any) -> Any:
            if name in ("x", "dx"):
                report(t / T / 2 if name == "x" else 1 - t / T / 2)
            elif name in extremes:
                extremes[name] += value.min(), value.max()
            return intervene(t, name, value) if intervene else value

        return watch

    def _freeze(self) -> None:
        recorded = [s[name] for s in self.steps for name in self.operations if name in s]
        for array in (*recorded, *self.gradients.values()):
            array.flags.writeable = False

    def series(self, name: str) -> Array:
        """A timestep's tensor over all of them: (N,T,...)."""
        if name not in self._series:
            self._series[name] = np.stack([self._at(name, t) for t in range(self.T)], axis=1)
        return self._series[name]

    def origin(self, ref: Ref) -> Ref:
        """Follow a name to where its value was made: h_prev at t is h at t−1, and so on."""
        name, where, t = ref.name, ref.where, ref.t
        for state in self.cell.states:
            if t is not None and name == f"{state}_prev" and t > 0:
                return Ref(state, t - 1, ref.index)
            if t is not None and name == f"d{state}_future" and t < self.T - 1:
                return Ref(f"d{state}_prev", t + 1, ref.index)
        if name == "W":
            return replace(ref, name=self.weights[str(where)].name, where=None)
        if name == "losses" and ref.index:
            row, time = self._counted_places[ref.index[0]]
            return Ref("loss", int(time), (int(row),))
        if name == "sizes" and ref.index:
            return Ref("size", list(self.weights)[ref.index[0]], ())
        return replace(ref, where=None) if name in self.whole or name in self.symbols else ref

    @cached_property
    def symbols(self) -> dict[str, str]:
        """Each weight's symbol, with its name in files."""
        return {weight.name: name for name, weight in self.weights.items()}

    @cached_property
    def _counted_places(self) -> Array:
        return np.argwhere(self.series("counted"))

    def quantity(self, name: str) -> Quantity:
        operation = self.operations.get(name)
        return operation.quantity if operation else program.given(self.cell.name)[name]

    def dimensions(self, ref: Ref) -> list[str]:
        ref = self.origin(Ref(ref.name, ref.where))
        dimensions = self.quantity(ref.name).dimensions
        if dimensions != ["*"]:
            return dimensions
        return (
            self.weights[ref.where].dimensions if isinstance(ref.where, str) else [str(len(self.tensor(ref)))]
        )

    def is_share(self, name: str) -> bool:
        """Is this one timestep's share of a weight's gradient? Those are too large to keep."""
        return name.startswith("d") and name[1:] in self.symbols

    def tensor(self, ref: Ref) -> Array:
        ref = self.origin(Ref(ref.name, ref.where))
        if ref.name in self.symbols:
            return self.model.weights[self.symbols[ref.name]]
        if isinstance(ref.where, int):
            return self._at(ref.name, ref.where)
        if isinstance(ref.where, str):
            s = self._per_weight[ref.where]
            return np.asarray((s if ref.name in s else self._updated(ref.where))[ref.name])
        return np.asarray(self.whole[ref.name])

    def _at(self, name: str, t: int) -> Array:
        if name in self.steps[t]:
            return self.steps[t][name]
        if (found := self._remade.get((name, t))) is None:
            found = self.rerun(name, t)[name]
            found.flags.writeable = False
            self._remade = {(name, t): found}
        return found

    def rerun(self, name: str, t: int, **replaced: Any) -> Values:
        """Run again, on a copy of step t's values, the textbook function that computes `name`."""
        intervene = self.intervene
        s = Values(
            intervene and (lambda key, value: intervene(t, key, value)), **self.steps[t].named() | replaced
        )
        with np.errstate(all="ignore"):
            self.operations[name].procedure(s)
        return s

    def is_forced(self, ref: Ref) -> bool:
        """Was this element set by a what-if, instead of by its equation?"""
        if ref.t is None or not ref.index:
            return False
        return any(
            unit in (None, ref.index[-1]) for unit, _ in forced(self.cell, self.changes, ref.t, ref.name)
        )

    def _updated(self, name: str) -> Values:
        if "W_new" not in self._per_weight[name]:
            W, moments, whole = self.model.weights[name], self.run.state.moments, self.whole
            zeros = np.broadcast_to(W.dtype.type(0), W.shape)
            s = Values(**self._per_weight[name].named(), W=W, scale=whole.scale, lr=whole.lr, k=whole.k)
            s.m_prev, s.v_prev = moments.m.get(name, zeros), moments.v.get(name, zeros)
            with np.errstate(all="ignore"):
                update.clip(s)
                update.OPTIMIZERS[self.run.settings.optimizer](s)
            self._per_weight[name] = s
        return self._per_weight[name]

    def updated_model(self) -> Model:
        return Model(self.cell.name, {name: self._updated(name).W_new for name in self.weights})


def record(run: Run, changes: Sequence[Change] = (), report: Report = unwatched) -> Trace:
    # An iteration that overflows is just the one that a learner wants to look at.
    with np.errstate(all="ignore"):
        return Trace(run, changes, report)
