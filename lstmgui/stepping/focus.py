"""Which element of a tensor to show, given the row and the unit that the learner has picked."""

import ast

from lstmgui.stepping.arithmetic import first_column
from lstmgui.stepping.program import parse
from lstmgui.stepping.trace import Ref, Trace


def focus(trace: Trace, name: str, t: int, weight: str, row: int, unit: int) -> Ref:
    operation = trace.operations.get(name)
    where: int | str | None
    if operation:
        where = t if operation.scope == "step" else weight if operation.scope == "weight" else None
    else:
        where = None if name in trace.symbols or name in trace.whole else t
    ref = Ref(name, where)
    dimensions = trace.dimensions(ref)
    # Of the vocabulary, the token that was read or the one that should have been predicted.
    tokens = trace.batch.xs if dimensions == ["V", "E"] else trace.batch.ts
    picks = {"N": row, "V": int(tokens[row, t]), "E": unit % trace.sizes["E"], "H": unit}
    return Ref(name, where, tuple(picks.get(dimension[-1], 0) for dimension in dimensions))


def behind(trace: Trace, t: int, expression: str, row: int, unit: int) -> Ref:
    """The element to inspect for a wire: its own or, for a product or a sum, the first part's."""
    node = parse(expression)
    while isinstance(node, ast.BinOp | ast.UnaryOp | ast.Call):
        parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        node = parts[-1] if isinstance(node, ast.Call) or isinstance(parts[0], ast.Constant) else parts[0]
    match node:
        case ast.Subscript(ast.Name(name), ast.Tuple([_, ast.Slice() as columns])):
            return Ref(name, t, (row, unit + first_column(columns, trace.sizes["H"])))
    assert isinstance(node, ast.Name)
    return trace.origin(focus(trace, node.id, t, "", row, unit))
