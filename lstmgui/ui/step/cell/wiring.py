"""What the open cell's wires carry at the cursor, and which of them the current operation uses."""

import ast
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from typing import NamedTuple

from lstmgui.nn.cells import Cell
from lstmgui.nn.cells.diagram import Wire
from lstmgui.nn.layers import DROPOUT
from lstmgui.nn.network import Ref
from lstmgui.stepping.arithmetic import evaluate
from lstmgui.stepping.cursor import Cursor, Schedule
from lstmgui.stepping.program import Operation, Program, names_in, parse
from lstmgui.stepping.trace import Trace


class Use(NamedTuple):
    """The wires' expressions that an operation computes, reads, and reads as parts of a joined tensor."""

    made: frozenset[str] = frozenset()
    read: frozenset[str] = frozenset()
    joined: frozenset[str] = frozenset()


class Known(Mapping[str, float]):
    """The numbers that the cursor has reached, by expression. Each is worked out when it is first read."""

    def __init__(self, there: frozenset[str], value: Callable[[str], float]) -> None:
        self._there, self._value = there, value

    def __contains__(self, expression: object) -> bool:
        return expression in self._there

    def __getitem__(self, expression: str) -> float:
        if expression not in self._there:
            raise KeyError(expression)
        return self._value(expression)

    def __iter__(self) -> Iterator[str]:
        return iter(self._there)

    def __len__(self) -> int:
        return len(self._there)


class Wiring:
    """One row and unit of one cell, at one timestep."""

    def __init__(self, trace: Trace, block: str, t: int, row: int, unit: int) -> None:
        self._t, self._block = t, block
        self._index = row, unit
        self._values: dict[str, float] = {}
        schedule = trace.schedule
        if (block, t) not in (moments := _moments(schedule)):
            moments[block, t] = _known_from(trace, block, t)
        self._known_from = moments[block, t]
        inputs, outputs = trace.cell.inputs, trace.cell.outputs
        # By its gradient's name, each wire into or out of the cell on which this unit is dropped.
        links, readers = trace.network.blocks[block].links, trace.network.readers
        beside = {d: [trace.network.blocks.get(links[x].source)] for x, d in inputs.items()}
        beside |= {d: [each for each, _ in readers.get((block, h), [])] for h, d in outputs.items()}
        self._dropped_from = {
            gradient: schedule.known_from(Ref(other.name, "y", t))
            for gradient, others in beside.items()
            for other in others
            if other and other.layer is DROPOUT
            for mask in [trace.steps[other.name][t].mask[row]]
            if not mask[unit % len(mask)]
        }

    def known(self, trace: Trace, cursor: Cursor) -> Known:
        there = [each for each, index in self._known_from.items() if index <= cursor.index]
        return Known(frozenset(there), partial(self._value, trace))

    def _value(self, trace: Trace, expression: str) -> float:
        if expression not in self._values:
            self._values[expression] = evaluate(trace, self._block, self._t, expression, self._index)
        return self._values[expression]

    def dropped(self, cursor: Cursor) -> list[str]:
        return [gradient for gradient, index in self._dropped_from.items() if index <= cursor.index]

    def in_use(self, trace: Trace, operation: Operation | None) -> Use:
        if operation is None or operation.scope != "step":
            return Use()
        if operation.block == self._block:
            return _within(trace.cell, trace.program, operation)
        cell, t = trace.cell, self._t
        ends = (*cell.inputs, *cell.inputs.values(), *cell.outputs, *cell.outputs.values())
        own = {trace.origin(Ref(self._block, name, t)): name for name in ends}
        read = (trace.origin(Ref(operation.block, name, t)) for name in operation.reads)
        made, used = (frozenset(own[ref] for ref in refs if ref in own) for refs in ([operation.at(t)], read))
        return Use(made, used)


@lru_cache(maxsize=4)
def _moments(schedule: Schedule) -> dict[tuple[str, int], dict[str, int]]:
    """What `_known_from` has found so far. It holds for every iteration on this schedule."""
    return {}


def _known_from(trace: Trace, block: str, t: int) -> dict[str, int]:
    schedule, users, found = trace.schedule, _first_users(trace.program, block), {}
    for expression in expressions(trace.cell):
        names = names_in(parse(expression))
        moments = [schedule.known_from(trace.origin(Ref(block, name, t))) for name in names]
        # The zero that comes from beyond the batch is not there before the backward pass begins.
        moments += [schedule.end_of("loss") + 1 for name in names if name.endswith("_future")]
        if expression in users and not isinstance(parse(expression), ast.Name | ast.Subscript):
            moments.append(schedule.known_from(users[expression].at(t)))
        found[expression] = max(moments)
    return found


def expressions(cell: Cell) -> list[str]:
    return list(dict.fromkeys(each for wire in cell.diagram.wires for each in (wire.value, wire.gradient)))


def name_of(wire: Wire, expression: str) -> str:
    """Empty for a product or a sum on its way to a name."""
    label = wire.value_label if expression == wire.value else wire.gradient_label
    return label or (expression if expression.isidentifier() else "")


@lru_cache(maxsize=2048)
def _text(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else ast.unparse(node)


@lru_cache(maxsize=256)
def _within(cell: Cell, program: Program, operation: Operation) -> Use:
    carried = {_text(parse(each)): each for each in expressions(cell)}

    def parts(*nodes: ast.expr) -> frozenset[str]:
        texts = (_text(inner) for node in nodes for inner in ast.walk(node) if isinstance(inner, ast.expr))
        return frozenset(carried[text] for text in texts if text in carried)

    sources = (program.operations.get((operation.block, name)) for name in operation.reads)
    joins = [each.expression for each in sources if each and _text(each.expression).startswith("hstack(")]
    made = {each for each in carried.values() if names_in(parse(each)) == (operation.name,)}
    if operation.name in made:
        made = {operation.name}
    return Use(frozenset(made), parts(operation.expression), parts(*joins))


@lru_cache(maxsize=32)
def _first_users(program: Program, block: str) -> dict[str, Operation]:
    """For a product on its way to a name, the operation in which it comes about."""
    cell = program.network.blocks[block].layer
    assert isinstance(cell, Cell)
    last_first = [each for each in reversed(program.operations.values()) if each.block == block]
    return {part: operation for operation in last_first for part in _within(cell, program, operation).read}
