"""The plain RNN cell of the book's chapter 5."""

import numpy as np

from lstmgui.nn.cells import common
from lstmgui.nn.cells.cell import Cell, Gate
from lstmgui.nn.cells.diagram import Diagram, Node, Wire
from lstmgui.nn.description import Procedure, Quantity, Values


def forward(s: Values) -> None:
    s.a = s.x @ s.Wx + s.h_prev @ s.Wh + s.b
    s.h = np.tanh(s.a)


def backward(s: Values) -> None:
    s.dh = s.dh_out + s.dh_future
    s.da = s.dh * (1 - s.h**2)
    s.dWx = s.x.T @ s.da
    s.dWh = s.h_prev.T @ s.da
    s.db = s.da.sum(axis=0)
    s.dx = s.da @ s.Wx.T
    s.dh_prev = s.da @ s.Wh.T


FORWARD = (
    common.pre_activation("H"),
    Quantity(
        "h",
        "N H",
        title="Hidden state",
        why="tanh squeezes a into −1 to 1. This is all that the RNN remembers, "
        "and it is rewritten whole at every step.",
    ),
)
BACKWARD = (
    common.DH,
    Quantity(
        "da",
        "N H",
        title="Back through tanh",
        why="The slope of tanh is 1 − h². It is never above 1, and near 0 where h is near ±1, "
        "so each step back loses some of the gradient here.",
    ),
    *common.weight_gradients("H"),
    common.DX,
    common.DH_PREV,
)
DIAGRAM = Diagram(
    nodes=(
        Node("x·Wx + h_prev·Wh + b", (255, 165), ("a", "dWx", "dWh", "db", "dx", "dh_prev")),
        Node("tanh", (505, 165), ("h", "da")),
        Node("", (650, 165), ("dh",)),
    ),
    wires=(
        Wire(((0, 165), (255, 165)), "h_prev", "dh_prev"),
        Wire(((255, 330), (255, 165)), "x", "dx"),
        Wire(((255, 165), (505, 165)), "a", "da"),
        Wire(((505, 165), (650, 165)), "h", "dh"),
        Wire(((650, 165), (650, 0)), "h", "dh_out"),
        Wire(((650, 165), (780, 165)), "h", "dh_future"),
    ),
)

RNN = Cell(
    name="rnn",
    title="RNN",
    forward=Procedure(forward, FORWARD),
    backward=Procedure(backward, BACKWARD),
    weights=common.weights("H"),
    states=("h",),
    gates=(Gate("h", low=-1, gradient_before="da", colour=4),),
    draw=lambda: DIAGRAM,
    torch_module="RNN",
    torch_order=(0,),
    sums={"dh": ("dh_out", "dh_future")},
)
