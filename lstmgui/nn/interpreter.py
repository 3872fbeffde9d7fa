"""Any network, forward and backward through time, with the textbook layers.

Backward has one rule: a value that was used twice gets the sum of its gradients.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from lstmgui.nn import layers, stand_in
from lstmgui.nn.batch import Batch
from lstmgui.nn.description import Hook, Procedure, Values
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model, State
from lstmgui.nn.network import BATCH, Block, Link, Network, Sweep

# Sees (block, t, name, value) for each value as it is stored, and returns the value to keep.
Intervention = Callable[[str, int, str, Any], Any]
Step = tuple[Block, int, Values]  # one block at one timestep
Watcher = Callable[[Block, Values], None]  # sees each step before its largest values are freed


def hook_at(intervene: Intervention | None, block: str, t: int) -> Hook | None:
    return partial(intervene, block, t) if intervene else None


def forward(
    model: Model, batch: Batch, state: State, intervene: Intervention | None = None, predict: bool = True
) -> Iterator[Step]:
    """Yields each step once it has run. Without `predict`, the output block is left out."""
    network = model.network
    earlier: dict[tuple[str, str], dict[int, Array]] = {key: {} for key in network.handed_on}

    def over_time(link: Link) -> Array:
        if link.source != BATCH:
            steps = earlier[link.source, link.name]
            return np.stack([steps[t] for t in sorted(steps)], axis=1)
        array = batch[link.name]
        return array if array.dtype.kind in "iu" else array.astype(model.dtype, copy=False)

    def handed_on(link: Link) -> Array:
        if link.when == "all":
            return over_time(link)
        return over_time(link)[np.arange(batch.rows), network.sweep_of[link.source].last_steps(batch)]

    for sweep in network.sweeps:
        blocks = [block for block in sweep.blocks if predict or not block.layer.prediction]
        constants = {block: model.weights_of(block) | block.sizes(model.sizes) for block in blocks}
        links = {link for block in blocks for link in block.links.values()}
        own = {block.name for block in blocks}
        data = {link: over_time(link) for link in links if link.source not in own and link.when == "now"}
        fixed = {link: handed_on(link) for link in links if link.when != "now"}
        before: dict[str, Values] = {}
        for t in sweep.times(sweep.phase.length(batch)):
            now: dict[str, Values] = {}
            linked = fixed | {link: array[:, t] for link, array in data.items()}
            for block in blocks:
                given = {
                    name: linked[link] if link in linked else now[link.source][link.name]
                    for name, link in block.links.items()
                }
                given |= {f"{z}_prev": state[name] for z, name in block.carried.items()}
                if before:
                    for z in block.layer.states:
                        first = given[f"{z}_prev"]
                        given[f"{z}_prev"] = _unless_starting(sweep, batch, t, before[block.name][z], first)
                hook = hook_at(intervene, block.name, t)
                s = Values(hook, **given).with_constants(constants[block])
                now[block.name] = s
                block.layer.forward(s)
                for name in block.layer.outputs:
                    if (block.name, name) in earlier:
                        earlier[block.name, name][t] = s[name]
                yield block, t, s
            before = now


def _unless_starting(sweep: Sweep, batch: Batch, t: int, passed_on: Array, instead: Array | int) -> Array:
    """What passes between step t and the step read before it: `passed_on`, a state or its gradient.

    A row that starts at t has no step before it, and gets `instead`.
    """
    if not sweep.backwards:
        return passed_on  # every row has started at t = 0
    return np.where(sweep.starting(batch, t)[:, None], instead, passed_on)


def _from_outside(sweep: Sweep, batch: Batch, t: int, gradient: str) -> Array:
    """The gradient that reaches a state from outside the network, in the rows that end at step t."""
    return np.where((sweep.last_steps(batch) == t)[:, None], batch[gradient], 0)


def backward(
    network: Network, batch: Batch, values_at: Callable[[Block, int], Values], from_losses: bool = True
) -> Iterator[Step]:
    """Add the gradients to each step's values, and yield it, from the last step to the first.

    Without `from_losses`, the output block's values must bring the gradients of its inputs with them.
    """
    # Gradients, by the link that they came back along and, for a link of "now", by the timestep.
    arrived: dict[tuple[Link, int | None], Array] = {}

    def send_back(link: Link, t: int, gradient: Array) -> None:
        key = (link, t) if link.when == "now" else (link, None)
        arrived[key] = arrived[key] + gradient if key in arrived else gradient

    def gradient_of(block: Block, t: int, name: str, like: Array) -> Array:
        parts = []
        link = Link(block.name, name)
        if (link, t) in arrived:
            parts.append(arrived.pop((link, t)))
        if (block.name, name) in network.handed_on:
            of_all_steps = arrived.get((Link(block.name, name, "all"), None))
            if of_all_steps is not None:
                parts.append(of_all_steps[:, t])
            of_last_step = arrived.get((Link(block.name, name, "last"), None))
            if of_last_step is not None:
                ends_here = network.sweep_of[block.name].last_steps(batch) == t
                parts.append(np.where(ends_here[:, None], of_last_step, 0))
        return sum(parts[1:], parts[0]) if parts else np.zeros_like(like)

    for sweep in reversed(network.sweeps):
        after: dict[str, Values] = {}
        for t in reversed(sweep.times(sweep.phase.length(batch))):
            for block in reversed(sweep.blocks):
                s = values_at(block, t)
                layer = block.layer
                for name, gradient in layer.outputs.items():
                    setattr(s, gradient, gradient_of(block, t, name, s[name]))
                for z in layer.states:
                    if later := after.get(block.name):
                        future = _unless_starting(sweep, batch, t + sweep.direction, later[f"d{z}_prev"], 0)
                    else:
                        future = np.zeros_like(s[z])  # nothing comes from beyond the batch: the truncation
                    if z in block.ends:
                        future = future + _from_outside(sweep, batch, t, block.ends[z])
                    setattr(s, f"d{z}_future", future)
                if from_losses or not layer.prediction:
                    layer.backward(s)
                for name, gradient in layer.inputs.items():
                    if block.links[name].source != BATCH:
                        send_back(block.links[name], t, s[gradient])
                for z, link in block.starts.items():
                    if (starting := sweep.starting(batch, t)).any():
                        send_back(link, t, np.where(starting[:, None], s[f"d{z}_prev"], 0))
                after[block.name] = s
                yield block, t, s


def whole_procedure(network: Network) -> Procedure:
    """What makes one number of the timesteps' losses."""
    return layers.average if network.has_loss else stand_in.total


def whole_loss(network: Network, batch: Batch, steps: Iterable[Step]) -> Values:
    """The result's `L` is the loss of the batch."""
    losses = {}
    ends = 0.0
    for block, t, s in steps:
        if block.layer.prediction:
            losses[t] = s.loss
        for z, gradient in block.ends.items():
            ends += (s[z] * _from_outside(network.sweep_of[block.name], batch, t, gradient)).sum()
    by_row = np.stack([losses[t] for t in sorted(losses)], axis=1)
    whole = Values(losses=by_row[batch.counted], count=batch.count, ends=ends)
    whole_procedure(network)(whole)
    return whole


def loss_of(model: Model, batch: Batch, state: State, intervene: Intervention | None = None) -> float:
    """The forward pass, keeping nothing."""
    steps = forward(model, batch, state, intervene)
    return float(whole_loss(model.network, batch, steps).L)


class Recording:
    """A forward pass with its values kept: `steps[block][t]`. `backward` adds their gradients."""

    def __init__(
        self,
        model: Model,
        batch: Batch,
        state: State,
        intervene: Intervention | None = None,
        watch: Watcher = lambda block, s: None,
    ) -> None:
        self.model = model
        self.network = model.network
        self.batch = batch
        self._intervene = intervene
        self.steps: dict[str, list[Values]] = {name: [] for name in self.network.blocks}
        for block, _, s in forward(model, batch, state, intervene):
            watch(block, s)
            s.let_go_of(*block.layer.transient)
            self.steps[block.name].append(s)
        blocks = self.network.blocks.values()
        for block in blocks:
            if block.backwards:
                self.steps[block.name].reverse()  # so that t counts from the row's start here too
        steps = ((block, t, s) for block in blocks for t, s in enumerate(self.steps[block.name]))
        self.whole = whole_loss(self.network, batch, steps)
        for s in self.steps[self.network.output.name]:
            s.count = self.whole.count
        self.loss = float(self.whole.L)
        self._totals: dict[str, Values] = {}

    @property
    def state(self) -> State:
        """The cells' states after the last timestep. One that reads backwards hands on its first state."""
        return {
            name: self.steps[block.name][-1][f"{z}_prev" if block.backwards else z]
            for block in self.network.blocks.values()
            for z, name in block.carried.items()
        }

    def backward(self, watch: Watcher = lambda block, s: None) -> "Recording":
        self._totals = {}  # an earlier call may have been cancelled halfway
        for block, _, s in backward(self.network, self.batch, lambda block, t: self.steps[block.name][t]):
            watch(block, s)
            _add_shares(self._totals, block, s, block.layer.backward)
            s.let_go_of(*block.layer.transient)
        return self

    def gradients(self, report: Callable[[float], object] = lambda share: None) -> dict[str, Array]:
        """The weights' gradients. Call `backward` first. The large ones are computed only now."""
        totals = {name: Values(grad=total.grad.copy()) for name, total in self._totals.items()}
        blocks = [block for block in reversed(self.network.blocks.values()) if block.layer.shares.computes]
        for done, block in enumerate(blocks):
            T = len(self.steps[block.name])
            shares = block.layer.shares
            for t in reversed(range(T)):
                report((done + 1 - t / T) / len(blocks))
                _add_shares(totals, block, self.rerun(block, t, shares.names[0]), shares)
        return {name: totals[name].grad for name in self.network.weights}

    def rerun(self, block: Block, t: int, name: str) -> Values:
        """Compute `name` again, with its neighbours, on a copy of a step's values."""
        layer = block.layer
        recorded = self.steps[block.name][t]
        s = Values(hook_at(self._intervene, block.name, t)).with_constants(recorded.named())
        if name in layer.forward.names:
            layer.forward(s)
            return s
        layer.backward(s)
        if name in layer.shares.names:
            layer.shares(s)
        return s


def _add_shares(totals: dict[str, Values], block: Block, s: Values, procedure: Procedure) -> None:
    """Add to `totals` the weights' gradients that `procedure` has just computed for one timestep."""
    for symbol, name in block.weights.items():
        if f"d{symbol}" in procedure.names:
            if name not in totals:
                totals[name] = Values(grad=np.zeros_like(s[symbol]))
            totals[name].share = s[f"d{symbol}"]
            layers.add_share(totals[name])
            totals[name].let_go_of("share")
            s.let_go_of(f"d{symbol}")  # T copies of every weight would not fit in memory
