"""The recurrent cells. To add one, write its module and list it here."""

from lstmgui.nn.cells.cell import Cell
from lstmgui.nn.cells.gru import GRU
from lstmgui.nn.cells.lstm import LSTM
from lstmgui.nn.cells.rnn import RNN

BUILT_IN_CELLS: dict[str, Cell] = {cell.name: cell for cell in (LSTM, RNN, GRU)}
