"""Pictures of what works on each place by itself: sums, products, activations and their slopes."""

import ast
from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from lstmgui.nn.expressions import ELEMENTWISE, compute
from lstmgui.nn.functions import Array
from lstmgui.stepping import notation, summaries
from lstmgui.stepping.pictures.forms import POINT, Addend, ElementwisePicture, Graph, Patch
from lstmgui.stepping.pictures.operands import Operands
from lstmgui.stepping.pictures.terms import (
    LONGEST_LABEL,
    Signed,
    addends,
    factors,
    label_of,
    one_minus,
    written,
)
from lstmgui.stepping.program import names_in

MOST_FACTORS = 7
LEAST_DOMAIN = 4  # wide enough to show where a curve flattens


class PlaceReader:
    """Reads any part of an element-wise expression at the places that are shown of its result."""

    def __init__(self, operands: Operands) -> None:
        self.operands = operands
        self._by_row = len(operands.dimensions) > 1 and operands.dimensions[0] == "N"
        axes = list(zip(operands.dimensions, operands.index, strict=True))[self._by_row :]
        self.down, self.across = [POINT, POINT, *(operands.ruler(*axis) for axis in axes)][-2:]

    def patch(self, node: ast.expr, sign: str = "") -> Patch:
        values = self._values(node)
        if not any(map(self.operands.dimensions_of, names_in(node))):
            return self.operands.shown(node, values, POINT, POINT, sign)
        down = self.down if values.shape[0] == len(self.down.places) else POINT
        across = self.across if values.shape[1] == len(self.across.places) else POINT
        return self.operands.shown(node, values, down, across, sign)

    def _values(self, node: ast.expr) -> Array:
        if self.operands.block is None:  # a weight may be huge, so its places are picked first
            return np.atleast_2d(compute(node, lambda name: self._picked(self.operands.tensor(name))))
        values = self.operands.of_row(node) if self._by_row else self.operands.whole(node)
        return self._picked(values[0] if values.ndim == 3 else values)

    def _picked(self, values: Array) -> Array:
        grid = np.atleast_2d(values)
        rows = self.down.places if grid.shape[0] > 1 else POINT.places
        columns = self.across.places if grid.shape[1] > 1 else POINT.places
        return grid[rows[:, None], columns]


def graph_of(function: str, inputs: Array, outputs: Array, slopes: Array | None = None) -> Graph:
    reach = max(LEAST_DOMAIN, float(np.ceil(summaries.largest(inputs))))
    low = 0 if function in ("sqrt", "log") else -reach
    curve: Callable[[Array], Array] = ELEMENTWISE.get(function, np.square)
    return Graph(notation.function_symbol(function), curve, inputs, outputs, (low, reach), slopes)


def elementwise(operands: Operands, node: ast.expr) -> ElementwisePicture:
    reader = PlaceReader(operands)
    result = reader.patch(operands.name, "=")
    is_vector = reader.down is POINT
    match node:
        case ast.Call(ast.Name(function), [inner]) if function in ELEMENTWISE and is_vector:
            graph = graph_of(function, reader.patch(inner).values[0], result.values[0])
            return ElementwisePicture(_addends(reader, inner), replace(result, sign="→"), graph)
        case ast.Call(ast.Name("maximum"), [first, second]):
            return _larger_of(reader.patch(first), reader.patch(second, ","), result)
    if is_vector and (sloped := _through_slope(reader, node, result)):
        return sloped
    return _on_one_scale(ElementwisePicture(_addends(reader, node), result))


def _larger_of(first: Patch, second: Patch, result: Patch) -> ElementwisePicture:
    """All on one scale, so that each place of the result has the colour of the one that it came from."""
    result = replace(result, sign="max")
    patches = (first, second, result)
    reach = max(patch.reach for patch in patches if patch is result or not patch.is_number)
    first, second, result = (replace(patch, reach=reach, is_share=False) for patch in patches)
    return ElementwisePicture((Addend((first, second), result, is_loose=True),), result)


def _addends(reader: PlaceReader, node: ast.expr) -> tuple[Addend, ...]:
    terms = [(sign, term, factors(term)) for sign, term in addends(node)]
    parts = [part for _, _, its in terms for _, part in its]
    if len(parts) > MOST_FACTORS or max(len(written(part)) for part in parts) > LONGEST_LABEL:
        if not 1 < len(terms) <= MOST_FACTORS:
            return (_ingredients(reader, node),)
        terms = [(sign, term, [("", term)]) for sign, term, _ in terms]
    found = []
    for sign, term, its in terms:
        patches = [_factor(reader, part, before or sign, len(its) > 1) for before, part in its]
        value = patches[0] if len(its) == 1 else reader.patch(term)
        if sign == "−":
            value = replace(value, values=-value.values)
        found.append(Addend(tuple(patches), value))
    return tuple(found)


def _factor(reader: PlaceReader, node: ast.expr, sign: str, bracketed: bool) -> Patch:
    patch = reader.patch(node, sign)
    binding = notation.POWER if sign == "/" else notation.PRODUCT
    return replace(patch, label=label_of(node, binding)) if bracketed else patch


def _ingredients(reader: PlaceReader, node: ast.expr) -> Addend:
    """Of a long formula, the tensors of its own shape that go into it."""
    operands = reader.operands
    value = reader.patch(node)
    alike = [name for name in names_in(node) if operands.dimensions_of(name) == operands.dimensions]
    if not alike:
        return Addend((value,), value)
    patches = (reader.patch(ast.Name(name), "," if k else "") for k, name in enumerate(alike[:MOST_FACTORS]))
    return Addend(tuple(patches), value, is_loose=True)


def _on_one_scale(picture: ElementwisePicture) -> ElementwisePicture:
    """Give each term's main factor the result's colour scale, so that one sees it shrink or grow."""
    carried = [patch for addend in picture.addends if (patch := _carried(addend))]
    if picture.result.down is not POINT and len(picture.addends) > 1:
        return picture  # beside a weight, its change would be too pale to see
    alike = [*carried, picture.result]
    if len(picture.addends) > 1:
        alike = [patch for patch in alike if not patch.is_squashed]
    reach = max((patch.reach for patch in alike if patch.values.any()), default=1)

    def scaled(patch: Patch) -> Patch:
        return replace(patch, reach=reach) if patch in alike else patch

    parts = tuple(replace(each, factors=tuple(map(scaled, each.factors))) for each in picture.addends)
    return replace(picture, addends=parts, result=scaled(picture.result))


def _carried(addend: Addend) -> Patch | None:
    """The first factor with a sign of its own, unless a number takes the term to another order of size."""
    for patch in addend.factors:
        if addend.is_loose or (patch.is_number and not 0.05 <= abs(patch.at(0, 0)) <= 10):
            return None
        if patch.is_number and patch.sign == "/":
            return None
    return next((patch for patch in addend.factors if not (patch.is_share or patch.is_number)), None)


def _through_slope(reader: PlaceReader, node: ast.expr, result: Patch) -> ElementwisePicture | None:
    """For a gradient times the slope of an activation."""
    parts = factors(node)
    found = _slope_among(reader.operands, parts)
    if found is None or any(sign == "/" for sign, _ in parts):
        return None
    function, argument, used = found
    inputs = reader.patch(argument).values[0]
    outputs = ELEMENTWISE[function](inputs)
    slopes = np.prod([reader.patch(part).values for part in used], axis=0)
    graph = graph_of(function, inputs, outputs, slopes[0])
    slope = Patch(f"{graph.name}′", slopes, POINT, reader.across, 1, is_share=True, sign="×")
    others = [part for _, part in parts if part not in used]
    if any(len(written(part)) > LONGEST_LABEL for part in others):
        return None
    patches = [_factor(reader, part, "×" if k else "", True) for k, part in enumerate(others)]
    return _on_one_scale(ElementwisePicture((Addend((*patches, slope), result),), result, graph))


def _slope_among(operands: Operands, parts: list[Signed]) -> tuple[str, ast.expr, list[ast.expr]] | None:
    """The function, its argument, and the factors that are its slope: 1 − y², y (1 − y) or (y > 0)."""
    if operands.ref.block not in operands.trace.network.blocks or len(parts) < 2:
        return None
    nodes = [part for _, part in parts]
    for part in nodes:
        match one_minus(part) or part:
            case ast.BinOp(y, ast.Pow(), ast.Constant(2)) if one_minus(part):
                function = "tanh"
                used = [part]
            case ast.Compare(y, [ast.Gt()], [ast.Constant(0)]):
                function = "relu"
                used = [part]
            case y if one_minus(part):
                twins = [each for each in nodes if ast.dump(each) == ast.dump(y)]
                if not twins:
                    continue
                function = "sigmoid"
                used = [twins[-1], part]
            case _:
                continue
        match operands.definition(y):
            case ast.Call(ast.Name(name), [argument]) if name == function and len(used) < len(nodes):
                return function, argument, used
        if function == "relu":
            return function, y, used
    return None
