"""From a line of text to a tree of the few forms that nn/expressions.py can work out, and back."""

import ast
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from lstmgui.equations.definition import LARGEST_NUMBER, CellMistake, Limits

ACTIVATIONS = ("sigmoid", "tanh", "relu")
CURVES = ("exp", "log", "sqrt")  # unlike an activation, these make no gate
REDUCTIONS = ("sum", "mean")
FUNCTIONS = (*ACTIVATIONS, *CURVES, "maximum", *REDUCTIONS, "dot", "hstack")
_SIGNS = (
    {"+": ast.Add, "-": ast.Sub},
    {"*": ast.Mult, "/": ast.Div, "@": ast.MatMult},
)
# As the app's own equations and a Japanese keyboard write them.
_ALIKE = {"⊙": "*", "×": "*", "·": "@", "・": "@", "−": "-", "ー": "-", "、": ","}
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?)|(?:np\.)?(?P<name>[A-Za-z_][A-Za-z0-9_]*|σ)"
    r"|(?P<sign>\*\*|[-+*/]=|\S)"
)


class Token(NamedTuple):
    kind: str
    text: str
    span: tuple[int, int]


def code_of(line: str) -> str:
    """Without its comment, and with each full-width character as its plain one, in the same column."""
    if not line.isascii():
        plain = (unicodedata.normalize("NFKC", each) if each >= "\u3000" else each for each in line)
        line = "".join(_ALIKE.get(new, new) if len(new) == 1 else "?" for new in plain)
    return line.partition("#")[0].rstrip()


def name_defined(code: str) -> str:
    """Even where the rest of the line is wrong."""
    found = re.match(r"\s*([A-Za-z_][A-Za-z0-9_]*)\s*=", code)
    return found[1] if found else ""


def parse(code: str, limits: Limits) -> ast.expr:
    """The right-hand side of `name = …`."""
    if len(code.strip()) > limits.characters:
        raise CellMistake(why="A line may have {most} characters. Split it in two.", most=limits.characters)
    return _Parser(code, limits.depth).line()


def text_of(node: ast.expr) -> str:
    return re.sub(r"\[[^]]*]", lambda cut: cut[0].replace(" * ", "*"), ast.unparse(node))


def span_of(node: ast.expr) -> tuple[int, int] | None:
    return (node.col_offset, node.end_col_offset) if node.end_col_offset else None


def operands(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.BinOp(left, _, right) | ast.Compare(left, _, [right]):
            return [left, right]
        case ast.Call(_, [ast.Tuple(blocks)]):
            return blocks
        case ast.Call(_, arguments):
            return arguments
        case ast.UnaryOp(_, inner) | ast.Attribute(inner) | ast.Subscript(inner):
            return [inner]
    return []


def walk(node: ast.expr) -> Iterator[ast.expr]:
    """Outermost first, and from left to right."""
    yield node
    for inner in operands(node):
        yield from walk(inner)


def reads(node: ast.expr) -> list[str]:
    return list(dict.fromkeys(each.id for each in walk(node) if isinstance(each, ast.Name)))


def function_of(node: ast.expr) -> str:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""


def call(function: str, inner: ast.expr, **keywords: int) -> ast.Call:
    named = [ast.keyword(name, ast.Constant(value)) for name, value in keywords.items()]
    return ast.Call(ast.Name(function), [inner], named)


def _depth(node: ast.expr) -> int:
    return 1 + max(map(_depth, operands(node)), default=0)


class _Parser:
    """By recursive descent, with Python's precedence."""

    def __init__(self, code: str, deepest: int) -> None:
        self._tokens = [
            Token(str(found.lastgroup), found[str(found.lastgroup)].replace("σ", "sigmoid"), found.span())
            for found in _TOKEN.finditer(code)
        ]
        self._tokens.append(Token("end", "", (max(len(code) - 1, 0), len(code))))
        self._place = 0
        self._nesting = 0
        self._deepest = deepest

    def line(self) -> ast.expr:
        first, second = self._take(), self._take()
        if first.kind == "name" and second.text in ("+=", "-=", "*=", "/="):
            raise CellMistake(second.span, why="Each name gets its value once. Give the result a new name.")
        if first.kind != "name" or second.text != "=":
            raise CellMistake(why="A line is a name, then =, then its value, as in h = tanh(a).")
        node = self._comparison()
        if self._next.kind != "end":
            raise self._unexpected()
        return node

    @property
    def _next(self) -> Token:
        return self._tokens[min(self._place, len(self._tokens) - 1)]

    def _take(self) -> Token:
        token = self._next
        self._place += 1
        return token

    def _takes(self, *texts: str) -> str:
        return self._take().text if self._next.text in texts else ""

    def _expect(self, text: str) -> None:
        if not self._takes(text):
            if self._next.kind == "end":
                raise CellMistake(self._next.span, why="A “{sign}” is missing.", sign=text)
            raise self._unexpected()

    def _unexpected(self) -> CellMistake:
        kind, text, span = self._next
        if kind == "end":
            return CellMistake(span, why="The line is not finished.")
        if text == "^":
            return CellMistake(span, why="A power is written with **, as in g ** 2.")
        if kind != "sign" or text == "(":
            return CellMistake(span, why="A sign such as + or * is missing before “{text}”.", text=text)
        return CellMistake(span, why="“{text}” does not belong here.", text=repr(text)[1:-1])

    def _made(self, node: ast.expr, start: int) -> ast.expr:
        node.col_offset = start
        node.end_col_offset = self._tokens[self._place - 1].span[1]
        self._check_depth(_depth(node))
        return node

    def _check_depth(self, depth: int) -> None:
        if depth > self._deepest:
            raise CellMistake(
                why="Operations may nest {most} deep. Split the line in two.", most=self._deepest
            )

    def _comparison(self) -> ast.expr:
        start = self._next.span[0]
        left = self._chain()
        return self._made(ast.Compare(left, [ast.Gt()], [self._chain()]), start) if self._takes(">") else left

    def _chain(self, level: int = 0) -> ast.expr:
        if level == len(_SIGNS):
            return self._factor()
        start = self._next.span[0]
        node = self._chain(level + 1)
        while sign := self._takes(*_SIGNS[level]):
            node = self._made(ast.BinOp(node, _SIGNS[level][sign](), self._chain(level + 1)), start)
        return node

    def _factor(self) -> ast.expr:
        self._nesting += 1
        self._check_depth(self._nesting)
        start = self._next.span[0]
        if self._takes("-"):
            node = self._made(ast.UnaryOp(ast.USub(), self._factor()), start)
        else:
            node = self._atom()
            while sign := self._takes("[", "."):
                node = self._made(self._cut(node) if sign == "[" else self._attribute(node), start)
            if self._takes("**"):
                node = self._made(ast.BinOp(node, ast.Pow(), self._factor()), start)
        self._nesting -= 1
        return node

    def _atom(self) -> ast.expr:
        kind, text, span = self._next
        if self._takes("("):
            node = self._comparison()
            self._expect(")")
            return node
        if kind not in ("number", "name"):
            raise self._unexpected()
        self._take()
        if kind == "name":
            return self._made(self._call(text, span) if self._takes("(") else ast.Name(text), span[0])
        if float(text) > LARGEST_NUMBER:
            raise CellMistake(span, why="This number is too large.")
        node = self._made(ast.Constant(int(text) if text.isdigit() else float(text)), span[0])
        if self._next.text in ("E", "H") and self._next.span[0] == span[1]:  # 2H, as shapes are written
            return self._made(ast.BinOp(node, ast.Mult(), self._atom()), span[0])
        return node

    def _call(self, function: str, span: tuple[int, int]) -> ast.expr:
        if function not in FUNCTIONS:
            raise _no_such(function, span)
        inner = self._blocks() if function == "hstack" else self._comparison()
        if function in REDUCTIONS:
            self._takes(",")
            return self._reduction(function, inner)
        if function in ("maximum", "dot"):
            if not self._takes(","):
                raise CellMistake(span, why="{name} takes two values, as in {name}(a, b).", name=function)
            return self._with_second(function, inner)
        self._expect(")")
        return call(function, inner)

    def _with_second(self, function: str, first: ast.expr) -> ast.expr:
        second = self._comparison()
        self._expect(")")
        if function == "dot":
            return ast.BinOp(first, ast.MatMult(), second)
        return ast.Call(ast.Name(function), [first, second], [])

    def _blocks(self) -> ast.expr:
        span = self._next.span
        opening = self._takes("(", "[")
        blocks = []
        closing = ")" if opening == "(" else "]"
        while opening and self._next.text != closing:
            blocks.append(self._comparison())
            if not self._takes(","):
                break
        if not blocks:
            raise CellMistake(span, why="hstack takes its blocks in brackets of their own: hstack((a, b)).")
        self._expect(closing)
        return ast.Tuple(blocks)

    def _reduction(self, function: str, inner: ast.expr) -> ast.expr:
        start = self._next.span[0]
        rest = ""
        while self._next.text not in (")", ""):
            rest += self._take().text
        if not (found := re.fullmatch(r"(?:axis=)?(0|1|-1)(?:,keepdims=(True|False))?", rest)):
            raise CellMistake(
                (start, self._next.span[1]),
                why="Give the axis: {name}(a, axis=0) is over the rows, and axis=1, keepdims=True over the "
                "columns.",
                name=function,
            )
        self._expect(")")
        axis = abs(int(found[1]))
        if found[2] == "True":
            return call(function, inner, axis=axis, keepdims=True)
        return call(function, inner, axis=axis)

    def _attribute(self, inner: ast.expr) -> ast.expr:
        if self._next.kind != "name":
            raise self._unexpected()
        _, text, span = self._take()
        if text == "T":
            return ast.Attribute(inner, "T")
        if text not in (*REDUCTIONS, "dot"):
            raise _no_such(text, span)
        self._expect("(")
        return self._with_second(text, inner) if text == "dot" else self._reduction(text, inner)

    def _cut(self, inner: ast.expr) -> ast.expr:
        all_rows = [token.text for token in self._tokens[self._place : self._place + 2]] == [":", ","]
        self._place += 2 * all_rows
        lower = None if self._next.text == ":" else self._chain()
        if not self._takes(":"):
            raise CellMistake(self._next.span, why="Only columns can be cut out, as in a[:, H:2*H].")
        columns = ast.Slice(lower, None if self._next.text == "]" else self._chain())
        self._expect("]")
        return ast.Subscript(inner, ast.Tuple([ast.Slice(), columns]) if all_rows else columns)


def _no_such(function: str, span: tuple[int, int]) -> CellMistake:
    if function == "matmul":
        return CellMistake(span, why="The matrix product is written with @, as in x @ Wx.")
    known = ", ".join((*FUNCTIONS, ".T"))
    return CellMistake(span, why="There is no “{name}” here. There are: {known}.", name=function, known=known)
