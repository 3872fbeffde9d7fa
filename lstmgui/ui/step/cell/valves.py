"""Where a cell's gates act, read from its diagram alone."""

import ast
from functools import lru_cache
from typing import NamedTuple

from lstmgui.nn.cells import Cell
from lstmgui.nn.cells.cell import Gate
from lstmgui.nn.cells.diagram import Node, Wire
from lstmgui.stepping.program import parse


class Valve(NamedTuple):
    gate: Gate
    opening: str  # an expression: the gate, or one minus it
    upright: bool = False  # the flow through it
    inlet: Wire | None = None
    outlet: Wire | None = None


@lru_cache(maxsize=32)
def valves(cell: Cell) -> dict[Node, Valve]:
    """A product is a valve if one of its factors is a gate."""
    found = {}
    for node in cell.diagram.nodes:
        factors = [wire for wire in cell.diagram.wires if wire.points[-1] == node.at]
        if node.label != "⊙" or len(factors) != 2:
            continue
        outlet = next((wire for wire in cell.diagram.wires if wire.points[0] == node.at), None)
        for inlet, control in (factors, factors[::-1]):
            if gate := controlling_gate(cell, control):
                upright = inlet.points[-2][0] == node.at[0]
                found[node] = Valve(gate, control.value, upright, inlet, outlet)
    return found


@lru_cache(maxsize=1024)
def controlling_gate(cell: Cell, wire: Wire) -> Gate | None:
    """The gate from 0 to 1 that a wire carries, as it is or as one minus it."""
    match parse(wire.value):
        case ast.Name(name) | ast.BinOp(ast.Constant(1), ast.Sub(), ast.Name(name)):
            gate = cell.gate(name)
            if gate and gate.low == 0 and name not in cell.states:
                return gate
    return None


@lru_cache(maxsize=32)
def boxed_valves(cell: Cell) -> dict[Node, Valve]:
    """A crowded diagram has no signs for its products. There each gate's own box holds its valve."""
    placed = {valve.gate for valve in valves(cell).values()}
    found = {}
    for node in cell.diagram.nodes:
        for wire in cell.diagram.wires:
            gate = controlling_gate(cell, wire)
            if gate and gate not in placed and wire.points[0] == node.at and node.operations[0] == gate.name:
                found[node] = Valve(gate, gate.name)
    return found
