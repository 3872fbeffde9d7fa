import json

import pytest

from lstmgui import i18n
from lstmgui.cellcheck import case, check_cell
from lstmgui.cellcheck.diagnosis import diagnose
from lstmgui.cellcheck.mistakes import catalogue
from lstmgui.errors import UserError
from tests.cellcheck.cells import filled

BOOK_HEAD = """import sys
sys.path.append('..')
from common.np import *
from common.layers import *
from common.functions import sigmoid
from common.base_model import BaseModel
class Rnnlm(BaseModel): pass
"""
SLOPES = "np.hstack((df * f * (1 - f), {}, di * i * (1 - i), {}))"
TORCH_ORDER = {
    "i": "sigmoid(a[:, :H])",
    "f": "sigmoid(a[:, H:2*H])",
    "g": "np.tanh(a[:, 2*H:3*H])",
    "da": "np.hstack((di * i * (1 - i), df * f * (1 - f), dg * (1 - g**2), do * o * (1 - o)))",
}


def bare(cell="lstm"):
    source = filled(cell)
    return source[source.index("class ") :]


@pytest.fixture
def check(tmp_path):
    def run(source):
        path = tmp_path / "私の cell.py"
        path.write_bytes(source.encode())
        verdict = check_cell(path)
        json.dumps(verdict.as_json(), allow_nan=False)
        return verdict

    return run


RIGHT = {
    "no imports": bare(),
    "the book's head": BOOK_HEAD + bare(),
    "BOM and CRLF": "\ufeff# 記憶セル\r\n" + filled().replace("\n", "\r\n"),
    "float32": filled(
        a="(x.astype('f') @ Wx.astype('f') + h_prev.astype('f') @ Wh.astype('f') + b).astype('f')"
    ),
    "grads overwritten": filled().replace("grad[...] = value", "self.grads = [dWx, dWh, db]"),
    "dc_next reused": filled(dc="dc_next; dc += dh_next * o * (1 - np.tanh(c_next)**2)"),
    "a main block": filled() + "if __name__ == '__main__':\n    input()\n",
}


@pytest.mark.parametrize("source", RIGHT.values(), ids=RIGHT)
def test_a_right_cell_passes(check, source):
    verdict = check(source)
    assert (verdict.ok, verdict.first_difference, verdict.failure) == (True, None, None)


@pytest.mark.parametrize(
    ("cell", "lines", "first", "mistakes", "operation"),
    [
        ("lstm", {"dc_prev": "df * f"}, "dc_prev", ["df-for-dc"], "dc_prev"),
        ("lstm", TORCH_ORDER, "h_next", ["gate-order"], "a"),
        ("lstm", {"dc": "dc_next + dh_next * o"}, "dx", ["no-tanh-derivative"], "dc_h"),
        ("lstm", {"dc": "dh_next * o * (1 - np.tanh(c_next)**2)"}, "dx", ["dc_next-dropped"], "dc"),
        ("lstm", {"da": SLOPES.format("dg * (1 - g**2)", "do * o")}, "dx", ["sigmoid-derivative"], "da_o"),
        ("lstm", {"db": "da.sum()"}, "db", ["db-axis"], "db"),
        (
            "lstm",
            {"dc_prev": "df * f", "da": SLOPES.format("dg", "do * o * (1 - o)")},
            "dx",
            ["no-tanh-derivative", "df-for-dc"],
            "da_g",
        ),
        ("lstm", {"dWh": "h_prev.T @ da * 1.001"}, "dWh", [], "dWh"),
        ("lstm", {"dx": "da @ Wx.T * np.nan"}, "dx", [], "dx"),
        ("rnn", {"da": "dh_next"}, "dx", ["no-tanh-derivative"], "da"),
        ("rnn", {"dh_prev": "da @ Wh"}, "dh_prev", ["Wh-not-transposed"], "dh_prev"),
    ],
)
def test_a_mistake_is_named(check, cell, lines, first, mistakes, operation):
    verdict = check(filled(cell, **lines))
    assert (verdict.ok, verdict.first_difference, verdict.failure) == (False, first, None)
    assert verdict.as_json()["cells"][0]["mistakes"] == mistakes
    assert verdict.cells[0].operation == operation
    assert verdict.cells[0].diagnosis[0] in verdict.as_text()


@pytest.mark.parametrize("cell", case.CLASSES.values(), ids=case.CLASSES)
def test_no_mistake_is_taken_for_another(cell):
    for mistake in catalogue(cell):
        assert [found.explanation for found in diagnose(cell, case.results(cell, mistake.lines))] == [
            mistake.explanation
        ]


def test_both_classes_are_checked(check):
    verdict = check(filled() + filled("rnn", db="da.mean(axis=0)"))
    assert [(cell.name, cell.ok) for cell in verdict.cells] == [("LSTM", True), ("RNN", False)]
    assert (verdict.ok, verdict.first_difference) == (False, "db")


def test_a_wrong_shape_is_a_difference(check):
    verdict = check(filled(dx="Wx @ da.T"))
    assert verdict.first_difference == "dx" and "(3, 2), but should have (2, 3)" in verdict.as_text()


def test_swapped_results_are_pointed_out(check):
    verdict = check(filled().replace("return h_next, c_next", "return c_next, h_next"))
    assert "in the place of h_next is the right c_next" in verdict.as_text()


def test_an_input_changed_in_place_is_wrong_even_with_right_results(check):
    verdict = check(filled(c_next="c_prev; c_prev = c_prev.copy(); c_next *= f; c_next += g * i"))
    assert (verdict.ok, verdict.first_difference) == (False, "c_prev")
    assert "in place" in verdict.as_text()


def test_prints_are_kept_apart_and_cut_short(check):
    verdict = check("import os\nos.write(1, b'{')\nprint('形', 'x' * 10**6)\n" + filled())
    assert verdict.ok and verdict.printed.startswith("形 xx") and len(verdict.printed) == 4000


def test_siblings_and_the_real_common_package_import(tmp_path):
    for folder in ("common", "ch06"):
        (tmp_path / folder).mkdir()
    (tmp_path / "common" / "functions.py").write_text("print('real')\nsigmoid = None\n")
    (tmp_path / "common" / "layers.py").write_text(filled("rnn"))
    (tmp_path / "ch06" / "tools.py").write_text(
        "import numpy\ndef sigmoid(a): return 1 / (1 + numpy.exp(-a))"
    )
    (tmp_path / "ch06" / "cell.py").write_text(BOOK_HEAD + "from tools import sigmoid\n" + bare())
    verdict = check_cell(tmp_path / "ch06" / "cell.py")
    assert verdict.ok and verdict.printed == "real\n"
    assert [cell.name for cell in verdict.cells] == ["LSTM"]  # the book's RNN is not theirs
    assert list(tmp_path.rglob("__pycache__")) == []


def test_a_missing_file_or_class_is_bad_input(check, tmp_path):
    with pytest.raises(UserError, match="There is no file"):
        check_cell(tmp_path / "absent.py")
    (tmp_path / "wide.py").write_text(filled(), encoding="utf-16")
    with pytest.raises(UserError, match="Save it as UTF-8"):
        check_cell(tmp_path / "wide.py")
    with pytest.raises(UserError, match="no class named LSTM or RNN"):
        check(filled().replace("class LSTM", "class MyLSTM"))


def test_it_speaks_japanese(check):
    i18n.set_language("ja")
    assert "正しくは dc ⊙ f です" in check(filled(dc_prev="df * f")).as_text()
