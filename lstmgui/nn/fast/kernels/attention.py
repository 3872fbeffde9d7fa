"""attention.py over a whole sequence. The attention does not feed the cell, so all timesteps go at once."""

from typing import Any

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.fast.kernels.kernel import Kernel, Tensors
from lstmgui.nn.fast.numerics import flush
from lstmgui.nn.functions import Array


class AttentionKernel(Kernel):
    """Each row has its own question, so here the rows come first: a stack of N small matrix products."""

    def forward(self, weights: Tensors, inputs: Tensors, batch: Batch, T: int, keep: bool) -> Tensors:
        S, H, N = inputs["hs"].shape
        buffers = self.buffers
        hs = _rows_first(inputs["hs"], buffers("hs", N, S, H))
        # Stack h on dcontext, and dscore on the attention, so that one product gives both parts of dhs.
        vectors = buffers("vectors", N, 2 * T, H)
        factors = buffers("factors", N, 2 * T, S)
        h = _rows_first(inputs["h"], vectors[:, :T])
        powers = np.matmul(h, hs.transpose(0, 2, 1), buffers("powers", N, T, S))
        np.copyto(powers, -np.inf, where=np.logical_not(inputs["read"].T[:, None]))
        powers -= powers.max(axis=2, keepdims=True)
        flush(np.exp(powers, powers))
        attention = np.divide(powers, powers.sum(axis=2, keepdims=True), factors[:, T:])
        context = np.matmul(attention, hs, buffers("by row", N, T, H))
        self._kept = hs, vectors, factors
        return {"context": context.transpose(1, 2, 0)}

    def backward(self, gradients: Tensors) -> dict[str, Any]:
        hs, vectors, factors = self._kept
        buffers = self.buffers
        N, S, H = hs.shape
        T = len(gradients["context"])
        attention = factors[:, T:]
        dscore = factors[:, :T]
        dcontext = _rows_first(gradients["context"], vectors[:, T:])
        dattention = np.matmul(dcontext, hs.transpose(0, 2, 1), buffers("powers", N, T, S))
        dattention -= np.multiply(attention, dattention, dscore).sum(axis=2, keepdims=True)
        flush(np.multiply(attention, dattention, dscore))
        dh = np.matmul(dscore, hs, buffers("by row", N, T, H))
        dhs = np.matmul(factors.transpose(0, 2, 1), vectors, hs)  # the states are needed no more
        return {
            "h": _time_first(dh, buffers("dh", T, H, N)),
            "hs": _time_first(dhs, buffers("dhs", S, H, N)),
        }

    def numbers_held(self, N: int, T: int) -> int:
        S = self.sizes["S"]
        H = self.H
        return N * (2 * S * H + 4 * T * H + 4 * T * S + 2 * T + S)


class JoinKernel(Kernel):
    """For any layer that puts its two inputs side by side, the first of H numbers."""

    def forward(self, weights: Tensors, inputs: Tensors, batch: Batch, T: int, keep: bool) -> Tensors:
        first, second = (inputs[name] for name in self.block.layer.inputs)
        joined = self.buffers("joined", T, self.H + second.shape[1], batch.rows)
        joined[:, : self.H] = first
        joined[:, self.H :] = second
        return {"joined": joined}

    def backward(self, gradients: Tensors) -> dict[str, Any]:
        parts = gradients["joined"][:, : self.H], gradients["joined"][:, self.H :]
        return {
            name: part if self.block.links[name].when == "now" else part.sum(axis=0)
            for name, part in zip(self.block.layer.inputs, parts, strict=True)
        }

    def numbers_held(self, N: int, T: int) -> int:
        return N * (T * (self.H + max(self.H, self.E)) + self.H)


# Transpose one timestep at a time, because that much fits in the cache.
def _rows_first(steps: Array, out: Array) -> Array:
    """Copy (T,H,N) into `out` (N,T,H)."""
    for t, step in enumerate(steps):
        out[:, t] = step.T
    return out


def _time_first(rows: Array, out: Array) -> Array:
    """Copy (N,T,H) into `out` (T,H,N)."""
    for t, step in enumerate(out):
        step[...] = rows[:, t].T
    return out
