"""Which element of a tensor to show, given the row and the unit that the learner has picked."""

import ast
from dataclasses import replace

from lstmgui.nn.description import size_of
from lstmgui.nn.expressions import compute
from lstmgui.nn.network import Ref
from lstmgui.stepping.program import parse
from lstmgui.stepping.trace import Trace


def focus(trace: Trace, tensor: Ref, t: int, weight: str, row: int, unit: int) -> Ref:
    """`tensor` needs only its block and its name."""
    scope = trace.program.scope(tensor)
    ref = Ref(
        weight if scope == "weight" else tensor.block,
        tensor.name,
        min(t, trace.length(tensor.block) - 1) if scope == "step" else None,
    )
    dimensions = trace.dimensions(ref)

    def pick(dimension: str) -> int:
        if dimension == "N":
            return row
        if dimension == "S":  # the token that gets the most attention
            return int(trace.steps[ref.block][ref.t or 0].attention[row].argmax())
        if dimension == "V":
            return _token(trace, ref, dimensions, row, t)
        return unit % size_of(dimension, trace.sizes) if dimension[-1] in "EH" else 0

    return replace(ref, index=tuple(map(pick, dimensions)))


def _token(trace: Trace, ref: Ref, dimensions: list[str], row: int, t: int) -> int:
    """Of the vocabulary, the token that was read or the one that should have been predicted."""
    network = trace.network
    block = network.blocks.get(ref.block) or network.uses[ref.block][0][0]
    was_read = dimensions == ["V", "E"] and block is not network.output
    tokens = trace.batch[network.phase_of[block.name].reads if was_read else "ts"]
    return int(tokens[row, min(t, tokens.shape[1] - 1)])


def behind(trace: Trace, block: str, t: int, expression: str, row: int, unit: int) -> Ref:
    """The element to inspect for a wire: its own or, for a product or a sum, the first part's."""
    node = parse(expression)
    while isinstance(node, ast.BinOp | ast.UnaryOp | ast.Call):
        parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        node = parts[-1] if isinstance(node, ast.Call) or isinstance(parts[0], ast.Constant) else parts[0]
    match node:
        case ast.Subscript(ast.Name(name), ast.Tuple([_, ast.Slice(first)])):
            sizes = trace.network.blocks[block].sizes(trace.sizes)
            return Ref(block, name, t, (row, unit + (compute(first, sizes.__getitem__) or 0)))
    assert isinstance(node, ast.Name)
    return trace.origin(focus(trace, Ref(block, node.id), t, "", row, unit))
