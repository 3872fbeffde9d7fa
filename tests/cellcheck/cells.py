"""Learners' files: the starter files, filled in."""

import re

from lstmgui.locations import resource

_WEIGHTS = {
    "a": "x @ Wx + h_prev @ Wh + b",
    "dWx": "x.T @ da",
    "dWh": "h_prev.T @ da",
    "db": "da.sum(axis=0)",
    "dx": "da @ Wx.T",
    "dh_prev": "da @ Wh.T",
}
ANSWERS = {
    "rnn": _WEIGHTS | {"h_next": "np.tanh(a)", "da": "dh_next * (1 - h_next**2)"},
    "lstm": _WEIGHTS
    | {
        "f": "sigmoid(a[:, :H])",
        "g": "np.tanh(a[:, H:2*H])",
        "i": "sigmoid(a[:, 2*H:3*H])",
        "o": "sigmoid(a[:, 3*H:])",
        "c_next": "f * c_prev + g * i",
        "h_next": "o * np.tanh(c_next)",
        "do": "dh_next * np.tanh(c_next)",
        "dc": "dc_next + dh_next * o * (1 - np.tanh(c_next)**2)",
        "df": "dc * c_prev",
        "dg": "dc * i",
        "di": "dc * g",
        "dc_prev": "dc * f",
        "da": "np.hstack((df * f * (1 - f), dg * (1 - g**2), di * i * (1 - i), do * o * (1 - o)))",
    },
}


def filled(cell="lstm", **lines):
    answers = ANSWERS[cell] | lines
    starter = resource("cells", f"{cell}.py").read_text(encoding="utf-8")
    return re.sub(r"(?m)^( +)(\w+) = \.\.\..*", lambda m: f"{m[1]}{m[2]} = {answers[m[2]]}", starter)


def line_of(source, text):
    return next(number for number, line in enumerate(source.splitlines(), 1) if text in line)
