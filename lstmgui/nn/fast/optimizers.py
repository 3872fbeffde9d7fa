"""The clip and optimisers of update.py, in place, on pieces small enough to stay in the cache."""

import math

import numpy as np

from lstmgui.nn.fast.buffers import Buffers
from lstmgui.nn.fast.numerics import flush
from lstmgui.nn.functions import Array

PIECE = 2**16
SMALL_WEIGHT = 2**13  # up to here, a new array is quicker than finding a buffer
# The moments of a weight that gets no gradient decay towards subnormal numbers, but only slowly.
FLUSH_INTERVAL = 32
# After an exploding gradient, scale × lr can be too small for float32 to hold as one number.
LEAST_FACTOR = 1e-30


def sgd(W: Array, grad: Array, lr: float, scale: float, buffers: Buffers) -> None:
    if scale * lr < LEAST_FACTOR:
        grad = grad * scale
        scale = 1.0
    if W.size <= SMALL_WEIGHT:
        W -= grad * (scale * lr)
        return
    for piece in _pieces(W):
        weights = W[piece]
        weights -= np.multiply(grad[piece], scale * lr, buffers("piece", *weights.shape))


def adam(
    W: Array, grad: Array, M: Array, V: Array, k: int, lr: float, scale: float, buffers: Buffers, book: bool
) -> None:
    """M and V are the moments, and k is the number of this step, from 1."""
    root = math.sqrt(1 - 0.999**k)
    for piece in _pieces(W):
        weights = W[piece]
        m = M[piece]
        v = V[piece]
        work = buffers("piece", *m.shape)
        spare = buffers("spare piece", *m.shape)
        clipped = grad[piece] if scale == 1 else np.multiply(grad[piece], scale, spare)
        m *= 0.9
        m += np.multiply(clipped, 0.1, work)
        v *= 0.999
        np.multiply(clipped, 0.001, work)
        work *= clipped
        v += work
        if k % FLUSH_INTERVAL == 0:
            flush(m)
            flush(v)
        # The textbook's fraction, with top and bottom multiplied by `root`.
        np.sqrt(v, work)
        work += 1e-7 if book else 1e-8 * root
        np.divide(m, work, work)
        work *= lr * root / (1 - 0.9**k)
        weights -= work


def _pieces(W: Array) -> list[slice]:
    if W.size <= PIECE:
        return [slice(None)]
    rows = max(1, PIECE * len(W) // W.size)
    return [slice(start, start + rows) for start in range(0, len(W), rows)]
