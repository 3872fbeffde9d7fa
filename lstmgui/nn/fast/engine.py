"""One training iteration: `backpropagate`, then `update`. Evaluation needs only `score`."""

from dataclasses import dataclass

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.fast import optimizers
from lstmgui.nn.fast.buffers import Buffers
from lstmgui.nn.fast.kernels import kernel_in
from lstmgui.nn.fast.kernels.kernel import Rows, Tally, Tensors, as_columns
from lstmgui.nn.fast.numerics import length
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model, State
from lstmgui.nn.network import BATCH, Block, Link
from lstmgui.nn.update import Moments


@dataclass(frozen=True, eq=False)
class Score(Tally):
    state: State  # after the last timestep, in arrays of its own


class Engine:
    """Runs each block of a network over its whole sequence in turn, for models shaped like `model`.

    For a given number of BLAS threads, results depend on a call's arguments alone, bit for bit: nothing
    carries over but the kept gradients. Buffers are made when first needed, at the size of the batch.
    Overflow gives inf or nan, without a warning.
    """

    def __init__(self, model: Model) -> None:
        self._network = model.network
        self._kernels = {
            name: kernel_in(self._network, block, model.sizes, model.dtype)
            for name, block in self._network.blocks.items()
        }
        self._links = {
            block: {name: link for name, link in kernel.block.links.items() if name not in kernel.unlinked}
            for block, kernel in self._kernels.items()
        }
        self._shapes = {name: W.shape for name, W in model.weights.items()}
        self._buffers = Buffers(model.dtype)
        self._gradients: dict[str, Array | Rows] = {}

    @np.errstate(all="ignore")
    def score(self, model: Model, batch: Batch, state: State) -> Score:
        """The forward pass alone."""
        return self._forward(model, batch, state, keep=False)[0]

    @np.errstate(all="ignore")
    def backpropagate(self, model: Model, batch: Batch, state: State) -> tuple[Score, dict[str, float]]:
        """Forward and backward. Returns each gradient's length, and keeps the gradients for `update`."""
        score, outputs = self._forward(model, batch, state, keep=True)
        found: dict[str, Tensors] = {}
        for block in reversed(self._network.blocks.values()):
            gradients = {
                name: self._gradient_of(block, name, outputs[block.name][name].shape, found, batch)
                for name in block.layer.outputs
            }
            found[block.name] = self._kernels[block.name].backward(gradients)
        for name, uses in self._network.uses.items():
            block, symbol = uses[0]
            self._gradients[name] = found[block.name][symbol] if len(uses) == 1 else self._added(name, found)
        return score, {
            name: length(grad.values if isinstance(grad, Rows) else grad)
            for name, grad in self._gradients.items()
        }

    def gradients(self) -> dict[str, Array]:
        """Dense copies of the kept gradients."""
        return {name: self._dense(name).copy() for name in self._gradients}

    @np.errstate(all="ignore")
    def update(self, model: Model, optimizer: str, moments: Moments, lr: float, scale: float) -> None:
        """Change the weights and the moments in place, by the kept gradients times `scale`."""
        if optimizer == "sgd":
            self._sgd(model, float(lr), float(scale))
        else:
            self._adam(model, moments, float(lr), float(scale), book=optimizer == "book-adam")

    def _forward(
        self, model: Model, batch: Batch, state: State, keep: bool
    ) -> tuple[Score, dict[str, Tensors]]:
        outputs: dict[str, Tensors] = {}
        last: State = {}
        for phase in self._network.phases:
            T = phase.length(batch)
            for block in phase.blocks:
                kernel = self._kernels[block.name]
                links = self._links[block.name]
                inputs = {name: self._linked(link, outputs, batch) for name, link in links.items()}
                for z, name in block.carried.items():
                    inputs[f"{z}_prev"] = state[name].T
                made = outputs[block.name] = kernel.forward(model.weights_of(block), inputs, batch, T, keep)
                for z, name in block.carried.items():
                    last[name] = made[f"{z}_last"].T.copy()
        return Score(**vars(kernel.tally), state=last), outputs

    def _linked(self, link: Link, outputs: dict[str, Tensors], batch: Batch) -> Array:
        if link.source == BATCH:
            return as_columns(batch[link.name])
        sequence = outputs[link.source][link.name]
        return sequence[self._ends(link.source, batch)].T if link.when == "last" else sequence

    def _ends(self, block: str, batch: Batch) -> tuple[Array, slice, Array]:
        """Picks each row's last timestep out of (T,F,N), as (N,F)."""
        return self._network.sweep_of[block].last_steps(batch), slice(None), np.arange(batch.rows)

    def _gradient_of(
        self, block: Block, output: str, shape: tuple[int, ...], found: dict[str, Tensors], batch: Batch
    ) -> Array:
        """The sum of what came back from each block that read this output."""
        readers = self._network.readers.get((block.name, output), ())
        parts = [(reader.links[name].when, found[reader.name][name]) for reader, name in readers]
        if len(parts) == 1 and parts[0][0] != "last":
            return parts[0][1]
        total = self._buffers.zeros(f"d{output} of {block.name}", *shape)
        for when, part in parts:
            if when == "last":
                total[self._ends(block.name, batch)] += part.T
            else:
                total += part
        return total

    def _added(self, name: str, found: dict[str, Tensors]) -> Array:
        """A tied weight's gradient: the sum over its uses."""
        total = self._buffers.zeros(f"sum {name}", *self._shapes[name])
        for block, symbol in self._network.uses[name]:
            share: Array | Rows = found[block.name][symbol]
            if isinstance(share, Rows):
                total[share.rows] += share.values
            else:
                total += share
        return total

    def _dense(self, name: str) -> Array:
        """A weight's gradient as a full array. The next call may overwrite it."""
        grad = self._gradients[name]
        if not isinstance(grad, Rows):
            return grad
        dense = self._buffers.zeros("dense", *self._shapes[name])
        dense[grad.rows] = grad.values
        return dense

    def _sgd(self, model: Model, lr: float, scale: float) -> None:
        for name, W in model.weights.items():
            grad = self._gradients[name]
            if isinstance(grad, Rows):
                looked_up = W.take(grad.rows, axis=0)
                optimizers.sgd(looked_up, grad.values, lr, scale, self._buffers)
                W[grad.rows] = looked_up
            else:
                optimizers.sgd(W, grad, lr, scale, self._buffers)

    def _adam(self, model: Model, moments: Moments, lr: float, scale: float, book: bool) -> None:
        moments.steps += 1
        for name, W in model.weights.items():
            grad = self._dense(name)  # momentum moves the rows that were not looked up, too
            if name not in moments.m:
                moments.m[name] = np.zeros(W.shape, W.dtype)
                moments.v[name] = np.zeros(W.shape, W.dtype)
            m, v = moments.m[name], moments.v[name]
            optimizers.adam(W, grad, m, v, moments.steps, lr, scale, self._buffers, book)
