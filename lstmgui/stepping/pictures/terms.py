"""Takes an expression apart into its terms and factors."""

import ast
import html
import re
from functools import lru_cache

from lstmgui.stepping import notation

LONGEST_LABEL = 18
Signed = tuple[str, ast.expr]  # a part, with the sign that is written before it


def addends(node: ast.expr) -> list[Signed]:
    match node:
        case ast.BinOp(left, ast.Add(), right):
            return [*addends(left), ("+", right)]
        case ast.BinOp(left, ast.Sub(), right):
            return [*addends(left), ("−", right)]
    return [("", node)]


def factors(node: ast.expr) -> list[Signed]:
    match node:
        case ast.BinOp(left, ast.Mult(), right):
            return [*factors(left), ("×", right)]
        case ast.BinOp(left, ast.Div(), right):
            return [*factors(left), ("/", right)]
    return [("", node)]


@lru_cache(maxsize=1024)
def written(node: ast.expr, context: int = notation.SUM) -> str:
    """As plain text."""
    text = notation.formula(node, str, context)
    text = text.replace("<sup>T</sup>", "ᵀ").replace("<sup>2</sup>", "²").replace("<sup>", "^")
    return html.unescape(re.sub("<.*?>", "", text))


def label_of(node: ast.expr, context: int = notation.SUM) -> str:
    """Its beginning, if it is long. The equation above the picture has all of it."""
    text = written(node, context)
    return text if len(text) <= LONGEST_LABEL else text[: LONGEST_LABEL - 1] + "…"


def one_minus(node: ast.expr) -> ast.expr | None:
    """The y of 1 − y."""
    match node:
        case ast.BinOp(ast.Constant(1), ast.Sub(), inner):
            return inner
    return None
