"""The next iteration of a run, or the learner's own input, recorded once with the textbook code.

Nothing here changes the run.
"""

import math
import threading
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from itertools import count
from typing import Any

import numpy as np

from lstmgui.data.own_input import OwnInput
from lstmgui.nn import update
from lstmgui.nn.batch import Batch
from lstmgui.nn.description import Quantity, Values
from lstmgui.nn.functions import Array
from lstmgui.nn.interpreter import Recording, Watcher, forward
from lstmgui.nn.model import Model
from lstmgui.nn.network import Block, Ref
from lstmgui.progress import Report, unwatched
from lstmgui.stepping.cursor import schedule
from lstmgui.stepping.origins import Origins
from lstmgui.stepping.program import program_of
from lstmgui.stepping.what_if import Change, changed_inputs, forces, intervention
from lstmgui.tokens.vocabulary import Vocabulary, visible
from lstmgui.training.run import Run

_serials = count(1)


class Depth(IntEnum):
    """How much of an iteration has been worked out."""

    FORWARD = 1
    BACKWARD = 2
    SUMS = 3  # the weights' gradients too


class Trace:
    """`steps[block][t]` holds the values of one block at one timestep. `T` is the last phase's length.

    A new one has only run forward. `deepen` adds the rest.
    """

    def __init__(
        self, run: Run, changes: Sequence[Change], report: Report, own: OwnInput | None = None
    ) -> None:
        self.serial = next(_serials)  # lets a cache tell traces apart without keeping them alive
        self.run = run
        self.changes = tuple(changes)
        self.own = own
        self.notes: Sequence[str] = ()  # on the learner's own input
        if own:
            example = run.material.kind.example(run, own)
            self.notes = example.notes
            self.state = run.model.zero_state(1)
            self.model, self.batch = changed_inputs(run.model, example.batch, changes)
        else:
            self.state = run.state.carried
            self.model, self.batch = changed_inputs(run.training_model, run.batch(), changes)
        self.network = self.model.network
        self.cell = self.model.cell
        self.schedule = schedule(
            program_of(self.network, run.settings.optimizer), self.network.lengths(self.batch)
        )
        self.program, self.weights = self.schedule.program, self.network.weights
        self.N, self.T = self.batch.rows, self.schedule.lengths[-1]
        lengths = {phase.dimension: phase.length(self.batch) for phase in self.network.phases}
        self.sizes = {"N": self.N, **lengths, **self.model.sizes}
        origins = Origins(self.program, self.batch)
        self._origin, self.parts = origins.origin, origins.parts
        self._forces = forces(self.network, self.changes)
        self.intervene = intervention(self._forces)
        # Of what is too large to keep, over all timesteps.
        self.extremes: dict[Ref, list[float]] = {
            Ref(block.name, name): []
            for block in self.network.blocks.values()
            for name in block.layer.transient
        }
        self._recording = Recording(self.model, self.batch, self.state, self.intervene, self._watcher(report))
        self.steps = self._recording.steps
        self.loss = self._recording.loss
        self.depth = Depth.FORWARD
        self._remade: dict[Ref, Array] = {}  # the last one asked for, and those that came with it
        self._series: dict[Ref, Array] = {}
        self._summed: tuple[Values, dict[str, Values]]
        self._deepening = threading.Lock()  # a second thread waits for the first one's results
        self._protect()

    @np.errstate(all="ignore")
    def deepen(self, depth: Depth, report: Report = unwatched) -> None:
        """With a large vocabulary the sums are most of the work, so each part waits until it is wanted."""
        if self.depth >= depth:
            return
        with self._deepening:
            if self.depth < Depth.BACKWARD:
                self._recording.backward(self._watcher(report))
                self._protect()
                self.depth = Depth.BACKWARD
            if self.depth < depth:
                self._summed = self._sums(report)
                self.depth = Depth.SUMS

    def _protect(self) -> None:
        for block, name in self.program.operations:
            for s in self.steps.get(block, ()):
                if name in s:
                    s[name].flags.writeable = False

    def _watcher(self, report: Report) -> Watcher:
        """For one pass."""
        steps = sum(map(self.length, self.network.blocks))
        done = count()

        def watch(block: Block, s: Values) -> None:
            report(next(done) / steps)
            for name in block.layer.transient:
                if name in s:
                    self.extremes[Ref(block.name, name)] += s[name].min(), s[name].max()

        return watch

    def origin(self, ref: Ref) -> Ref:
        """Where a value was made. One that a what-if holds comes from nowhere else."""
        return ref if self._forces and self.is_forced(ref) else self._origin(ref)

    def length(self, block: str) -> int:
        return self.network.phase_of[block].length(self.batch)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.run.material.vocabulary

    def names_along(self, dimension: str) -> Sequence[str]:
        """What each place of an axis stands for: a token or a label. Other axes have no names."""
        if dimension == "V":
            return self.vocabulary.tokens
        return self.run.material.codec.label_names if dimension == "C" else ()

    @property
    def outcomes(self) -> Sequence[str]:
        """The tokens or labels that the network chooses among, if it chooses."""
        bias = self.network.output.weights.get("b_out")
        return self.names_along(self.weights[bias].shape) if bias else ()

    def real_steps(self, block: str, row: int) -> Array:
        """(T,) False where the block reads a row's padding."""
        mask = self.network.phase_of[block].mask
        return self.batch[mask][row] if mask else np.ones(self.length(block), bool)

    def labels(self, block: str, row: int) -> list[str]:
        """For the block's time axis: what one row reads."""
        return self.array_labels(self.network.phase_of[block].reads, row)

    def array_labels(self, array: str, row: int) -> list[str]:
        """One row of one of the batch's arrays, as people read it."""
        if array == "ts" and self.network.pools:
            return [visible(self.outcomes[label]) for label in self.batch.ts[row]]
        if self.own and not self.run.material.kind.example_needs_data:
            return self.run.material.codec.input_names(self.batch[array][row])
        return self.run.dataset.labels(self.batch, array, row)

    @property
    def carries_state(self) -> bool:
        """Does it start from the state that the last batch ended in?"""
        return not self.own and self.run.dataset.carries_state

    @property
    def summed(self) -> bool:
        return self.depth == Depth.SUMS

    def sum_up(self, report: Report = unwatched) -> tuple[Values, dict[str, Values]]:
        """The values of the whole iteration and of each weight, from its gradient on."""
        self.deepen(Depth.SUMS, report)
        return self._summed

    def _sums(self, report: Report) -> tuple[Values, dict[str, Values]]:
        each = {name: Values(grad=grad) for name, grad in self._recording.gradients(report).items()}
        for s in each.values():
            s.grad.flags.writeable = False
            update.measure(s)
        whole = Values(**self._recording.whole.named(), sizes=np.array([s.size for s in each.values()]))
        whole.limit, whole.lr = self.run.settings.clip or math.inf, self.run.lr
        whole.k = self.run.state.moments.steps + 1
        update.limit(whole)
        return whole, each

    @property
    def whole(self) -> Values:
        return self.sum_up()[0]

    @property
    def gradients(self) -> dict[str, Array]:
        return {name: s.grad for name, s in self.sum_up()[1].items()}

    @property
    def norm(self) -> float:
        return float(self.whole.norm)

    def series(self, ref: Ref) -> Array:
        """A timestep's tensor over all of them: (N,T,...)."""
        if ref not in self._series:
            over_time = [self._at(Ref(ref.block, ref.name, t)) for t in range(self.length(ref.block))]
            self._series[ref] = np.stack(over_time, axis=1)
        return self._series[ref]

    def quantity(self, ref: Ref) -> Quantity:
        return self.program.quantity(self.origin(ref.whole))

    def dimensions(self, ref: Ref) -> list[str]:
        ref = self.origin(ref.whole)
        dimensions = self.program.quantity(ref).dimensions
        if dimensions != ["*"]:
            return dimensions
        if ref.block in self.weights:
            return self.weights[ref.block].dimensions
        return [str(len(self.weights) if ref.name == "sizes" else len(self.tensor(ref)))]

    def weight_of(self, ref: Ref) -> str | None:
        """The name of the weight that this is."""
        block = self.network.blocks.get(ref.block)
        if block:
            return block.weights.get(ref.name)
        return ref.block if ref.name == "W" else None

    def is_share(self, ref: Ref) -> bool:
        """Is this one timestep's share of a weight's gradient? Those are too large to keep."""
        return ref.name.startswith("d") and self.weight_of(Ref(ref.block, ref.name[1:])) is not None

    def tensor(self, ref: Ref) -> Array:
        if weight := self.weight_of(ref):
            return self.model.weights[weight]
        if ref.t is not None and (ref.block, ref.name) not in self.program.operations:
            ref = ref if ref.name in self.steps[ref.block][ref.t] else self.origin(ref.whole)
        if ref.t is not None:
            return np.asarray(self._at(ref.whole))
        if ref.name in self._recording.whole:
            return np.asarray(self._recording.whole[ref.name])
        whole, each = self.sum_up()
        if ref.name in whole:
            return np.asarray(whole[ref.name])
        return np.asarray(
            (each[ref.block] if ref.name in each[ref.block] else self._updated(ref.block))[ref.name]
        )

    def _at(self, ref: Ref) -> Array:
        assert ref.t is not None
        if ref.name in (s := self.steps[ref.block][ref.t]):
            return s[ref.name]
        if self.depth < Depth.BACKWARD and ref.name not in self.network.blocks[ref.block].layer.forward.names:
            self.deepen(Depth.BACKWARD)
            return self._at(ref)
        if (found := self._remade.get(ref)) is None:
            remade = {name: each for name, each in self.rerun(ref).named().items() if name not in s}
            for each in remade.values():
                each.flags.writeable = False
            found = remade[ref.name]
            self._remade = {replace(ref, name=name): each for name, each in remade.items()}
        return found

    @np.errstate(all="ignore")
    def rerun(self, ref: Ref) -> Values:
        """Run again, on a copy of the step's values, the textbook function that computes this."""
        assert ref.t is not None
        return self._recording.rerun(self.network.blocks[ref.block], ref.t, ref.name)

    def one_step_on(self, xs: Array) -> Values:
        """The output block's values if the rows went on to read `xs` (N,1), under the same what-ifs."""
        intervene = self.intervene

        def afterwards(block: str, t: int, name: str, value: Any) -> Any:
            return intervene(block, self.T + t, name, value) if intervene else value

        steps = forward(self.model, Batch(xs, xs), self._recording.state, afterwards)
        return next(s for block, _, s in steps if block.layer.prediction)

    def is_forced(self, ref: Ref) -> bool:
        """Was this element set by a what-if, instead of by its equation?"""
        row, unit = (ref.index[0], ref.index[-1]) if ref.index else (None, None)
        return any(
            force.holds(ref.block, ref.t, ref.name)
            and force.unit in (None, unit)
            and force.row in (None, row)
            for force in self._forces
        )

    @np.errstate(all="ignore")
    def _updated(self, name: str) -> Values:
        whole, each = self.sum_up()
        if "W_new" not in each[name]:
            W, moments = self.model.weights[name], self.run.state.moments
            zeros = np.broadcast_to(W.dtype.type(0), W.shape)
            s = Values(**each[name].named(), W=W, scale=whole.scale, lr=whole.lr, k=whole.k)
            s.m_prev, s.v_prev = moments.m.get(name, zeros), moments.v.get(name, zeros)
            update.clip(s)
            update.OPTIMIZERS[self.run.settings.optimizer](s)
            each[name] = s
        return each[name]

    def updated_model(self) -> Model:
        return replace(self.model, weights={name: self._updated(name).W_new for name in self.weights})


def record(
    run: Run,
    changes: Sequence[Change] = (),
    report: Report = unwatched,
    own: OwnInput | None = None,
    depth: Depth = Depth.BACKWARD,
) -> Trace:
    # An iteration that overflows is just the one that a learner wants to look at.
    with np.errstate(all="ignore"):
        trace = Trace(run, changes, report, own)
    trace.deepen(depth, report)
    return trace


def typed_input(run: Run, text: str) -> OwnInput | None:
    """What the box above the strip holds, as the run's kind takes it. With no text, Step shows the batch."""
    return run.material.kind.own_input(text=text) if text else None
