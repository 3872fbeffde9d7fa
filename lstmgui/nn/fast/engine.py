"""One training iteration: `backpropagate`, then `update`. Evaluation needs only `score`."""

from dataclasses import dataclass

import numpy as np

from lstmgui.nn.fast import optimizers
from lstmgui.nn.fast.buffers import Buffers
from lstmgui.nn.fast.embedding import EmbeddingGradient
from lstmgui.nn.fast.kernels import kernel_for
from lstmgui.nn.fast.numerics import length
from lstmgui.nn.fast.output import Output
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Batch, Model, State, weight_table
from lstmgui.nn.update import Moments

EMBEDDING = "embedding.W"


@dataclass(frozen=True, eq=False)
class Score:
    loss: float  # the mean over the targets that count; 0 if none does
    count: int  # how many count
    correct: int  # how many of those had the top score; counted only where the batch has `scored`
    state: State  # after the last timestep, in arrays of its own


class Engine:
    """Holds the buffers for batches of N rows and up to T timesteps, for models shaped like `model`.

    For a given number of BLAS threads, results depend on a call's arguments alone, bit for bit: nothing
    carries over but the kept gradients. Buffers are made when first needed, at the size of the batch.
    Overflow gives inf or nan, without a warning.
    """

    def __init__(self, model: Model, N: int, T: int) -> None:
        self._symbols = {name: weight.name for name, weight in weight_table(model.cell).items()}
        self._kernel = kernel_for(model.cell, model.sizes, model.dtype)
        self._embedding = EmbeddingGradient(model.sizes["V"], model.dtype)
        self._output = Output(model.dtype)
        self._buffers = Buffers(model.dtype)
        self._gradients: dict[str, Array] = {}  # the embedding's is only that of the rows looked up

    @np.errstate(all="ignore")
    def score(self, model: Model, batch: Batch, state: State) -> Score:
        """The forward pass alone."""
        return self._forward(model, batch, state, keep=False)

    @np.errstate(all="ignore")
    def backpropagate(self, model: Model, batch: Batch, state: State) -> tuple[Score, dict[str, float]]:
        """Forward and backward. Returns each gradient's length, and keeps the gradients for `update`."""
        score = self._forward(model, batch, state, keep=True)
        dxs, in_cell = self._kernel.backward(self._output.dhs)
        self._embedding.collect(batch.xs.T, dxs)
        by_symbol = {"W_embed": self._embedding.values, **in_cell, **self._output.gradients}
        self._gradients = {name: by_symbol[symbol] for name, symbol in self._symbols.items()}
        return score, {name: length(grad) for name, grad in self._gradients.items()}

    def gradients(self) -> dict[str, Array]:
        """Dense copies of the kept gradients."""
        return {name: self._dense(name).copy() for name in self._gradients}

    @np.errstate(all="ignore")
    def update(self, model: Model, optimizer: str, moments: Moments, lr: float, scale: float) -> None:
        """Change the weights and the moments in place, by the kept gradients times `scale`."""
        rule = {"sgd": self._sgd, "adam": self._adam}[optimizer]
        rule(model, moments, float(lr), float(scale))

    def _dense(self, name: str) -> Array:
        return self._embedding.dense() if name == EMBEDDING else self._gradients[name]

    def _sgd(self, model: Model, moments: Moments, lr: float, scale: float) -> None:
        looked_up = model.weights[EMBEDDING][self._embedding.rows]
        for name, W in (model.weights | {EMBEDDING: looked_up}).items():
            optimizers.sgd(W, self._gradients[name], lr, scale, self._buffers)
        model.weights[EMBEDDING][self._embedding.rows] = looked_up

    def _adam(self, model: Model, moments: Moments, lr: float, scale: float) -> None:
        moments.steps += 1
        for name, W in model.weights.items():
            grad = self._dense(name)  # momentum moves the rows that were not looked up, too
            if name not in moments.m:
                moments.m[name], moments.v[name] = np.zeros(W.shape, W.dtype), np.zeros(W.shape, W.dtype)
            m, v = moments.m[name], moments.v[name]
            optimizers.adam(W, grad, m, v, moments.steps, lr, scale, self._buffers)

    def _forward(self, model: Model, batch: Batch, state: State, keep: bool) -> Score:
        weights = {symbol: model.weights[name] for name, symbol in self._symbols.items()}
        xs = model.weights[EMBEDDING].take(batch.xs.T, axis=0).transpose(0, 2, 1)
        hs, last = self._kernel.forward(weights, xs, state, keep)
        return Score(*self._output.run(weights, hs, batch.ts, batch.scored, keep), last)
