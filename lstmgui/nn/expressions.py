"""The few forms of NumPy that a layer's lines may use, worked out from their syntax trees."""

import ast
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from lstmgui.nn.functions import cross_entropy, length, one_hot, relu, sigmoid, softmax

OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.MatMult: operator.matmul,
    ast.Gt: lambda left, right: np.greater(left, right).astype(np.result_type(left, right)),
}
ELEMENTWISE: dict[str, Callable[..., Any]] = {
    "sigmoid": sigmoid,
    "tanh": np.tanh,
    "relu": relu,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
}
FUNCTIONS: dict[str, Callable[..., Any]] = ELEMENTWISE | {
    "hstack": np.hstack,
    "sum": np.sum,
    "mean": np.mean,
    "maximum": np.maximum,
    "where": np.where,
    "softmax": softmax,
    "cross_entropy": cross_entropy,
    "one_hot": one_hot,
    "length": length,
}
CONSTANTS = {"inf": np.inf}


def compute(node: ast.expr | None, value_of: Callable[[str], Any]) -> Any:
    """`value_of` gives the tensor or size that a name stands for. Names have no `s.` or `np.`."""

    def part(inner: ast.expr | None) -> Any:
        return compute(inner, value_of)

    match node:
        case None:
            return None
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return CONSTANTS[name] if name in CONSTANTS else value_of(name)
        case ast.Tuple(parts) | ast.List(parts):
            return tuple(map(part, parts))
        case ast.Slice(lower, upper, None):
            return slice(part(lower), part(upper))
        case ast.Attribute(inner, "T"):
            return part(inner).T
        case ast.UnaryOp(ast.USub(), inner):
            return -part(inner)
        case ast.BinOp(left, sign, right):
            return OPERATORS[type(sign)](part(left), part(right))
        case ast.Compare(left, [comparison], [right]):
            return OPERATORS[type(comparison)](part(left), part(right))
        case ast.Subscript(inner, places):
            return part(inner)[part(places)]
        case ast.Call():
            function, arguments = called(node)
            keywords = {str(keyword.arg): part(keyword.value) for keyword in node.keywords}
            values = list(map(part, arguments))
            result = FUNCTIONS[function](*values, **keywords)
            # As one of NumPy's numbers, sqrt(H) would turn a float32 tensor into float64.
            return float(result) if all(type(value) in (int, float) for value in values) else result
    raise NotImplementedError(ast.unparse(node))


def called(call: ast.Call) -> tuple[str, list[ast.expr]]:
    """The function's name and its arguments; a.sum() is sum(a)."""
    match call.func:
        case ast.Attribute(inner, function):
            return function, [inner, *call.args]
        case ast.Name(function):
            return function, call.args
    raise NotImplementedError(ast.unparse(call))


def summed_axis(call: ast.Call) -> ast.expr | None:
    """Of a call of sum or mean; None where it adds up everything."""
    named = (keyword.value for keyword in call.keywords if keyword.arg == "axis")
    return next(iter([*called(call)[1][1:], *named]), None)
