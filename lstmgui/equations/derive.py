"""The backward pass of any forward lines, by the chain rule, as lines that a person could have written.

dv is the gradient of v. For a gate f, da_f is that of what went into its sigmoid. For a state c, dc_h is the
part of its gradient that comes back from the line of h.
"""

import ast
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import NamedTuple

from lstmgui.equations import algebra
from lstmgui.equations.algebra import applied, negative, one_minus, power, times, total, transposed
from lstmgui.equations.definition import Definition
from lstmgui.equations.lines import Pass, arriving, results
from lstmgui.equations.shapes import ZERO, Columns, columns_of
from lstmgui.equations.syntax import ACTIVATIONS, function_of, operands, reads, text_of, walk
from lstmgui.nn.expressions import compute

# Beyond these lengths, in characters, a part gets a line of its own.
LONGEST_REPEATED = 18
LONGEST_PART = 60
LONGEST_SUM = 100
# Of the lines that could come next, the textbook takes them in this order.
GATE, PART, STATE, CARRIED, BEFORE, OTHER, RESULT = range(7)


@dataclass(frozen=True, eq=False)
class Derivation:
    lines: dict[str, ast.expr]
    at: dict[ast.expr, ast.expr]  # the gradient of each part of each forward line
    before: dict[str, str]  # for each squashed line, the name of the gradient of what it squashed

    @property
    def text(self) -> str:
        return "".join(f"{name} = {text_of(expression)}\n" for name, expression in self.lines.items())


class _Use(NamedTuple):
    line: str
    columns: Columns
    gradient: ast.expr


def derive(definition: Definition, forward: Pass) -> Derivation:
    return _Deriver(definition, forward).derivation()


class _Deriver:
    def __init__(self, definition: Definition, forward: Pass) -> None:
        self._definition = definition
        self._forward = forward.expressions
        self._shape = forward.shapes
        named = forward.shapes.named
        self._taken = {*named, *(f"d{name}" for name in named), *arriving(definition)}
        self._uses: dict[str, list[_Use]] = {name: [] for name in named}
        self._made = Derivation({}, {}, {})
        self._rank: dict[str, tuple[int, int]] = {}
        self._line = ""
        self._place = 0

    def derivation(self) -> Derivation:
        states = self._definition.states
        made = self._made
        for place, (name, expression) in reversed(list(enumerate(self._forward.items()))):
            self._line = name
            self._place = place
            if name in states:
                rank = STATE
            elif function_of(expression) in ACTIVATIONS:
                rank = GATE
            else:
                rank = OTHER
            self._back(expression, self._write(f"d{name}", self._gradient_of(name), rank))
        for place, name in enumerate(results(self._definition)):
            self._line = name[1:]
            self._place = place
            is_carried = name.endswith("_prev") and name != "dh_prev"
            self._write(name, self._gradient_of(name[1:]), CARRIED if is_carried else RESULT)
        return Derivation({name: made.lines[name] for name in self._in_order()}, made.at, made.before)

    def _in_order(self) -> list[str]:
        lines = self._made.lines
        order = list[str]()
        ready = list[str]()
        sorter = TopologicalSorter({name: lines.keys() & set(reads(each)) for name, each in lines.items()})
        sorter.prepare()
        while sorter.is_active():
            ready = sorted((*ready, *sorter.get_ready()), key=lambda name: (self._rank[name], name))
            order.append(ready.pop(0))
            sorter.done(order[-1])
        return order

    def _write(self, name: str, expression: ast.expr, rank: int) -> ast.expr:
        self._made.lines[name] = expression
        self._rank[name] = (rank, self._place)
        return ast.Name(name)

    def _fresh(self, wanted: str = "") -> str:
        names = (wanted, *(f"d{self._line}_{k}" for k in range(1, len(self._taken) + 2)))
        name = next(name for name in names if name and name not in self._taken)
        self._taken.add(name)
        return name

    def _short(self, gradient: ast.expr, longest: int) -> ast.expr:
        is_short = isinstance(gradient, ast.Name) or len(text_of(gradient)) <= longest
        return gradient if is_short else self._write(self._fresh(), gradient, PART)

    def _gradient_of(self, name: str) -> ast.expr:
        """A value that was used more than once gets the sum."""
        uses = self._uses[name]
        is_state = name in self._definition.states
        if not is_state:
            return self._sum(name, uses) if uses else algebra.zero_like(ast.Name(name))
        parts: list[ast.expr] = []
        if name == "h":
            parts.append(ast.Name("dh_out"))
        for line in dict.fromkeys(use.line for use in uses):
            on_line = [use for use in uses if use.line == line]
            parts.append(self._write(self._fresh(f"d{name}_{line}"), self._sum(name, on_line), PART))
        parts.append(ast.Name(f"d{name}_future"))
        return total(parts)

    def _sum(self, name: str, uses: list[_Use]) -> ast.expr:
        groups: dict[Columns, list[ast.expr]] = {}
        for use in uses:
            groups.setdefault(use.columns, []).append(use.gradient)
        parts = {columns: self._total(terms) for columns, terms in groups.items()}
        if len(parts) > 1:
            parts = {columns: self._short(part, LONGEST_SUM // len(parts)) for columns, part in parts.items()}
        return self._total(algebra.put_back(ast.Name(name), self._shape.named[name], parts))

    def _total(self, terms: list[ast.expr]) -> ast.expr:
        while len(terms) > 2 and len(text_of(total(terms))) > LONGEST_SUM:
            terms = [self._short(total(terms[:2]), 0), *terms[2:]]
        return total(terms)

    def _back(self, node: ast.expr, gradient: ast.expr) -> None:
        """Hand `gradient`, which is shaped like `node`, on to the names within it."""
        shape = self._shape(node)
        inner = [each for each in operands(node) if self._shape(each)]
        match node:
            case ast.Name(name):
                self._uses[name].append(_Use(self._line, (ZERO, shape[-1]), gradient))
            case ast.Subscript(ast.Name(name)):
                columns = columns_of(node, self._shape.named[name][-1])
                self._uses[name].append(_Use(self._line, columns, gradient))
            case _:
                gradient = self._short(gradient, LONGEST_REPEATED if inner[1:] else LONGEST_PART)
                for each in inner:
                    self._back(each, self._through(node, each, gradient))
        self._made.at[node] = gradient

    def _through(self, node: ast.expr, inner: ast.expr, gradient: ast.expr) -> ast.expr:
        """The gradient of one of the node's operands."""
        shape = self._shape(node)
        own = self._shape(inner)
        match node:
            case ast.UnaryOp():
                return negative(gradient)
            case ast.Attribute():
                return transposed(gradient)
            case ast.Compare():
                return algebra.zero_like(inner)
            case ast.Subscript():
                return algebra.put_back(inner, own, {columns_of(node, own[-1]): gradient})[0]
            case ast.BinOp(left, ast.MatMult() as sign, right):
                pair = (gradient, transposed(right)) if inner is left else (transposed(left), gradient)
                return applied(pair[0], sign, pair[1])
            case ast.BinOp():
                return algebra.summed_to(_by_element(node, inner, gradient), shape, own)
            case ast.Call(ast.Name("sum")):
                return total([gradient, algebra.zero_like(inner)])
            case ast.Call(ast.Name("mean"), _, [axis, *_]):
                count = algebra.counted(own[compute(axis.value, int)])
                # The zeros only give the sum its shape, so the shortest part of that shape will do.
                alike = (part for part in walk(inner) if self._shape(part) == own)
                zeros = algebra.zero_like(min(alike, key=lambda part: len(text_of(part))))
                return total([applied(gradient, ast.Div(), count), zeros])
            case ast.Call(ast.Name("maximum"), [left, right]):
                # A tie goes to the second, so that maximum(a, 0) has relu's slope.
                left_wins = ast.Compare(left, [ast.Gt()], [right])
                wins = left_wins if inner is left else one_minus(left_wins)
                return algebra.summed_to(times(gradient, wins), shape, own)
            case ast.Call(ast.Name("exp")):
                return times(gradient, self._output(node))
            case ast.Call(ast.Name("log")):
                return applied(gradient, ast.Div(), inner)
            case ast.Call(ast.Name("sqrt")):
                return applied(gradient, ast.Div(), times(algebra.number(2), self._output(node)))
            case ast.Call(ast.Name("hstack"), [ast.Tuple(blocks)]):
                start = ZERO
                for block in blocks[: blocks.index(inner)]:
                    start = start.plus(self._shape(block)[-1])
                return algebra.cut(gradient, shape, (start, start.plus(own[-1])))
        return self._unsquashed(node, inner, gradient)

    def _output(self, node: ast.expr) -> ast.expr:
        """By its name, if it is a whole line."""
        return ast.Name(self._line) if node is self._forward[self._line] else node

    def _unsquashed(self, node: ast.expr, inner: ast.expr, gradient: ast.expr) -> ast.expr:
        is_line = node is self._forward[self._line]
        output = self._output(node)
        slopes: dict[str, list[ast.expr]] = {
            "sigmoid": [output, one_minus(output)],
            "tanh": [one_minus(power(output, 2))],
            "relu": [ast.Compare(output if is_line else inner, [ast.Gt()], [algebra.number(0)])],
        }
        gradient = times(gradient, *slopes[function_of(node)])
        if not is_line:
            return gradient
        if isinstance(inner, ast.Name) and self._is_plain_and_used_once(inner.id):
            self._made.before[self._line] = f"d{inner.id}"
            return gradient
        name = self._made.before[self._line] = self._fresh(f"da_{self._line}")
        return self._write(name, gradient, BEFORE)

    def _is_plain_and_used_once(self, name: str) -> bool:
        nodes = (node for expression in self._forward.values() for node in walk(expression))
        is_plain = name in self._forward and name not in self._definition.states
        return is_plain and sum(isinstance(node, ast.Name) and node.id == name for node in nodes) == 1


def _by_element(node: ast.BinOp, inner: ast.expr, gradient: ast.expr) -> ast.expr:
    is_left = inner is node.left
    match node.op:
        case ast.Sub() if not is_left:
            return negative(gradient)
        case ast.Mult():
            return times(gradient, node.right if is_left else node.left)
        case ast.Div() if is_left:
            return applied(gradient, ast.Div(), node.right)
        case ast.Div():
            return negative(applied(times(gradient, node.left), ast.Div(), power(node.right, 2)))
        case ast.Pow():
            exponent = compute(node.right, int)
            if exponent in (0, 1):
                return times(gradient, algebra.number(exponent))
            if exponent < 0:  # as a quotient, so that the power stays within the limit
                return applied(times(gradient, algebra.number(exponent), node), ast.Div(), inner)
            return times(gradient, algebra.number(exponent), power(inner, round(exponent - 1, 14)))
    return gradient
