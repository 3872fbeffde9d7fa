"""The forward pass for one row, a timestep at a time, as generating needs it."""

from collections.abc import Callable
from copy import copy

import numpy as np

from lstmgui.nn.fast.kernels import kernel_for
from lstmgui.nn.fast.kernels.kernel import Tensors
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model, State
from lstmgui.nn.network import BATCH, Block

# A block, its kernel's `read`, its weights, the inputs that stay as they are, and the sources of the others.
Step = tuple[str, Callable[[Tensors, Tensors, Tensors], None], Tensors, Tensors, list[tuple[str, str, str]]]


class Reader:
    """Feeds a model one input at a time, from a zero state. `values[block]` holds each block's latest."""

    def __init__(self, model: Model) -> None:
        (phase,) = model.network.phases  # a network of two phases is run by kinds/pairs/answering.py
        H = model.sizes["H"]
        blocks = model.network.blocks
        self._output = model.network.output
        self.values: dict[str, Tensors] = {
            name: {z: np.zeros(H, model.dtype) for z in block.layer.states} for name, block in blocks.items()
        }
        self._reads = phase.reads
        *self._plan, predicting = (self._step(model, block) for block in phase.blocks)
        self._predicting = [predicting]  # runs only when a prediction is wanted

    def take_state(self, model: Model, carried: State) -> None:
        """Go on from the first row of a batch's state."""
        for block in model.network.blocks.values():
            for state, name in block.carried.items():
                self.values[block.name][state] = carried[name][0].copy()

    def _step(self, model: Model, block: Block) -> Step:
        fixed = {}
        changing = []
        for name, link in block.links.items():
            if link.source == BATCH and link.name != self._reads:
                fixed[name] = np.zeros((), int)  # the targets are not known
            else:
                changing.append((name, link.source, link.name))
        kernel = kernel_for(block, model.sizes, model.dtype)
        return block.name, kernel.read, model.weights_of(block), fixed, changing

    @np.errstate(all="ignore")
    def feed(self, given: int | Array) -> None:
        """A token's id, or a timestep's numbers."""
        self.values[BATCH] = {self._reads: given}  # type: ignore[dict-item]
        self._run(self._plan)

    @np.errstate(all="ignore")
    def prediction(self) -> Array:
        """For what comes next: the (V,) scores of the tokens, or whatever else the network predicts."""
        self._run(self._predicting)
        return self.values[self._output.name][self._output.layer.prediction]

    def _run(self, steps: list[Step]) -> None:
        values = self.values
        for block, read, weights, fixed, changing in steps:
            inputs = fixed.copy()
            for name, source, output in changing:
                inputs[name] = values[source][output]
            read(weights, inputs, values[block])

    def copy(self) -> "Reader":
        """An independent reader that continues from the same state."""
        other = copy(self)
        other.values = {
            block: {name: np.array(value) for name, value in values.items()}
            for block, values in self.values.items()
        }
        return other
