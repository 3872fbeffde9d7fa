"""Which state of a cell is its memory, and which gates keep, write and read it, from the cell's lines."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lstmgui.nn.cells import Cell
from lstmgui.nn.cells.cell import Gate
from lstmgui.stepping.program import Program, names_in


class GatedTerm(NamedTuple):
    """A product that a gate meters. Its parts are expressions over the cell's tensors."""

    gate: Gate
    opening: str  # the gate, or one minus it
    passed: str  # the whole product


class MemoryRoles(NamedTuple):
    """A part that no gate plays in this cell is None."""

    memory: str  # the cell's last state
    keep: GatedTerm | None
    write: GatedTerm | None
    read: GatedTerm | None


@lru_cache(maxsize=32)
def memory_roles(program: Program, block: str) -> MemoryRoles:
    """In c = f * c_prev + g * i, f keeps and i writes. In h = o * tanh(c), o reads."""
    cell = program.network.blocks[block].layer
    assert isinstance(cell, Cell)
    memory = cell.states[-1]
    lines = {name: program.operations[block, name].expression for name in cell.forward.names}
    reader = _LineReader(cell, lines)

    keep = write = read = None
    for term, content in reader.gated_terms(lines[memory]):
        if names_in(content) == (f"{memory}_prev",):
            keep = term
        else:
            write = term
    if memory != "h":
        for term, _ in reader.gated_terms(lines["h"]):
            read = term
    return MemoryRoles(memory, keep, write, read)


class _LineReader:
    def __init__(self, cell: Cell, lines: dict[str, ast.expr]) -> None:
        self._cell = cell
        self._lines = lines
        self._followed: set[str] = set()

    def gated_terms(self, total: ast.expr) -> Iterator[tuple[GatedTerm, ast.expr]]:
        """Of a sum, each product of a gate and something else, with that something."""
        match total:
            case ast.Name(name) if name in self._lines and name not in self._followed:
                self._followed.add(name)
                yield from self.gated_terms(self._lines[name])
            case ast.BinOp(left, ast.Add(), right):
                yield from self.gated_terms(left)
                yield from self.gated_terms(right)
            case ast.BinOp(left, ast.Mult(), right):
                for control, content in ((left, right), (right, left)):
                    if gate := self._gate_in(control):
                        yield GatedTerm(gate, ast.unparse(control), ast.unparse(total)), content
                        return

    def _gate_in(self, factor: ast.expr) -> Gate | None:
        """The gate from 0 to 1 that a factor is, as it stands or as one minus it."""
        match factor:
            case ast.Name(name) | ast.BinOp(ast.Constant(1), ast.Sub(), ast.Name(name)):
                if gate := self._cell.gate(name):
                    return gate if gate.low == 0 else None
                if name in self._lines:  # such as i = 1 - f
                    return self._gate_in(self._lines[name])
        return None
