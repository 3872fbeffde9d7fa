"""The recurrent cells. To add one, write its module and list it here."""

from lstmgui.nn.cells.cell import Cell
from lstmgui.nn.cells.definition import Definition
from lstmgui.nn.cells.faulty_lstm import FAULTY_LSTM
from lstmgui.nn.cells.gru import GRU
from lstmgui.nn.cells.lstm import LSTM
from lstmgui.nn.cells.rnn import RNN
from lstmgui.nn.cells.written.build import cell_of

# The cells that menus and commands offer. The faulty one is reached only through its lesson.
SOUND_CELLS: dict[str, Cell] = {cell.name: cell for cell in (LSTM, RNN, GRU)}
CELLS: dict[str, Cell] = {**SOUND_CELLS, FAULTY_LSTM.name: FAULTY_LSTM}


def cell_from(cell: str | Definition) -> Cell:
    return CELLS[cell] if isinstance(cell, str) else cell_of(cell)
