"""The forward pass for one row, a timestep at a time, as generating needs it."""

from collections.abc import Callable
from copy import copy

import numpy as np

from lstmgui.nn.fast.kernels import kernel_for
from lstmgui.nn.fast.kernels.kernel import Tensors
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model
from lstmgui.nn.network import BATCH, Block, Link

# A block, its kernel's `read`, its weights, the inputs that stay as they are, and the sources of the others.
Step = tuple[str, Callable[[Tensors, Tensors, Tensors], None], Tensors, Tensors, list[tuple[str, str, str]]]


class Reader:
    """Feeds a model one input at a time, from a zero state. `values[block]` holds each block's latest."""

    def __init__(self, model: Model) -> None:
        self._network, H = model.network, model.sizes["H"]
        blocks, self._output = self._network.blocks, self._network.output
        self._weights = {name: model.weights_of(block) for name, block in blocks.items()}
        self._kernels = {name: kernel_for(block, model.sizes, model.dtype) for name, block in blocks.items()}
        self.values: dict[str, Tensors] = {
            name: {z: np.zeros(H, model.dtype) for z in block.layer.states} for name, block in blocks.items()
        }
        self._earlier: dict[tuple[str, str], list[Array]] = {key: [] for key in self._network.handed_on}
        self._place, self._fed = -1, 0
        self.next_phase()

    def next_phase(self) -> None:
        """Go on from an encoder to its decoder."""
        self._place += 1
        self._phase = self._network.phases[self._place]
        self._plan: list[Step] = []
        for block in self._phase.blocks:
            changing = [
                (name, link.source, link.name) for name, link in block.links.items() if self._changes(link)
            ]
            read, weights = self._kernels[block.name].read, self._weights[block.name]
            self._plan.append((block.name, read, weights, self._start(block), changing))
        # The output block runs only when a prediction is wanted.
        self._predicting = [self._plan.pop()] if self._phase is self._network.phases[-1] else []
        self._fed = 0

    def _changes(self, link: Link) -> bool:
        return link.when == "now" and (link.source != BATCH or link.name == self._phase.reads)

    def _start(self, block: Block) -> Tensors:
        fixed = {name: self._fixed(link) for name, link in block.links.items() if not self._changes(link)}
        for z in block.starts:
            self.values[block.name][z] = fixed.pop(f"{z}_prev").copy()
        return fixed

    def _fixed(self, link: Link) -> Array:
        if link.source == BATCH:  # one row has no padding to mask, and its targets are not known
            return np.ones(self._fed, bool) if link.when == "all" else np.zeros((), int)
        sequence = self._earlier[link.source, link.name]
        return sequence[-1] if link.when == "last" else np.stack(sequence)

    @np.errstate(all="ignore")
    def feed(self, given: int | Array) -> None:
        """A token's id, or a timestep's numbers."""
        self.values[BATCH] = {self._phase.reads: given}  # type: ignore[dict-item]
        self._run(self._plan)
        if not self._predicting:
            self._fed += 1
            for (block, name), sequence in self._earlier.items():
                if self._network.phase_of[block] is self._phase:
                    sequence.append(self.values[block][name].copy())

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
        """One that reads on from here by itself."""
        other = copy(self)
        other.values = {
            block: {name: np.array(value) for name, value in values.items()}
            for block, values in self.values.items()
        }
        other._earlier = {key: list(sequence) for key, sequence in self._earlier.items()}
        return other
