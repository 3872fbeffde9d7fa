"""Formulas such as `run1.loss > 2 * ln(V)`. They are read into a tree and worked out here, never run."""

import ast
import inspect
import math
import operator
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.lessons.facts import Facts, Unmeasurable
from lstmgui.lessons.measures import Value, all_measures, calculated, gives_text, measure_for, symbols
from lstmgui.validation import unknown

LONGEST = 300
OTHERS = ("original", "run1", "run2", "run3", "run4")
_SIGNS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
Working = Callable[[Facts], Any]


@dataclass(frozen=True)
class Formula:
    source: str
    work_out: Working = field(compare=False, repr=False)

    def __call__(self, facts: Facts) -> Value | None:
        """None where this model has no such value, as an RNN has no forget gate."""
        try:
            with np.errstate(all="ignore"):
                value: Value = self.work_out(facts)
        except Unmeasurable:
            return None
        except UserError as error:
            raise UserError(
                tr("The lesson's formula “{formula}” is wrong. {cause}", formula=self.source, cause=error)
            ) from error
        return None if isinstance(value, float) and math.isnan(value) else value


def read_formula(source: str, number: bool = False) -> Formula:
    """With `number`, one that gives a token is refused."""
    source = unicodedata.normalize("NFKC", source).replace("−", "-").strip()
    if len(source) > LONGEST:
        raise UserError(tr("This is too long: the limit is {limit} characters.", limit=LONGEST))
    try:
        tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError):
        raise UserError(tr("“{formula}” cannot be read as a formula.", formula=source)) from None
    return Formula(source, _number(tree) if number else _working(tree))


def _working(node: ast.expr) -> Working:
    match node:
        case ast.Constant(int(value) | float(value)):
            return lambda facts: value
        case ast.UnaryOp(ast.USub(), operand):
            inner = _number(operand)
            return lambda facts: -inner(facts)
        case ast.UnaryOp(ast.Not(), operand):
            inner = _working(operand)
            return lambda facts: not inner(facts)
        case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
            a, b = _number(left), _number(right)
            return lambda facts: _whole(calculated(_SIGNS[type(sign)], a(facts), b(facts)))
        case ast.BoolOp(joint, values):
            parts = [_working(each) for each in values]
            join = all if isinstance(joint, ast.And) else any
            return lambda facts: join(part(facts) for part in parts)
        case ast.Compare(left, signs, rest) if all(type(sign) in _SIGNS for sign in signs):
            nodes = (left, *rest)
            equality = all(isinstance(sign, ast.Eq | ast.NotEq) for sign in signs)
            sides = list(map(_side if equality or all(map(_is_token, nodes)) else _number, nodes))
            return lambda facts: all(
                _SIGNS[type(sign)](sides[k](facts), sides[k + 1](facts)) for k, sign in enumerate(signs)
            )
        case ast.Call(ast.Name() | ast.Attribute(ast.Name()) as measure, arguments, []):
            return _measure(measure, arguments)
        case ast.Name() | ast.Attribute(ast.Name()):
            return _measure(node, [])
    raise UserError(
        tr("“{part}” is not allowed. Use measures, numbers and arithmetic.", part=ast.unparse(node))
    )


def _side(node: ast.expr) -> Working:
    """Of a comparison, where a token may be written out in quotes."""
    match node:
        case ast.Constant(str(text)):
            return lambda facts: text
    return _working(node)


def _is_token(node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        node = node.func
    return gives_text(ast.unparse(node).rpartition(".")[2])


def _number(node: ast.expr) -> Working:
    if _is_token(node):
        raise UserError(tr("“{part}” is a token, not a number.", part=ast.unparse(node)))
    return _working(node)


def _whole(value: float) -> float:
    """So that T - 1 can stand for a timestep."""
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


def _measure(node: ast.Name | ast.Attribute, arguments: list[ast.expr]) -> Working:
    other, _, name = ast.unparse(node).rpartition(".")
    if other and other not in OTHERS:
        raise unknown(other, OTHERS)
    if name not in all_measures():
        raise unknown(name, all_measures())
    signature = inspect.signature(all_measures()[name])
    parameters = list(signature.parameters.values())[1:]
    usage = f"{name}({', '.join(each.name for each in parameters)})" if parameters else name
    misused = UserError(tr("Write this measure as {usage}.", usage=usage))
    try:
        signature.bind(None, *arguments)
    except TypeError:
        raise misused from None
    named = []
    if "name" in signature.parameters:
        first, *arguments = arguments
        match first:
            case ast.Name(symbol) | ast.Constant(str(symbol)):  # in quotes with its block: "cell.1.h"
                named = [symbol]
            case _:
                raise misused
        block, _, bare = symbol.rpartition(".")
        if bare not in symbols() and not (block and bare == "W"):
            raise unknown(bare, symbols())
    parts = [_number(each) for each in arguments]

    def work_out(facts: Facts) -> Value:
        if other and other not in facts.others:
            raise Unmeasurable
        subject = facts.others[other] if other else facts
        return measure_for(subject, name)(subject, *named, *(part(facts) for part in parts))

    return work_out
