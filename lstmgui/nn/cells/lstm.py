"""The LSTM cell of the book's chapter 6."""

import numpy as np

from lstmgui.nn.cells import common
from lstmgui.nn.cells.cell import Cell, Gate, KeepBias
from lstmgui.nn.cells.diagram import Diagram, Node, Wire
from lstmgui.nn.description import Procedure, Quantity, Values
from lstmgui.nn.functions import sigmoid


def forward(s: Values) -> None:
    H = s.H
    s.a = s.x @ s.Wx + s.h_prev @ s.Wh + s.b
    s.f = sigmoid(s.a[:, :H])
    s.g = np.tanh(s.a[:, H : 2 * H])
    s.i = sigmoid(s.a[:, 2 * H : 3 * H])
    s.o = sigmoid(s.a[:, 3 * H :])
    s.c = s.f * s.c_prev + s.g * s.i
    s.h = s.o * np.tanh(s.c)


def backward(s: Values) -> None:
    s.dh = s.dh_out + s.dh_future
    s.do = s.dh * np.tanh(s.c)
    s.dc_h = s.dh * s.o * (1 - np.tanh(s.c) ** 2)
    s.dc = s.dc_h + s.dc_future
    s.df = s.dc * s.c_prev
    s.dg = s.dc * s.i
    s.di = s.dc * s.g
    s.dc_prev = s.dc * s.f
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


def _unit(name: str, title: str, why: str) -> Quantity:
    return Quantity(name, "N H", title, why)


FORWARD = (
    common.pre_activation("4H"),
    _unit(
        "f",
        title="Forget gate",
        why="How much of the old memory each unit keeps: 1 keeps it all, 0 wipes it.",
    ),
    _unit(
        "g",
        title="Candidate",
        why="What this step would like to write into the memory. It is content, not a valve, "
        "so tanh lets it run from −1 to 1.",
    ),
    _unit("i", title="Input gate", why="How much of the candidate is written: 1 writes it all, 0 none."),
    _unit("o", title="Output gate", why="How much of the memory shows in h: 1 shows it all, 0 hides it."),
    _unit(
        "c",
        title="Memory cell",
        why="Keep part of the old memory and add part of the new. No matrix and no tanh stand between "
        "one c and the next, which is why a memory can last.",
    ),
    _unit(
        "h",
        title="Hidden state",
        why="The part of the memory that the output gate lets out. It goes up to the layer above, "
        "and on to the next step.",
    ),
)
BACKWARD = (
    common.DH,
    _unit(
        "do",
        title="Gradient of the output gate",
        why="h is a product. Each factor's gradient is dh times the other factor, here tanh(c).",
    ),
    _unit(
        "dc_h",
        title="From h into the memory",
        why="dh reaches c through the output gate and the slope of tanh. A closed gate lets none in.",
    ),
    _unit(
        "dc",
        title="Gradient of c: a sum",
        why="c was used twice: to make this step's h, and by the next step's memory. "
        "The gradients from both uses add.",
    ),
    _unit(
        "df",
        title="Gradient of the forget gate",
        why="f multiplied the old memory, so it matters only as far as there was something to keep.",
    ),
    _unit(
        "dg",
        title="Gradient of the candidate",
        why="The candidate matters only as far as the input gate let it in.",
    ),
    _unit(
        "di",
        title="Gradient of the input gate",
        why="The input gate matters only as far as there was something to write.",
    ),
    _unit(
        "dc_prev",
        title="Gradient for the previous c",
        why="The way back in time through c is one multiplication by the forget gate. "
        "Where f is near 1 the gradient arrives almost whole: this is why it survives in an LSTM.",
    ),
    _unit(
        "da_f",
        title="Back through f's sigmoid",
        why="A sigmoid's slope is its output times one minus its output. "
        "A gate that is wide open or shut learns little.",
    ),
    _unit(
        "da_g",
        title="Back through g's tanh",
        why="The slope of tanh is 1 minus its output squared: 1 in the middle, near 0 at either end.",
    ),
    _unit(
        "da_i",
        title="Back through i's sigmoid",
        why="The sigmoid's slope is at most 0.25, when the gate is half open.",
    ),
    _unit(
        "da_o",
        title="Back through o's sigmoid",
        why="The sigmoid's slope is at most 0.25, when the gate is half open.",
    ),
    Quantity(
        "da",
        "N 4H",
        title="Join the four gradients",
        why="Forward, a was cut into f, g, i and o. Backward, their gradients are joined in the same order.",
    ),
    *common.weight_gradients("4H"),
    common.DX,
    common.DH_PREV,
)
DIAGRAM = Diagram(
    nodes=(
        Node("x·Wx + h_prev·Wh + b", (317, 278), ("a", "da", "dWx", "dWh", "db", "dx", "dh_prev"), 430),
        Node("σ", (134, 196), ("f", "da_f")),
        Node("tanh", (256, 196), ("g", "da_g")),
        Node("σ", (378, 196), ("i", "da_i")),
        Node("σ", (500, 196), ("o", "da_o")),
        Node("⊙", (134, 50), ("c", "df", "dc_prev")),
        Node("⊙", (256, 112), ("c", "dg", "di")),
        Node("+", (256, 50), ("c",)),
        Node("", (598, 50), ("dc",)),
        Node("tanh", (598, 100), ("h", "dc_h")),
        Node("⊙", (598, 152), ("h", "do", "dc_h")),
        Node("", (660, 278), ("dh",)),
    ),
    wires=(
        Wire(((0, 50), (134, 50)), "c_prev", "dc_prev"),
        Wire(((0, 278), (110, 278)), "h_prev", "dh_prev"),
        Wire(((317, 330), (317, 278)), "x", "dx"),
        Wire(((134, 278), (134, 196)), "a[:, :H]", "da_f", "a_f"),
        Wire(((256, 278), (256, 196)), "a[:, H:2*H]", "da_g", "a_g"),
        Wire(((378, 278), (378, 196)), "a[:, 2*H:3*H]", "da_i", "a_i"),
        Wire(((500, 278), (500, 196)), "a[:, 3*H:]", "da_o", "a_o"),
        Wire(((134, 196), (134, 50)), "f", "df"),
        Wire(((256, 196), (256, 112)), "g", "dg"),
        Wire(((378, 196), (378, 112), (256, 112)), "i", "di"),
        Wire(((500, 196), (500, 152), (598, 152)), "o", "do"),
        Wire(((134, 50), (256, 50)), "f * c_prev", "dc"),
        Wire(((256, 112), (256, 50)), "g * i", "dc"),
        Wire(((256, 50), (598, 50)), "c", "dc"),
        Wire(((598, 50), (780, 50)), "c", "dc_future"),
        Wire(((598, 50), (598, 100)), "c", "dc_h"),
        Wire(((598, 100), (598, 152)), "tanh(c)", "dh * o"),
        Wire(((598, 152), (598, 278), (660, 278)), "h", "dh"),
        Wire(((660, 278), (660, 0)), "h", "dh_out"),
        Wire(((660, 278), (780, 278)), "h", "dh_future"),
    ),
)

LSTM = Cell(
    name="lstm",
    title="LSTM",
    forward=Procedure(forward, FORWARD),
    backward=Procedure(backward, BACKWARD),
    weights=common.weights("4H"),
    states=("h", "c"),
    gates=(
        Gate("f", low=0, gradient_before="da_f", colour=0, title="forget"),
        Gate("g", low=-1, gradient_before="da_g", colour=1, title="candidate"),
        Gate("i", low=0, gradient_before="da_i", colour=2, title="input"),
        Gate("o", low=0, gradient_before="da_o", colour=3, title="output"),
    ),
    draw=lambda: DIAGRAM,
    torch_module="LSTM",
    torch_order=(2, 0, 1, 3),
    keep_gate="f",
    keep_bias=KeepBias("b", "0"),
    sums={"dh": ("dh_out", "dh_future"), "dc": ("dc_h", "dc_future")},
)
