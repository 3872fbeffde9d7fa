"""A written cell's diagram: its lines as boxes and signs from left to right, and its values as wires."""

import ast
from dataclasses import dataclass, field

from lstmgui.equations import algebra, routing
from lstmgui.equations.review import Review
from lstmgui.equations.routing import RoutingPlan
from lstmgui.equations.syntax import ACTIVATIONS, function_of, operands, reads, text_of, walk
from lstmgui.nn.cells.diagram import Diagram, Node, Point, Wire

SIGNS = {ast.Add: "+", ast.Mult: "⊙"}
LONGEST_LABEL = 7
# The room that a node needs, in the diagram's units.
SIGN_ROOM = 34
LETTER_ROOM = 11
GATE_ROOM = 84


@dataclass(eq=False)
class _Part:
    label: str
    line: str
    expression: ast.expr
    # By the value that comes in, each place in the line that reads it.
    inputs: dict[str, list[ast.expr]] = field(default_factory=dict)


def draw(found: Review, backward: list[str]) -> Diagram:
    """Products and sums get signs of their own if there is room; or else each line is one box."""
    drawing = _Drawing(found, backward, in_detail=True)
    return (drawing if routing.fits(drawing.plan) else _Drawing(found, backward, in_detail=False)).diagram()


class _Drawing:
    def __init__(self, found: Review, backward: list[str], in_detail: bool) -> None:
        assert found.derivation
        self._found = found
        self._derivation = found.derivation
        self._backward = backward
        self._in_detail = in_detail
        self._weights = dict(found.definition.weights)
        self._states = found.definition.states
        self._parts: dict[str, _Part] = {}  # by the value that each makes
        for line, expression in found.forward.expressions.items():
            self._add(line, line, expression)
        self._names = {text_of(each): name for name, each in reversed(self._derivation.lines.items())}
        self.plan = RoutingPlan(
            {key: self._room(part) for key, part in self._parts.items()},
            [(value, key) for key, part in self._parts.items() for value in part.inputs],
            self._states,
            self._valves(),
        )

    def _valves(self) -> dict[str, str]:
        """For each product with a gate, the part that brings the gate."""
        products = {key: part for key, part in self._parts.items() if part.label == "⊙"}
        return {key: value for key, part in products.items() for value in part.inputs if self._is_gate(value)}

    def _is_gate(self, value: str) -> bool:
        """One minus a gate counts as a gate too."""
        part = self._parts.get(value)
        if part and part.label == "1 −":
            return all(map(self._is_gate, part.inputs))
        return part is not None and part.label == "σ"

    def _flows(self, node: ast.expr) -> list[str]:
        return [name for name in reads(node) if name not in (*self._weights, "E", "H")]

    def _add(self, key: str, line: str, node: ast.expr) -> None:
        inner = [each for each in operands(node) if self._flows(each)]
        label = self._sign(node, inner, is_line=key == line) if self._in_detail else ""
        if function_of(node) in ACTIVATIONS and key in self._states and not _is_read(operands(node)[0]):
            # As in an RNN, what is squashed gets its own box.
            label = self._label(node, line) * self._in_detail
        part = _Part(label or self._label(node, line), line, node)
        for each in inner if label else [node]:
            if label and not _is_read(each):
                own = f"{line} {len(self._parts)} {each.col_offset} {each.end_col_offset}"
                self._add(own, line, each)
                part.inputs[own] = [each]
                continue
            cuts = {cut.value: cut for cut in walk(each) if isinstance(cut, ast.Subscript)}
            for name in walk(each):
                if isinstance(name, ast.Name) and self._flows(name):
                    part.inputs.setdefault(name.id, []).append(cuts.get(name, name))
        self._parts[key] = part

    def _sign(self, node: ast.expr, inner: list[ast.expr], is_line: bool) -> str:
        """Empty for what stays one box."""
        if any(name in self._weights for name in reads(node)):
            return ""
        match node:
            case ast.BinOp(_, ast.Add() | ast.Mult() as sign, _) if len(inner) == 2:
                return SIGNS[type(sign)]
            case ast.BinOp(ast.Constant(1), ast.Sub(), _):
                return "1 −"
            case ast.Call() if function_of(node) in ACTIVATIONS and not is_line:
                return self._label(node, "")
        return ""

    def _label(self, node: ast.expr, line: str) -> str:
        if function_of(node) in ACTIVATIONS:
            return function_of(node).replace("sigmoid", "σ")
        if _is_affine(node) and any(
            isinstance(getattr(each, "op", None), ast.MatMult) for each in walk(node)
        ):
            return "Affine"
        is_line = node is self._found.forward.expressions[line]
        text = line if is_line else text_of(node).replace(" * ", "⊙").replace(" ", "").replace("-", "−")
        return text if len(text) <= LONGEST_LABEL else text[: LONGEST_LABEL - 1] + "…"

    def _room(self, part: _Part) -> float:
        if part.label in SIGNS.values():
            return SIGN_ROOM
        is_gate = part.label in ("σ", "tanh") and part is self._parts.get(part.line)
        return GATE_ROOM if is_gate else max(3, len(part.label)) * LETTER_ROOM + 12

    def diagram(self) -> Diagram:
        layout = routing.lay_out(self.plan)
        nodes = [
            Node(part.label, layout.places[key], self._operations(part)) for key, part in self._parts.items()
        ]
        wires = []
        forks = dict[Point, str]()
        for stretch in layout.stretches:
            value = stretch.source
            is_whole = len(stretch.targets) == sum(
                each.source == value and each.is_last for each in layout.stretches
            )
            wires.append(self._wire(stretch.points, value, stretch.targets, is_whole))
            if not stretch.is_last:
                forks[stretch.points[-1]] = f"d{value}"
        junctions = [Node("", at, (name,)) for at, name in forks.items()]
        return Diagram((*nodes, *junctions), tuple(wires), routing.BORE)

    def _operations(self, part: _Part) -> tuple[str, ...]:
        """Its line, and the backward lines that go back through it."""
        whole = [name for name in reads(part.expression) if name in self._weights]
        through = [
            *(f"d{name}" for name in (*whole, *part.inputs)),
            *(f"d{z}_{part.line}" for z in part.inputs),
        ]
        through = [name for name in through if name[1:] not in self._states]
        if part is self._parts.get(part.line) and part.line in self._derivation.before:
            through.append(self._derivation.before[part.line])
        if part is not self._parts[part.line] and part.line in self._derivation.before:
            return self._derivation.before[part.line], part.line, *through  # it is not the gate itself
        return part.line, *(name for name in through if name in self._backward)

    def _wire(self, points: tuple[Point, ...], source: str, targets: tuple[str, ...], is_whole: bool) -> Wire:
        uses = [use for key in targets if key in self._parts for use in self._parts[key].inputs[source]]
        ends = {routing.ABOVE: "dh_out", routing.ONWARD: f"d{source}_future"}
        if source not in self._found.forward.shapes.named:
            return Wire(points, text_of(uses[0]), self._named(self._derivation.at[uses[0]]))
        beyond = [ast.Name(ends[key]) for key in targets if key in ends]
        texts = {text_of(use) for use in uses} | ({source} if beyond else set())
        if is_whole and (len(texts) > 1 or texts == {source}):
            return Wire(points, source, f"d{source}")
        if len(texts) > 1:  # a bundle of cuts is shown by one of them, or by what it has uncut
            texts = {source if source in texts else text_of(uses[0])}
            uses = [use for use in uses if text_of(use) in texts]
        gradient = self._named(algebra.total([*(self._derivation.at[use] for use in uses), *beyond]))
        value = texts.pop()
        is_gate_cut = value != source and gradient.startswith("da_") and gradient.isidentifier()
        is_all = is_gate_cut and len(targets) == 1 and operands(self._parts[targets[0]].expression) == uses
        return Wire(points, value, gradient, gradient[1:] if is_all else "")

    def _named(self, gradient: ast.expr) -> str:
        text = text_of(gradient)
        return text if isinstance(gradient, ast.Name) else self._names.get(text, text)


def _is_read(node: ast.expr) -> bool:
    return isinstance(node.value if isinstance(node, ast.Subscript) else node, ast.Name)


def _is_affine(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.MatMult):
        return all(map(_is_affine, operands(node)))
    return _is_read(node) or (function_of(node) == "hstack" and all(map(_is_read, operands(node))))
