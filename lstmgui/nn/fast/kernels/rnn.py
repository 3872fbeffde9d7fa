"""cells/rnn.py over a whole sequence, in place."""

from typing import Any

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.fast.kernels.kernel import Kernel, Tensors
from lstmgui.nn.fast.kernels.product import Product, span_steps
from lstmgui.nn.fast.numerics import flush, tanh_slope
from lstmgui.nn.network import Block


class RnnKernel(Kernel):
    def __init__(self, block: Block, sizes: dict[str, int], dtype: np.dtype) -> None:
        super().__init__(block, sizes, dtype)
        self._product = Product(dtype, {"Wx": self.E, "Wh": self.H}, "b")

    def forward(self, weights: Tensors, inputs: Tensors, batch: Batch, T: int, keep: bool) -> Tensors:
        N = batch.rows
        product = self._product
        product.start(weights, T, N)
        product.input_of("Wx")[:T] = inputs["x"]
        hs = product.input_of("Wh")
        hs[0] = inputs["h_prev"]
        for t in range(T):
            h = hs[t + 1]
            product.forward(t, h)
            np.tanh(h, h)
            flush(h)
        return {"h": hs[1:], "h_last": hs[T]}

    def backward(self, gradients: Tensors) -> dict[str, Any]:
        dhs = gradients["h"]
        T, H, N = dhs.shape
        product = self._product
        da = self.buffers("da", H, N)
        product.start_backward(da)
        hs = product.input_of("Wh")[1:]
        dhs_future = product.gradient_of_input("Wh")[1:]
        for t in reversed(range(T)):
            dh = dhs_future[t]
            dh += dhs[t]
            tanh_slope(hs[t], da)
            da *= dh
            flush(da)
            product.backward(t)
        return {
            "x": product.gradient_of_input("Wx")[:T],
            "h_prev": product.gradient_of_input("Wh")[0],
        } | product.gradients()

    def read(self, weights: Tensors, inputs: Tensors, values: Tensors) -> None:
        x, h = inputs["x"], values["h"]
        np.tanh(x.dot(weights["Wx"]) + h.dot(weights["Wh"]) + weights["b"], h)

    def numbers_held(self, N: int, T: int) -> int:
        E, H = self.E, self.H
        return N * (
            (T + 1) * (2 * E + 2 * H + 1) + span_steps(N, T) * (E + 2 * H + 1) + H
        ) + self._product.numbers_held(H)
