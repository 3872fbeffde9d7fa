"""Chooses an operation's picture by the form of its expression, so that a written cell has pictures too."""

import ast

import numpy as np
from msgspec.structs import replace

from lstmgui.nn.expressions import ELEMENTWISE, called
from lstmgui.nn.network import Ref
from lstmgui.stepping import summaries
from lstmgui.stepping.arithmetic import Term, explain
from lstmgui.stepping.pictures import bars
from lstmgui.stepping.pictures.elementwise import elementwise, graph_of
from lstmgui.stepping.pictures.forms import (
    POINT,
    Addend,
    ElementwisePicture,
    LookupPicture,
    Picture,
    PiecesPicture,
)
from lstmgui.stepping.pictures.operands import Operands
from lstmgui.stepping.pictures.products import outer, product
from lstmgui.stepping.trace import Trace

ROWS_AROUND = 8  # on each side of the one that is looked up


@np.errstate(all="ignore")
def picture_of(trace: Trace, ref: Ref, row: int, term: Term | None = None) -> Picture:
    """`ref` is one element of an operation's result. `term` is its arithmetic, if that is already known."""
    operation = trace.program.operation(ref)
    assert operation
    operands = Operands(trace, ref, row)
    node = operation.expression
    if operation.accumulates:
        return bars.share_tally(operands, term or explain(trace, ref))
    return (
        _of_named_form(operands, node)
        or outer(operands, node)
        or product(operands, node)
        or bars.difference_bars(operands, node)
        or bars.question_bars(operands, node)
        or elementwise(operands, node)
    )


def _of_named_form(operands: Operands, node: ast.expr) -> Picture | None:
    is_vector = len(operands.dimensions) == 2 and operands.dimensions[0] == "N"
    match node:
        case ast.Subscript(table, ast.Name() as ids):
            return _lookup(operands, table, ids)
        case ast.Subscript(whole, ast.Tuple([_, ast.Slice() as cut])) if is_vector:
            return _cut(operands, whole, cut)
        case ast.Call(ast.Name(function), [ast.Subscript(whole, ast.Tuple([_, ast.Slice() as cut]))]):
            if function in ELEMENTWISE and is_vector:
                return _cut(operands, whole, cut, function)
        case ast.Call(ast.Name("hstack"), [ast.Tuple(pieces) | ast.List(pieces)]) if is_vector:
            return _joined(operands, pieces)
        case ast.Call(ast.Name("mean"), [inner], [ast.keyword(_, ast.Constant(int(axis))), *_]):
            return bars.axis_tally(operands, inner, axis)
        case ast.Call(ast.Name("softmax"), [scores]):
            return bars.softmax_bars(operands, scores)
        case ast.Call(ast.Name("cross_entropy"), [_, target]):
            return bars.loss_bars(operands, target)
        case ast.Call(ast.Name("length"), [ast.Name("sizes") as lengths]):
            return bars.length_bars(operands, lengths)
        case ast.Call(ast.Name("length"), [ast.Name() as array]):
            return _measured(operands, array)
        case ast.IfExp(ast.Compare(size, _, [limit])):
            return bars.limit_bars(operands, size, limit)
        case ast.BinOp(ast.Call() as total, ast.Div(), _) if not operands.dimensions:
            return bars.mean_tally(operands, called(total)[1][0])
        case ast.Call(ast.Attribute(ast.BinOp(inner, ast.Pow(), ast.Constant(2)), "sum")):
            if operands.dimensions == ["N"]:
                return _squared(operands, inner)
    return None


def _lookup(operands: Operands, table: ast.expr, ids: ast.expr) -> LookupPicture:
    values = operands.whole(table)
    token = int(operands.of_row(ids)[0])
    first = max(0, min(token - ROWS_AROUND, len(values) - 2 * ROWS_AROUND - 1))
    places = np.arange(first, min(first + 2 * ROWS_AROUND + 1, len(values)))
    down = replace(operands.ruler("V"), places=places, lit=token - first)
    across = operands.ruler(operands.dimensions[-1], operands.index[-1])
    rows = operands.patch(table, values, down, across)
    return LookupPicture(rows, replace(operands.result(across), reach=rows.reach))


def _cut(operands: Operands, source: ast.expr, cut: ast.Slice, function: str = "") -> PiecesPicture:
    values = np.atleast_2d(operands.of_row(source))[0]
    columns = range(len(values))[operands.whole(cut).item()]
    along = operands.ruler(operands.dimension_in(source, len(values)), columns[operands.index[-1]])
    whole = operands.patch(source, values, POINT, along)
    piece = operands.result(operands.ruler(operands.dimensions[-1], operands.index[-1]))
    if not function:
        return PiecesPicture(whole, (replace(piece, reach=whole.reach),), (columns.start,), joins=False)
    graph = graph_of(function, values[columns.start + piece.across.places], piece.values[0])
    return PiecesPicture(whole, (replace(piece, sign=graph.name),), (columns.start,), False, graph)


def _joined(operands: Operands, parts: list[ast.expr]) -> PiecesPicture:
    whole = operands.result(operands.ruler(operands.dimensions[-1], operands.index[-1]))
    pieces = []
    starts = [0]
    for part in parts:
        values = operands.of_row(part)[0]
        place = operands.index[-1] - starts[-1]
        lit = place if 0 <= place < len(values) else None
        across = operands.ruler(operands.dimension_in(part, len(values)), lit)
        patch = operands.patch(part, values, POINT, across)
        pieces.append(replace(patch, reach=whole.reach, is_share=False))
        starts.append(starts[-1] + len(values))
    return PiecesPicture(whole, tuple(pieces), tuple(starts[:-1]), joins=True)


def _measured(operands: Operands, array: ast.Name) -> ElementwisePicture:
    """A whole array that becomes one number."""
    down, across = [POINT, *map(operands.ruler, operands.dimensions_of(array.id))][-2:]
    result = operands.patch(operands.name, operands.whole(operands.name), POINT, POINT, "→")
    patch = operands.patch(array, operands.whole(array), down, across)
    return ElementwisePicture((Addend((patch,), result),), result)


def _squared(operands: Operands, inner: ast.expr) -> ElementwisePicture:
    """A sum of squares for each row of the batch, as a point on a parabola over the errors' length."""
    across = operands.ruler("N", operands.row)
    errors = operands.whole(inner)
    is_single = errors.shape[1] == 1
    sizes = errors[:, 0] if is_single else np.linalg.norm(errors, axis=1)
    patch = operands.patch(inner, sizes, POINT, across)
    patch = patch if is_single else replace(patch, label=f"‖{patch.label}‖")
    result = operands.patch(operands.name, operands.whole(operands.name), POINT, across, "→")
    reach = summaries.round_up(summaries.largest(patch.values))
    graph = graph_of("( )²", patch.values[0], result.values[0])
    return ElementwisePicture((Addend((patch,), result),), result, replace(graph, domain=(-reach, reach)))
