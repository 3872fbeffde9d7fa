"""Whether a cell's backward pass is the gradient of its own forward pass, be that the textbook's or not."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.random import default_rng  # now: a learner's folder may hold a random.py

from lstmgui.cellcheck.forms import Form
from lstmgui.cellcheck.trials import SIZES
from lstmgui.nn.functions import Array

# Both are coarse enough for a cell that works in float32.
STEP = 3e-3
TOLERANCE = 2e-3
DIRECTIONS = 3  # so that no error is missed by lying across one of them


def agrees_with_own_forward(form: Form, made: Any) -> dict[str, bool] | None:
    """For each gradient, by the book's name. None if the cell cannot be tried so."""
    try:
        return _compared(form, made)
    except Exception:  # the trials have already reported whatever is wrong with its results
        return None


def _compared(form: Form, made: Any) -> dict[str, bool]:
    random = default_rng(0)
    N, E, H = (SIZES[letter] for letter in "NEH")
    columns = len(form.blocks) * H
    shapes = {"Wx": (E, columns), "Wh": (H, columns), "b": (columns,), "x": (N, E)}
    inputs = form.names["forward_takes"]
    given = {name: random.uniform(-0.8, 0.8, shapes.get(name, (N, H))) for name in (*inputs, *form.weights)}
    arriving = [random.uniform(-1, 1, (N, H)) for _ in form.states]

    def run(values: Mapping[str, Array]) -> tuple[Any, float]:
        """A new cell after its forward pass, and the loss whose gradients are `arriving`."""
        cell = made(*(values[name].copy() for name in form.weights))
        returned = cell.forward(*(values[name].copy() for name in inputs))
        states = returned if len(arriving) > 1 else [returned]
        return cell, sum(float(np.sum(state * each)) for state, each in zip(states, arriving, strict=False))

    def agrees(name: str, gradient: Array) -> bool:
        direction = random.uniform(-1, 1, given[name].shape)
        _, ahead = run(given | {name: given[name] + STEP * direction})
        _, behind = run(given | {name: given[name] - STEP * direction})
        slope = (ahead - behind) / (2 * STEP)
        if np.shape(gradient) != direction.shape:
            return False
        return bool(abs(np.sum(gradient * direction) - slope) <= TOLERANCE * max(abs(slope), 0.5))

    cell, _ = run(given)
    of_inputs = cell.backward(*(each.copy() for each in arriving))
    of_weights = getattr(cell, "grads", None) or [getattr(cell, name) for name in form.names["grads"]]
    gradients = dict(zip(given, map(np.array, (*of_inputs, *of_weights)), strict=True))
    return {f"d{name}": all(agrees(name, gradients[name]) for _ in range(DIRECTIONS)) for name in given}
