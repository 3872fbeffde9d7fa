"""The GRU cell in PyTorch's form: the reset gate acts after the recurrent matrix, which has its own bias."""

import numpy as np

from lstmgui.nn.cells import common
from lstmgui.nn.cells.cell import Cell, Gate
from lstmgui.nn.cells.diagram import Diagram, Node, Wire
from lstmgui.nn.description import Procedure, Quantity, Values
from lstmgui.nn.functions import sigmoid


def forward(s: Values) -> None:
    H = s.H
    s.ax = s.x @ s.Wx + s.b
    s.ah = s.h_prev @ s.Wh + s.bh
    s.r = sigmoid(s.ax[:, :H] + s.ah[:, :H])
    s.z = sigmoid(s.ax[:, H : 2 * H] + s.ah[:, H : 2 * H])
    s.n = np.tanh(s.ax[:, 2 * H :] + s.r * s.ah[:, 2 * H :])
    s.h = s.z * s.h_prev + (1 - s.z) * s.n


def backward(s: Values) -> None:
    H = s.H
    s.dh = s.dh_out + s.dh_future
    s.dz = s.dh * (s.h_prev - s.n)
    s.dn = s.dh * (1 - s.z)
    s.da_n = s.dn * (1 - s.n**2)
    s.dr = s.da_n * s.ah[:, 2 * H :]
    s.da_z = s.dz * s.z * (1 - s.z)
    s.da_r = s.dr * s.r * (1 - s.r)
    s.dax = np.hstack((s.da_r, s.da_z, s.da_n))
    s.dah = np.hstack((s.da_r, s.da_z, s.da_n * s.r))
    s.dWx = s.x.T @ s.dax
    s.dWh = s.h_prev.T @ s.dah
    s.db = s.dax.sum(axis=0)
    s.dbh = s.dah.sum(axis=0)
    s.dx = s.dax @ s.Wx.T
    s.dh_prev = s.dh * s.z + s.dah @ s.Wh.T


FORWARD = (
    Quantity(
        "ax",
        "N 3H",
        title="The input's part",
        why="The token goes through one matrix, with a block of columns each for r, z and n.",
    ),
    Quantity(
        "ah",
        "N 3H",
        title="The memory's part",
        why="The last hidden state goes through its own matrix. It is kept apart from the input's part "
        "so that the reset gate can turn it down.",
    ),
    Quantity(
        "r",
        "N H",
        title="Reset gate",
        why="How much of the past the candidate may look at: 0 makes it start afresh.",
    ),
    Quantity(
        "z",
        "N H",
        title="Update gate",
        why="How much of the old state each unit keeps. It does the work of an LSTM's forget gate, "
        "and 1 − z that of its input gate.",
    ),
    Quantity(
        "n",
        "N H",
        title="Candidate",
        why="The new state that this step proposes, from the token and from what the reset gate lets by.",
    ),
    Quantity(
        "h",
        "N H",
        title="Hidden state",
        why="A blend of the old state and the candidate. A GRU has no separate memory cell.",
    ),
)
BACKWARD = (
    common.DH,
    Quantity(
        "dz",
        "N H",
        title="Gradient of the update gate",
        why="Raising z trades candidate for old state, so it matters as far as the two differ.",
    ),
    Quantity(
        "dn",
        "N H",
        title="Gradient of the candidate",
        why="The candidate matters only as far as the blend let it in.",
    ),
    Quantity(
        "da_n",
        "N H",
        title="Back through n's tanh",
        why="The slope of tanh is 1 minus its output squared: 1 in the middle, near 0 at either end.",
    ),
    Quantity(
        "dr",
        "N H",
        title="Gradient of the reset gate",
        why="r multiplied the memory's part of the candidate, so its gradient is that part times da_n.",
    ),
    Quantity(
        "da_z",
        "N H",
        title="Back through z's sigmoid",
        why="The sigmoid's slope is at most 0.25, when the gate is half open.",
    ),
    Quantity(
        "da_r",
        "N H",
        title="Back through r's sigmoid",
        why="The sigmoid's slope is at most 0.25, when the gate is half open.",
    ),
    Quantity(
        "dax",
        "N 3H",
        title="Gradient of the input's part",
        why="The three gradients are joined in the order in which the blocks were cut: r, z, n.",
    ),
    Quantity(
        "dah",
        "N 3H",
        title="Gradient of the memory's part",
        why="The same three gradients, but the candidate's passes through the reset gate on its way.",
    ),
    *common.weight_gradients("3H"),
    Quantity(
        "dbh",
        "3H",
        title="This step's share of dbh",
        why="The bias was added to every row, so its gradient is the sum over the rows.",
    ),
    common.DX,
    Quantity(
        "dh_prev",
        "N H",
        title="Gradient for the previous h",
        why="Two ways lead back. The first is one multiplication by z, like an LSTM's path through c; "
        "the second goes through Wh, like an RNN's.",
    ),
)
DIAGRAM = Diagram(
    nodes=(
        Node(
            "x·Wx + b,   h_prev·Wh + bh",
            (345, 275),
            ("ax", "ah", "dax", "dah", "dWx", "dWh", "db", "dbh", "dx"),
            width=430,
        ),
        Node("", (108, 76), ("dh_prev",)),
        Node("σ", (170, 205), ("z", "da_z"), width=44),
        Node("σ", (290, 205), ("r", "da_r"), width=44),
        Node("⊙", (410, 205), ("n", "dr")),
        Node("+", (530, 205), ("n",)),
        Node("tanh", (530, 164), ("n", "da_n"), width=48),
        Node("⊙", (170, 76), ("h", "dz", "dh_prev")),
        Node("", (170, 122), ("dz",)),
        Node("1 −", (350, 122), ("h", "dz"), width=44),
        Node("⊙", (530, 122), ("h", "dn", "dz")),
        Node("+", (530, 76), ("h",)),
        Node("", (652, 76), ("dh",)),
    ),
    wires=(
        Wire(((0, 76), (108, 76)), "h_prev", "dh_prev", (50, 76)),
        Wire(((108, 76), (158, 76)), "h_prev", "dh * z"),
        Wire(((108, 76), (108, 275), (130, 275)), "h_prev", "dah @ Wh.T"),
        Wire(((345, 330), (345, 289)), "x", "dx", (345, 313), "right"),
        Wire(((170, 261), (170, 219)), "ax[:, H:2*H] + ah[:, H:2*H]", "da_z", (170, 240), "right", "a_z"),
        Wire(((290, 261), (290, 219)), "ax[:, :H] + ah[:, :H]", "da_r", (290, 240), "right", "a_r"),
        Wire(((410, 261), (410, 217)), "ah[:, 2*H:]", "dah[:, 2*H:]", (410, 240), "right", "ah_n", "dah_n"),
        Wire(((530, 261), (530, 217)), "ax[:, 2*H:]", "da_n", (530, 240), "right", "ax_n"),
        Wire(((312, 205), (398, 205)), "r", "dr", (312, 178), "right"),
        Wire(((422, 205), (518, 205)), "r * ah[:, 2*H:]", "da_n"),
        Wire(((530, 193), (530, 178)), "ax[:, 2*H:] + r * ah[:, 2*H:]", "da_n"),
        Wire(((530, 150), (530, 134)), "n", "dn", (552, 142), "right"),
        Wire(((170, 191), (170, 122)), "z", "dz", (170, 156), "right"),
        Wire(((170, 122), (170, 88)), "z", "dh * h_prev"),
        Wire(((170, 122), (328, 122)), "z", "-dh * n"),
        Wire(((372, 122), (518, 122)), "1 - z", "dh * n"),
        Wire(((530, 110), (530, 88)), "(1 - z) * n", "dh"),
        Wire(((182, 76), (518, 76)), "z * h_prev", "dh", (350, 76)),
        Wire(((542, 76), (652, 76)), "h", "dh", (597, 76)),
        Wire(((652, 76), (652, 0)), "h", "dh_out", (652, 24), "right"),
        Wire(((652, 76), (780, 76)), "h", "dh_future", (722, 76)),
    ),
)

GRU = Cell(
    name="gru",
    title="GRU",
    forward=Procedure(forward, FORWARD),
    backward=Procedure(backward, BACKWARD),
    weights=(*common.weights("3H"), Quantity("bh", "3H", title="Recurrent bias")),
    states=("h",),
    gates=(
        Gate("r", low=0, gradient_before="da_r", colour=2),
        Gate("z", low=0, gradient_before="da_z", colour=0),
        Gate("n", low=-1, gradient_before="da_n", colour=1),
    ),
    diagram=DIAGRAM,
    torch_module="GRU",
    torch_order=(0, 1, 2),
    keep_gate="z",
    sums={"dh": ("dh_out", "dh_future")},
)
