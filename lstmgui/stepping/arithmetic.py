"""The arithmetic behind one element, found by following its own line of source down to single numbers."""

import ast
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lstmgui.nn.functions import Array, sigmoid
from lstmgui.stepping.program import parse
from lstmgui.stepping.trace import Index, Ref, Trace

LARGEST_PLAIN_SCORE = 20  # beyond this, softmax is shown with the largest score taken off, as it is computed


@dataclass(frozen=True)
class Number:
    value: float
    ref: Ref | None = None  # None for a constant


@dataclass(frozen=True)
class Apply:
    function: str
    arguments: tuple["Term", ...]
    value: float


@dataclass(frozen=True, eq=False)
class Sum:
    """Many terms, which are spelled out only when they are asked for."""

    values: Array
    term: Callable[[int], "Term"]

    @property
    def value(self) -> float:
        return float(self.values.sum())

    def largest(self, count: int) -> tuple[list["Term"], int, float]:
        """The largest terms, then how many others there are and what they add up to."""
        order = np.argsort(-np.abs(self.values), kind="stable")
        rest = order[count:]
        return [self.term(int(k)) for k in order[:count]], len(rest), float(self.values[rest].sum())


Term = Number | Apply | Sum

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
    "negative": operator.neg,
    "sigmoid": sigmoid,
    "tanh": np.tanh,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "if>": lambda left, right, then, otherwise: then if left > right else otherwise,
}


def _apply(function: str, *arguments: Term) -> Apply:
    return Apply(function, arguments, float(_FUNCTIONS[function](*(np.float64(a.value) for a in arguments))))


def explain(trace: Trace, ref: Ref) -> Term | None:
    """None for an element that no equation made: an input, a weight, or one that a what-if holds."""
    ref = trace.origin(ref)
    operation = trace.operations.get(ref.name)
    if operation is None or trace.is_forced(ref):
        return None
    assert ref.index is not None
    with np.errstate(all="ignore"):
        if operation.accumulates:
            shares = [Ref(f"d{trace.weights[str(ref.where)].name}", t, ref.index) for t in range(trace.T)]
            values = np.array([value_of(trace, share) for share in shares])
            return Sum(values, lambda t: Number(float(values[t]), shares[t]))
        return _Reader(trace, ref.where).element(operation.expression, ref.index)


def value_of(trace: Trace, ref: Ref) -> float:
    assert ref.index is not None
    if trace.is_share(ref.name):  # one short sum, instead of the whole matrix again
        term = explain(trace, ref)
        assert term is not None
        return term.value
    return float(trace.tensor(ref)[ref.index])


def evaluate(trace: Trace, t: int, expression: str, index: Index) -> float:
    """One element of any expression over a timestep's tensors, such as a wire's."""
    with np.errstate(all="ignore"):
        return _Reader(trace, t).element(parse(expression), index).value


def first_column(columns: ast.Slice, H: int) -> int:
    match columns.lower:
        case None:
            return 0
        case ast.BinOp(left=ast.Constant(int(blocks))):
            return blocks * H
    return H


class _Reader:
    """Reads the few forms of NumPy that the textbook code uses."""

    def __init__(self, trace: Trace, where: int | str | None) -> None:
        self._trace, self._where = trace, where

    def element(self, node: ast.expr, index: Index) -> Term:
        match node:
            case ast.Constant(int(value) | float(value)):
                return Number(value)
            case ast.Name(name):
                rank = self._array(node).ndim
                return self._number(name, index[len(index) - rank :])  # broadcasting
            case ast.Attribute(inner, "T"):
                return self.element(inner, index[::-1])
            case ast.UnaryOp(ast.USub(), inner):
                return _apply("negative", self.element(inner, index))
            case ast.BinOp(left, ast.MatMult(), right):
                return self._dot(left, right, index)
            case ast.BinOp(left, sign, right):
                return _apply(_OPERATORS[type(sign)], self.element(left, index), self.element(right, index))
            case ast.IfExp(ast.Compare(left, [ast.Gt()], [right]), then, otherwise):
                return _apply("if>", *(self.element(part, index) for part in (left, right, then, otherwise)))
            case ast.Subscript(inner, ast.Tuple([_, ast.Slice() as columns])):
                return self.element(
                    inner, (index[0], index[1] + first_column(columns, self._trace.sizes["H"]))
                )
            case ast.Subscript(inner, ast.Tuple([_, ast.Constant(None)])):
                return self.element(inner, index[:1])
            case ast.Subscript(table, ast.Name() as ids):
                return self.element(table, (int(self._array(ids)[index[0]]), index[1]))
            case ast.Call(ast.Attribute(inner, "sum")):
                values = self._array(inner).T[index[::-1]]  # down one column, or all of a vector
                return Sum(values.astype(np.float64), lambda k: self.element(inner, (k, *index)))
            case ast.Call(ast.Name(function), arguments):
                return self._call(function, arguments, index)
        raise NotImplementedError(ast.unparse(node))

    def _call(self, function: str, arguments: list[ast.expr], index: Index) -> Term:
        match function, arguments:
            case "hstack", [ast.Tuple(blocks)]:
                block, column = divmod(index[1], self._trace.sizes["H"])
                return self.element(blocks[block], (index[0], column))
            case "one_hot", [ast.Name(name) as ids, _]:
                is_it = int(self._array(ids)[index[0]] == index[1])
                return Number(is_it, Ref(name, self._where, index[:1]))
            case "softmax", [scores]:
                power, total, _ = self._powers(scores, index[0])
                return _apply("/", power(index[1]), total)
            case "cross_entropy", [scores, ids]:
                return self._cross_entropy(scores, index[0], int(self._array(ids)[index[0]]))
            case "length", [inner]:
                values = self._array(inner)

                def square(k: int) -> Term:
                    place = tuple(int(axis) for axis in np.unravel_index(k, values.shape))
                    return _apply("**", self.element(inner, place), Number(2))

                return _apply("sqrt", Sum(np.square(values, dtype=np.float64).ravel(), square))
        return _apply(function, *(self.element(argument, index) for argument in arguments))

    def _powers(self, scores: ast.expr, row: int) -> tuple[Callable[[int], Term], Sum, float]:
        values = self._array(scores)[row].astype(np.float64)
        shift = float(values.max()) if abs(values.max()) > LARGEST_PLAIN_SCORE else 0.0

        def power(k: int) -> Term:
            score = self.element(scores, (row, k))
            return _apply("exp", _apply("-", score, Number(shift)) if shift else score)

        return power, Sum(np.exp(values - shift), power), shift

    def _cross_entropy(self, scores: ast.expr, row: int, target: int) -> Term:
        chance = self._number("p", (row, target))
        if chance.value > np.finfo(self._trace.model.dtype).tiny:
            return _apply("negative", _apply("log", chance))
        _, total, shift = self._powers(scores, row)  # p has rounded to 0
        return _apply(
            "-", _apply("+", _apply("log", total), Number(shift)), self.element(scores, (row, target))
        )

    def _dot(self, left: ast.expr, right: ast.expr, index: Index) -> Sum:
        row, column = index
        values = self._line(left, row, 0).astype(np.float64) * self._line(right, column, 1)
        return Sum(
            values, lambda k: _apply("*", self.element(left, (row, k)), self.element(right, (k, column)))
        )

    def _line(self, node: ast.expr, at: int, axis: int) -> Array:
        """One row (axis 0) or column (axis 1) of a matrix."""
        match node:
            case ast.Attribute(inner, "T"):
                return self._line(inner, at, 1 - axis)
            case ast.Call(ast.Name("one_hot"), [ids, _]) if axis == 1:
                return self._array(ids) == at
        return self._array(node)[at] if axis == 0 else self._array(node)[:, at]

    def _array(self, node: ast.expr) -> Array:
        assert isinstance(node, ast.Name), ast.unparse(node)
        return np.asarray(self._trace.tensor(Ref(node.id, self._where)))

    def _number(self, name: str, index: Index) -> Number:
        value = self._array(ast.Name(name))[index].item()
        return Number(value, self._trace.origin(Ref(name, self._where, index)))
