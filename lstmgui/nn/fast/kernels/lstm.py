"""cells/lstm.py over a whole sequence, in place."""

import numpy as np

from lstmgui.nn.cells import Cell
from lstmgui.nn.fast.kernels.kernel import Kernel, Weights
from lstmgui.nn.fast.kernels.product import Product
from lstmgui.nn.fast.numerics import flush, sigmoid_in_place, sigmoid_slope, tanh_slope
from lstmgui.nn.functions import Array
from lstmgui.nn.model import State


def _step(a: Array, c_prev: Array, c: Array, tanh_c: Array, h: Array) -> None:
    """Turn a into the gates, and write c, tanh(c) and h."""
    f, g, i, o = a[0], a[1], a[2], a[3]
    sigmoid_in_place(f)
    np.tanh(g, g)
    sigmoid_in_place(a[2:])
    np.multiply(f, c_prev, c)
    c += np.multiply(g, i, tanh_c)
    np.tanh(c, tanh_c)
    np.multiply(o, tanh_c, h)


class LstmKernel(Kernel):
    def __init__(self, cell: Cell, sizes: dict[str, int], dtype: np.dtype) -> None:
        super().__init__(cell, sizes, dtype)
        self._product = Product(dtype, {"Wx": self.E, "Wh": self.H}, "b")

    def forward(self, weights: Weights, xs: Array, state: State, keep: bool) -> tuple[Array, State]:
        (T, _, N), H, product = xs.shape, self.H, self._product
        product.start(weights, T, N)
        product.input_of("Wx")[:T] = xs
        hs = product.input_of("Wh")
        # With nothing to keep, every timestep uses slot 0.
        kept = T if keep else 1
        gates = self.buffers("gates", kept, 4, H, N)
        cs, tanh_cs = self.buffers("cs", kept + keep, H, N), self.buffers("tanh_cs", kept, H, N)
        hs[0], cs[0] = state["h"].T, state["c"].T
        for t in range(T):
            now = t * keep
            a, c, h = gates[now], cs[now + keep], hs[t + 1]
            product.forward(t, a.reshape(4 * H, N))
            _step(a, cs[now], c, tanh_cs[now], h)
            flush(c)
            flush(h)
        self._kept = gates, cs, tanh_cs
        return hs[1:], {"h": hs[T].T.copy(), "c": cs[-1].T.copy()}

    def backward(self, dhs: Array) -> tuple[Array, Weights]:
        (T, H, N), product, (gates, cs, tanh_cs) = dhs.shape, self._product, self._kept
        dh, dc = self.buffers.zeros("dh", H, N), self.buffers.zeros("dc", H, N)
        dc_h, da = self.buffers("dc_h", H, N), self.buffers("da", 4 * H, N)
        da_f, da_g, da_i, da_o = da_by_gate = da.reshape(4, H, N)
        da_fgi = da_by_gate[:3]
        product.start_backward()
        for t in reversed(range(T)):
            a, tanh_c = gates[t], tanh_cs[t]
            f, g, i, o = a[0], a[1], a[2], a[3]
            dh += dhs[t]
            tanh_slope(tanh_c, dc_h)
            dc_h *= o
            dc_h *= dh
            dc += dc_h
            # Each gate's slope, times what the gate multiplied, times the gradient of that product.
            sigmoid_slope(a, da_by_gate)
            tanh_slope(g, da_g)
            da_f *= cs[t]
            da_g *= i
            da_i *= g
            da_fgi *= dc
            da_o *= tanh_c
            da_o *= dh
            product.record(t, da)
            if t:
                product.back_through("Wh", da, dh)
                dc *= f
                flush(dc)
        return product.all_back_through("Wx"), product.gradients()

    def read(self, weights: Weights, x: Array, state: State) -> None:
        h, c = state["h"], state["c"]
        a = x.dot(weights["Wx"])
        a += h.dot(weights["Wh"])
        a += weights["b"]
        _step(a.reshape(4, -1), c, c, h, h)

    def numbers_held(self, N: int, T: int) -> int:
        return N * (T + 1) * (3 * self.E + 12 * self.H + 2) + 9 * N * self.H
