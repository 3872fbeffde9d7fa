"""An LSTM with a classic slip in its backward pass (df ⊙ f for dc ⊙ f), for learners to find.

The stepper shows the code that really runs, so the function is written out in full.
"""

from dataclasses import replace

import numpy as np

from lstmgui.nn.cells.lstm import BACKWARD, LSTM
from lstmgui.nn.description import Procedure, Values


def backward(s: Values) -> None:
    s.dh = s.dh_out + s.dh_future
    s.do = s.dh * np.tanh(s.c)
    s.dc_h = s.dh * s.o * (1 - np.tanh(s.c) ** 2)
    s.dc = s.dc_h + s.dc_future
    s.df = s.dc * s.c_prev
    s.dg = s.dc * s.i
    s.di = s.dc * s.g
    s.dc_prev = s.df * s.f
    s.da_f = s.df * s.f * (1 - s.f)
    s.da_g = s.dg * (1 - s.g**2)
    s.da_i = s.di * s.i * (1 - s.i)
    s.da_o = s.do * s.o * (1 - s.o)
    s.da = np.hstack((s.da_f, s.da_g, s.da_i, s.da_o))
    s.dWx = s.x.T @ s.da
    s.dWh = s.h_prev.T @ s.da
    s.db = s.da.sum(axis=0)
    s.dx = s.da @ s.Wx.T
    s.dh_prev = s.da @ s.Wh.T


_BACKWARD = tuple(
    replace(line, why="This line hands the memory's gradient on to the step before. Compare it with c's own.")
    if line.name == "dc_prev"
    else line
    for line in BACKWARD
)

FAULTY_LSTM = replace(
    LSTM, name="faulty-lstm", title="LSTM with a bug", backward=Procedure(backward, _BACKWARD)
)
