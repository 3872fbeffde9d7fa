"""Cells written as two functions, and what is said where no known mistake fits."""

import json
import re

import numpy as np
import pytest

from lstmgui.cellcheck import check_folder
from tests.cellcheck.cells import FIXTURES, check_here, edited, filled, line_of, notebook

SOURCE = (FIXTURES / "as_functions.py").read_text("utf-8")
FUNCTIONS = re.split(r"(?m)^(?=def )", SOURCE)[1:]


def pair(name):
    return "".join(each for each in FUNCTIONS if each.startswith(f"def {name}"))


@pytest.fixture
def check(tmp_path):
    def one(source):
        [cell] = check_here(tmp_path / "cell.py", source).cells
        return cell

    return one


def test_each_pair_is_right_under_its_own_names(tmp_path):
    verdict = check_here(tmp_path / "cell.py", SOURCE)
    assert verdict.ok and all(cell.matches_own_forward for cell in verdict.cells)
    assert {cell.name: " ".join(each.name for each in cell.comparisons) for cell in verdict.cells} == {
        "lstm_step": "next_h next_c dx dprev_h dprev_c dWx dWh db",
        "rnn_step": "next_h dx dprev_h dWx dWh db",
        "lstm_cell": "a_next c_next yt_pred dxt da_prev dc_prev dWf dbf dWc dbc dWi dbi dWo dbo",
    }


def test_a_wrong_class_is_not_blamed_for_the_functions_beside_it(tmp_path):
    functions = edited(pair("lstm_step"), "dc * f,", "dc,")
    _, cell = check_here(tmp_path / "cell.py", filled(df="dc") + functions).cells
    assert cell.diagnosis[0].startswith("dc_prev must be")


@pytest.mark.parametrize(
    ("name", "old", "new", "first", "key"),
    [
        ("rnn_step", "inner @ Wh.T", "inner @ Wh", "dprev_h", "Wh-not-transposed"),
        ("lstm_step", "dnext_c + dnext_h", "dnext_h", "dx", "dc_next-dropped"),
        ("lstm_step", "da.sum(0)", "da", "db", "db-axis"),
        ("lstm_cell", "total * keep}", "total}", "dc_prev", "dc_prev"),
        ("lstm_cell", ".sum(axis=1", ".mean(axis=1", "dbf", "db-mean"),
        ("lstm_cell", "np.tanh(before", "sigmoid(before", "a_next", "g-sigmoid"),
    ],
)
def test_the_classic_mistakes_are_recognised(check, name, old, new, first, key):
    cell = check(edited(pair(name), old, new))
    assert (cell.outcome, cell.first.name, cell.mistakes[0].key) == ("wrong", first, key)


def test_another_order_of_gates_is_told_as_they_cut_it(check):
    joined = edited(pair("lstm_step"), "dai, daf, dao, dag", "daf, dag, dai, dao")
    assert (
        "joined as f, g, i, o. Join them in the order that the weights were cut: i, f, o, g"
        in check(joined).diagnosis[0]
    )
    assert check(edited(joined, "ai, af, ao, ag =", "af, ag, ai, ao =")).in_other_order == "f, g, i, o"


def test_the_numbers_stand_in_the_learners_own_layout(check):
    cell = check(edited(pair("lstm_step"), "dc * g * i * (1 - i)", "dc * g * i * (2 - i)"))
    assert np.flatnonzero(cell.comparisons[-1].off).tolist() == [0, 1, 2, 3, 4]
    cell = check(edited(pair("lstm_cell"), "(1 - new**2)", "(1 + new**2)"))
    wrong = {each.name: each.actual.shape for each in cell.comparisons if each.differs}
    assert wrong == {"dxt": (3, 2), "da_prev": (5, 2), "dWc": (5, 8), "dbc": (5, 1)}
    assert cell.as_json()["wrong_gates"] == ["c̃"]
    assert check(edited(pair("lstm_cell"), ' + parameters["by"]', "")).first.name == "yt_pred"


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("rnn_step", "def rnn_step_backward", "def later", "rnn_step_backward(dnext_h, cache) is still to"),
        ("rnn_step", "state, (x, prev_h, Wx, Wh, state)", "state", "must end with: return next_h, cache"),
        ("lstm_step", "return o * np.tanh(c),", "return None,", "next_h is not an array"),
        ("rnn_step", "Wh, b):", "Wh):", "called as rnn_step_forward(x, prev_h, Wx, Wh, b)"),
        ("lstm_cell", ", keepdims=True", "", "dbf has the shape (5,), but should have (5, 1)"),
        ("lstm_cell", '"dxt"', '"dx"', "has no dxt"),
        ("lstm_cell", "return found", "return", "lstm_cell_backward must end with"),
    ],
)
def test_a_function_of_another_shape_is_told_what_is_needed(check, name, old, new, words):
    cell = check(edited(pair(name), old, new))
    assert cell.outcome == "failed" and words in str(cell.failure)


def test_a_failure_has_its_line(check):
    source = edited(pair("lstm_step"), "da @ Wx.T", "da @ Wx")
    assert check(source).failure.line == line_of(source, "da @ Wx")


@pytest.mark.parametrize(
    ("name", "old", "new", "changed"),
    [
        (
            "lstm_step",
            "c = f * prev_c + i * g",
            "c = f * prev_c + i * g; kept = prev_c.copy(); prev_c *= f; prev_c = kept",
            "prev_c",
        ),
        ("lstm_step", "return da @ Wx.T,", "dx = da @ Wx.T; Wx -= 1; return dx,", "Wx"),
        ("lstm_cell", "return found", 'parameters["bo"] += 1; return found', "b"),
    ],
)
def test_a_change_in_place_is_seen(check, name, old, new, changed):
    first = check(edited(pair(name), old, new)).first
    assert first.is_input and first.name == changed


def test_a_fixed_size_is_pointed_at(check):
    source = edited(pair("lstm_cell"), "    dboth =", "    H = 5\n    dboth =", "len(keep)", "H")
    assert "H is fixed at 5" in check(source).diagnosis[0]


SLOPES = "np.hstack((df * f * (1 - f), dg * (1 - g**2), di * i * (1 - i), do * o * (1 - o)))"


@pytest.mark.parametrize(
    ("cell", "lines", "gates", "words"),
    [
        (
            "lstm",
            {"da": SLOPES.replace("f * (1 - f)", "sigmoid(f)")},
            ["f"],
            "wrong for f, and right for g, i, o",
        ),
        ("lstm", {"da": SLOPES.replace("1 - g", "1 + g")}, ["g"], "wrong for g,"),
        ("lstm", {"dc": "dc_next - dh_next"}, ["f", "g", "i"], "right for o"),
        ("lstm", {"da": f"2 * {SLOPES}"}, ["f", "g", "i", "o"], "every gate"),
        ("lstm", {"dx": "2 * da @ Wx.T"}, [], "after the gates' gradients"),
        ("gru", {"da_r": "drh * h_prev * r * (2 - r)"}, ["r"], "right for z, h̃"),
    ],
)
def test_an_unknown_slip_is_traced_to_its_gates(check, cell, lines, gates, words):
    found = check(filled(cell, **lines))
    assert found.as_json()["wrong_gates"] == gates and words in found.diagnosis[0]
    assert found.matches_own_forward is False
    if cell == "lstm":
        assert found.operation == (f"da_{gates[0]}" if gates else "dx")


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_a_backward_pass_is_held_to_the_learners_own_forward_pass(check, dtype):
    biased = edited(
        pair("lstm_step"), "sigmoid(af)", "sigmoid(af + 1)", "Wh + b,", f"Wh + b.astype('{dtype}'),"
    )
    biased = edited(
        biased,
        "return o * np.tanh(c), c,",
        f"return (o * np.tanh(c)).astype('{dtype}'), c.astype('{dtype}'),",
    )
    cell = check(biased)
    assert cell.matches_own_forward and "does match your own" in cell.diagnosis[0] and not cell.wrong_gates
    cell = check(edited(biased, "(1 - g**2)", "(1.05 - g**2)"))
    assert cell.matches_own_forward is False and "does not match your own" in cell.diagnosis[0]


def test_a_notebook_with_nan_in_its_outputs_is_checked_among_a_folders_files(tmp_path):
    book = json.loads(notebook("from course_helpers import *", *FUNCTIONS[4:], "lstm_cell_forward(oops)"))
    book["cells"][1]["outputs"] = [{"data": {"application/json": [float("nan"), float("-inf")]}}]
    (tmp_path / "week1.ipynb").write_text(json.dumps(book))
    [row] = check_folder(tmp_path).rows
    assert (row["outcome"], row["lstm_cell"]) == ("right", "right")
