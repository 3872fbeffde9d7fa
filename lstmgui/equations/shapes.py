"""Shapes in letters, such as (N, 4H): what fits here fits at every size."""

import ast
import math
import re
from collections.abc import Mapping
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from lstmgui.equations.definition import (
    LARGEST_NUMBER,
    LARGEST_POWER,
    MOST_FIXED_COLUMNS,
    MOST_MULTIPLES,
    CellMistake,
)
from lstmgui.equations.syntax import CURVES, function_of, operands, reads, span_of, text_of, walk
from lstmgui.nn.expressions import compute

SIZES = ("E", "H")  # which lines may read as numbers
LARGEST_SIZE = 10_000  # beyond any E or H
LARGEST_FLOAT32 = float(np.finfo(np.float32).max)


class Width(NamedTuple):
    """So many of each size, added up."""

    N: int = 0
    H: int = 0
    E: int = 0
    fixed: int = 0

    def plus(self, other: "Width", times: int = 1) -> "Width":
        return Width(*(mine + times * its for mine, its in zip(self, other, strict=True)))

    def reaches(self, other: "Width") -> bool:
        """At every size."""
        return min(self.plus(other, -1)) >= 0

    @property
    def is_too_wide(self) -> bool:
        return self.E + self.H > MOST_MULTIPLES or self.fixed > MOST_FIXED_COLUMNS

    def __str__(self) -> str:
        terms = zip(self, ("N", "H", "E", ""), strict=True)
        return "+".join(letter if n == 1 and letter else f"{n}{letter}" for n, letter in terms if n) or "0"


Shape = tuple[Width, ...]
Columns = tuple[Width, Width]  # from, and up to
ZERO = Width()
ONE = Width(fixed=1)
ROWS = Width(N=1)
INPUT = (ROWS, Width(E=1))
STATE = (ROWS, Width(H=1))


def shown(shape: Shape) -> str:
    sizes = ", ".join(map(str, shape))
    return f"({sizes},)" if len(shape) == 1 else f"({sizes})"


def weight_shape(text: str) -> Shape:
    """From "E 4H", or from "(E, 4*H)"."""
    term = r"(?:[1-9][0-9]{0,3})?[EH]|[1-9][0-9]{0,3}"
    parts = re.sub(r" *\+ *", "+", re.sub(r"[(),]", " ", re.sub(r" *\* *", "", text[:80]))).split()
    if not 1 <= len(parts) <= 2 or not all(re.fullmatch(rf"({term})(\+({term}))*", part) for part in parts):
        raise CellMistake(why="Give the rows and columns in E and H, as in “E 4H”, or a bias's length, “4H”.")
    shape = []
    for part in parts:
        width = ZERO
        for times, letter in re.findall(r"(?=\w)(\d*)([EH]?)", part):
            width = width.plus(Width(**{letter or "fixed": int(times or 1)}))
        shape.append(width)
    return _within_limits(tuple(shape), None)


def _within_limits(shape: Shape, span: tuple[int, int] | None) -> Shape:
    if any(width.is_too_wide for width in shape):
        raise CellMistake(
            span,
            why="{shape} is too large: a side may be {most} times E or H, and {fixed} more.",
            shape=shown(shape),
            most=MOST_MULTIPLES,
            fixed=MOST_FIXED_COLUMNS,
        )
    return shape


def columns_of(node: ast.Subscript, whole: Width) -> Columns:
    cut = node.slice.elts[-1] if isinstance(node.slice, ast.Tuple) else node.slice
    assert isinstance(cut, ast.Slice)

    def bound(given: ast.expr | None, otherwise: Width) -> Width:
        width = _bound(given) if given else otherwise
        return whole.plus(width) if width != ZERO and ZERO.reaches(width) else width

    return bound(cut.lower, ZERO), bound(cut.upper, whole)


def _bound(node: ast.expr) -> Width:
    match node:
        case ast.Constant(int(value)):
            return Width(fixed=value)
        case ast.Name("E" | "H" as letter):
            return Width(**{letter: 1})
        case ast.UnaryOp(_, inner):
            return ZERO.plus(_bound(inner), -1)
        case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
            return _bound(left).plus(_bound(right), 1 if isinstance(sign, ast.Add) else -1)
        case ast.BinOp(ast.Constant(int(times)), ast.Mult(), inner):
            return ZERO.plus(_bound(inner), times)
        case ast.BinOp(ast.UnaryOp(_, ast.Constant(int(times))), ast.Mult(), inner):
            return ZERO.plus(_bound(inner), -times)
        case ast.BinOp(inner, ast.Mult(), ast.Constant(int(times))):
            return ZERO.plus(_bound(inner), times)
    raise CellMistake(span_of(node), why="Count columns in H and E, as in a[:, H:2*H].")


class ShapeFinder:
    """Works out the shape of an expression and of each of its parts. A plain number has the shape ()."""

    def __init__(self, named: Mapping[str, Shape], rows_apart: bool) -> None:
        """With `rows_apart`, as in a forward pass, no row may depend on another."""
        self.named = dict(named)
        self._rows_apart = rows_apart
        self._found: dict[ast.expr, Shape] = {}

    def __call__(self, node: ast.expr) -> Shape:
        if node not in self._found:
            shape = self._shape(node, [self(inner) for inner in operands(node)])
            if shape == (ROWS, ROWS):
                raise self._mixing(node)
            self._found[node] = _within_limits(shape, span_of(node))
        return self._found[node]

    def _shape(self, node: ast.expr, inner: list[Shape]) -> Shape:
        match node:
            case ast.Constant():
                return ()
            case ast.Name(name):
                return () if name in SIZES else self.named[name]
            case ast.UnaryOp():
                return inner[0]
            case ast.BinOp(_, ast.MatMult(), _):
                return self._product(node, *inner)
            case ast.BinOp(_, ast.Pow(), power) if reads(power) or abs(compute(power, int)) > LARGEST_POWER:
                most = LARGEST_POWER
                raise CellMistake(
                    span_of(power), why="A power is a number from −{most} to {most}.", most=most
                )
            case ast.BinOp() if not any(inner):
                return _plain_number(node)
            case ast.Call(ast.Name(function)) if function in CURVES and not any(inner):
                return _plain_number(node)
            case ast.BinOp() | ast.Compare() | ast.Call(ast.Name("maximum")) if any(inner):
                return _elementwise(node, *inner)
        if not all(inner):
            raise CellMistake(span_of(node), why="This needs a tensor, not a plain number.")
        match node:
            case ast.Attribute():
                return inner[0][::-1]
            case ast.Subscript():
                return _cut(node, inner[0])
            case ast.Call(ast.Name("hstack")):
                return _joined(node, inner)
            case ast.Call(ast.Name("sum" | "mean")):
                return self._reduced(node, inner[0])
        return inner[0]

    def _mixing(self, node: ast.expr) -> CellMistake:
        return CellMistake(span_of(node), why="This mixes the rows, but each row is a sequence of its own.")

    def _product(self, node: ast.expr, left: Shape, right: Shape) -> Shape:
        if len(left) != 2 or len(right) != 2:
            raise CellMistake(
                span_of(node),
                why="@ needs two matrices, but these are {left} and {right}. Element by element is *.",
                left=shown(left),
                right=shown(right),
            )
        if left[1] != right[0]:
            raise CellMistake(
                span_of(node),
                why="{left} @ {right} does not fit: {columns} columns meet {rows} rows.",
                left=shown(left),
                right=shown(right),
                columns=left[1],
                rows=right[0],
            )
        if self._rows_apart and left[1] == ROWS:
            raise self._mixing(node)
        return left[0], right[1]

    def _reduced(self, node: ast.Call, shape: Shape) -> Shape:
        axis = compute(node.keywords[0].value, int)
        keeps = len(node.keywords) > 1
        if axis >= len(shape):
            raise CellMistake(
                span_of(node),
                why="{name} needs a matrix, but this is {shape}.",
                name=function_of(node),
                shape=shown(shape),
            )
        if self._rows_apart and shape[axis] == ROWS:
            raise self._mixing(node)
        if self._rows_apart and not keeps:
            raise CellMistake(span_of(node), why="Add keepdims=True, so that the result stays a matrix.")
        if len(shape) == 1 and not keeps:
            raise CellMistake(span_of(node), why="This needs a tensor, not a plain number.")
        kept = (ONE,) if keeps else ()
        return (*shape[:axis], *kept, *shape[axis + 1 :])


def _plain_number(node: ast.expr) -> Shape:
    """It must be an ordinary number at every E and H."""
    match node:
        case ast.BinOp(_, ast.Div(), part) | ast.BinOp(part, ast.Pow(), _) | ast.Call(_, [part]):
            if reads(part) and any(map(_subtracts, walk(part))):
                raise CellMistake(
                    span_of(part),
                    why="At some E or H this may be 0 or less. Let it meet a tensor, as in a / (H - 1).",
                )
    if not (_size_at(node, 1) <= LARGEST_NUMBER and _size_at(node, LARGEST_SIZE) <= LARGEST_FLOAT32):
        raise CellMistake(span_of(node), why="This gives no ordinary number.")
    return ()


def _subtracts(node: ast.expr) -> bool:
    return isinstance(getattr(node, "op", None), ast.Sub | ast.USub) or function_of(node) == "log"


@np.errstate(all="ignore")
def _size_at(node: ast.expr, size: int) -> float:
    """How large a plain number is when E and H have this size. Infinite if it is no real number."""
    try:
        value = compute(node, lambda letter: size)
    except ArithmeticError:
        return math.inf
    return math.inf if isinstance(value, complex) else abs(value)


def _elementwise(node: ast.expr, left: Shape, right: Shape) -> Shape:
    pairs = list(zip_longest(left[::-1], right[::-1], fillvalue=ONE))[::-1]
    if any(mine != its and ONE not in (mine, its) for mine, its in pairs):
        first, second = map(text_of, operands(node))
        raise CellMistake(
            span_of(node),
            why="{first} is {left} but {second} is {right}. Element by element, they must be alike.",
            first=first,
            left=shown(left),
            second=second,
            right=shown(right),
        )
    return tuple(its if mine == ONE else mine for mine, its in pairs)


def _cut(node: ast.Subscript, shape: Shape) -> Shape:
    if isinstance(node.slice, ast.Tuple) != (len(shape) == 2) or shape[-1] == ROWS:
        raise CellMistake(
            span_of(node), why="Cut columns from a matrix as a[:, :H], and from a bias as b[:H]."
        )
    start, stop = columns_of(node, shape[-1])
    if not (start.reaches(ZERO) and stop.reaches(start) and shape[-1].reaches(stop)) or start == stop:
        raise CellMistake(
            span_of(node),
            why="{name} has {width} columns, so it has none of these, or too few.",
            name=text_of(node.value),
            width=shape[-1],
        )
    return *shape[:-1], stop.plus(start, -1)


def _joined(node: ast.expr, blocks: list[Shape]) -> Shape:
    if any(block[:-1] != blocks[0][:-1] or block[-1] == ROWS for block in blocks):
        shapes = ", ".join(map(shown, blocks))
        raise CellMistake(span_of(node), why="{shapes} cannot stand side by side.", shapes=shapes)
    return *blocks[0][:-1], Width(*map(sum, zip(*(block[-1] for block in blocks), strict=True)))
