"""Any cell at all, by running its textbook forward and backward one timestep at a time."""

import math

import numpy as np

from lstmgui.nn.description import Values
from lstmgui.nn.fast.kernels.kernel import Kernel, Weights
from lstmgui.nn.fast.numerics import flush
from lstmgui.nn.functions import Array
from lstmgui.nn.model import State, shape_of


class TextbookKernel(Kernel):
    def forward(self, weights: Weights, xs: Array, state: State, keep: bool) -> tuple[Array, State]:
        T, _, N = xs.shape
        hs = self.buffers("hs", T, self.H, N)
        self._steps: list[Values] = []
        state = {name: value.copy() for name, value in state.items()}
        for t in range(T):
            s = self._step(weights, xs[t].T, state)
            state = {name: _flushed(s[name]) for name in state}
            hs[t] = state["h"].T
            if keep:
                self._steps.append(s)
        return hs, state

    def backward(self, dhs: Array) -> tuple[Array, Weights]:
        (T, _, N), cell = dhs.shape, self.cell
        dxs = self.buffers("dxs", T, self.E, N)
        totals = {W.name: self.buffers.zeros(f"d{W.name}", *shape_of(W, self.sizes)) for W in cell.weights}
        future = {name: np.zeros((N, self.H), dhs.dtype) for name in cell.states}
        for t in reversed(range(T)):
            s = self._steps.pop()
            s.dh_out = dhs[t].T
            for name, gradient in future.items():
                setattr(s, f"d{name}_future", gradient)
            cell.backward(s)
            future = {name: _flushed(s[f"d{name}_prev"]) for name in cell.states}
            dxs[t] = s.dx.T
            for name, total in totals.items():
                total += s[f"d{name}"]
        return dxs, totals

    def read(self, weights: Weights, x: Array, state: State) -> None:
        s = self._step(weights, x[None], {name: value[None].copy() for name, value in state.items()})
        for name, value in state.items():
            value[:] = s[name][0]

    def numbers_held(self, N: int, T: int) -> int:
        sizes = self.sizes | {"N": N}
        forward, backward = (
            sum(math.prod(shape_of(line, sizes)) for line in procedure.computes)
            for procedure in (self.cell.forward, self.cell.backward)
        )
        in_objects = 100 * len(self.cell.forward.computes)
        per_step = forward + in_objects + N * (self.E + (len(self.cell.states) + 1) * self.H)
        return (T + 1) * per_step + backward

    def _step(self, weights: Weights, x: Array, state: State) -> Values:
        previous = {f"{name}_prev": value for name, value in state.items()}
        s = Values(x=x, **previous, **weights, **self.sizes)
        self.cell.forward(s)
        return s


def _flushed(values: Array) -> Array:
    values = values.copy()
    flush(values)
    return values
