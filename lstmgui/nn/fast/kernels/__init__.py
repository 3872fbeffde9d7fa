"""Recurrent kernels: a cell's forward and backward pass over a whole sequence."""

import numpy as np

from lstmgui.nn.cells import GRU, LSTM, RNN, Cell
from lstmgui.nn.fast.kernels.gru import GruKernel
from lstmgui.nn.fast.kernels.kernel import Kernel
from lstmgui.nn.fast.kernels.lstm import LstmKernel
from lstmgui.nn.fast.kernels.rnn import RnnKernel
from lstmgui.nn.fast.kernels.textbook import TextbookKernel

_TUNED: dict[Cell, type[Kernel]] = {LSTM: LstmKernel, RNN: RnnKernel, GRU: GruKernel}


def kernel_for(cell: Cell, sizes: dict[str, int], dtype: np.dtype) -> Kernel:
    """A cell without a kernel of its own runs its textbook code."""
    return _TUNED.get(cell, TextbookKernel)(cell, sizes, dtype)
