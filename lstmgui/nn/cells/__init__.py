"""The recurrent cells. To add one, write its module and list it here.

The language of written cells is imported only once such a cell is asked for.
"""

from collections import UserDict
from typing import Any

from lstmgui.nn.cells.cell import Cell
from lstmgui.nn.cells.definition import Definition
from lstmgui.nn.cells.gru import GRU
from lstmgui.nn.cells.lstm import LSTM
from lstmgui.nn.cells.rnn import RNN


class _Cells(UserDict[str, Any]):
    """A function stands for a cell that takes a while to make."""

    def __getitem__(self, name: str) -> Cell:
        entry = self.data[name]
        cell: Cell = entry() if callable(entry) else entry
        return cell


def _faulty_lstm() -> Cell:
    from lstmgui.nn.cells.faulty_lstm import FAULTY_LSTM

    return FAULTY_LSTM


# The cells that menus and commands offer. The faulty one is reached only through its lesson.
SOUND_CELLS: dict[str, Cell] = {cell.name: cell for cell in (LSTM, RNN, GRU)}
CELLS = _Cells({**SOUND_CELLS, "faulty-lstm": _faulty_lstm})


def cell_from(cell: str | Definition) -> Cell:
    if isinstance(cell, str):
        return CELLS[cell]
    from lstmgui.nn.cells.written.build import cell_of

    return cell_of(cell)
