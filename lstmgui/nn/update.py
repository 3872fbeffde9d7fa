"""The textbook clip and optimisers, for one weight tensor W at a time."""

from dataclasses import dataclass, field, replace

import numpy as np

from lstmgui.nn.description import Procedure, Quantity, Values, describes
from lstmgui.nn.functions import Array, length


@dataclass
class Moments:
    """What Adam remembers for each weight, after `steps` updates. Empty until its first, and for SGD."""

    steps: int = 0
    m: dict[str, Array] = field(default_factory=dict)
    v: dict[str, Array] = field(default_factory=dict)


@describes(
    Quantity(
        "size",
        "",
        title="Length of one gradient",
        why="The gradient of one weight tensor, measured as if it were a single long vector.",
    )
)
def measure(s: Values) -> None:
    s.size = length(s.grad)


@describes(
    Quantity(
        "norm",
        "",
        title="Length of all gradients",
        why="The gradients of all the weights are measured together, so that clipping keeps their direction.",
    ),
    Quantity(
        "scale",
        "",
        title="Clipping factor",
        why="A gradient that is longer than the limit is shortened to it. A shorter one is left alone.",
    ),
)
def limit(s: Values) -> None:
    s.norm = length(s.sizes)
    s.scale = s.limit / s.norm if s.norm > s.limit else 1.0


@describes(
    Quantity(
        "clipped",
        "*",
        title="Clip",
        why="Every gradient is multiplied by the same factor: the step gets shorter but points the same way.",
    )
)
def clip(s: Values) -> None:
    s.clipped = s.grad * s.scale


_UPDATED = Quantity(
    "W_new",
    "*",
    title="Update",
    why="The only moment at which the model learns. The next batch runs with these weights.",
)


@describes(
    Quantity(
        "change",
        "*",
        title="SGD's step",
        why="The gradient points uphill, so go the other way, by the learning rate times its size.",
    ),
    _UPDATED,
)
def sgd(s: Values) -> None:
    s.change = -s.lr * s.clipped
    s.W_new = s.W + s.change


@describes(
    Quantity(
        "m",
        "*",
        title="Adam's mean gradient",
        why="A running mean of about the last ten gradients, so that one odd batch does not steer alone.",
    ),
    Quantity(
        "v",
        "*",
        title="Adam's mean square",
        why="A slow running mean of the squared gradient: how large this weight's gradient usually is.",
    ),
    Quantity(
        "change",
        "*",
        title="Adam's step",
        why="The mean gradient over its usual size, so every weight moves at about the learning rate. "
        "The terms with k make up for m and v having started at 0.",
    ),
    _UPDATED,
)
def adam(s: Values) -> None:
    s.m = 0.9 * s.m_prev + 0.1 * s.clipped
    s.v = 0.999 * s.v_prev + 0.001 * s.clipped**2
    s.change = -s.lr * (s.m / (1 - 0.9**s.k)) / (np.sqrt(s.v / (1 - 0.999**s.k)) + 1e-8)
    s.W_new = s.W + s.change


@describes(
    *adam.computes[:2],
    replace(
        adam.computes[2],
        why="The mean gradient over its usual size, as the book writes it. Its larger constant below the "
        "line holds back the weights whose gradient is tiny, most of all in the first updates.",
    ),
    _UPDATED,
)
def book_adam(s: Values) -> None:
    s.m = 0.9 * s.m_prev + 0.1 * s.clipped
    s.v = 0.999 * s.v_prev + 0.001 * s.clipped**2
    s.change = -s.lr * (1 - 0.999**s.k) ** 0.5 / (1 - 0.9**s.k) * s.m / (np.sqrt(s.v) + 1e-7)
    s.W_new = s.W + s.change


OPTIMIZERS: dict[str, Procedure] = {"adam": adam, "book-adam": book_adam, "sgd": sgd}
