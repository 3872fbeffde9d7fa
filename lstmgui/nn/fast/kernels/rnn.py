"""cells/rnn.py over a whole sequence, in place."""

import numpy as np

from lstmgui.nn.cells import Cell
from lstmgui.nn.fast.kernels.kernel import Kernel, Weights
from lstmgui.nn.fast.kernels.product import Product, span_steps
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
        product.start_backward()
        hs, dhs_future = product.input_of("Wh")[1:], product.gradient_of_input("Wh")[1:]
        da = self.buffers("da", H, N)
        for t in reversed(range(T)):
            dh = dhs_future[t]
            dh += dhs[t]
            tanh_slope(hs[t], da)
            da *= dh
            flush(da)
            product.backward(t, da)
        return product.gradient_of_input("Wx")[:T], product.gradients()

    def read(self, weights: Weights, x: Array, state: State) -> None:
        np.tanh(x.dot(weights["Wx"]) + state["h"].dot(weights["Wh"]) + weights["b"], state["h"])

    def numbers_held(self, N: int, T: int) -> int:
        E, H = self.E, self.H
        return N * ((T + 1) * (2 * E + 2 * H + 1) + span_steps(N, T) * (E + 2 * H + 1) + H)
