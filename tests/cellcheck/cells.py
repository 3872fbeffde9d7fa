"""Learners' files, and a way to check them without starting a process."""

import json
import re
import sys
from pathlib import Path
from types import ModuleType
from unittest import mock

from lstmgui.cellcheck import book_imports
from lstmgui.cellcheck.examination import Examination
from lstmgui.cellcheck.judging import judge
from lstmgui.cellcheck.source import read_source
from lstmgui.locations import resource

FIXTURES = Path(__file__).parent / "fixtures"
BOOK_STYLE = (FIXTURES / "book_style.py").read_text("utf-8")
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
    "gru": _WEIGHTS
    | {
        "z": "sigmoid(x @ Wxz + h_prev @ Whz + bz)",
        "r": "sigmoid(x @ Wxr + h_prev @ Whr + br)",
        "h_hat": "np.tanh(x @ Wxh + (r * h_prev) @ Whh + bh)",
        "h_next": "(1 - z) * h_prev + z * h_hat",
        "da_h": "dh_next * z * (1 - h_hat**2)",
        "drh": "da_h @ Whh.T",
        "da_z": "dh_next * (h_hat - h_prev) * z * (1 - z)",
        "da_r": "drh * h_prev * r * (1 - r)",
        "da": "np.hstack((da_z, da_r, da_h))",
        "dWh": "np.hstack((h_prev.T @ da_z, h_prev.T @ da_r, (r * h_prev).T @ da_h))",
        "dh_prev": "dh_next * (1 - z) + drh * r + da_z @ Whz.T + da_r @ Whr.T",
    },
}
_LOOP = {
    "hs[:, t]": "self.h",
    "times": "reversed(range(T))",
    "dxs[:, t]": "dx",
    "totals[k]": "totals[k] + share",
}
ANSWERS["time_lstm"] = _LOOP | {
    "self.h": "np.zeros((N, H))",
    "self.c": "np.zeros((N, H))",
    "self.h, self.c": "layer.forward(xs[:, t], self.h, self.c)",
    "dh, dc": "0, 0",
    "dx, dh, dc": "layer.backward(dhs[:, t] + dh, dc)",
}
ANSWERS["time_rnn"] = _LOOP | {
    "self.h": "np.zeros((N, H))",
    "hs[:, t]": "layer.forward(xs[:, t], self.h)",
    "dh": "0",
    "dx, dh": "layer.backward(dhs[:, t] + dh)",
}


def filled(cell="lstm", **lines):
    answers = ANSWERS[cell] | lines
    starter = resource("cells", f"{cell}.py").read_text(encoding="utf-8")
    return re.sub(r"(?m)^( +)([^=\n]+) = \.\.\..*", lambda m: f"{m[1]}{m[2]} = {answers[m[2]]}", starter)


def line_of(source, text):
    return next(number for number, line in enumerate(source.splitlines(), 1) if text in line)


def book_style(*names):
    """A file with these classes of book_style.py."""
    head, *classes = re.split(r"(?m)^(?=class )", BOOK_STYLE)
    return head + "".join(each for each in classes if re.match(r"class (\w+)", each)[1] in names)


def edited(source, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in source, old
        source = source.replace(old, new)
    return source


def notebook(*cells):
    """A cell that starts with # is one of text."""
    kinds = ("markdown" if cell.startswith("# ") else "code" for cell in cells)
    listed = [
        {"cell_type": k, "source": c.splitlines(True), "outputs": []}
        for k, c in zip(kinds, cells, strict=True)
    ]
    return json.dumps({"cells": listed, "metadata": {}, "nbformat": 4})


def check_here(path, text):
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    source, module = read_source(path), ModuleType("your_cell")
    try:
        with (
            mock.patch.object(sys, "meta_path", list(sys.meta_path)),
            mock.patch.object(sys, "path", list(sys.path)),
        ):
            book_imports.install()
            sys.modules["your_cell"] = module
            verdict = judge(source, list(Examination(source).events(module)), 10)
    finally:
        for name in [name for name in sys.modules if name.partition(".")[0] in ("common", "your_cell")]:
            del sys.modules[name]
    json.dumps(verdict.as_json(), allow_nan=False)
    return verdict
