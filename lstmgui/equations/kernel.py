"""A written cell's lines, turned once into nested functions that keep vectors as columns in memory."""

import ast
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from lstmgui.equations.syntax import operands, reads, walk
from lstmgui.equations.written_cell import WrittenCell
from lstmgui.nn.description import Procedure, Values, shape_of
from lstmgui.nn.expressions import FUNCTIONS, OPERATORS, compute
from lstmgui.nn.fast.kernels.kernel import Tensors, whole_rows
from lstmgui.nn.fast.kernels.product import span_steps
from lstmgui.nn.fast.kernels.textbook import TextbookKernel
from lstmgui.nn.fast.numerics import sigmoid_in_place
from lstmgui.nn.fast.strips import strip_count
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Block

Step = Callable[[Mapping[str, Any]], Any]
_strip_count = lru_cache(maxsize=256)(strip_count)


class WrittenKernel(TextbookKernel):
    """A weight's gradient that is a sum over the rows is taken for the rows of many timesteps at once."""

    order = "F"

    def __init__(self, block: Block, sizes: dict[str, int], dtype: np.dtype) -> None:
        cell = block.layer
        assert isinstance(cell, WrittenCell)
        forward = cell.forward_lines
        backward = cell.backward_lines
        shapes = {each.name: each.shape for each in (*cell.weights, *cell.backward.computes)}
        read = {name for expression in backward.values() for name in reads(expression)}
        self._gathered = {}
        for W in cell.weights:
            gradient = f"d{W.name}"
            if gradient not in read and _adds_over_rows(backward[gradient], shapes):
                self._gathered[W.name] = _function(backward[gradient], sizes)
        self._gathers = {name for W in self._gathered for name in reads(backward[f"d{W}"])}
        results = [f"d{W.name}" for W in cell.weights if W.name not in self._gathered]
        results += ["dx", *(f"d{z}_prev" for z in cell.states), *self._gathers]
        fast = replace(
            cell,
            forward=_procedure(cell.forward, forward, forward, sizes),
            backward=_procedure(cell.backward, backward, results, sizes),
        )
        super().__init__(replace(block, layer=fast), sizes, dtype)

    def _add_shares(self, s: Values, found: Tensors, t: int, T: int) -> None:
        for name in self.block.weights.keys() - self._gathered.keys():
            found[name] += s[f"d{name}"]
        N = len(s.h)
        span = span_steps(N, T)
        place = (T - 1 - t) % span_steps(N, T)
        rows = {}
        for name in self._gathers:
            steps = self.buffers(f"span of {name}", s[name].shape[1], span, N)
            whole_rows(steps)[:, place] = whole_rows(np.ascontiguousarray(s[name].T, steps.dtype))
            rows[name] = steps.reshape(len(steps), -1)[:, : (place + 1) * N].T
        if place == span - 1 or t == 0:
            for name, function in self._gathered.items():
                found[name] += function(rows)

    def numbers_held(self, N: int, T: int) -> int:
        layer = self.block.layer
        sizes = self.sizes | {"N": N}
        lines = (*layer.forward.computes, *layer.backward.computes)
        widths = {line.name: shape_of(line, sizes)[-1] for line in lines} | {"x": self.E}
        gathered = sum(widths.get(name, self.H) for name in self._gathers)
        return super().numbers_held(N, T) + 2 * gathered * N * span_steps(N, T)


def _adds_over_rows(node: ast.expr, shapes: Mapping[str, str]) -> bool:
    """`shapes` has all that may lack N rows."""

    def is_row_by_row(inner: ast.expr) -> bool:
        mixes = any(isinstance(each, ast.Attribute) or getattr(each, "keywords", []) for each in walk(inner))
        return not mixes and all(
            name not in "EH" and shapes.get(name, "N ").startswith("N ") for name in reads(inner)
        )

    match node:
        case ast.BinOp(ast.Attribute(left), ast.MatMult(), right):
            return is_row_by_row(left) and is_row_by_row(right)
        case ast.Call(ast.Name("sum"), [inner], [ast.keyword(_, ast.Constant(0)), *_]):
            return is_row_by_row(inner)
        case ast.BinOp(_, ast.Add() | ast.Sub(), _) | ast.Call(ast.Name("hstack")):
            return all(_adds_over_rows(inner, shapes) for inner in operands(node))
    return False


def _procedure(
    textbook: Procedure, lines: Mapping[str, ast.expr], wanted: Iterable[str], sizes: dict[str, int]
) -> Procedure:
    needed = set(wanted)
    for name in reversed(list(lines)):
        if name in needed:
            needed.update(reads(lines[name]))
    steps = [(name, _function(expression, sizes)) for name, expression in lines.items() if name in needed]

    def carry_out(s: Values) -> None:
        values = vars(s)
        for name, step in steps:
            values[name] = step(values)

    return replace(textbook, function=carry_out)


def _function(node: ast.expr, sizes: dict[str, int]) -> Step:
    if set(reads(node)) <= {"E", "H"}:
        number = compute(node, sizes.__getitem__)
        return lambda values: number
    if isinstance(node, ast.Name):
        name = node.id
        return lambda values: values[name]
    parts = [_function(inner, sizes) for inner in operands(node)]
    first, second = parts[0], parts[-1]
    match node:
        case ast.BinOp(ast.Attribute(), ast.MatMult(), _):  # a weight's gradient, which lies in rows
            return lambda values: first(values) @ second(values)
        case ast.BinOp(_, ast.MatMult(), _):
            return lambda values: _product(first(values), second(values))
        case ast.BinOp(_, sign, _) | ast.Compare(_, [sign]):
            operator = OPERATORS[type(sign)]
            return lambda values: operator(first(values), second(values))
        case ast.UnaryOp():
            return lambda values: -first(values)
        case ast.Attribute():
            return lambda values: first(values).T
        case ast.Subscript(_, picks):
            columns = compute(picks, sizes.__getitem__)
            return lambda values: first(values)[columns]
        case ast.Call(ast.Name("hstack")):
            return lambda values: np.concatenate([part(values) for part in parts], axis=-1)
        case ast.Call(ast.Name("maximum")):
            return lambda values: np.maximum(first(values), second(values))
        case ast.Call(ast.Name(called), _, keywords):
            function = _sigmoid if called == "sigmoid" else FUNCTIONS[called]
            named = {str(keyword.arg): compute(keyword.value, int) for keyword in keywords}
            return lambda values: function(first(values), **named)
    raise NotImplementedError(ast.unparse(node))


def _product(rows: Array, matrix: Array) -> Array:
    N, inner = rows.shape
    width = matrix.shape[1]
    strips = matrix.T.reshape(_strip_count(width, inner, N), -1, inner)
    product: Array = np.matmul(strips, rows.T)
    return product.reshape(width, N).T


def _sigmoid(a: Array) -> Array:
    out = a.copy("K")
    sigmoid_in_place(out)
    return out
