"""cells/lstm.py over a whole sequence, in place."""

from typing import Any

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.fast.kernels.kernel import Kernel, Tensors
from lstmgui.nn.fast.kernels.product import Product, span_steps
from lstmgui.nn.fast.numerics import flush, one_minus, sigmoid_in_place
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Block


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
    def __init__(self, block: Block, sizes: dict[str, int], dtype: np.dtype) -> None:
        super().__init__(block, sizes, dtype)
        self._product = Product(dtype, {"Wx": self.E, "Wh": self.H}, "b")

    def forward(self, weights: Tensors, inputs: Tensors, batch: Batch, T: int, keep: bool) -> Tensors:
        N = batch.rows
        H = self.H
        product = self._product
        product.start(weights, T, N)
        product.input_of("Wx")[:T] = inputs["x"]
        hs = product.input_of("Wh")
        # With nothing to keep, every timestep uses slot 0.
        kept = T if keep else 1
        gates = self.buffers("gates", kept, 4, H, N)
        cs = self.buffers("cs", T + 1 if keep else 1, H, N)
        tanh_cs = self.buffers("tanh_cs", kept, H, N)
        hs[0] = inputs["h_prev"]
        cs[0] = inputs["c_prev"]
        c = cs[0]
        for t in range(T):
            now = t if keep else 0
            a = gates[now]
            c_prev = c
            c = cs[t + 1 if keep else 0]
            product.forward(t, a)
            _step(a, c_prev, c, tanh_cs[now], hs[t + 1])
            flush(c)
        self._kept = gates, cs, tanh_cs
        return {"h": hs[1:], "h_last": hs[T], "c_last": cs[-1]}

    def backward(self, gradients: Tensors) -> dict[str, Any]:
        dhs = gradients["h"]
        T, H, N = dhs.shape
        product = self._product
        gates, cs, tanh_cs = self._kept
        dc = self.buffers.zeros("dc", H, N)
        da = self.buffers("da", 4 * H, N)
        da_f, da_g, da_i, da_o = da_by_gate = da.reshape(4, H, N)
        spare = self.buffers("spare", H, N)
        product.start_backward(da)
        dhs_future = product.gradient_of_input("Wh")[1:]
        for t in reversed(range(T)):
            a = gates[t]
            tanh_c = tanh_cs[t]
            dh = dhs_future[t]
            f, g, i, o = a[0], a[1], a[2], a[3]
            dh += dhs[t]
            flush(dh)
            # The textbook's lines, sharing their common factors. Each sigmoid's da starts as 1 − gate.
            one_minus(a, da_by_gate)
            dh *= o
            da_o *= np.multiply(dh, tanh_c, spare)  # dh ⊙ o ⊙ tanh(c) ⊙ (1 − o)
            spare *= tanh_c
            dc += np.subtract(dh, spare, spare)  # dh ⊙ o ⊙ (1 − tanh²c)
            np.multiply(dc, i, da_g)
            da_i *= np.multiply(da_g, g, spare)  # dc ⊙ i ⊙ g ⊙ (1 − i)
            spare *= g
            da_g -= spare  # dc ⊙ i ⊙ (1 − g²)
            dc *= f  # dc_prev
            flush(dc)
            da_f *= dc
            da_f *= cs[t]  # dc ⊙ f ⊙ c_prev ⊙ (1 − f)
            product.backward(t)
        return {
            "x": product.gradient_of_input("Wx")[:T],
            "h_prev": product.gradient_of_input("Wh")[0],
        } | product.gradients()

    def read(self, weights: Tensors, inputs: Tensors, values: Tensors) -> None:
        x, h, c = inputs["x"], values["h"], values["c"]
        a = x.dot(weights["Wx"])
        a += h.dot(weights["Wh"])
        a += weights["b"]
        _step(a.reshape(4, -1), c, c, h, h)

    def numbers_held(self, N: int, T: int) -> int:
        E, H = self.E, self.H
        return N * (
            (T + 1) * (2 * E + 8 * H + 1) + span_steps(N, T) * (E + 5 * H + 1) + 6 * H
        ) + self._product.numbers_held(4 * H)
