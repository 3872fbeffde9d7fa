"""The book's GRU. The stepper's is PyTorch's, whose reset gate acts after the recurrent matrix."""

import numpy as np

from lstmgui.nn.description import Values
from lstmgui.nn.functions import Array, sigmoid

ORDER = "zrn"  # n is the candidate, the book's h̃


def block(s: Values, whole: Array, gate: str) -> Array:
    start = s.order.index(gate) * s.H
    return whole[:, start : start + s.H]


def joined(s: Values, **blocks: Array) -> Array:
    return np.hstack([blocks[gate] for gate in s.order])


def forward(s: Values) -> None:
    s.order = ORDER
    s.ax = s.x @ s.Wx + s.b
    s.Whz, s.Whr, s.Whn = (block(s, s.Wh, gate) for gate in ORDER)
    s.z = sigmoid(block(s, s.ax, "z") + s.h_prev @ s.Whz)
    s.r = sigmoid(block(s, s.ax, "r") + s.h_prev @ s.Whr)
    s.a_n = block(s, s.ax, "n") + (s.r * s.h_prev) @ s.Whn
    s.n = np.tanh(s.a_n)
    s.h = (1 - s.z) * s.h_prev + s.z * s.n


def backward(s: Values) -> None:
    s.dh = s.dh_out + s.dh_future
    s.dn = s.dh * s.z
    s.dz = s.dh * (s.n - s.h_prev)
    s.da_n = s.dn * (1 - s.n**2)
    s.dr = (s.da_n @ s.Whn.T) * s.h_prev
    s.da_z = s.dz * s.z * (1 - s.z)
    s.da_r = s.dr * s.r * (1 - s.r)
    s.da = joined(s, z=s.da_z, r=s.da_r, n=s.da_n)
    s.dWx = s.x.T @ s.da
    s.dWhn = (s.r * s.h_prev).T @ s.da_n
    s.dWh = joined(s, z=s.h_prev.T @ s.da_z, r=s.h_prev.T @ s.da_r, n=s.dWhn)
    s.db = s.da.sum(axis=0)
    s.dx = s.da @ s.Wx.T
    s.dh_kept = s.dh * (1 - s.z)
    s.dh_reset = (s.da_n @ s.Whn.T) * s.r
    s.dh_gates = s.da_z @ s.Whz.T + s.da_r @ s.Whr.T
    s.dh_prev = s.dh_kept + s.dh_reset + s.dh_gates
