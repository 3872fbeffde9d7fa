"""From the setting `cell` to its Cell, whether that is built in or written.

The parser is imported only once a written cell is asked for, which spares the launch.
"""

from collections import UserDict
from dataclasses import dataclass
from typing import Any

from lstmgui.equations.definition import Definition
from lstmgui.nn.cells import BUILT_IN_CELLS, Cell
from lstmgui.nn.specification import Specification


class _Cells(UserDict[str, Any]):
    """A function stands for a cell that takes a while to make."""

    def __getitem__(self, name: str) -> Cell:
        entry = self.data[name]
        cell: Cell = entry() if callable(entry) else entry
        return cell


def _faulty_lstm() -> Cell:
    from lstmgui.equations.faulty_lstm import FAULTY_LSTM

    return FAULTY_LSTM


# Every cell that has a name. No menu or command offers the faulty one, which belongs to its lesson.
CELLS = _Cells({**BUILT_IN_CELLS, "faulty-lstm": _faulty_lstm})


def cell_from(cell: str | Definition) -> Cell:
    if isinstance(cell, str):
        return CELLS[cell]
    from lstmgui.equations.build import cell_of

    return cell_of(cell)


@dataclass(frozen=True)
class AnyCellSpecification(Specification):
    """A specification whose cell may also be a written one."""

    cell: str | Definition = "lstm"

    @property
    def cell_layer(self) -> Cell:
        return cell_from(self.cell)
