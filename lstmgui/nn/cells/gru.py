"""The GRU cell in PyTorch's form: the reset gate acts after the recurrent matrix, which has its own bias."""

import numpy as np

from lstmgui.nn.cells import common
from lstmgui.nn.cells.cell import Cell, Gate, KeepBias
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
        why="The input goes through one matrix, with a block of columns each for r, z and n.",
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
        why="The new state that this step proposes, from the input and from what the reset gate lets by.",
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
            (345, 278),
            ("ax", "ah", "dax", "dah", "dWx", "dWh", "db", "dbh", "dx"),
            width=430,
        ),
        Node("", (90, 50), ("dh_prev",)),
        Node("σ", (170, 218), ("z", "da_z")),
        Node("σ", (295, 218), ("r", "da_r")),
        Node("⊙", (410, 218), ("n", "dr")),
        Node("+", (500, 176), ("n",)),
        Node("tanh", (615, 176), ("n", "da_n")),
        Node("⊙", (170, 50), ("h", "dz", "dh_prev")),
        Node("", (170, 112), ("dz",)),
        Node("1 −", (295, 112), ("h", "dz")),
        Node("⊙", (615, 112), ("h", "dn", "dz")),
        Node("+", (615, 50), ("h",)),
        Node("", (685, 50), ("dh",)),
    ),
    wires=(
        Wire(((0, 50), (90, 50)), "h_prev", "dh_prev"),
        Wire(((90, 50), (170, 50)), "h_prev", "dh * z"),
        Wire(((90, 50), (90, 278), (140, 278)), "h_prev", "dah @ Wh.T"),
        Wire(((345, 330), (345, 278)), "x", "dx"),
        Wire(((170, 278), (170, 218)), "ax[:, H:2*H] + ah[:, H:2*H]", "da_z", "a_z"),
        Wire(((295, 278), (295, 218)), "ax[:, :H] + ah[:, :H]", "da_r", "a_r"),
        Wire(((410, 278), (410, 218)), "ah[:, 2*H:]", "dah[:, 2*H:]", "ah_n", "dah_n"),
        Wire(((500, 278), (500, 176)), "ax[:, 2*H:]", "da_n", "ax_n"),
        Wire(((295, 218), (410, 218)), "r", "dr"),
        Wire(((410, 218), (410, 176), (500, 176)), "r * ah[:, 2*H:]", "da_n"),
        Wire(((500, 176), (615, 176)), "ax[:, 2*H:] + r * ah[:, 2*H:]", "da_n"),
        Wire(((615, 176), (615, 112)), "n", "dn"),
        Wire(((170, 218), (170, 112)), "z", "dz"),
        Wire(((170, 112), (170, 50)), "z", "dh * h_prev"),
        Wire(((170, 112), (295, 112)), "z", "-dh * n"),
        Wire(((295, 112), (615, 112)), "1 - z", "dh * n"),
        Wire(((615, 112), (615, 50)), "(1 - z) * n", "dh"),
        Wire(((170, 50), (615, 50)), "z * h_prev", "dh"),
        Wire(((615, 50), (685, 50)), "h", "dh"),
        Wire(((685, 50), (685, 0)), "h", "dh_out"),
        Wire(((685, 50), (780, 50)), "h", "dh_future"),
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
        Gate("r", low=0, gradient_before="da_r", colour=2, title="reset"),
        Gate("z", low=0, gradient_before="da_z", colour=0, title="update"),
        Gate("n", low=-1, gradient_before="da_n", colour=1, title="candidate"),
    ),
    draw=lambda: DIAGRAM,
    torch_module="GRU",
    torch_order=(0, 1, 2),
    keep_gate="z",
    keep_bias=KeepBias("b", "H"),
    sums={"dh": ("dh_out", "dh_future")},
)
