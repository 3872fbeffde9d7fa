"""The embedding's gradient, which is zero outside the rows that the batch looked up."""

import numpy as np

from lstmgui.nn.fast.buffers import Buffers
from lstmgui.nn.functions import Array


class EmbeddingGradient:
    def __init__(self, V: int, dtype: np.dtype) -> None:
        self._V = V
        self._buffers, self._indices = Buffers(dtype), Buffers(np.dtype(np.intp))

    def collect(self, ids: Array, dxs: Array) -> None:
        """From ids (T,N) and dxs (T,E,N), find the `rows` looked up and their gradients, `values`."""
        T, E, N = dxs.shape
        seen = np.zeros(self._V, bool)
        seen[ids] = True
        self.rows = seen.nonzero()[0]
        self.values = self._buffers.zeros("values", min(self._V, T * N), E)[: len(self.rows)]
        # add.at is quick only in one dimension, so every number of dx gets its own place in `values`.
        starts, places = self._indices("starts", self._V), self._indices("places", T, N, E)
        starts[self.rows] = np.arange(0, self.values.size, E)
        np.add(starts[ids][..., None], np.arange(E), places)
        dx = self._buffers("dx", T, N, E)
        dx[...] = dxs.transpose(0, 2, 1)
        np.add.at(self.values.ravel(), places.ravel(), dx.ravel())

    def dense(self) -> Array:
        """(V,E), valid until the next call."""
        dense = self._buffers.zeros("dense", self._V, self.values.shape[1])
        dense[self.rows] = self.values
        return dense
