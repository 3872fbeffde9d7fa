"""Networks of other shapes, to hold the interpreter, the engine and the stepper to their generality."""

import ast

import numpy as np

from lstmgui.nn.cells import Definition, cell_of
from lstmgui.nn.description import Layer, Listing, Procedure, Quantity
from lstmgui.nn.expressions import compute
from lstmgui.nn.layers import COUNTED
from lstmgui.nn.network import BATCH, Block, Link, Network, Phase


def written(*lines):
    """A procedure from lines of `name = expression  # shape`."""
    parsed = [(ast.parse(line).body[0], line.partition("#")[2].strip()) for line in lines]

    def run(s):
        for statement, _ in parsed:
            setattr(s, statement.targets[0].id, compute(statement.value, s.__getitem__))

    computes = tuple(Quantity(statement.targets[0].id, shape, "A line") for statement, shape in parsed)
    return Procedure(run, computes, Listing("written", 1, lines))


LINEAR_OUTPUT = Layer(
    name="linear",
    title="Linear",
    forward=written("y = h @ W_out + b_out  # N D", "loss = ((y - target) ** 2).sum(axis=1)  # N"),
    backward=written(
        "dy = 2 * (y - target) * counted[:, None] / count  # N D", "dh_out = dy @ W_out.T  # N H"
    ),
    shares=written("dW_out = h.T @ dy  # H D", "db_out = dy.sum(axis=0)  # D"),
    weights=(Quantity("W_out", "H D", "Weights"), Quantity("b_out", "D", "Bias")),
    inputs={"h": "dh_out"},
    data=(Quantity("target", "N D", "Target"), COUNTED),
    prediction="y",
)
# Other states and weights than any built-in cell's, and one product over [x, h_prev].
LEAKY = cell_of(
    Definition(
        "Leaky",
        ("h", "m"),
        (("U", "E+H H"), ("leak", "H")),
        "xh = hstack((x, h_prev))\nu = relu(xh @ U)\nm = leak * m_prev + u\nh = tanh(m)",
    )
)
_SCORING = {"target": Link(BATCH, "ts"), "counted": Link(BATCH, "counted")}


def forecaster(specification):
    cell = Block("cell.0", specification.cell_layer, {"x": Link(BATCH, "xs")}, dimensions={"E": "D"})
    return Network((Phase((cell, Block("affine", LINEAR_OUTPUT, {"h": Link("cell.0", "h")} | _SCORING))),))


OTHER_NETWORKS = {"forecaster": forecaster}
D = 2


def reshaped(batch, network, random):
    """A batch of tokens, made into one that the network reads."""
    N, T = batch.xs.shape
    if network == "forecaster":
        return batch.with_arrays(dict(zip(("xs", "ts"), random.standard_normal((2, N, T, D)), strict=True)))
    if network == "seq2seq":
        questions = np.hstack((batch.ts, batch.xs))[:, : T + 2]
        S = questions.shape[1]
        read = np.arange(S) < random.integers(1, S + 1, (N, 1))
        return batch.with_arrays({"xs": questions, "ys": batch.xs, "read": read})
    return batch
