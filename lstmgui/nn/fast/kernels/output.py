"""The affine layer, softmax and loss, forward and backward, for a block of tokens at a time."""

import math
from typing import Any

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.fast.kernels.kernel import Kernel, Tally, Tensors, one_after_another, side_by_side
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Block

# Enough rows for a matrix product to run at full speed, and few enough scores to stay in the cache.
BLOCK_SCORES = 2**22
LEAST_BLOCK_ROWS = 128
# Scores within ±TAME need no shift: their exps, and ratios of those, are ordinary float32 numbers.
TAME = 30.0


def block_rows(count: int, V: int) -> int:
    blocks = math.ceil(count / max(LEAST_BLOCK_ROWS, BLOCK_SCORES // V))
    return math.ceil(count / blocks) if count else 1


class SoftmaxKernel(Kernel):
    unlinked = ("target", "counted")

    def __init__(self, block: Block, sizes: dict[str, int], dtype: np.dtype) -> None:
        super().__init__(block, sizes, dtype)
        self._least_score = math.log(np.finfo(dtype).tiny) / 2

    def forward(self, weights: Tensors, inputs: Tensors, batch: Batch, T: int, keep: bool) -> Tensors:
        """With `keep` it goes backward too, while each block of scores is still in the cache."""
        hs = inputs["h"]
        ts = batch.ts
        scored = batch.scored
        N = batch.rows
        H = self.H
        V = self.sizes["V"]
        buffers = self.buffers
        # The bias is one more row of weights, on an input that is always 1.
        W = buffers("W", H + 1, V)
        W[:H] = weights["W_out"]
        W[H] = weights["b_out"]
        picked = None if scored is None or scored.all() else scored.T  # picking is slow
        targets = ts.T.ravel() if picked is None else ts.T[picked]
        count = len(targets)
        total_loss = 0.0
        wrong = np.empty(len(targets), bool)
        h = buffers("h", H + 1, count)
        h[H] = 1
        if picked is None:
            side_by_side(hs, h[:H])
        else:
            h[:H] = hs.swapaxes(1, 2)[picked].T
        if keep:
            dh = buffers("dh", H, count)
            # With no targets the loop below never writes dW, so it must start as zeros.
            dW = buffers("dW", H + 1, V) if count else buffers.zeros("dW", H + 1, V)
        size = block_rows(count, V)
        for start in range(0, count, size):
            block = slice(start, start + size)
            h_block = h[:, block]
            target = targets[block]
            scores = np.matmul(h_block.T, W, buffers("scores", len(target), V))
            if scored is not None:
                wrong[block] = scores.argmax(axis=1) != target
            at_target = np.arange(len(target)), target
            losses, totals = self._exponentiate(scores, at_target)
            total_loss += float(losses.sum(dtype=np.float64))
            if keep:
                # dscores = (p − one-hot)/count. Each token's factor goes on h and dh: they are smaller.
                scores[at_target] -= totals
                factors = 1 / (totals * count)
                np.matmul(W[:H], scores.T, dh[:, block])
                dh[:, block] *= factors
                h_block *= factors
                if start:
                    dW += np.matmul(h_block, scores, buffers("share", H + 1, V))
                else:
                    np.matmul(h_block, scores, dW)
        if keep:
            if picked is None:
                dhs = one_after_another(dh, buffers("dhs", T, H, N))
            else:
                dhs = buffers.zeros("dhs", T, H, N)
                dhs.swapaxes(1, 2)[picked] = dh.T
            self._gradients = {"h": dhs, "W_out": dW[:H], "b_out": dW[H]}
        correct = 0
        missed = None
        if scored is not None:
            correct = count - int(np.count_nonzero(wrong))
            missed = np.zeros(N, bool)
            missed[scored.T.nonzero()[1][wrong]] = True
        self.tally = Tally(total_loss / max(count, 1), count, correct, missed)
        return {}

    def backward(self, gradients: Tensors) -> dict[str, Any]:
        return self._gradients

    def read(self, weights: Tensors, inputs: Tensors, values: Tensors) -> None:
        scores = values["scores"] = inputs["h"].dot(weights["W_out"])
        scores += weights["b_out"]

    def numbers_held(self, N: int, T: int) -> int:
        tokens = N * T
        H = self.H
        V = self.sizes["V"]
        scores = min(tokens * V, max(BLOCK_SCORES, LEAST_BLOCK_ROWS * V))
        # h and dh, side by side and by timestep; the stacked weights, their gradient and a share.
        return tokens * (4 * H + 8) + scores + 3 * (H + 1) * V + V

    def _exponentiate(self, scores: Array, at_target: tuple[Array, Array]) -> tuple[Array, Array]:
        """Turn each row of scores into a multiple of its softmax. Returns each row's loss and total."""
        if scores.min() > -TAME and scores.max() < TAME:
            totals = self._row_totals(np.exp(scores, scores))
            return np.log(totals / scores[at_target]), totals
        scores -= scores.max(axis=1, keepdims=True)
        target_scores = scores[at_target]
        # A probability too small to matter (1e-19 in float32) becomes exactly 0, never subnormal.
        least = np.full(1, self._least_score, scores.dtype)
        np.maximum(scores, least, out=scores)
        np.exp(scores, scores)
        scores -= np.exp(least)
        totals = self._row_totals(scores)
        return np.log(totals) - target_scores, totals

    def _row_totals(self, powers: Array) -> Array:
        """As a product with ones, which is quicker than `sum`."""
        ones = self.buffers("ones", powers.shape[1])
        ones.fill(1)
        return np.matmul(powers, ones, self.buffers("totals", len(powers)))


class TiedSoftmaxKernel(SoftmaxKernel):
    def forward(self, weights: Tensors, inputs: Tensors, batch: Batch, T: int, keep: bool) -> Tensors:
        return super().forward(weights | {"W_out": weights["W_embed"].T}, inputs, batch, T, keep)

    def backward(self, gradients: Tensors) -> dict[str, Any]:
        return self._gradients | {"W_embed": self._gradients["W_out"].T}

    def read(self, weights: Tensors, inputs: Tensors, values: Tensors) -> None:
        super().read(weights | {"W_out": weights["W_embed"].T}, inputs, values)
