"""Reading a definition line by line. Lines that only follow from a mistake keep quiet."""

import ast
import difflib
import keyword
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from lstmgui.equations import syntax
from lstmgui.equations.definition import (
    LIMITS,
    LONGEST_NAME,
    LONGEST_TEXT,
    LONGEST_TITLE,
    MOST_STATES,
    MOST_WEIGHTS,
    CellMistake,
    Definition,
)
from lstmgui.equations.shapes import INPUT, ROWS, SIZES, STATE, Shape, ShapeFinder, shown, weight_shape
from lstmgui.equations.starts import check_start
from lstmgui.nn.description import DIMENSIONS, Values
from lstmgui.nn.expressions import CONSTANTS, FUNCTIONS

# Beside the language's own words, those by which the stepper finds what lies outside the cell.
_RESERVED = {*DIMENSIONS, *CONSTANTS, *FUNCTIONS, *keyword.kwlist, *vars(Values), "np", "L", "loss", "grad"}
# Saved cells use these as names. A call has brackets, so the two are never confused.
_RESERVED -= {"mean", "maximum"}


@dataclass(frozen=True, eq=False)
class EquationLine:
    """Without an expression, it has a mistake or reads a line that has."""

    number: int
    name: str
    expression: ast.expr | None = None
    shape: Shape = ()


@dataclass(eq=False)
class Pass:
    """The forward or the backward lines."""

    part: str
    shapes: ShapeFinder
    lines: list[EquationLine] = field(default_factory=list)
    mistakes: list[CellMistake] = field(default_factory=list)
    unknown: set[str] = field(default_factory=set)  # the names whose shapes a mistake hides

    @property
    def expressions(self) -> dict[str, ast.expr]:
        return {line.name: line.expression for line in self.lines if line.expression}

    @property
    def names(self) -> set[str]:
        return {*self.shapes.named, *self.unknown}

    def read(self, text: str, expected: Mapping[str, Shape]) -> None:
        """`expected` has the shapes that lines of certain names must have."""
        most = LIMITS[self.part].lines
        if len(text) > LONGEST_TEXT:
            mistake = CellMistake(why="A pass may have {most} characters in all.", most=f"{LONGEST_TEXT:,}")
            self.mistakes.append(mistake.at(self.part, text.count("\n", 0, LONGEST_TEXT) + 1))
            return
        codes = list(numbered_code(text))
        later = {*expected, *(syntax.name_defined(code) for _, code in codes)}
        for number, code in codes[:most]:
            name = syntax.name_defined(code)
            try:
                line = self._line(number, name, code, expected, later)
            except CellMistake as mistake:
                self.mistakes.append(mistake.at(self.part, number))
                line = EquationLine(number, name)
            self.lines.append(line)
            if name not in self.names:
                if shape := line.shape or expected.get(name):
                    self.shapes.named[name] = shape
                else:
                    self.unknown.add(name)
        if len(codes) > most:
            too_many = CellMistake(why="This pass may have {most} lines.", most=most)
            self.mistakes.append(too_many.at(self.part, codes[most][0]))

    def _line(
        self, number: int, name: str, code: str, expected: Mapping[str, Shape], later: Collection[str]
    ) -> EquationLine:
        expression = syntax.parse(code, LIMITS[self.part])
        start = len(code) - len(code.lstrip())
        _check_name(name, self.names, (start, start + len(name)), has_gradient=self.part == "forward")
        for node in syntax.walk(expression):
            if isinstance(node, ast.Name) and node.id not in (*self.names, *SIZES):
                raise self._not_known(node, later)
        if self.unknown.intersection(syntax.reads(expression)):
            return EquationLine(number, name)
        shape = self.shapes(expression)
        span = syntax.span_of(expression)
        if name in expected and shape != expected[name]:
            raise CellMistake(
                span,
                why="{name} must be {needed}, but this is {shape}.",
                name=name,
                needed=shown(expected[name]),
                shape=shown(shape),
            )
        if not shape:
            raise CellMistake(span, why="This needs a tensor, not a plain number.")
        if self.part == "forward" and (len(shape) != 2 or shape[0] != ROWS):
            raise CellMistake(
                span,
                why="A line needs N rows, but this is {shape}. Write it inside the line that uses it.",
                shape=shown(shape),
            )
        return EquationLine(number, name, expression, shape)

    def _not_known(self, node: ast.Name, later: Collection[str]) -> CellMistake:
        name = node.id
        span = syntax.span_of(node)
        if name in later:
            return CellMistake(span, why="{name} has no value yet. Its line must come first.", name=name)
        if name.endswith("_prev") and self.part == "forward":
            return CellMistake(
                span, why="To read {name}, add {state} to the states.", name=name, state=name[:-5]
            )
        if close := difflib.get_close_matches(name, sorted(self.names), 1):
            return CellMistake(
                span, why="“{name}” is not known. Did you mean “{close}”?", name=name, close=close[0]
            )
        return CellMistake(span, why="“{name}” is neither a weight nor a line above.", name=name)


def numbered_code(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are more than a comment."""
    codes = enumerate(map(syntax.code_of, text.split("\n")), 1)
    return ((number, code) for number, code in codes if code)


def _check_name(
    name: str, taken: Collection[str], span: tuple[int, int] | None = None, has_gradient: bool = True
) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) or (has_gradient and len(name) > LONGEST_NAME):
        raise CellMistake(
            span, why="A name is a letter, then letters, digits or _: {most} at most.", most=LONGEST_NAME
        )
    if name in taken:
        raise CellMistake(span, why="{name} already has a value. Give this one a new name.", name=name)
    clashes = has_gradient and (
        f"d{name}" in (*taken, *_RESERVED)
        or (name.startswith("d") and name[1:] in taken)
        or name.endswith(("_prev", "_future"))
        or name in ("h_out", "dh_out")
    )
    if name in _RESERVED or clashes:
        raise CellMistake(span, why="The name {name} is kept for something else. Choose another.", name=name)


def read_forward(definition: Definition) -> Pass:
    """With the mistakes in the title, the states and the weights, each of which counts as a line."""
    forward = Pass("forward", ShapeFinder({"x": INPUT}, rows_apart=True))
    named = forward.shapes.named
    mistakes = forward.mistakes
    mistakes += _in_heading(definition)
    states: list[str] = []
    for number, state in enumerate(definition.states[:MOST_STATES], 1):
        try:
            _check_name(state, (*named, *states))
            states.append(state)
            named[f"{state}_prev"] = STATE
        except CellMistake as mistake:
            mistakes.append(mistake.at("states", number))
    starts = dict(definition.start)
    for number, (name, shape) in enumerate(definition.weights[:MOST_WEIGHTS], 1):
        try:
            _check_name(name, (*forward.names, *states))
            named[name] = weight_shape(shape)
            if name in starts:
                check_start(starts[name], named[name])
        except CellMistake as mistake:
            mistakes.append(mistake.at("weights", number))
            forward.unknown.add(name)
    forward.read(definition.forward, dict.fromkeys(states, STATE))
    absent = [state for state in states if state not in forward.names]
    if absent and not any(mistake.part == "forward" for mistake in mistakes):
        mistakes.append(CellMistake(why="Still to write: {names}.", names=", ".join(absent)).at("forward"))
    return forward


def _in_heading(definition: Definition) -> Iterator[CellMistake]:
    title = definition.title
    if not title.strip() or len(title) > LONGEST_TITLE or not "".join(title.split("\u3000")).isprintable():
        yield CellMistake(why="The title is one line of 1 to {most} characters.", most=LONGEST_TITLE).at(
            "title"
        )
    if definition.states[:1] != ("h",) or len(definition.states) > MOST_STATES:
        yield CellMistake(
            why="The first state is h, which the layer above reads. There may be {most} in all.",
            most=MOST_STATES,
        ).at("states")
    if not 1 <= len(definition.weights) <= MOST_WEIGHTS:
        yield CellMistake(why="A cell has 1 to {most} weights.", most=MOST_WEIGHTS).at("weights")
    for name in dict(definition.start).keys() - dict(definition.weights).keys():
        yield CellMistake(why="“{name}” has a start, but is no weight.", name=name[:LONGEST_NAME]).at(
            "weights"
        )


def arriving(definition: Definition) -> list[str]:
    """The gradients that a backward pass is given."""
    return ["dh_out", *(f"d{state}_future" for state in definition.states)]


def results(definition: Definition) -> list[str]:
    """The gradients that it must give."""
    weights = (name for name, _ in definition.weights)
    return [f"d{name}" for name in (*weights, "x", *(f"{state}_prev" for state in definition.states[::-1]))]


def read_backward(definition: Definition, forward: Pass, text: str, expected: Mapping[str, Shape]) -> Pass:
    given = forward.shapes.named | dict.fromkeys(arriving(definition), STATE)
    backward = Pass("backward", ShapeFinder(given, rows_apart=False))
    backward.read(text, expected)
    return backward
