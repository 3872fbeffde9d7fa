"""How a written cell's weights start, and which of them would start by shutting the cell."""

import ast
from collections.abc import Mapping
from typing import Any

from lstmgui.equations.definition import LARGEST_NUMBER, CellMistake, start_value
from lstmgui.equations.shapes import Shape, shown
from lstmgui.nn.cells.cell import IDENTITY
from lstmgui.nn.expressions import compute


def check_start(text: str, shape: Shape) -> None:
    value = start_value(text)
    if value == IDENTITY:
        if len(shape) != 2 or shape[0] != shape[1]:
            raise CellMistake(
                why="Only a square matrix can start as the identity, but this is {shape}.", shape=shown(shape)
            )
    elif isinstance(value, str):
        raise CellMistake(why="A weight starts as a number, such as 1, or as identity.")
    elif abs(value) > LARGEST_NUMBER:
        raise CellMistake(why="This number is too large.")


def is_gain(
    weight: str, backward: Mapping[str, ast.expr], trial: Mapping[str, Any], wholes: set[str]
) -> bool:
    """Does a 0 in this weight stop one of the gradients `wholes`? In a bias or a peephole it does not."""
    # Where the future sends a gradient along another state, it hides that none comes from h.
    no_future = {name: 0 * values for name, values in trial.items() if name.endswith("_future")}
    for given in (trial, {**trial, **no_future}):
        usual = _flowing(backward, given)
        at_zero = _flowing(backward, {**given, weight: 0 * trial[weight]})
        if wholes & (usual - at_zero):
            return True
    return False


def _flowing(backward: Mapping[str, ast.expr], given: Mapping[str, Any]) -> set[str]:
    """The lines that are not all zeros."""
    values = dict(given)
    for name, expression in backward.items():
        values[name] = compute(expression, values.__getitem__)
    return {name for name in backward if values[name].any()}
