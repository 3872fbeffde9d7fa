"""The LSTM cell of the book's chapter 6."""

import numpy as np

from lstmgui.nn.cells import common
from lstmgui.nn.cells.cell import Cell, Gate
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
        why="The part of the memory that the output gate lets out. It goes up to predict the next token, "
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
        Node("x·Wx + h_prev·Wh + b", (302, 275), ("a", "da", "dWx", "dWh", "db", "dx", "dh_prev"), 368),
        Node("σ", (140, 205), ("f", "da_f"), width=44),
        Node("tanh", (248, 205), ("g", "da_g"), width=48),
        Node("σ", (356, 205), ("i", "da_i"), width=44),
        Node("σ", (464, 205), ("o", "da_o"), width=44),
        Node("⊙", (140, 58), ("c", "df", "dc_prev")),
        Node("⊙", (248, 124), ("c", "dg", "di")),
        Node("+", (248, 58), ("c",)),
        Node("", (580, 58), ("dc",)),
        Node("tanh", (580, 116), ("h", "dc_h"), width=48),
        Node("⊙", (580, 168), ("h", "do", "dc_h")),
        Node("", (668, 275), ("dh",)),
    ),
    wires=(
        Wire(((0, 58), (128, 58)), "c_prev", "dc_prev", (50, 58)),
        Wire(((0, 275), (118, 275)), "h_prev", "dh_prev", (52, 275)),
        Wire(((302, 330), (302, 289)), "x", "dx", (302, 313), "right"),
        Wire(((140, 261), (140, 219)), "a[:, :H]", "da_f", (140, 240), "right", "a_f"),
        Wire(((248, 261), (248, 219)), "a[:, H:2*H]", "da_g", (248, 240), "right", "a_g"),
        Wire(((356, 261), (356, 219)), "a[:, 2*H:3*H]", "da_i", (356, 240), "right", "a_i"),
        Wire(((464, 261), (464, 219)), "a[:, 3*H:]", "da_o", (464, 240), "right", "a_o"),
        Wire(((140, 191), (140, 70)), "f", "df", (140, 164), "right"),
        Wire(((248, 191), (248, 136)), "g", "dg", (248, 164), "right"),
        Wire(((356, 191), (356, 124), (260, 124)), "i", "di", (356, 164), "right"),
        Wire(((464, 191), (464, 168), (568, 168)), "o", "do", (528, 164)),
        Wire(((152, 58), (236, 58)), "f * c_prev", "dc", (194, 58)),
        Wire(((248, 112), (248, 70)), "g * i", "dc", (248, 92), "right"),
        Wire(((260, 58), (580, 58)), "c", "dc", (410, 58)),
        Wire(((580, 58), (780, 58)), "c", "dc_future", (728, 58)),
        Wire(((580, 58), (580, 102)), "c", "dc_h", (560, 92), "left"),
        Wire(((580, 130), (580, 156)), "tanh(c)", "dh * o"),
        Wire(((580, 180), (580, 275), (668, 275)), "h", "dh", (620, 275)),
        Wire(((668, 275), (668, 0)), "h", "dh_out", (668, 150), "right"),
        Wire(((668, 275), (780, 275)), "h", "dh_future", (728, 275)),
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
        Gate("f", low=0, gradient_before="da_f", colour=0),
        Gate("g", low=-1, gradient_before="da_g", colour=1),
        Gate("i", low=0, gradient_before="da_i", colour=2),
        Gate("o", low=0, gradient_before="da_o", colour=3),
    ),
    diagram=DIAGRAM,
    torch_module="LSTM",
    torch_order=(2, 0, 1, 3),
    keep_gate="f",
    sums={"dh": ("dh_out", "dh_future"), "dc": ("dc_h", "dc_future")},
)
