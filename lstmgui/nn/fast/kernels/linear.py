"""The linear output and its squared error."""

from typing import Any

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.fast.kernels.kernel import Kernel, Tally, Tensors


class LinearKernel(Kernel):
    def forward(self, weights: Tensors, inputs: Tensors, batch: Batch, T: int, keep: bool) -> Tensors:
        hs = inputs["h"]
        W = weights["W_out"]
        y = np.matmul(W.T, hs) + weights["b_out"]
        error = ((y - inputs["target"]) * inputs["counted"][:, None]).astype(hs.dtype, copy=False)
        loss = float(np.square(error, dtype=np.float64).sum()) / batch.count
        self.tally = Tally(loss, int(batch.counted.sum()), 0, None, forecasts=y[:, 0].T)
        if keep:
            dy = error * (2 / batch.count)
            self._gradients = {
                "h": np.multiply(W, dy, out=self.buffers("dhs", *hs.shape)),
                "W_out": np.matmul(hs, dy.swapaxes(1, 2)).sum(axis=0),
                "b_out": dy.sum(axis=(0, 2)),
            }
        return {}

    def backward(self, gradients: Tensors) -> dict[str, Any]:
        return self._gradients

    def read(self, weights: Tensors, inputs: Tensors, values: Tensors) -> None:
        values["y"] = inputs["h"].dot(weights["W_out"]) + weights["b_out"]

    def numbers_held(self, N: int, T: int) -> int:
        return N * T * (self.H + 8) + (T + 1) * self.H
