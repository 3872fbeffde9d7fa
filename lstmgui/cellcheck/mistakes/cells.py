"""The classic mistakes within one timestep."""

from collections.abc import Callable, Iterator
from itertools import permutations

import numpy as np

from lstmgui.cellcheck.functions import BOOK_ORDER, reordered
from lstmgui.cellcheck.mistakes.mistake import ClassicMistake, variants
from lstmgui.cellcheck.textbook import Lines
from lstmgui.i18n import mark
from lstmgui.nn.description import Values
from lstmgui.nn.functions import Array, sigmoid

OTHER_ORDER = mark(
    "Your cell cuts its weights in the order {order}; the book's order is {book}. Any order can learn, "
    "but weights made for one are wrong in another."
)
JOINED_OTHERWISE = mark(
    "The gates' gradients are joined as {order}. Join them in the order that the weights were cut: {book}."
)


def _block(s: Values, gate: str) -> Array:
    return np.hsplit(s.a, 4)["fgio".index(gate)]


def in_pre_activation() -> Iterator[ClassicMistake]:
    yield from variants(
        mark("The bias is left out. The pre-activation is a = x·Wx + h_prev·Wh + b."),
        "no-bias",
        {"a": lambda s: s.a - s.b},
    )
    yield from variants(
        mark("h_prev·Wh is left out of a, so the cell cannot see its last hidden state."),
        "no-recurrence",
        {"a": lambda s: s.x @ s.Wx + s.b},
    )
    yield from variants(
        mark("dWh is transposed. It is h_prev.T·da, in that order."),
        "dWh-transposed",
        {"dWh": lambda s: s.dWh.T},
    )


def in_weight_gradients() -> Iterator[ClassicMistake]:
    yield from variants(
        mark("dWh uses h_next, but it was h_prev that went into Wh: dWh = h_prev.T·da."),
        "dWh-from-h_next",
        {"dWh": lambda s: s.h.T @ s.da},
    )
    yield from variants(
        mark("db is a mean over the rows, but must be their sum: the same b was added to every row."),
        "db-mean",
        {"db": lambda s: s.da.mean(axis=0)},
    )
    yield from variants(
        mark(
            "db must add up the rows, and only the rows: the same b was added to each. db = da.sum(axis=0)."
        ),
        "db-axis",
        {"db": lambda s: s.da},
        {"db": lambda s: s.da[0]},
        {"db": lambda s: s.da.sum(axis=1)},
        {"db": lambda s: np.asarray(s.da.sum())},
        {"db": lambda s: np.full_like(s.db, s.da.sum())},
    )
    yield from variants(
        mark("The weight gradients are divided by N. The loss has already taken that mean; here rows add."),
        "divided-by-N",
        {"dWx": lambda s: s.dWx / s.N, "dWh": lambda s: s.dWh / s.N, "db": lambda s: s.db / s.N},
    )
    yield from variants(
        mark("grads is still all zeros. Store each gradient in it, as in self.grads[0][...] = dWx."),
        "grads-not-stored",
        {"dWx": lambda s: 0 * s.dWx, "dWh": lambda s: 0 * s.dWh, "db": lambda s: 0 * s.db},
    )


NO_SLOPE = mark("The derivative of tanh is missing. The line is {line}.")
WRONG_SLOPE = mark("The derivative of tanh is wrong: it is 1 minus the square of tanh's output, so {line}.")


def in_rnn() -> Iterator[ClassicMistake]:
    line = {"line": "da = dh_next ⊙ (1 − h_next²)"}
    yield ClassicMistake("no-tanh-derivative", NO_SLOPE, {"da": lambda s: s.dh}, line)
    wrong_slopes: list[Lines] = [
        {"da": lambda s: s.dh * (1 - s.h)},
        {"da": lambda s: s.dh * (1 - s.h) ** 2},
        {"da": lambda s: s.dh * s.h * (1 - s.h)},
        {"da": lambda s: s.dh * (1 - np.tanh(s.h) ** 2)},
        {"da": lambda s: s.dh * (1 - s.h_prev**2)},
        {"da": lambda s: s.dh * (1 - s.a**2)},
    ]
    yield from (ClassicMistake("tanh-derivative", WRONG_SLOPE, lines, line) for lines in wrong_slopes)
    yield from variants(
        mark("The hidden state must go through tanh: h_next = tanh(a)."),
        "activation",
        {"h": lambda s: s.a},
        {"h": lambda s: sigmoid(s.a)},
    )
    yield from variants(
        mark("Wh is not transposed on the way back. It is square, so no error shows: dh_prev = da·Wh.T."),
        "Wh-not-transposed",
        {"dh_prev": lambda s: s.da @ s.Wh},
    )


def in_lstm() -> Iterator[ClassicMistake]:
    yield from variants(
        mark(
            "dc_prev is df ⊙ f, but must be dc ⊙ f. In f ⊙ c_prev, each factor's gradient is dc times the "
            "other factor. Training still seems to work with this mistake, which makes it hard to notice."
        ),
        "df-for-dc",
        {"dc_prev": lambda s: s.df * s.f},
        {"dc_prev": lambda s: s.df * s.f * (1 - s.f) * s.f},
    )
    yield from variants(
        mark("dc_prev must be dc ⊙ f, where dc is the whole sum: dc_next and what arrives through h."),
        "dc_prev",
        {"dc_prev": lambda s: s.dc},
        {"dc_prev": lambda s: s.dc_future * s.f},
        {"dc_prev": lambda s: s.dc_h * s.f},
    )
    yield from variants(
        mark(
            "dc_next is dropped. c is used by this step's h and by the next step, so two gradients add: "
            "dc = dc_next + dh_next ⊙ o ⊙ (1 − tanh²(c_next))."
        ),
        "dc_next-dropped",
        {"dc": lambda s: s.dc_h},
    )
    yield from variants(
        mark(
            "dc holds only dc_next. Add what arrives through h: "
            "dc = dc_next + dh_next ⊙ o ⊙ (1 − tanh²(c_next))."
        ),
        "dc_h-dropped",
        {"dc": lambda s: s.dc_future},
    )
    yield from variants(
        mark("The output gate is missing on the way from h to c: dh_next ⊙ o ⊙ (1 − tanh²(c_next))."),
        "no-output-gate",
        {"dc_h": lambda s: s.dh * (1 - np.tanh(s.c) ** 2)},
    )
    to_c = {"line": "dc = dc_next + dh_next ⊙ o ⊙ (1 − tanh²(c_next))"}
    to_g = {"line": "da_g = dg ⊙ (1 − g²)"}
    yield ClassicMistake("no-tanh-derivative", NO_SLOPE, {"dc_h": lambda s: s.dh * s.o}, to_c)
    yield ClassicMistake("no-tanh-derivative", NO_SLOPE, {"da_g": lambda s: s.dg}, to_g)
    wrong_slopes: list[Lines] = [
        {"dc_h": lambda s: s.dh * s.o * (1 - s.c**2)},
        {"dc_h": lambda s: s.dh * s.o * (1 - np.tanh(s.c))},
        {"dc_h": lambda s: s.dh * s.o * (1 - np.tanh(s.c)) ** 2},
        {"da_g": lambda s: s.dg * (1 - s.g)},
        {"da_g": lambda s: s.dg * s.g * (1 - s.g)},
        {"da_g": lambda s: s.dg * (1 - np.tanh(s.g) ** 2)},
    ]
    for lines in wrong_slopes:
        yield ClassicMistake("tanh-derivative", WRONG_SLOPE, lines, to_c if "dc_h" in lines else to_g)
    yield from variants(
        mark("df must be dc ⊙ c_prev: f multiplied the old memory, not the new one."),
        "df-from-c_next",
        {"df": lambda s: s.dc * s.c},
    )
    yield from variants(
        mark("di and dg are swapped. Each factor of g ⊙ i gets the other one: di = dc ⊙ g and dg = dc ⊙ i."),
        "di-dg-swapped",
        {"dg": lambda s: s.dc * s.g, "di": lambda s: s.dc * s.i},
    )
    yield from variants(
        mark("do must be dh_next ⊙ tanh(c_next): o multiplied tanh(c_next) to make h_next."),
        "do",
        {"do": lambda s: s.dh * s.c},
        {"do": lambda s: s.dh * np.tanh(s.c_prev)},
    )
    yield from variants(
        mark("h_next must be o ⊙ tanh(c_next): the new memory goes through tanh, then the output gate."),
        "h_next",
        {"h": lambda s: s.o * s.c},
        {"h": lambda s: s.o * np.tanh(s.c_prev)},
        {"h": lambda s: np.tanh(s.o * s.c)},
    )
    yield from variants(
        mark("g goes through the sigmoid, but needs tanh: it is content, not a gate, and may be negative."),
        "g-sigmoid",
        {"g": lambda s: sigmoid(_block(s, "g"))},
    )
    for gates in ("fio", "f", "i", "o"):
        yield from sigmoid_slopes(gates, _block)
    for order in list(permutations("fgio"))[1:]:
        yield from _gate_orders("".join(order))


def sigmoid_slopes(gates: str, before: Callable[[Values, str], Array]) -> Iterator[ClassicMistake]:
    text = mark(
        "The sigmoid's derivative is missing or wrong for {gates}. It is y ⊙ (1 − y), where y is the gate "
        "itself, already through the sigmoid: {line}."
    )
    values = {"gates": ", ".join(gates), "line": "da_y = dy ⊙ y ⊙ (1 − y)".replace("y", gates[0])}

    def wrong(slope: int, gate: str) -> Lines:
        def line(s: Values) -> Array:
            y = s[gate]
            a = before(s, gate)
            slopes = (1, 1 - y, y, 1 - y**2, sigmoid(y) * (1 - sigmoid(y)), a * (1 - a))
            return s[f"d{gate}"] * slopes[slope]

        return {f"da_{gate}": line}

    for slope in range(6):
        lines = {name: line for gate in gates for name, line in wrong(slope, gate).items()}
        yield ClassicMistake("sigmoid-derivative", text, lines, values)


def _gate_orders(order: str) -> Iterator[ClassicMistake]:
    values = {"order": ", ".join(order), "book": "f, g, i, o"}
    cut: Lines = {"a": lambda s: reordered(s.a, order, BOOK_ORDER)}
    joined: Lines = {"da": lambda s: reordered(s.da, BOOK_ORDER, order)}
    yield ClassicMistake("gate-order", OTHER_ORDER, {**cut, **joined}, values)
    yield ClassicMistake("gradient-order", JOINED_OTHERWISE, joined, values)
