"""The embedding, whose gradient is zero outside the rows that the batch looked up."""

from typing import Any

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.fast.buffers import Buffers
from lstmgui.nn.fast.kernels.kernel import Kernel, Rows, Tensors
from lstmgui.nn.network import Block


class EmbeddingKernel(Kernel):
    def __init__(self, block: Block, sizes: dict[str, int], dtype: np.dtype) -> None:
        super().__init__(block, sizes, dtype)
        self._indices = Buffers(np.dtype(np.intp))

    def forward(self, weights: Tensors, inputs: Tensors, batch: Batch, T: int, keep: bool) -> Tensors:
        self._ids = inputs["token"]
        return {"x": weights["W_embed"].take(self._ids, axis=0).transpose(0, 2, 1)}

    def backward(self, gradients: Tensors) -> dict[str, Any]:
        dxs = gradients["x"]
        ids = self._ids
        V = self.sizes["V"]
        T, E, N = dxs.shape
        seen = np.zeros(V, bool)
        seen.put(ids, True)
        rows = seen.nonzero()[0]
        values = self.buffers.zeros("values", min(V, T * N), E)[: len(rows)]
        # add.at is quick only in one dimension, so every number of dx gets its own place in `values`.
        starts = self._indices("starts", V)
        places = self._indices("places", T, E, N)
        starts[rows] = np.arange(0, values.size, E)
        np.add(starts.take(ids)[:, None], np.arange(E)[:, None], places)
        dx = self.buffers("dx", T, E, N)
        dx[...] = dxs
        np.add.at(values.ravel(), places.ravel(), dx.ravel())
        return {"W_embed": Rows(rows, values)}

    def read(self, weights: Tensors, inputs: Tensors, values: Tensors) -> None:
        values["x"] = weights["W_embed"][inputs["token"]]

    def numbers_held(self, N: int, T: int) -> int:
        tokens = N * T
        E = self.E
        V = self.sizes["V"]
        indices = tokens * (E + 4) + 2 * V
        # x and dx; the rows' gradients, and a copy of the rows to update; the dense gradient.
        return 2 * tokens * E + 2 * min(V, tokens) * E + V * E + indices * 8 // self.buffers.dtype.itemsize
