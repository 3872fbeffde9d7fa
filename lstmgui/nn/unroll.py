"""Truncated backpropagation through time with the textbook layers, keeping every value on the way."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from lstmgui.nn import layers
from lstmgui.nn.description import Values
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Batch, Model, State, weight_table

# Sees (t, name, value) for each value as it is stored, and returns the value to keep.
Intervention = Callable[[int, str, Any], Any]
# The N×V tensors are nearly all of an iteration's memory. A pass lets go of those named in `forget`.
WIDE = ("scores", "p", "dscores")


def recur(model: Model, xs: Array, state: State, intervene: Intervention | None = None) -> Iterator[Values]:
    """Run the embedding and the cell over xs (N,T), one timestep for each item."""
    given = {**model.by_symbol(), **model.sizes}
    for t in range(xs.shape[1]):
        previous = {f"{name}_prev": value for name, value in state.items()}
        s = Values(partial(intervene, t) if intervene else None, token=xs[:, t], **previous, **given)
        layers.embed(s)
        model.cell.forward(s)
        state = {name: s[name] for name in state}
        yield s


def forward(
    model: Model,
    batch: Batch,
    state: State,
    intervene: Intervention | None = None,
    forget: tuple[str, ...] = (),
) -> tuple[list[Values], Values]:
    """The values of each timestep, and those of the whole batch: its loss is `L`."""
    counted = np.ones(batch.ts.shape, bool) if batch.scored is None else batch.scored
    count = max(int(counted.sum()), 1)
    steps = []
    for t, s in enumerate(recur(model, batch.xs, state, intervene)):
        s.target, s.counted, s.count = batch.ts[:, t], counted[:, t].astype(model.dtype), count
        layers.predict(s)
        s.forget(*forget)
        steps.append(s)
    whole = Values(losses=np.stack([s.loss for s in steps], axis=1)[counted], count=count)
    layers.average(whole)
    return steps, whole


def backward(model: Model, steps: list[Values], forget: tuple[str, ...] = ()) -> dict[str, Array]:
    """Add the gradients to each timestep's values, last to first, and return those of the weights."""
    cell = model.cell
    totals = {name: Values(grad=np.zeros_like(W)) for name, W in model.weights.items()}
    # Nothing comes from beyond the batch: this is the truncation.
    future = {name: np.zeros_like(steps[-1][name]) for name in cell.states}
    for s in reversed(steps):
        for name, gradient in future.items():
            setattr(s, f"d{name}_future", gradient)
        if "p" not in s:
            layers.predict(s)
        layers.predict_backward(s)
        s.forget(*forget)
        cell.backward(s)
        layers.embed_backward(s)
        future = {name: s[f"d{name}_prev"] for name in cell.states}
        for name, weight in weight_table(cell).items():
            totals[name].share = s[f"d{weight.name}"]
            layers.add_share(totals[name])
            s.forget(f"d{weight.name}")  # T copies of every weight would not fit in memory
    return {name: total.grad for name, total in totals.items()}
