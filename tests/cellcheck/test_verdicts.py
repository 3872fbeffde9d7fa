from textwrap import indent

import pytest

from lstmgui import i18n
from lstmgui.cellcheck import check_cell
from lstmgui.cellcheck.diagnosis import answers, diagnose
from lstmgui.cellcheck.forms import FORMS
from lstmgui.cellcheck.mistakes import catalogue
from lstmgui.errors import UserError
from tests.cellcheck.cells import FIXTURES, book_style, edited, filled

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


RIGHT = {
    "no imports": bare(),
    "the book's head": BOOK_HEAD + bare(),
    "BOM and CRLF": "\ufeff# 記憶セル\r\n" + filled().replace("\n", "\r\n"),
    "float32": filled(
        a="(x.astype('f') @ Wx.astype('f') + h_prev.astype('f') @ Wh.astype('f') + b).astype('f')"
    ),
    "grads overwritten": filled().replace("grad[...] = value", "self.grads = [dWx, dWh, db]"),
    "dc_next reused": filled(dc="dc_next; dc += dh_next * o * (1 - np.tanh(c_next)**2)"),
    "a comment in Shift JIS": ("# 記憶セル　の表\n" + filled()).encode("cp932"),
    "the GRU's starter": filled("gru"),
    "TimeLSTM's starter": filled("time_lstm"),
    "TimeRNN's starter": filled("time_rnn"),
    "all six": book_style(*FORMS),
    "other styles": (FIXTURES / "other_styles.py").read_text("utf-8"),
    "another name as well": filled().replace("class LSTM", "class Mine") + "LSTM = Mine\n",
    "a cell that adds to its new grads": filled().replace("grad[...] = value", "grad += value"),
    "a missing module, used outside the class": "import absent_plots.pyplot as plt, numpy as np\n"
    + filled()
    + "plt.rcParams['font.size'] = 9\nfig, ax = plt.subplots()\nfor k in range(len(ax)): ax[k].plot()\n"
    + "def draw(ax: plt.Axes): pass\nclass Canvas(plt.Figure): pass\n",
    "a main block": filled() + "if __name__ == '__main__':\n    input()\n",
}


@pytest.mark.parametrize("source", RIGHT.values(), ids=RIGHT)
def test_a_right_cell_passes(check, source):
    verdict = check(source)
    assert (verdict.ok, verdict.first_difference, verdict.failure) == (True, None, None), verdict.as_text()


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
        ("gru", {"dh_prev": "dh_next * (1 - z) + drh * r"}, "dh_prev", ["dh_prev-part"], None),
        ("gru", {"dWh": "h_prev.T @ da"}, "dWh", ["dWh-without-r"], None),
        ("gru", {"h_next": "z * h_prev + (1 - z) * h_hat"}, "h_next", ["z-keeps"], None),
    ],
)
def test_a_mistake_is_named(check, cell, lines, first, mistakes, operation):
    verdict = check(filled(cell, **lines))
    assert (verdict.ok, verdict.first_difference, verdict.failure) == (False, first, None)
    assert verdict.as_json()["cells"][0]["mistakes"] == mistakes
    assert verdict.cells[0].operation == operation
    assert verdict.cells[0].diagnosis[0] in verdict.as_text()


@pytest.mark.slow(unless={"name": "GRU"})
@pytest.mark.parametrize("name", ["LSTM", "RNN", "GRU", "TimeLSTM"])
def test_no_mistake_is_taken_for_another(name):
    form = FORMS[name]
    trials = [0, 1] if form.over_time else [0]
    for mistake in catalogue(form):
        if bool(mistake.in_loop) == form.over_time and not mistake.key.endswith("_state"):
            found = diagnose(form, dict(answers(form, trials, (mistake,))))
            assert [each.explanation for each in found] == [mistake.explanation]


def test_another_gate_order_is_told_as_just_that(check):
    verdict = check(filled(**TORCH_ORDER) + book_style("TimeLSTM"))
    assert (verdict.ok, verdict.outcome) == (False, "gate-order")
    assert [cell.headline for cell in verdict.cells] == [
        f"{name}: right, but with its gates in the order i, f, g, o." for name in ("LSTM", "TimeLSTM")
    ]
    assert "differs" not in verdict.as_text()
    swaps = ("az, ar, ah", "ar, az, ah", "Uz, Ur, Uh", "Ur, Uz, Uh", "daz, dar, dah", "dar, daz, dah")
    gru = edited(book_style("GRU"), *swaps, "T @ daz, h_prev.T @ dar", "T @ dar, h_prev.T @ daz")
    assert check(gru).cells[0].in_other_order == "r, z, h̃"


@pytest.mark.parametrize(
    "slip",
    [{"dc_prev": "df * f"}, {"db": "da.sum(0) * 1.01"}, {"db": "da[0] + da[-1]"}, {"db": "da[0] + da[1]"}],
)
def test_another_gate_order_excuses_nothing_else(check, slip):
    verdict = check(filled(**TORCH_ORDER, **slip))
    assert verdict.outcome == "wrong" and len(verdict.cells[0].diagnosis) == 2


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (edited(filled(), "H = h_prev.shape[1]", "H = 5"), "H is fixed at 5 (line 22)"),
        (edited(filled(), "H = h_prev.shape[1]", "pass") + "N, H = 20, 100\n", "H is fixed at 100"),
        (filled(db="da[0] + da[1]"), "but not with N=4, E=3, H=5"),
        (filled(dx="da @ Wx[:3].T"), "but not with N=2, E=8, H=5"),
        (filled(dx="np.squeeze(da @ Wx.T)"), "but not with N=1"),
        (filled(dx="da @ (Wx if len(Wx) == H else Wx.T)", df="dc * c_prev; H = len(Wh)"), "N=3, E=3, H=3"),
        (filled(dWx="np.clip(x.T @ da, -5, 5)"), "Nothing is clipped"),
        (edited(filled(), "self.cache", "LSTM.cache"), "the two share something"),
        (filled("rnn", da="dh_next * (1 - np.square(h_next, out=h_next))"), "changes h_next in place"),
    ],
)
def test_what_passes_one_trial_by_luck_is_wrong(check, source, words):
    verdict = check(source)
    assert not verdict.ok and words in verdict.cause


def test_the_books_early_gru_has_no_bias(check):
    source = edited(book_style("GRU"), "self, Wx, Wh, b", "self, Wx, Wh", "[Wx, Wh, b]", "[Wx, Wh, 0]")
    source = edited(
        source, "self.grads = [", "[", "self.grads[0][...]", "self.dWx", "self.grads[2][...]", "_"
    )
    verdict = check(edited(source, "self.grads[1][...]", "self.dWh"))
    assert verdict.ok and "GRU takes no b" in verdict.as_text()


def test_unchecked_classes_are_named(check):
    draft = filled("rnn", da="dh_next")
    verdict = check(draft + filled("rnn") + filled().replace("class LSTM", "class Peephole"))
    assert verdict.as_json()["unchecked"] == ["the earlier RNN (line 10)", "Peephole"]
    assert "Not checked: the earlier RNN (line 10), Peephole." in verdict.as_text()
    assert check(filled("time_lstm")).unchecked == ("the imported LSTM",)


def test_a_missing_module_that_the_class_uses_is_a_failure(check):
    source = "from absent_tools import squash\n" + filled(g="squash(a[:, H:2*H])")
    assert "line 27: ModuleNotFoundError: No module named 'absent_tools'" in check(source).failure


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


def test_only_the_first_trials_prints_are_shown(tmp_path):
    (tmp_path / "cell.py").write_text(filled("rnn", dx="da @ Wx.T; print(dx.shape)"))
    assert check_cell(tmp_path / "cell.py").printed == "(2, 3)\n"


def test_prints_are_kept_apart_and_cut_short(tmp_path):
    source = "import os\nos.write(1, b'{')\nprint('形', 'x' * 10**6)\n" + filled()
    (tmp_path / "cell.py").write_text(source, encoding="utf-8")
    verdict = check_cell(tmp_path / "cell.py")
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
    with pytest.raises(UserError, match=r"no class named LSTM, RNN, .* Not checked: MyLSTM"):
        check(filled().replace("class LSTM", "class MyLSTM"))


def test_it_speaks_japanese(check):
    i18n.set_language("ja")
    assert "正しくは dc ⊙ f です" in check(filled(dc_prev="df * f")).as_text()


WRONG = edited(bare(), "dc * f", "df * f")
HIDDEN = {
    "by a later import": f"{WRONG}\nfrom common.time_layers import *\n",
    "as an import's fallback": "try:\n    from common.time_layers import LSTM\nexcept ImportError:\n"
    + indent(WRONG, "    "),
    "in the main block": f"{bare()}\nif __name__ == '__main__':\n{indent(WRONG, '    ')}",
}


@pytest.mark.parametrize("how", HIDDEN)
def test_a_wrong_class_is_checked_however_it_is_hidden(check, how):
    assert check(HIDDEN[how]).outcome == "wrong"


@pytest.mark.parametrize(("limit", "outcome"), [(4, "wrong"), (6, "wrong"), (30, "right"), (500, "right")])
def test_a_clipped_sigmoid_passes_only_where_it_changes_nothing(check, limit, outcome):
    clipped = f"def sigmoid(a):\n    return 1 / (1 + np.exp(-np.clip(a, -{limit}, {limit})))\n"
    assert check(clipped + bare()).outcome == outcome


def test_a_clipped_memory_is_wrong(check):
    assert check(filled(c_next="np.clip(f * c_prev + g * i, -50, 50)")).outcome == "wrong"


def test_params_must_be_in_the_order_of_grads(check):
    source = edited(bare(), "params = [Wx, Wh, b]", "params = [Wh, Wx, b]", "Wx, Wh, b = ", "Wh, Wx, b = ")
    source = edited(source, "for param in self.params", "for param in (Wx, Wh, b)")
    assert "self.params must be the list [Wx, Wh, b]" in check(source).failure


def test_a_class_may_build_on_the_books_but_not_merely_rename_it(check):
    head = "from common.time_layers import LSTM as Book\nclass LSTM(Book):\n"
    assert check(head + "    def forward(self, *given):\n        return super().forward(*given)\n").ok
    with pytest.raises(UserError, match="Not checked: LSTM"):
        check(head + "    pass\n")
