"""Any layer at all, by running its textbook forward and backward one timestep at a time."""

import math
from typing import Any, Literal

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.description import Values, shape_of
from lstmgui.nn.fast.kernels.kernel import Kernel, Tally, Tensors, as_columns, as_rows
from lstmgui.nn.fast.numerics import flush
from lstmgui.nn.functions import Array

OBJECT_NUMBERS = 100  # what an array takes beside its own numbers


class TextbookKernel(Kernel):
    order: Literal["C", "F"] = "C"  # memory order of the first states, which later arrays inherit

    def forward(self, weights: Tensors, inputs: Tensors, batch: Batch, T: int, keep: bool) -> Tensors:
        layer = self.block.layer
        constants = weights | self.sizes
        stepwise = [name for name, link in self.block.links.items() if link.when == "now"]
        given = {name: self._typed(as_rows(array)) for name, array in inputs.items()}
        fixed = {name: array.copy(self.order) for name, array in given.items() if name not in stepwise}
        self._steps: list[Values] = []
        outputs: Tensors = {}
        loss = 0.0
        correct = 0
        missed = np.zeros(batch.rows, bool)
        for t in range(T):
            s = Values().with_constants(constants | fixed | {name: given[name][:, t] for name in stepwise})
            layer.forward(s)
            fixed |= {f"{z}_prev": _flushed(s[z]) for z in layer.states}
            for name in layer.outputs:
                value = as_columns(fixed.get(f"{name}_prev", s[name]))
                outputs[name] = self.buffers(name, T, *value.shape)
                outputs[name][t] = value
            if layer.prediction:
                counted = s.counted > 0
                s.count = batch.count
                loss += float(s.loss[counted].sum(dtype=np.float64))
                if batch.scored is not None and s.target.dtype.kind in "iu":
                    right = s[layer.prediction].argmax(axis=1) == s.target
                    correct = correct + int(right[counted].sum())
                    missed = missed | (counted & ~right)
            if keep:
                s.let_go_of(*layer.transient)
                self._steps.append(s)
        if layer.prediction:
            self.tally = Tally(loss / batch.count, int(batch.counted.sum()), correct, missed)
        return outputs | {f"{z}_last": fixed[f"{z}_prev"].T for z in layer.states}

    def backward(self, gradients: Tensors) -> dict[str, Any]:
        layer = self.block.layer
        links = self.block.links
        T = len(self._steps)
        found = {W.name: self.buffers.zeros(f"d{W.name}", *shape_of(W, self.sizes)) for W in layer.weights}
        for name in layer.inputs:
            shape = as_columns(self._steps[0][name]).shape
            found[name] = self.buffers.zeros(f"d{name}", *((T,) if links[name].when == "now" else ()), *shape)
        future = {z: np.zeros_like(self._steps[0][z]) for z in layer.states}
        for t in reversed(range(T)):
            s = self._steps.pop()
            s.with_constants(
                {gradient: as_rows(gradients[name][t]) for name, gradient in layer.outputs.items()}
            )
            s.with_constants({f"d{z}_future": gradient for z, gradient in future.items()})
            layer.backward(s)
            layer.shares(s)
            future = {z: _flushed(s[f"d{z}_prev"]) for z in layer.states}
            for name, gradient in layer.inputs.items():
                if links[name].when == "now":
                    found[name][t] = as_columns(s[gradient])
                else:
                    found[name] += as_columns(s[gradient])
            self._add_shares(s, found, t, T)
        return found | {f"{z}_prev": gradient.T for z, gradient in future.items()}

    def _add_shares(self, s: Values, found: Tensors, t: int, T: int) -> None:
        for name in self.block.weights:
            found[name] += s[f"d{name}"]

    def read(self, weights: Tensors, inputs: Tensors, values: Tensors) -> None:
        layer = self.block.layer
        given = inputs | {f"{z}_prev": values[z] for z in layer.states}
        s = Values().with_constants(
            {name: self._typed(np.asarray(value))[None] for name, value in given.items()}
        )
        layer.forward(s.with_constants(weights | self.sizes))
        values.update({name: s[name][0] for name in layer.forward.names})

    def numbers_held(self, N: int, T: int) -> int:
        layer = self.block.layer
        sizes = self.sizes | {"N": N}
        lines = (*layer.forward.computes, *layer.backward.computes, *layer.shares.computes)
        numbers = {line.name: math.prod(shape_of(line, sizes)) for line in lines}
        kept = [name for name in layer.forward.names if name not in layer.transient]
        stepwise = [d for name, d in layer.inputs.items() if self.block.links[name].when == "now"]
        per_step = sum(
            numbers[name] + OBJECT_NUMBERS for name in (*kept, *layer.outputs, *layer.states, *stepwise)
        )
        return (T + 1) * per_step + 3 * sum(numbers.values())

    def _typed(self, array: Array) -> Array:
        return array if array.dtype.kind in "iu" else array.astype(self.buffers.dtype, copy=False)


def _flushed(values: Array) -> Array:
    values = values.copy("K")
    flush(values)
    return values
