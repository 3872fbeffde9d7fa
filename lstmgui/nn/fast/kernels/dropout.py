"""Dropout over a whole sequence."""

from typing import Any

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.fast.kernels.kernel import Kernel, Tensors


class DropoutKernel(Kernel):
    def forward(self, weights: Tensors, inputs: Tensors, batch: Batch, T: int, keep: bool) -> Tensors:
        self._mask = inputs["mask"]
        return {"y": np.multiply(inputs["x"], self._mask, self.buffers("y", *self._mask.shape))}

    def backward(self, gradients: Tensors) -> dict[str, Any]:
        return {"x": np.multiply(gradients["y"], self._mask, self.buffers("dx", *self._mask.shape))}

    def numbers_held(self, N: int, T: int) -> int:
        return 5 * N * T * self.E  # y and dx; the last mask, the next one, and the random numbers for that
