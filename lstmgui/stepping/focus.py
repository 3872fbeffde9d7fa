"""Which element of a tensor to show, given the row and the unit that the learner has picked."""

import ast
from dataclasses import replace

from lstmgui.equations.syntax import walk
from lstmgui.nn.description import size_of
from lstmgui.nn.expressions import compute
from lstmgui.nn.network import WHOLE, Ref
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
        if dimension == "T":
            return min(t, trace.sizes["T"] - 1)
        if dimension in ("V", "C"):
            return _token(trace, ref, dimensions, row, t)
        return unit % size_of(dimension, trace.sizes) if dimension[-1] in "EH" else 0

    return replace(ref, index=tuple(map(pick, dimensions)))


def within(trace: Trace, ref: Ref) -> Ref | None:
    """The nearest number that this iteration has, or None if it has no such tensor.

    `ref` may have been picked in a longer batch, or in another model.
    """
    known_block = ref.block in (WHOLE, *trace.network.blocks, *trace.weights)
    if not known_block or trace.program.find(trace.program.name_of(ref)) is None:
        return None
    if ref.t is not None:
        ref = replace(ref, t=min(ref.t, trace.length(ref.block) - 1))
    if ref.index is None:
        return ref
    shape = [size_of(dimension, trace.sizes) for dimension in trace.dimensions(ref)]
    if len(shape) != len(ref.index):
        return None
    index = tuple(min(place, size - 1) for place, size in zip(ref.index, shape, strict=True))
    return replace(ref, index=index)


def _token(trace: Trace, ref: Ref, dimensions: list[str], row: int, t: int) -> int:
    """The token that was read, or the token or label that should have been predicted."""
    network = trace.network
    block = network.blocks.get(ref.block) or network.uses[ref.block][0][0]
    was_read = dimensions == ["V", "E"] and block is not network.output
    tokens = trace.batch[network.phase_of[block.name].reads if was_read else "ts"]
    return int(tokens[row, min(t, tokens.shape[1] - 1)])


def behind(trace: Trace, block: str, t: int, expression: str, row: int, unit: int) -> Ref:
    """The element to inspect for a wire: its own or, for a product or a sum, the first part's."""
    sizes = trace.network.blocks[block].sizes(trace.sizes)
    constants = {*sizes, *trace.network.blocks[block].weights}
    for node in walk(parse(expression)):
        match node:
            case ast.Subscript(ast.Name(name), ast.Tuple([_, cut])) if name not in constants:
                columns = range(trace.steps[block][t][name].shape[1])[compute(cut, sizes.__getitem__)]
                return Ref(block, name, t, (row, columns[unit % len(columns)]))
            case ast.Name(name) if name not in constants:
                return trace.origin(focus(trace, Ref(block, name), t, "", row, unit))
    raise AssertionError(expression)
