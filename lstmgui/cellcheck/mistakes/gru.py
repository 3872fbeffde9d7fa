"""The classic mistakes in the book's GRU. Several are PyTorch's way of writing one."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from lstmgui.cellcheck.book_gru import ORDER, block
from lstmgui.cellcheck.mistakes.cells import (
    JOINED_OTHERWISE,
    NO_SLOPE,
    OTHER_ORDER,
    WRONG_SLOPE,
    sigmoid_slopes,
)
from lstmgui.cellcheck.mistakes.mistake import Mistake, variants
from lstmgui.cellcheck.textbook import Lines
from lstmgui.i18n import mark
from lstmgui.nn.functions import sigmoid


def in_gru() -> Iterator[Mistake]:
    yield from _forward()
    yield from _backward()
    for gates in ("zr", "z", "r"):
        yield from sigmoid_slopes(gates, lambda s, gate: np.log(s[gate] / (1 - s[gate])))
    for order in list(permutations(ORDER))[1:]:
        yield from _gate_orders("".join(order))


def _forward() -> Iterator[Mistake]:
    yield Mistake(
        "no-bias",
        mark("The bias is left out. Each of z, r and h̃ adds its own block of b."),
        {"ax": lambda s: s.ax - s.b},
    )
    yield Mistake(
        "z-keeps",
        mark(
            "z and 1 − z have changed places, as in PyTorch. In the book z lets the candidate in: "
            "h_next = (1 − z) ⊙ h_prev + z ⊙ h̃."
        ),
        {
            "h": lambda s: s.z * s.h_prev + (1 - s.z) * s.n,
            "dn": lambda s: s.dh * (1 - s.z),
            "dz": lambda s: -s.dz,
            "dh_kept": lambda s: s.dh * s.z,
        },
    )
    yield Mistake(
        "reset-after",
        mark(
            "The reset gate acts after the matrix, as in PyTorch. In the book it acts before: "
            "h̃ = tanh(x·Wx + (r ⊙ h_prev)·Wh + b)."
        ),
        {
            "a_n": lambda s: block(s, s.ax, "n") + s.r * (s.h_prev @ s.Whn),
            "dr": lambda s: s.da_n * (s.h_prev @ s.Whn),
            "dWhn": lambda s: s.h_prev.T @ (s.da_n * s.r),
            "dh_reset": lambda s: (s.da_n * s.r) @ s.Whn.T,
        },
    )
    yield from variants(
        mark("The candidate must be h̃ = tanh(x·Wx + (r ⊙ h_prev)·Wh + b), with both tanh and r."),
        "candidate",
        {"a_n": lambda s: block(s, s.ax, "n") + s.h_prev @ s.Whn},
        {"n": lambda s: sigmoid(s.a_n)},
    )


def _backward() -> Iterator[Mistake]:
    yield from variants(
        mark(
            "dh_prev lacks a part. h_prev was used four times, so four gradients add: "
            "through 1 − z, through r ⊙ h_prev, and into each of the gates z and r."
        ),
        "dh_prev-part",
        {"dh_kept": lambda s: 0},
        {"dh_reset": lambda s: 0},
        {"dh_reset": lambda s: s.da_n @ s.Whn.T},
        {"dh_gates": lambda s: 0},
        {"dh_gates": lambda s: s.da_z @ s.Whz.T},
        {"dh_gates": lambda s: s.da_r @ s.Whr.T},
        {"dh_prev": lambda s: s.da_r @ s.Whr.T},
    )
    yield from variants(
        mark("dz must be dh_next ⊙ (h̃ − h_prev): z was used twice, once as 1 − z."),
        "dz",
        {"dz": lambda s: s.dh * s.n},
        {"dz": lambda s: -s.dz},
        {"dz": lambda s: s.dh * (s.n + s.h_prev)},
    )
    yield Mistake(
        "dWh-without-r",
        mark("The candidate's block of Wh was fed r ⊙ h_prev, so its gradient uses that, not h_prev."),
        {"dWhn": lambda s: s.h_prev.T @ s.da_n},
    )
    line = {"line": "da_h̃ = dh̃ ⊙ (1 − h̃²)"}
    yield Mistake("no-tanh-derivative", NO_SLOPE, {"da_n": lambda s: s.dn}, line)
    wrong_slopes: list[Lines] = [
        {"da_n": lambda s: s.dn * (1 - s.n)},
        {"da_n": lambda s: s.dn * s.n * (1 - s.n)},
        {"da_n": lambda s: s.dn * (1 - np.tanh(s.n) ** 2)},
    ]
    yield from (Mistake("tanh-derivative", WRONG_SLOPE, lines, line) for lines in wrong_slopes)


def _gate_orders(order: str) -> Iterator[Mistake]:
    values = {"order": ", ".join(order).replace("n", "h̃"), "book": "z, r, h̃"}
    yield Mistake("gate-order", OTHER_ORDER, {"order": lambda s: order}, values)
    joined: Lines = {"da": lambda s: np.hstack([s[f"da_{gate}"] for gate in order])}
    yield Mistake("gradient-order", JOINED_OTHERWISE, joined, values)
