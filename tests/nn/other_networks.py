"""A cell and batches of other shapes, which hold the interpreter, engine and stepper to their generality."""

import numpy as np

from lstmgui.equations.cells import cell_from
from lstmgui.equations.definition import Definition
from lstmgui.nn.batch import Batch

# Other states and weights than any built-in cell's, and one product over [x, h_prev].
LEAKY = cell_from(
    Definition(
        "Leaky",
        ("h", "m"),
        (("U", "E+H H"), ("leak", "H")),
        "xh = hstack((x, h_prev))\nu = relu(xh @ U)\nm = leak * m_prev + u\nh = tanh(m)",
    )
)
D = 2
C = 3


def reshaped(batch, specification, random):
    """A batch of tokens, made into one that the network reads."""
    N, T = batch.xs.shape
    network = specification.network
    if network == "classifier":
        xs = batch.xs if specification.embedding else random.standard_normal((N, T, D))
        read = np.arange(T) < np.resize([T, 1, (T + 1) // 2], (N, 1))
        return Batch(xs, batch.ts[:, :1] % C, None, {"read": read})
    if network == "series":
        return batch.with_arrays(
            {"xs": random.standard_normal((N, T, D)), "ts": random.standard_normal((N, T, 1))}
        )
    if network == "seq2seq":
        questions = np.hstack((batch.ts, batch.xs))[:, : T + 2]
        S = questions.shape[1]
        read = np.arange(S) < random.integers(1, S + 1, (N, 1))
        return batch.with_arrays({"xs": questions, "ys": batch.xs, "read": read})
    return batch
