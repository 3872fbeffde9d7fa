"""The classic mistakes in the book's GRU. Several are PyTorch's way of writing one."""

from collections.abc import Callable, Iterator
from itertools import permutations

import numpy as np

from lstmgui.cellcheck.mistakes.cells import (
    JOINED_OTHERWISE,
    NO_SLOPE,
    OTHER_ORDER,
    WRONG_SLOPE,
    sigmoid_slopes,
)
from lstmgui.cellcheck.mistakes.mistake import ClassicMistake, variants
from lstmgui.cellcheck.textbook import Lines
from lstmgui.i18n import mark
from lstmgui.nn.description import Values
from lstmgui.nn.functions import Array, sigmoid

ORDER = "zrg"  # g is the candidate, the book's h̃


def in_gru() -> Iterator[ClassicMistake]:
    yield from _forward()
    yield from _backward()
    for gates in ("zr", "z", "r"):
        yield from sigmoid_slopes(gates, lambda s, gate: np.log(s[gate] / (1 - s[gate])))
    for order in list(permutations(ORDER))[1:]:
        yield from _gate_orders("".join(order))


def _forward() -> Iterator[ClassicMistake]:
    yield ClassicMistake(
        "no-bias",
        mark("The bias is left out. Each of z, r and h̃ adds its own block of b."),
        {"ax": lambda s: s.ax - s.b},
    )
    yield ClassicMistake(
        "z-keeps",
        mark(
            "z and 1 − z have changed places, as in PyTorch. In the book z lets the candidate in: "
            "h_next = (1 − z) ⊙ h_prev + z ⊙ h̃."
        ),
        {
            "h": lambda s: s.z * s.h_prev + (1 - s.z) * s.g,
            "dg": lambda s: s.dh * (1 - s.z),
            "dz": lambda s: -s.dz,
            "dh_kept": lambda s: s.dh * s.z,
        },
    )
    yield ClassicMistake(
        "reset-after",
        mark(
            "The reset gate acts after the matrix, as in PyTorch. In the book it acts before: "
            "h̃ = tanh(x·Wx + (r ⊙ h_prev)·Wh + b)."
        ),
        {
            "a_g": lambda s: s.ax_g + s.r * (s.h_prev @ s.Wh_g),
            "dr": lambda s: s.da_g * (s.h_prev @ s.Wh_g),
            "dWh_g": lambda s: s.h_prev.T @ (s.da_g * s.r),
            "dh_reset": lambda s: (s.da_g * s.r) @ s.Wh_g.T,
        },
    )
    yield from variants(
        mark("The candidate must be h̃ = tanh(x·Wx + (r ⊙ h_prev)·Wh + b), with both tanh and r."),
        "candidate",
        {"a_g": lambda s: s.ax_g + s.h_prev @ s.Wh_g},
        {"g": lambda s: sigmoid(s.a_g)},
    )


def _backward() -> Iterator[ClassicMistake]:
    yield from variants(
        mark(
            "dh_prev lacks a part. h_prev was used four times, so four gradients add: "
            "through 1 − z, through r ⊙ h_prev, and into each of the gates z and r."
        ),
        "dh_prev-part",
        {"dh_kept": lambda s: 0},
        {"dh_reset": lambda s: 0},
        {"dh_reset": lambda s: s.da_g @ s.Wh_g.T},
        {"dh_gates": lambda s: 0},
        {"dh_gates": lambda s: s.da_z @ s.Wh_z.T},
        {"dh_gates": lambda s: s.da_r @ s.Wh_r.T},
        {"dh_prev": lambda s: s.da_r @ s.Wh_r.T},
    )
    yield from variants(
        mark("dz must be dh_next ⊙ (h̃ − h_prev): z was used twice, once as 1 − z."),
        "dz",
        {"dz": lambda s: s.dh * s.g},
        {"dz": lambda s: -s.dz},
        {"dz": lambda s: s.dh * (s.g + s.h_prev)},
    )
    yield ClassicMistake(
        "dWh-without-r",
        mark("The candidate's block of Wh was fed r ⊙ h_prev, so its gradient uses that, not h_prev."),
        {"dWh_g": lambda s: s.h_prev.T @ s.da_g},
    )
    line = {"line": "da_h̃ = dh̃ ⊙ (1 − h̃²)"}
    yield ClassicMistake("no-tanh-derivative", NO_SLOPE, {"da_g": lambda s: s.dg}, line)
    wrong_slopes: list[Lines] = [
        {"da_g": lambda s: s.dg * (1 - s.g)},
        {"da_g": lambda s: s.dg * s.g * (1 - s.g)},
        {"da_g": lambda s: s.dg * (1 - np.tanh(s.g) ** 2)},
    ]
    yield from (ClassicMistake("tanh-derivative", WRONG_SLOPE, lines, line) for lines in wrong_slopes)


def _gate_orders(order: str) -> Iterator[ClassicMistake]:
    def cut(whole: str, gate: str) -> Callable[[Values], Array]:
        return lambda s: np.hsplit(s[whole], 3)[order.index(gate)]

    def joined(name: str) -> Callable[[Values], Array]:
        return lambda s: np.hstack([s[f"{name}_{gate}"] for gate in order])

    values = {"order": ", ".join(order).replace("g", "h̃"), "book": "z, r, h̃"}
    cuts = {f"{whole}_{gate}": cut(whole, gate) for whole in ("ax", "Wh") for gate in ORDER}
    joins = {"da_blocks": joined("da"), "dWh_blocks": joined("dWh")}
    yield ClassicMistake("gate-order", OTHER_ORDER, cuts | joins, values)
    yield ClassicMistake("gradient-order", JOINED_OTHERWISE, {"da": joined("da")}, values)
