"""The embedding's gradient, which is zero outside the rows that the batch looked up."""

import numpy as np

from lstmgui.nn.fast.buffers import Buffers
from lstmgui.nn.functions import Array


def embedding_gradient(ids: Array, dx: Array, V: int, buffers: Buffers) -> tuple[Array, Array]:
    """From ids (T·N,) and dx (T·N,E): the rows that were looked up, and the gradient of each."""
    E = dx.shape[1]
    seen = np.zeros(V, bool)
    seen[ids] = True
    rows = np.flatnonzero(seen)
    starts = np.empty(V, np.intp)
    starts[rows] = np.arange(0, len(rows) * E, E)
    gradient = buffers.zeros("embedding rows", min(V, len(ids)), E)[: len(rows)]
    # add.at is quick only in one dimension.
    np.add.at(gradient.reshape(-1), (starts[ids][:, None] + np.arange(E)).reshape(-1), dx.reshape(-1))
    return rows, gradient


def spread(rows: Array, gradient: Array, zeros: Array) -> Array:
    zeros[rows] = gradient
    return zeros
