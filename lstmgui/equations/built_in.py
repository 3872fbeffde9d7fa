"""The built-in cells as lines, read from the very source that runs."""

import inspect
import re
from functools import cache

from lstmgui.equations import syntax
from lstmgui.equations.definition import LIMITS, Definition
from lstmgui.equations.lines import Pass, read_forward
from lstmgui.equations.written_cell import WrittenCell
from lstmgui.nn.cells.cell import Cell
from lstmgui.nn.cells.gru import GRU
from lstmgui.nn.cells.lstm import LSTM
from lstmgui.nn.cells.rnn import RNN
from lstmgui.nn.description import Procedure


@cache
def definition_of(cell: Cell) -> Definition:
    if isinstance(cell, WrittenCell):
        return cell.definition
    weights = tuple((weight.name, weight.shape) for weight in cell.weights)
    return Definition(cell.title, cell.states, weights, _lines(cell.forward), _lines(cell.backward))


def _lines(procedure: Procedure) -> str:
    source = re.findall(r"^ +s\.(.*)", inspect.getsource(procedure.function), re.MULTILINE)
    codes = (re.sub(r"\bs\.", "", line) for line in source)
    trees = {syntax.name_defined(code): syntax.parse(code, LIMITS["backward"]) for code in codes}
    return "".join(f"{name} = {syntax.text_of(tree)}\n" for name, tree in trees.items())


def twin_of(definition: Definition, forward: Pass) -> Cell | None:
    """The built-in cell with this very forward pass, whose picture and words then serve."""
    return _by_forward().get(_essence(definition, forward))


@cache
def _by_forward() -> dict[object, Cell]:
    definitions = {cell: definition_of(cell) for cell in (LSTM, RNN, GRU)}
    return {_essence(each, read_forward(each)): cell for cell, each in definitions.items()}


def _essence(definition: Definition, forward: Pass) -> object:
    texts = frozenset((name, syntax.text_of(each)) for name, each in forward.expressions.items())
    return definition.states, frozenset(forward.shapes.named.items()), texts
