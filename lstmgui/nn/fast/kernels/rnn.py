"""cells/rnn.py over a whole sequence, in place."""

import numpy as np

from lstmgui.nn.cells import Cell
from lstmgui.nn.fast.kernels.kernel import Kernel, Weights
from lstmgui.nn.fast.kernels.product import Product
from lstmgui.nn.fast.numerics import flush, tanh_slope
from lstmgui.nn.functions import Array
from lstmgui.nn.model import State


class RnnKernel(Kernel):
    def __init__(self, cell: Cell, sizes: dict[str, int], dtype: np.dtype) -> None:
        super().__init__(cell, sizes, dtype)
        self._product = Product(dtype, {"Wx": self.E, "Wh": self.H}, "b")

    def forward(self, weights: Weights, xs: Array, state: State, keep: bool) -> tuple[Array, State]:
        (T, _, N), product = xs.shape, self._product
        product.start(weights, T, N)
        product.input_of("Wx")[:T] = xs
        hs = product.input_of("Wh")
        hs[0] = state["h"].T
        for t in range(T):
            h = hs[t + 1]
            product.forward(t, h)
            np.tanh(h, h)
            flush(h)
        return hs[1:], {"h": hs[T].T.copy()}

    def backward(self, dhs: Array) -> tuple[Array, Weights]:
        (T, H, N), product = dhs.shape, self._product
        hs, dh, da = product.input_of("Wh"), self.buffers.zeros("dh", H, N), self.buffers("da", H, N)
        product.start_backward()
        for t in reversed(range(T)):
            dh += dhs[t]
            tanh_slope(hs[t + 1], da)
            da *= dh
            product.record(t, da)
            if t:
                product.back_through("Wh", da, dh)
        return product.all_back_through("Wx"), product.gradients()

    def read(self, weights: Weights, x: Array, state: State) -> None:
        np.tanh(x.dot(weights["Wx"]) + state["h"].dot(weights["Wh"]) + weights["b"], state["h"])

    def numbers_held(self, N: int, T: int) -> int:
        return N * (T + 1) * (3 * self.E + 3 * self.H + 2) + 3 * N * self.H
