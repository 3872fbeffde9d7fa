"""The one timestep that every cell is asked to compute, and the textbook's answers to it."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np

from lstmgui.nn.cells import LSTM, RNN, Cell
from lstmgui.nn.description import Values, shape_of
from lstmgui.nn.functions import Array

CLASSES = {"LSTM": LSTM, "RNN": RNN}
# All different, and none of them 4, so that no slip in a shape can cancel out.
SIZES = {"N": 2, "E": 3, "H": 5}
# Float32 rounding stays under 1e-6 here; the classic mistakes are all over 1e-2.
TOLERANCE = 2e-5
_FORM = """class {name}:
    def __init__(self, {weights}):
        ...

    def forward(self, {forward_takes}):
        ...
        return {forward}

    def backward(self, {backward_takes}):
        ...
        self.grads = [{grads}]
        return {backward}"""

# Other right-hand sides for some of the textbook's lines. Each may read its own line's right value.
Lines = Mapping[str, Callable[[Values], Array]]


def signature(cell: Cell) -> dict[str, list[str]]:
    """The book's names for what each method takes and gives."""
    return {
        "weights": [weight.name for weight in cell.weights],
        "forward_takes": ["x", *(f"{state}_prev" for state in cell.states)],
        "forward": [f"{state}_next" for state in cell.states],
        "backward_takes": [f"d{state}_next" for state in cell.states],
        "backward": ["dx", *(f"d{state}_prev" for state in cell.states)],
        "grads": [f"d{weight.name}" for weight in cell.weights],
    }


def class_form(name: str) -> str:
    names = {part: ", ".join(each) for part, each in signature(CLASSES[name]).items()}
    return _FORM.format(name=name, **names)


def operation_of(result: str) -> str:
    return result.removesuffix("_next")


@cache
def inputs(cell: Cell) -> dict[str, Array]:
    names, random = signature(cell), np.random.default_rng(2)
    shapes = {weight.name: shape_of(weight, SIZES) for weight in cell.weights}
    for name in names["forward_takes"] + names["backward_takes"]:
        shapes[name] = (SIZES["N"], SIZES["E" if name == "x" else "H"])
    return {
        name: (random.uniform(0.1, 0.9, shape) * random.choice([-1, 1], shape)).round(2)
        for name, shape in shapes.items()
    }


def results(cell: Cell, lines: Lines | None = None) -> dict[str, Array]:
    """In the order in which the class hands them over."""
    given, names, s = inputs(cell), signature(cell), Values()

    def rewrite(name: str, value: Any) -> Any:
        if not lines or name not in lines:
            return value
        return lines[name](Values(**s.named() | {name: value}))

    future = {f"d{state}_future": given[f"d{state}_next"] for state in cell.states}
    s = Values(rewrite, **given, **SIZES, **future, dh_out=0)
    with np.errstate(all="ignore"):
        cell.forward(s)
        cell.backward(s)
    return {name: s[operation_of(name)] for name in names["forward"] + names["backward"] + names["grads"]}


def differing(actual: Array, expected: Array) -> Array:
    """True for each element that is off, NaN included."""
    return ~(np.abs(actual - expected) <= TOLERANCE)


def agree(actual: Array, expected: Array) -> bool:
    return actual.shape == expected.shape and not differing(actual, expected).any()
