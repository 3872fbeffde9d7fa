"""Pictures of what mixes many numbers into each: products of matrices, and sums along an axis."""

import ast
from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from lstmgui.nn.expressions import called, summed_axis
from lstmgui.nn.functions import Array
from lstmgui.stepping.pictures.forms import POINT, Contribution, OuterPicture, ProductPicture, Ruler
from lstmgui.stepping.pictures.operands import Operands
from lstmgui.stepping.pictures.terms import addends

MOST_TERMS = 5
# A vector and its matrix, each as its expression and its numbers.
Pair = tuple[ast.expr | None, Array | None, ast.expr, Array]


def product(operands: Operands, node: ast.expr) -> ProductPicture | None:
    """For a vector that is a sum, of which at least one term is a vector times a matrix."""
    if len([each for each in operands.dimensions if each != "N"]) != 1:
        return None
    match node:
        case ast.Call(ast.Name("where"), [_, inner, _]):  # padding is left blank
            node = inner
    terms = addends(node)
    width = len(operands.result_row())
    pairs = [_pair(operands, term) for _, term in terms]
    pairs = [pair if pair and pair[-1].shape[1:] == (width,) else None for pair in pairs]
    if not any(pairs) or len(terms) > MOST_TERMS:
        return None
    across = operands.ruler(operands.dimensions[-1], operands.index[-1], operands.result_row())
    contributions = [
        _contribution(operands, pair, across, sign) if pair else _added_row(operands, term, across, sign)
        for (sign, term), pair in zip(terms, pairs, strict=True)
    ]
    return ProductPicture(tuple(contributions), operands.result(across))


def _pair(operands: Operands, node: ast.expr) -> Pair | None:
    match node:
        case ast.BinOp(left, ast.MatMult(), right) if operands.dimensions[0] == "N":
            return left, operands.of_row(left)[0], right, operands.whole(right)
        case ast.Call() if called(node)[0] == "sum":
            return _summed_pair(operands, called(node)[1][0], summed_axis(node))
    return None


def _summed_pair(operands: Operands, inner: ast.expr, axis: ast.expr | None) -> Pair | None:
    match inner, axis:
        case _, ast.Constant(0) if operands.dimensions[0] != "N":
            return None, None, inner, operands.whole(inner)
        case ast.BinOp(left, ast.Mult(), right), ast.Constant(int(along)) if along in (1, 2):
            # Attention's way to write a product, as each row of the batch has a matrix of its own.
            vector, matrix = (left, right) if isinstance(left, ast.Subscript) else (right, left)
            values = operands.of_row(matrix)[0]
            if values.ndim == 2:
                named = matrix if along == 1 else ast.Attribute(matrix, "T")
                return vector, operands.of_row(vector).ravel(), named, np.moveaxis(values, along - 1, 0)
    return None


def _contribution(operands: Operands, pair: Pair, across: Ruler, sign: str) -> Contribution:
    vector_node, vector, matrix_node, matrix = pair
    weights = np.ones(len(matrix)) if vector is None else vector.astype(np.float64)
    weights = -weights if sign == "−" else weights
    dimension = operands.dimension_in(vector_node, len(matrix)) if vector_node else "N"
    down = operands.ruler(dimension, strength=vector)
    column = None
    if vector_node is not None and vector is not None:
        column = operands.patch(vector_node, vector, down, POINT, sign)
    return Contribution(
        column, operands.patch(matrix_node, matrix, down, across), lambda place: weights * matrix[:, place]
    )


def _added_row(operands: Operands, node: ast.expr, across: Ruler, sign: str) -> Contribution:
    values = np.broadcast_to(operands.of_row(node), (1, across.size)).astype(np.float64)
    terms = -values if sign == "−" else values
    return Contribution(None, operands.patch(node, values, POINT, across, sign), lambda at: terms[:, at])


def outer(operands: Operands, node: ast.expr) -> OuterPicture | None:
    match node:
        case ast.BinOp(ast.Attribute(left, "T"), ast.MatMult(), right) if operands.dimensions[0] != "N":
            rights = operands.whole(right)
            if len(operands.dimensions) != 2 or len(rights) != operands.trace.N:
                return None
            picture = _outer(operands, left, right)
            column_of = _columns(operands, left)

            def terms(down: int, across: int) -> Array:
                return np.asarray(column_of(down) * rights[:, across].astype(np.float64))

            return replace(picture, terms=terms)
        case ast.BinOp(ast.Subscript() as left, ast.Mult(), ast.Subscript() as right):
            if len(operands.dimensions) == 3:
                return _outer(operands, left, right)
    return None


def _columns(operands: Operands, node: ast.expr) -> Callable[[int], Array]:
    match node:
        case ast.Call(ast.Name("one_hot"), [ids, _]):  # all of it would be N × V
            tokens = operands.whole(ids)
            return lambda place: np.asarray(tokens == place)
    values = operands.whole(node)
    return lambda place: values[:, place]


def _outer(operands: Operands, left: ast.expr, right: ast.expr) -> OuterPicture:
    column = operands.of_row(left).ravel()
    row = operands.of_row(right).ravel()
    down = operands.ruler(operands.dimensions[-2], operands.index[-2], column)
    across = operands.ruler(operands.dimensions[-1], operands.index[-1], row)
    first = operands.patch(left, column, down, POINT)
    second = operands.patch(right, row, POINT, across)
    result = operands.shown(operands.name, first.values * second.values, down, across)
    return OuterPicture(first, second, result, None, operands.row)
