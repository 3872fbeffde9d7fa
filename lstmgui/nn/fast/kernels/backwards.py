"""Any cell's kernel, reading each row from its last real timestep to its first."""

from typing import Any

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.fast.kernels.kernel import Kernel, Tensors
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Phase


class BackwardsKernel(Kernel):
    """Turns each row's real timesteps round. The padding stays last, so the cell's kernel needs no mask."""

    def __init__(self, kernel: Kernel, phase: Phase) -> None:
        super().__init__(kernel.block, kernel.sizes, kernel.buffers.dtype)
        self._kernel = kernel
        self._phase = phase

    def forward(self, weights: Tensors, inputs: Tensors, batch: Batch, T: int, keep: bool) -> Tensors:
        last = self._phase.last_steps(batch)
        times = np.arange(T)[:, None]
        self._mirror = np.where(times <= last, last - times, times)  # (T,N)
        made = self._kernel.forward(weights, inputs | {"x": self._turned(inputs["x"])}, batch, T, keep)
        # It ends at the start of its rows, so it has nothing new to hand to the next batch.
        unchanged = {f"{z}_last": inputs[f"{z}_prev"] for z in self.block.layer.states}
        return {"h": self._turned(made["h"]), **unchanged}

    def backward(self, gradients: Tensors) -> dict[str, Any]:
        found = self._kernel.backward({"h": self._turned(gradients["h"])})
        return found | {"x": self._turned(found["x"])}

    def numbers_held(self, N: int, T: int) -> int:
        return self._kernel.numbers_held(N, T) + N * T * (2 * self.E + 2 * self.H + 4)

    def _turned(self, steps: Array) -> Array:
        """(T,F,N). Turning twice gives the first order again."""
        rows = np.arange(steps.shape[2])
        return steps[self._mirror, :, rows].transpose(0, 2, 1)
