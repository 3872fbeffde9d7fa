"""Reads the parts of an operation's expression from the trace, for one row of the batch."""

import ast
from collections.abc import Callable
from typing import Any

import numpy as np

from lstmgui.nn.cells import Cell
from lstmgui.nn.description import size_of
from lstmgui.nn.expressions import compute
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Ref
from lstmgui.stepping import summaries
from lstmgui.stepping.pictures.forms import POINT, Patch, Ruler, stretch_starts
from lstmgui.stepping.pictures.terms import label_of, one_minus
from lstmgui.stepping.program import names_in
from lstmgui.stepping.trace import Trace
from lstmgui.tokens.vocabulary import visible

MOST_SHOWN = 128  # places of one axis
CHOICES = ("V", "C")  # the dimensions that softmax chooses along
TIMES = ("S", "T")  # those of the timesteps that a block looks back over
OUTLIERS = 0.03  # as a share of an array's numbers
FURTHEST_OUTLIER = 4  # times the size that gets the full colour


def reach_of(*arrays: Array) -> float:
    """The size that gets the full colour. A few outliers exceed it, or they would leave all else pale."""
    return summaries.round_up(max(map(_usual_size, arrays)) or 1.0)


def _usual_size(values: Array) -> float:
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    if not len(sizes):
        return 0.0
    rank = len(sizes) - 1 - int(len(sizes) * OUTLIERS)
    return float(max(np.partition(sizes, rank)[rank], sizes.max() / FURTHEST_OUTLIER))


class Operands:
    """`ref` is the element of the result that the learner has picked."""

    def __init__(self, trace: Trace, ref: Ref, row: int) -> None:
        assert ref.index is not None
        self.trace = trace
        self.ref = ref
        self.index = ref.index
        self.row = row
        self.block = trace.network.blocks.get(ref.block)
        self.sizes = self.block.sizes(trace.sizes) if self.block else trace.sizes
        self.dimensions = trace.dimensions(ref)
        self._tensors: dict[str, Array] = {}

    def tensor(self, name: str) -> Any:
        if name in self.sizes:
            return self.sizes[name]
        if name not in self._tensors:
            self._tensors[name] = self.trace.tensor(Ref(self.ref.block, name, self.ref.t))
        return self._tensors[name]

    def dimensions_of(self, name: str) -> list[str]:
        return self.trace.dimensions(Ref(self.ref.block, name, self.ref.t))

    def whole(self, node: ast.expr) -> Array:
        """For every row of the batch."""
        return np.asarray(compute(node, self.tensor))

    def of_row(self, node: ast.expr) -> Array:
        """As if the batch had only the chosen row."""
        if self.block and isinstance(self.block.layer, Cell):  # a written line may mix the rows on its way
            values = np.atleast_2d(self.whole(node))
            return values[self.row : self.row + 1] if len(values) > 1 else values
        return np.asarray(compute(node, self._of_row))

    def _of_row(self, name: str) -> Any:
        if name not in self.sizes and self.dimensions_of(name)[:1] == ["N"]:
            return self.tensor(name)[self.row : self.row + 1]
        return self.tensor(name)

    def result_row(self) -> Array:
        result: Array = self.tensor(self.ref.name)
        return result[self.row] if self.dimensions[0] == "N" else result

    def definition(self, node: ast.expr) -> ast.expr:
        """What a name was computed as. Anything else is its own definition."""
        if isinstance(node, ast.Name):
            operation = self.trace.program.operations.get((self.ref.block, node.id))
            return operation.expression if operation else node
        return node

    def is_share(self, node: ast.expr) -> bool:
        """Does it lie between 0 and 1 by its form?"""
        if inner := one_minus(node):
            return self.is_share(inner)
        match self.definition(node):
            case ast.Call(ast.Name("sigmoid" | "softmax" | "one_hot")):
                return True
        return False

    def is_squashed(self, node: ast.expr) -> bool:
        """Does it lie between −1 and 1 by its form?"""
        match self.definition(node):
            case ast.Call(ast.Name("tanh")):
                return True
        return self.is_share(node)

    def dimension_in(self, node: ast.expr, size: int) -> str:
        """The name of an axis of this size, among those of the tensors that the node reads."""
        known = [each for name in names_in(node) for each in reversed(self.dimensions_of(name))]
        fitting = (each for each in (*known, "H") if size_of(each, self.trace.sizes) == size)
        return next(fitting, str(size))

    def ruler(self, dimension: str, lit: int | None = None, strength: Array | None = None) -> Ruler:
        """Of each stretch it shows the place that is lit, or else the strongest, or else the first."""
        size = size_of(dimension, self.trace.sizes)
        starts = stretch_starts(size, MOST_SHOWN)
        places = starts.copy()
        if strength is not None and size > MOST_SHOWN:
            stretches = starts[:, None] + np.arange(size // MOST_SHOWN + 1)
            stretches = np.minimum(stretches, np.append(starts[1:], size)[:, None] - 1)
            places += np.abs(strength[stretches].astype(float)).argmax(axis=1)
        position = 0
        if lit is not None:
            position = int(np.searchsorted(starts, lit, side="right")) - 1
            places[position] = lit
        return Ruler(dimension, size, places, position, self.tokens(dimension), self._gates(dimension))

    def tokens(self, dimension: str) -> Callable[[int], str] | None:
        if names := self.trace.names_along(dimension):
            return lambda place: visible(names[place])
        if dimension in TIMES:
            return self.trace.labels(self.trace.network.phases[0].blocks[0].name, self.row).__getitem__
        return None

    def _gates(self, dimension: str) -> tuple[str, ...]:
        cell = self.trace.cell
        in_cell = self.block is None or isinstance(self.block.layer, Cell)
        if in_cell and cell.gates_in_order and dimension == f"{len(cell.gates)}H":
            return tuple(gate.name for gate in cell.gates)
        return ()

    def patch(self, node: ast.expr, values: Array, down: Ruler, across: Ruler, sign: str = "") -> Patch:
        """`values` has every place of both axes."""
        grid = np.reshape(values, (down.size, across.size)) if np.ndim(values) < 2 else values
        return self.shown(node, grid[down.places[:, None], across.places], down, across, sign)

    def shown(self, node: ast.expr, values: Array, down: Ruler, across: Ruler, sign: str = "") -> Patch:
        """`values` has only the places that are shown."""
        values = values.astype(np.float64)
        is_squashed = self.is_squashed(node)
        reach = 1 if is_squashed else reach_of(values)
        return Patch(label_of(node), values, down, across, reach, self.is_share(node), sign, is_squashed)

    def result(self, across: Ruler, sign: str = "=") -> Patch:
        return self.patch(self.name, self.result_row(), POINT, across, sign)

    @property
    def name(self) -> ast.Name:
        return ast.Name(self.ref.name)
