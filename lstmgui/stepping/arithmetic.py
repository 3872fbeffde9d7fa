"""The arithmetic behind one element, found by following its own line of source down to single numbers."""

import ast
import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import Struct

from lstmgui.nn.description import Values
from lstmgui.nn.expressions import CONSTANTS, ELEMENTWISE, OPERATORS, called, compute, summed_axis
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Index, Ref
from lstmgui.stepping.program import parse
from lstmgui.stepping.trace import Trace

LARGEST_PLAIN_SCORE = 20  # beyond this, softmax is shown with the largest score taken off, as it is computed


class Number(Struct, frozen=True):
    value: float
    ref: Ref | None = None  # None for a constant


class Apply(Struct, frozen=True):
    function: str
    arguments: tuple["Term", ...]
    value: float


class Sum(Struct, frozen=True, eq=False):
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
    **ELEMENTWISE,
    "maximum": np.maximum,
    "if>": lambda left, right, then, otherwise: then if left > right else otherwise,
}


def _apply(function: str, *arguments: Term) -> Apply:
    return Apply(function, arguments, float(_FUNCTIONS[function](*(np.float64(a.value) for a in arguments))))


@np.errstate(all="ignore")
def explain(trace: Trace, ref: Ref) -> Term | None:
    """None for an element that no equation made: an input, a weight, or one that a what-if holds."""
    ref = trace.origin(ref)
    assert ref.index is not None
    if trace.is_forced(ref):
        return None
    if (parts := trace.parts(ref)) is not None:
        values = np.array([value_of(trace, part) for part in parts])
        return Sum(values, lambda k: Number(float(values[k]), parts[k]))
    operation = trace.program.operation(ref)
    return _Reader(trace, ref).element(operation.expression, ref.index) if operation else None


def value_of(trace: Trace, ref: Ref) -> float:
    assert ref.index is not None
    if trace.is_share(ref) and (term := explain(trace, ref)):
        return term.value  # one short sum, instead of the whole matrix again
    return float(trace.tensor(ref)[ref.index])


def evaluate(trace: Trace, block: str, t: int, expression: str, index: Index) -> float:
    """One element of any expression over a block's tensors at one timestep, such as a wire's."""
    return evaluate_over(trace, block, range(t, t + 1), expression, index)[0]


def evaluate_over(trace: Trace, block: str, times: range, expression: str, index: Index) -> list[float]:
    """The same element at each of several timesteps."""
    node = parse(expression)
    values = _read_directly([trace.steps[block][t] for t in times], node, index)
    if values is not None:
        return values
    with np.errstate(all="ignore"):
        return [_Reader(trace, Ref(block, "", t)).wrapped(node, index).value for t in times]


def _read_directly(steps: list[Values], node: ast.expr, index: Index) -> list[float] | None:
    """The usual forms, which every frame asks for by the dozen. None for any other."""
    match node:
        case ast.Name(name) if name in steps[0]:
            return _elements([step[name] for step in steps], index)
        case ast.Subscript(ast.Name(name), ast.Tuple([ast.Slice(), ast.Slice()])) if name in steps[0]:
            return _elements([compute(node, step.__getitem__) for step in steps], index)
        case ast.Constant(int(value)):
            return [value] * len(steps)
        case ast.Call(ast.Name("tanh"), [inner]):
            inputs = _read_directly(steps, inner, index)
            return None if inputs is None else np.tanh(inputs).tolist()
        case ast.BinOp(left, ast.Mult() | ast.Sub() as sign, right):
            first = _read_directly(steps, left, index)
            second = _read_directly(steps, right, index)
            if first is None or second is None:
                return None
            combine = OPERATORS[type(sign)]
            return [combine(one, other) for one, other in zip(first, second, strict=True)]
    return None


def _elements(matrices: list[Any], index: Index) -> list[float] | None:
    """Past the last row or column come the first ones again. None if they are not matrices."""
    if getattr(matrices[0], "ndim", 0) != 2 or len(index) != 2:
        return None
    rows, columns = matrices[0].shape
    place = index[0] % rows, index[1] % columns
    return [float(matrix[place]) for matrix in matrices]


class _Reader:
    """Reads the forms of nn/expressions.py. Names mean tensors of the same block and timestep as `beside`."""

    def __init__(self, trace: Trace, beside: Ref) -> None:
        self._trace = trace
        self._beside = beside
        block = trace.network.blocks.get(beside.block)
        self._constants = (block.sizes(trace.sizes) if block else trace.sizes) | CONSTANTS
        self._shapes: dict[ast.expr, Index] = {}
        self._tensors: dict[str, Array] = {}

    def wrapped(self, node: ast.expr, index: Index) -> Term:
        """Past the last column come the first ones again."""
        return self.element(node, (*index[:-1], index[-1] % self._shape(node)[-1]))

    def element(self, node: ast.expr, index: Index) -> Term:
        shape = self._shape(node)
        places = index[len(index) - len(shape) :]
        # An axis of size 1 is broadcast.
        index = tuple(0 if size == 1 else place for place, size in zip(places, shape, strict=True))
        match node:
            case ast.Constant(int(value) | float(value)):
                return Number(value)
            case ast.Name(name):
                return Number(self._constants[name]) if name in self._constants else self._number(name, index)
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
            case ast.Compare(left, [ast.Gt()], [right]):
                return _apply(
                    "if>", self.element(left, index), self.element(right, index), Number(1), Number(0)
                )
            case ast.Subscript(inner, picks):
                return self.element(inner, _picked(self._computed(picks), self._shape(inner), index))
            case ast.Call():
                return self._call(node, index)
        raise NotImplementedError(ast.unparse(node))

    def _call(self, call: ast.Call, index: Index) -> Term:
        function, arguments = called(call)
        match function, arguments:
            case "sum", [inner, *_]:
                return self._sum(inner, self._computed(summed_axis(call)), index)
            case "mean", [inner]:
                terms = self._sum(inner, self._computed(summed_axis(call)), index)
                return _apply("/", terms, Number(len(terms.values)))
            case "hstack", [ast.Tuple(blocks) | ast.List(blocks)]:
                *rows, column = index
                for block in blocks:
                    if column < self._shape(block)[-1]:
                        return self.element(block, (*rows, column))
                    column -= self._shape(block)[-1]
            case "where", [condition, then, otherwise]:
                return self.element(then if self.element(condition, index).value else otherwise, index)
            case "one_hot", [ast.Name(name) as ids, _]:
                is_it = int(self._array(ids)[index[0]] == index[1])
                return Number(is_it, replace(self._beside, name=name, index=index[:1]))
            case "softmax", [scores]:
                power, total, _ = self._powers(scores, index[0])
                return _apply("/", power(index[1]), total)
            case "cross_entropy", [scores, ids]:
                return self._cross_entropy(scores, index[0], int(self._array(ids)[index[0]]))
            case "length", [inner]:
                values = self._array(inner)

                def square(k: int) -> Term:
                    return _apply("**", self.element(inner, _unravelled(k, values.shape)), Number(2))

                return _apply("sqrt", Sum(np.square(values, dtype=np.float64).ravel(), square))
        return _apply(function, *(self.element(argument, index) for argument in arguments))

    def _sum(self, inner: ast.expr, axis: int | None, index: Index) -> Sum:
        values = self._array(inner)
        if axis is None:
            return Sum(
                values.astype(np.float64).ravel(), lambda k: self.element(inner, _unravelled(k, values.shape))
            )
        axis %= values.ndim
        keeps_axis = len(index) == values.ndim  # with keepdims, the index still has the summed axis
        before = index[:axis]
        after = index[axis + 1 :] if keeps_axis else index[axis:]
        line = np.moveaxis(values, axis, -1)[(*before, *after)]
        return Sum(line.astype(np.float64), lambda k: self.element(inner, (*before, k, *after)))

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

    def _shape(self, node: ast.expr) -> Index:
        """Without working out any matrix product."""
        shape: Index
        if node not in self._shapes:
            match node:
                case ast.BinOp(left, ast.MatMult(), right):
                    shape = (self._shape(left)[0], self._shape(right)[1])
                case ast.BinOp(left, _, right):
                    shape = np.broadcast_shapes(self._shape(left), self._shape(right))
                case ast.Attribute(inner, "T"):
                    shape = self._shape(inner)[::-1]
                case ast.IfExp(_, inner, _) | ast.UnaryOp(_, inner):
                    shape = self._shape(inner)
                case ast.Call(ast.Name(function), [inner]) if function in (*ELEMENTWISE, "softmax"):
                    shape = self._shape(inner)
                case ast.Call(ast.Name("one_hot"), [ids, size]):
                    shape = (*self._shape(ids), self._computed(size))
                case ast.Call(ast.Name("length")):
                    shape = ()
                case _:
                    shape = self._array(node).shape
            self._shapes[node] = shape
        return self._shapes[node]

    def _array(self, node: ast.expr) -> Array:
        return np.asarray(self._computed(node))

    def _computed(self, node: ast.expr | None) -> Any:
        return compute(
            node, lambda name: self._constants[name] if name in self._constants else self._tensor(name)
        )

    def _tensor(self, name: str) -> Array:
        if name not in self._tensors:
            self._tensors[name] = self._trace.tensor(replace(self._beside, name=name))
        return self._tensors[name]

    def _number(self, name: str, index: Index) -> Number:
        ref = replace(self._beside, name=name, index=index)
        return Number(self._tensor(name)[index].item(), self._trace.origin(ref))


def _unravelled(place: int, shape: Index) -> Index:
    return tuple(int(axis) for axis in np.unravel_index(place, shape))


def _picked(picks: Any, shape: Index, index: Index) -> Index:
    """Where element `index` of a[picks] lies in a, which has `shape`."""
    places = iter(index)
    found = list[int]()
    for pick in picks if isinstance(picks, tuple) else (picks,):
        if pick is None:
            next(places)
        else:
            axis = range(shape[len(found)])
            if isinstance(pick, slice):
                found.append(axis[pick][next(places)])
            else:
                found.append(axis[int(pick[next(places)] if np.ndim(pick) else pick)])
    return (*found, *places)
