"""From a definition to a Cell like any other."""

import ast
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from lstmgui.equations import roles
from lstmgui.equations.definition import Definition, start_value
from lstmgui.equations.drawing import draw
from lstmgui.equations.kernel import WrittenKernel
from lstmgui.equations.review import Review, review
from lstmgui.equations.shapes import Shape
from lstmgui.equations.syntax import reads, text_of
from lstmgui.equations.written_cell import WrittenCell
from lstmgui.nn.cells.cell import Gate
from lstmgui.nn.description import Listing, Procedure, Values
from lstmgui.nn.expressions import compute

NAME = "written"


@lru_cache(maxsize=256)
def cell_of(definition: Definition) -> WrittenCell:
    """Raises its first CellMistake. A backward pass that is only wrong makes a cell, marked as such."""
    found = review(definition)
    if found.mistakes:
        raise found.mistakes[0]
    assert found.true and found.backward
    forward = found.forward.expressions
    backward = _completed(found)
    twin = found.twin
    shapes = found.true.shapes.named | found.backward.shapes.named
    gates = twin.gates if twin else roles.gates_of(found)
    return WrittenCell(
        name=NAME,
        title=definition.title,
        forward=_procedure(found, forward, shapes),
        backward=_procedure(found, backward, shapes),
        weights=tuple(roles.described(found, name, shapes[name]) for name, _ in definition.weights),
        states=definition.states,
        gates=tuple(_as_written(found, gate) for gate in gates),
        gates_in_order=roles.are_in_order(found, gates),
        draw=twin.draw if twin else lambda: draw(found, list(backward)),
        torch_module=twin.torch_module if twin else "",
        torch_order=twin.torch_order if twin else (),
        keep_gate=roles.keep_gate(found, gates),
        keep_bias=roles.keep_bias(found),
        starts={name: start_value(text) for name, text in definition.start},
        zero_gains=found.zero_gains,
        sums=_sums(found),
        definition=definition,
        forward_lines=forward,
        backward_lines=backward,
        kernel=WrittenKernel,
        is_wrong=bool(found.wrong_results),
    )


def _completed(found: Review) -> dict[str, ast.expr]:
    """The written lines and, as early as each can stand, the true ones that they skip: views show those."""
    assert found.true and found.backward
    written = found.backward.expressions
    true = found.true.expressions
    skipped = {name: expression for name, expression in true.items() if name not in written}
    lines: dict[str, ast.expr] = {}
    for name in (None, *written):
        if name:
            lines[name] = written[name]
        for other, expression in skipped.items():
            if other not in lines and all(read in lines or read not in true for read in reads(expression)):
                lines[other] = expression
    return lines


def _as_written(found: Review, gate: Gate) -> Gate:
    """A gate can be held only if the gradient passes through the line that holding sets to 0."""
    assert found.backward
    skipped = found.backward.lines and gate.gradient_before not in found.backward.names
    return replace(gate, gradient_before="") if skipped else gate


def _sums(found: Review) -> dict[str, tuple[str, str]]:
    assert found.true
    sums: dict[str, tuple[str, str]] = {}
    for state in found.definition.states:
        match found.true.expressions[f"d{state}"]:
            case ast.BinOp(ast.Name("dh_out" | "dc_h" as here), ast.Add(), ast.Name(future)):
                sums[f"d{state}"] = here, future
    return sums


def _procedure(found: Review, lines: Mapping[str, ast.expr], shapes: Mapping[str, Shape]) -> Procedure:
    def carry_out(s: Values) -> None:
        for name, expression in lines.items():
            setattr(s, name, compute(expression, s.__getitem__))

    texts = tuple(f"{name} = {text_of(expression)}" for name, expression in lines.items())
    computes = tuple(roles.described(found, name, shapes[name]) for name in lines)
    return Procedure(carry_out, computes, Listing(found.definition.title, 1, texts))
