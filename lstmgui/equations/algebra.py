"""Putting expressions together as a person would: minus signs in front, and common factors taken out."""

import ast
from collections.abc import Iterable, Mapping
from copy import copy

from lstmgui.equations.shapes import ONE, ZERO, Columns, Shape, Width
from lstmgui.equations.syntax import call, text_of


def number(value: float) -> ast.expr:
    size = ast.Constant(int(abs(value)) if value == int(value) else abs(value))
    return negative(size) if value < 0 else size


def negative(node: ast.expr) -> ast.expr:
    return node.operand if isinstance(node, ast.UnaryOp) else ast.UnaryOp(ast.USub(), node)


def applied(left: ast.expr, sign: ast.operator, right: ast.expr) -> ast.expr:
    """A product or a quotient."""
    if isinstance(left, ast.UnaryOp):
        return negative(applied(left.operand, sign, right))
    if isinstance(right, ast.UnaryOp):
        return negative(applied(left, sign, right.operand))
    return left if text_of(right) == "1" else ast.BinOp(left, sign, right)


def times(first: ast.expr, *factors: ast.expr) -> ast.expr:
    for factor in factors:
        match factor:
            case ast.BinOp(left, ast.Mult(), right):
                first = times(first, left, right)
            case _:
                first = applied(first, ast.Mult(), factor)
    return first


def power(node: ast.expr, exponent: float) -> ast.expr:
    return node if exponent == 1 else ast.BinOp(node, ast.Pow(), number(exponent))


def one_minus(node: ast.expr) -> ast.expr:
    return ast.BinOp(number(1), ast.Sub(), node)


def zero_like(node: ast.expr) -> ast.expr:
    return ast.BinOp(number(0), ast.Mult(), node)


def transposed(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.UnaryOp):
        return negative(transposed(node.operand))
    return node.value if isinstance(node, ast.Attribute) else ast.Attribute(node, "T")


def total(terms: Iterable[ast.expr]) -> ast.expr:
    """dc * c_prev - dc * g is dc * (c_prev - g)."""
    groups: dict[object, list[tuple[ast.expr, ast.expr, ast.expr]]] = {}
    for place, term in enumerate(terms):
        match term:
            case ast.BinOp(ast.Name(shared) as left, ast.Mult(), ast.Name() as right):
                groups.setdefault(shared, []).append((term, left, right))
            case ast.UnaryOp(_, ast.BinOp(ast.Name(shared) as left, ast.Mult(), ast.Name() as right)):
                groups.setdefault(shared, []).append((term, left, negative(right)))
            case _:
                groups[place] = [(term, term, term)]
    return _added(
        ast.BinOp(group[0][1], ast.Mult(), _added(rest for *_, rest in group)) if group[1:] else group[0][0]
        for group in groups.values()
    )


def _added(terms: Iterable[ast.expr]) -> ast.expr:
    whole, *others = sorted(terms, key=lambda term: isinstance(term, ast.UnaryOp))
    for term in others:
        is_taken = isinstance(term, ast.UnaryOp)
        whole = ast.BinOp(whole, ast.Sub(), negative(term)) if is_taken else ast.BinOp(whole, ast.Add(), term)
    return whole


def cut(node: ast.expr, shape: Shape, columns: Columns) -> ast.expr:
    start, stop = columns
    if columns == (ZERO, shape[-1]):
        return node
    part = ast.Slice(None if start == ZERO else counted(start), None if stop == shape[-1] else counted(stop))
    return ast.Subscript(node, ast.Tuple([ast.Slice(), part]) if len(shape) == 2 else part)


def counted(width: Width) -> ast.expr:
    sizes = ((width.H, ast.Name("H")), (width.E, ast.Name("E")))
    terms = [size if count == 1 else times(number(count), size) for count, size in sizes if count]
    if width.fixed:
        terms.append(number(width.fixed))
    return _added(terms)


def put_back(node: ast.expr, shape: Shape, parts: Mapping[Columns, ast.expr]) -> list[ast.expr]:
    """Terms shaped like `node` that hold each part in its columns: one term, unless some parts overlap."""
    left = sorted(parts, key=lambda columns: sum(columns[0]))
    terms = []
    while left:
        reached = ZERO
        blocks = []
        for start, stop in [*left, (shape[-1], None)]:
            if start.reaches(reached):
                if start != reached:
                    blocks.append(zero_like(cut(node, shape, (reached, start))))
                if stop is not None:
                    blocks.append(parts[start, stop])
                    left.remove((start, stop))
                    reached = stop
        terms.append(call("hstack", ast.Tuple(blocks)) if blocks[1:] else blocks[0])
    return terms


def summed_to(node: ast.expr, shape: Shape, smaller: Shape) -> ast.expr:
    """What was repeated to fill `shape` gets the sum over its repeats."""
    lost = len(shape) - len(smaller)
    for axis, width in enumerate(smaller, lost):
        if width == ONE != shape[axis]:
            node = call("sum", node, axis=axis, keepdims=True)
    return call("sum", node, axis=0) if lost else node


def inlined(node: ast.expr, lines: Mapping[str, ast.expr]) -> ast.expr:
    """With the names of `lines` replaced by what they stand for."""
    if isinstance(node, ast.Name):
        return inlined(lines[node.id], lines) if node.id in lines else node
    node = copy(node)
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.expr):
            setattr(node, field, inlined(value, lines))
        elif field in ("args", "elts", "comparators"):
            setattr(node, field, [inlined(each, lines) for each in value])
    return node
