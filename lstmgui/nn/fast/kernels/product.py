"""A cell's matrix product, such as x·Wx + h_prev·Wh + b, as the single product [x, h_prev, 1]·W."""

import numpy as np

from lstmgui.nn.fast.buffers import Buffers
from lstmgui.nn.fast.kernels.kernel import Tensors, side_by_side, whole_rows
from lstmgui.nn.fast.strips import SMALL_PRODUCT, strip_count
from lstmgui.nn.functions import Array

# The weights' gradient is taken for about this many tokens at once, while their da is still in the cache.
SPAN_TOKENS = 320
# Rows that lie a power of two apart compete for the same cache lines.
ROW_PADDING = 16
# From this many rows on, a transposed copy of the weights pays for itself in the forward products.
WIDE_BATCH = 64


def span_steps(N: int, T: int) -> int:
    return min(T, max(1, SPAN_TOKENS // N))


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
        self._arranged = 0, 0  # the T and N that the buffers are laid out for

    def start(self, weights: Tensors, T: int, N: int) -> None:
        width = weights[next(iter(self._rows))].shape[1]
        if self._arranged != (T, N):
            self._arrange(width, T, N)
        for name, rows in self._rows.items():
            self._W[rows] = weights[name]
        if self._turned:
            self._strips[...] = self._W.T

    def _arrange(self, width: int, T: int, N: int) -> None:
        self._arranged = T, N
        self._W = self._buffers("W", self._height, width + ROW_PADDING)[:, :width]
        self._matrices = self._W[:-1]
        count = strip_count(width, self._height, N)
        self._strips = self._W.T if count == 1 else self._W.T.reshape(count, -1, self._height)
        self._turned = count == 1 and N >= WIDE_BATCH and self._W.size * N > SMALL_PRODUCT
        if self._turned:
            # This buffer is free until the backward pass.
            self._strips = self._buffers("share", width, self._height)
        self._out_shape = *self._strips.shape[:-1], N
        self._inputs = self._buffers("inputs", T + 1, self._height, N)
        self._inputs[:, -1] = 1

    def input_of(self, matrix: str) -> Array:
        """(T+1,rows,N), for the kernel to fill: what this matrix multiplies. The extra step is the last h."""
        return self._inputs[:, self._rows[matrix]]

    def forward(self, t: int, out: Array) -> None:
        """`out` is contiguous, of any shape that holds (width,N)."""
        np.matmul(self._strips, self._inputs[t], out.reshape(self._out_shape))

    def start_backward(self, da: Array) -> None:
        """`da` is where the kernel puts the gradient of each timestep's product in turn."""
        steps, height, N = self._inputs.shape
        self._das = self._buffers("das", self._W.shape[1], span_steps(N, steps - 1), N)
        self._da = da
        self._da_rows = whole_rows(da)
        self._slots = whole_rows(self._das).swapaxes(0, 1)
        self._dinputs = self._buffers("dinputs", steps, height - 1, N)
        self._dinputs[-1] = 0  # nothing comes from beyond the batch
        self._dW = self._buffers("dW", *self._W.shape)

    def gradient_of_input(self, matrix: str) -> Array:
        """Laid out as `input_of`, and filled by `backward`."""
        return self._dinputs[:, self._rows[matrix]]

    def backward(self, t: int) -> None:
        """Call it for every t, from the last to the first."""
        np.matmul(self._matrices, self._da, self._dinputs[t])
        slot = t % len(self._slots)
        self._slots[slot] = self._da_rows
        if slot == 0:
            self._add_span(t)

    def _add_span(self, start: int) -> None:
        width, span, N = self._das.shape
        T = len(self._inputs) - 1
        steps = self._inputs[start : min(start + span, T)]
        tokens = len(steps) * N
        inputs = side_by_side(steps, self._buffers("span of inputs", self._height, tokens))
        das = self._das.reshape(width, -1)[:, :tokens]
        if start + span >= T:
            np.matmul(inputs, das.T, self._dW)
        else:
            self._dW += np.matmul(inputs, das.T, self._buffers("share", *self._W.shape))

    def numbers_held(self, width: int) -> int:
        """How many numbers are held, counting the stacked weights, their gradient and one share of it."""
        return self._height * (3 * width + ROW_PADDING)

    def gradients(self) -> Tensors:
        return {name: self._dW[rows] for name, rows in self._rows.items()}
