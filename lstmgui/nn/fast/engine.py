from dataclasses import dataclass

import numpy as np

from lstmgui.nn import unroll
from lstmgui.nn.description import Values
from lstmgui.nn.functions import Array, length
from lstmgui.nn.model import Batch, Model, State
from lstmgui.nn.update import OPTIMIZERS, Moments


@dataclass(frozen=True, eq=False)
class Score:
    loss: float  # the mean over the targets that count; 0 if none does
    count: int  # how many count
    correct: int  # how many of those had the top score; counted only where the batch has `scored`
    state: State  # after the last timestep, in arrays of its own


class Engine:
    """Holds the buffers for batches of N rows and up to T timesteps, for models shaped like `model`."""

    def __init__(self, model: Model, N: int, T: int) -> None:
        self._gradients: dict[str, Array] = {}

    def score(self, model: Model, batch: Batch, state: State) -> Score:
        """The forward pass alone."""
        self._steps, whole = unroll.forward(model, batch, state)
        last = {name: self._steps[-1][name] for name in state}
        if batch.scored is None:
            return Score(float(whole.L), batch.ts.size, 0, last)
        best = np.stack([s.scores.argmax(axis=1) for s in self._steps], axis=1)
        return Score(
            float(whole.L), int(batch.scored.sum()), int((best == batch.ts)[batch.scored].sum()), last
        )

    def backpropagate(self, model: Model, batch: Batch, state: State) -> tuple[Score, dict[str, float]]:
        """Forward and backward. Returns each gradient's length, and keeps the gradients for `update`."""
        score = self.score(model, batch, state)
        self._gradients = unroll.backward(model, self._steps)
        return score, {name: length(grad) for name, grad in self._gradients.items()}

    def gradients(self) -> dict[str, Array]:
        """Dense copies of the kept gradients."""
        return {name: grad.copy() for name, grad in self._gradients.items()}

    def update(self, model: Model, optimizer: str, moments: Moments, lr: float, scale: float) -> None:
        """Change the weights and the moments in place, by the kept gradients times `scale`."""
        moments.steps += optimizer == "adam"
        for name, W in model.weights.items():
            s = Values(W=W, clipped=self._gradients[name] * scale, lr=lr, k=moments.steps)
            s.m_prev, s.v_prev = moments.m.get(name, 0), moments.v.get(name, 0)
            OPTIMIZERS[optimizer](s)
            W[...] = s.W_new
            if "m" in s:
                moments.m[name], moments.v[name] = s.m, s.v
