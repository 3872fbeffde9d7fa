"""The parts that a written cell's lines play: which are gates, and what to call each."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from lstmgui.equations.review import Review
from lstmgui.equations.shapes import STATE, ZERO, Shape, Width, columns_of
from lstmgui.equations.syntax import function_of, operands
from lstmgui.nn.cells import common, lstm
from lstmgui.nn.cells.cell import Gate, KeepBias
from lstmgui.nn.cells.gru import GRU
from lstmgui.nn.description import Quantity

LOWS = {"sigmoid": 0, "tanh": -1}
STATE_COLOUR = 4  # the last; gates share the others
# A gate that has one of the textbook's letters, and the same squashing, goes by its name and colour.
_USUAL_GATES = {(gate.name, gate.low): gate for cell in (lstm.LSTM, GRU) for gate in cell.gates}
_USUAL_TITLES = {line.name: line.title for cell in (lstm.LSTM, GRU) for line in cell.forward.computes}
_SHARED = {line.name: line for line in (common.DH, common.DX)}


class Bias(NamedTuple):
    weight: str
    start: Width


def gates_of(found: Review) -> tuple[Gate, ...]:
    assert found.derivation and found.backward
    lines = found.forward.expressions
    states = found.definition.states
    lows = {name: LOWS[function_of(each)] for name, each in lines.items() if function_of(each) in LOWS}
    lows = {name: low for name, low in lows.items() if found.forward.shapes.named[name] == STATE}
    usual = {name: _USUAL_GATES[name, low] for name, low in lows.items() if (name, low) in _USUAL_GATES}
    gates = []
    colours = [gate.colour for gate in usual.values()]
    for name, low in lows.items():
        if name in states:
            title = ""
            colour = STATE_COLOUR
        elif name in usual:
            title = usual[name].title
            colour = usual[name].colour
        else:
            title = name
            colour = min(range(STATE_COLOUR), key=colours.count)
            colours.append(colour)
        gates.append(Gate(name, low, found.derivation.before[name], colour, title))
    return tuple(gates)


def bias_of(found: Review, gate: ast.expr) -> Bias | None:
    """The H numbers of a bias that are added, as they are, to what a gate squashes."""
    lines = found.forward.expressions
    shape = found.forward.shapes

    def added(node: ast.expr, start: Width) -> Iterator[Bias]:
        match node:
            case ast.Name(name) if name in lines:
                if name not in followed:
                    followed.add(name)
                    yield from added(lines[name], start)
            case ast.Name(name) if len(shape(node)) == 1 and shape(node)[0].reaches(start.plus(STATE[1])):
                yield Bias(name, start)
            case ast.BinOp(left, ast.Add(), right):
                yield from (*added(left, start), *added(right, start))
            case ast.Subscript(inner):
                yield from added(inner, start.plus(columns_of(node, shape(inner)[-1])[0]))

    followed: set[str] = set()
    return next(added(operands(gate)[0], ZERO), None)


def are_in_order(found: Review, gates: tuple[Gate, ...]) -> bool:
    """Does the k-th gate have the k-th block of columns?"""
    biases = [bias_of(found, found.forward.expressions[gate.name]) for gate in gates]
    return all(bias and bias.start == Width(H=k) for k, bias in enumerate(biases))


def keep_gate(found: Review, gates: tuple[Gate, ...]) -> str | None:
    """The sigmoid that multiplies the memory on its way from one step to the next."""
    memory = found.definition.states[-1]
    sigmoids = {gate.name for gate in gates if gate.low == 0}
    terms = [found.forward.expressions[memory]]
    for term in terms:
        match term:
            case ast.BinOp(left, ast.Add(), right):
                terms += left, right
            case ast.BinOp(ast.Name(first), ast.Mult(), ast.Name(second)) if f"{memory}_prev" in (
                first,
                second,
            ):
                return next(iter(sigmoids & {first, second}), None)
    return None


def keep_bias(found: Review) -> KeepBias | None:
    """The bias of the sigmoid that decides how much memory is kept, in whatever way the line is spelt.

    It looks for a product with the old memory in one factor and a sigmoid in the other. The sign is 1 in
    f * c_prev, and −1 in both (1 - z) * h_prev and h_prev + z * (g - h_prev).
    """
    memory = found.definition.states[-1]
    for term_sign, term in _terms(found, found.forward.expressions[memory]):
        if not (isinstance(term, ast.BinOp) and isinstance(term.op, ast.Mult)):
            continue
        for carried, factor in ((term.left, term.right), (term.right, term.left)):
            for memory_sign, part in _terms(found, carried):
                if not (isinstance(part, ast.Name) and part.id == f"{memory}_prev"):
                    continue
                for gate_sign, gate in _terms(found, factor):
                    if function_of(gate) == "sigmoid" and (bias := bias_of(found, gate)):
                        return KeepBias(bias.weight, str(bias.start), term_sign * memory_sign * gate_sign)
    return None


def _terms(found: Review, total: ast.expr) -> Iterator[tuple[int, ast.expr]]:
    """What is added (1) or subtracted (−1) in an expression, and in the lines that it names."""
    lines = found.forward.expressions
    followed: set[str] = set()
    waiting = [(1, total)]
    while waiting:
        sign, node = waiting.pop(0)
        match node:
            case ast.Name(name) if name in lines:
                if name not in followed:
                    followed.add(name)
                    waiting.append((sign, lines[name]))
            case ast.BinOp(left, ast.Add(), right):
                waiting += [(sign, left), (sign, right)]
            case ast.BinOp(left, ast.Sub(), right):
                waiting += [(sign, left), (-sign, right)]
            case ast.UnaryOp(ast.USub(), inner):
                waiting.append((-sign, inner))
            case _:
                yield sign, node


def described(found: Review, name: str, shape: Shape) -> Quantity:
    """What the stepper says about a line or a weight."""
    dimensions = " ".join(map(str, shape))
    twin = found.twin
    known = (*twin.weights, *twin.forward.computes, *twin.backward.computes) if twin else _SHARED.values()
    words = next((each for each in known if each.name == name), None) or _words(found, name, shape)
    assert found.backward
    if any(line.name == name and found.verdicts[line.number] == "wrong" for line in found.backward.lines):
        words = Quantity("", "", words.title, why="Compare this line with the forward line that it undoes.")
    return Quantity(name, dimensions, words.title, words.why)


def _words(found: Review, name: str, shape: Shape) -> Quantity:
    assert found.derivation
    lines = found.forward.expressions
    states = found.definition.states
    weights = dict(found.definition.weights)

    def words(title: str, why: str = "") -> Quantity:
        return Quantity(name, "", title, why)

    if name in weights:
        return words(title="Weights" if len(shape) == 2 else "One weight for each column")
    if name == "h":
        return words(title="Hidden state", why="It goes up to the layer above, and on to the next step.")
    if name in states:
        return words(
            title="State", why="It is handed on to the next step, but the layer above does not see it."
        )
    if name in lines:
        low = LOWS.get(function_of(lines[name]))
        usual = _USUAL_TITLES[name] if (name, low) in _USUAL_GATES else ""
        if low == 0:
            gate = words(title="Gate", why="A sigmoid runs from 0 to 1, so it can serve as a valve.")
        else:
            gate = words(title="Candidate", why="tanh runs from −1 to 1: it is content, not a valve.")
        return words(title="A step on the way") if low is None else words(usual or gate.title, gate.why)
    if name[1:] in weights:
        return words(
            title="This step's share of a weight's gradient",
            why="Every step used this weight, so every step adds a share.",
        )
    if name in (f"d{state}_prev" for state in states):
        return words(title="Gradient for the step before", why="This is a way back in time.")
    if name[1:] in states:
        return words(
            title="Gradient of a state: a sum",
            why="A state is used at its own step and by the next. The gradients of all its uses add.",
        )
    if name in found.derivation.before.values():
        return words(title="Back through the squashing", why="The gradient that arrives, times the slope.")
    if name[1:] in lines:
        return words(title="Gradient", why="What comes back from each line that used this value, added up.")
    return words(title="A step on the way")
