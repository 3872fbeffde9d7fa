"""cells/gru.py over a whole sequence, in place."""

from typing import Any

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.fast.kernels.kernel import Kernel, Tensors
from lstmgui.nn.fast.kernels.product import Product, span_steps
from lstmgui.nn.fast.numerics import flush, one_minus, sigmoid_in_place, sigmoid_slope, tanh_slope
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Block


def _step(ax: Array, ah: Array, h_prev: Array, h: Array) -> None:
    """Turn ax into the gates, and write h. All of ah but the candidate's block is overwritten."""
    r = ax[0]
    z = ax[1]
    n = ax[2]
    rz = ax[:2]
    spare = ah[0]
    rz += ah[:2]
    sigmoid_in_place(rz)
    n += np.multiply(r, ah[2], spare)
    np.tanh(n, n)
    one_minus(z, spare)
    spare *= n
    np.multiply(z, h_prev, h)
    h += spare


class GruKernel(Kernel):
    def __init__(self, block: Block, sizes: dict[str, int], dtype: np.dtype) -> None:
        super().__init__(block, sizes, dtype)
        self._from_x = Product(dtype, {"Wx": self.E}, "b")
        self._from_h = Product(dtype, {"Wh": self.H}, "bh")

    def forward(self, weights: Tensors, inputs: Tensors, batch: Batch, T: int, keep: bool) -> Tensors:
        N = batch.rows
        H = self.H
        from_x = self._from_x
        from_h = self._from_h
        from_x.start(weights, T, N)
        from_h.start(weights, T, N)
        from_x.input_of("Wx")[:T] = inputs["x"]
        hs = from_h.input_of("Wh")
        hs[0] = inputs["h_prev"]
        # With nothing to keep, every timestep uses slot 0.
        self._kept = self.buffers("ax and ah", T if keep else 1, 2, 3, H, N)
        for t in range(T):
            ax, ah = self._kept[t if keep else 0]
            from_x.forward(t, ax)
            from_h.forward(t, ah)
            _step(ax, ah, hs[t], hs[t + 1])
            flush(hs[t + 1])
        return {"h": hs[1:], "h_last": hs[T]}

    def backward(self, gradients: Tensors) -> dict[str, Any]:
        dhs = gradients["h"]
        T, H, N = dhs.shape
        from_x = self._from_x
        from_h = self._from_h
        hs = from_h.input_of("Wh")
        dh = self.buffers.zeros("dh", H, N)
        spare = self.buffers("spare", H, N)
        da = self.buffers("da", 3 * H, N)
        da_r, da_z, da_n = da.reshape(3, H, N)
        from_x.start_backward(da)
        from_h.start_backward(da)
        dhs_through_Wh = from_h.gradient_of_input("Wh")[1:]
        for t in reversed(range(T)):
            r, z, n = self._kept[t, 0]
            ah_n = self._kept[t, 1, 2]
            dh += dhs_through_Wh[t]
            dh += dhs[t]
            flush(dh)
            tanh_slope(n, da_n)
            da_n *= one_minus(z, spare)
            da_n *= dh
            sigmoid_slope(z, da_z)
            da_z *= np.subtract(hs[t], n, spare)
            da_z *= dh
            sigmoid_slope(r, da_r)
            da_r *= ah_n
            da_r *= da_n
            from_x.backward(t)
            da_n *= r  # this turns da from the gradient of ax into that of ah
            from_h.backward(t)
            dh *= z
        dh += from_h.gradient_of_input("Wh")[0]
        return (
            {"x": from_x.gradient_of_input("Wx")[:T], "h_prev": dh} | from_x.gradients() | from_h.gradients()
        )

    def read(self, weights: Tensors, inputs: Tensors, values: Tensors) -> None:
        x, h = inputs["x"], values["h"]
        ax = x.dot(weights["Wx"]) + weights["b"]
        ah = h.dot(weights["Wh"]) + weights["bh"]
        _step(ax.reshape(3, -1), ah.reshape(3, -1), h, h)

    def numbers_held(self, N: int, T: int) -> int:
        E, H = self.E, self.H
        weights = self._from_x.numbers_held(3 * H) + self._from_h.numbers_held(3 * H)
        return weights + N * ((T + 1) * (2 * E + 8 * H + 2) + span_steps(N, T) * (E + 7 * H + 2) + 5 * H)
