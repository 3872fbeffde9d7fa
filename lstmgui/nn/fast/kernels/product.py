"""A cell's matrix product, such as x·Wx + h_prev·Wh + b, as the single product [x, h_prev, 1]·W."""

import numpy as np

from lstmgui.nn.fast.buffers import Buffers
from lstmgui.nn.fast.kernels.kernel import Weights, side_by_side
from lstmgui.nn.fast.numerics import flush
from lstmgui.nn.functions import Array


class Product:
    def __init__(self, dtype: np.dtype, matrices: dict[str, int], bias: str) -> None:
        """`matrices` gives the number of rows of each matrix."""
        self._buffers = Buffers(dtype)
        self._rows: dict[str, slice | int] = {}
        start = 0
        for name, rows in matrices.items():
            self._rows[name] = slice(start, start + rows)
            start += rows
        self._rows[bias] = start
        self._height = start + 1

    def start(self, weights: Weights, T: int, N: int) -> None:
        width = weights[next(iter(self._rows))].shape[1]
        self._W = self._buffers("W", self._height, width)
        for name, rows in self._rows.items():
            self._W[rows] = weights[name]
        self._inputs = self._buffers("inputs", T + 1, self._height, N)
        self._inputs[:, -1] = 1

    def input_of(self, matrix: str) -> Array:
        """(T+1,rows,N), for the kernel to fill: what this matrix multiplies. The extra step is the last h."""
        return self._inputs[:, self._rows[matrix]]

    def forward(self, t: int, out: Array) -> None:
        np.matmul(self._W.T, self._inputs[t], out)

    def start_backward(self) -> None:
        steps, _, N = self._inputs.shape
        self._das = self._buffers("das", self._W.shape[1], steps - 1, N)

    def record(self, t: int, da: Array) -> None:
        """Keep the gradient of step t's result, flushed in place, for the products over all timesteps."""
        flush(da)
        self._das[:, t] = da

    def back_through(self, matrix: str, da: Array, out: Array) -> None:
        """The gradient of this matrix's input at one timestep."""
        np.matmul(self._W[self._rows[matrix]], da, out)

    def all_back_through(self, matrix: str) -> Array:
        """The gradient of this matrix's input at every timestep, (T·N,rows)."""
        W, das = self._W[self._rows[matrix]], self._das.reshape(len(self._das), -1)
        return np.matmul(das.T, W.T, self._buffers("dinputs", das.shape[1], len(W)))

    def gradients(self) -> Weights:
        das = self._das.reshape(len(self._das), -1)
        inputs = side_by_side(self._inputs[:-1], self._buffers("all inputs", self._height, das.shape[1]))
        dW = np.matmul(inputs, das.T, self._buffers("dW", *self._W.shape))
        return {name: dW[rows] for name, rows in self._rows.items()}
