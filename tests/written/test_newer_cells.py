"""The functions and the starts that cells from recent papers need."""

import tomllib
from dataclasses import replace

import numpy as np
import pytest

from lstmgui.equations import hints
from lstmgui.equations.cell_file import EXAMPLES, checked, definition_from, example, keys_of, title_of
from lstmgui.equations.cells import cell_from
from lstmgui.equations.definition import Definition
from lstmgui.equations.review import review
from lstmgui.errors import UserError
from lstmgui.stepping.pictures.forms import TallyPicture
from lstmgui.stepping.trace import record
from lstmgui.storage.cell_text import read_cell_text, to_toml
from lstmgui.storage.model_file import load_model, save_model
from tests.nn.cases import case
from tests.stepping.test_pictures import lit, near, picture, pictures, worked_out
from tests.stepping.traces import assert_shown_as_computed
from tests.support import text_run, trained
from tests.written.test_deriving import SMALL, assert_true_gradients

SLSTM = Definition(
    "sLSTM",
    ("h", "c", "n", "m"),
    (("Wx", "E 4H"), ("Wh", "H 4H"), ("b", "4H")),
    """a = np.dot(x, Wx) + np.dot(h_prev, Wh) + b
z = tanh(a[:, :H])
o = sigmoid(a[:, H:2*H])
kept = log(sigmoid(a[:, 2*H:3*H])) + m_prev
m = maximum(kept, a[:, 3*H:])
i = exp(a[:, 3*H:] - m)
f = exp(kept - m)
c = f * c_prev + i * z
n = f * n_prev + i
h = o * c / n
""",
)
IDENTITY_RNN = """# Le, Jaitly and Hinton's recipe
weights = { Wx = "E H", Wh = "H H", b = "H" }
forward = "h = maximum(x @ Wx + h_prev @ Wh + b, 0)"

[start]
Wh = "identity"  # keeps h as it is
"""
IRNN = definition_from(tomllib.loads(IDENTITY_RNN))
LINES = [
    "exp(a)",
    "exp(a[:, :H]) * log(1 + a ** 2)",
    "log(sigmoid(a))",
    "sqrt(1 + a ** 2)",
    "a / sqrt(2 + tanh(a) * b)",
    "maximum(a, h_prev)",
    "np.maximum(0.1, a)",
    "maximum(b, a) * maximum(a, mean(x, axis=1, keepdims=True))",
    "a - hstack((a, x, a)).mean(axis=-1, keepdims=True)",
    "a * mean(Wh, axis=0, keepdims=True) + mean(b, axis=0, keepdims=True)",
    "a.dot(Wh) / (4*H) + a * (E + 1) / sqrt(2H) + a / (H + E) ** 0.5",
]


def with_line(line):
    return Definition("Mine", ("h",), IRNN.weights, f"a = x @ Wx + h_prev @ Wh + b\nu = {line}\nh = tanh(u)")


@pytest.mark.parametrize("cell", [*map(with_line, LINES), SLSTM], ids=[*LINES, "sLSTM"])
def test_the_derivative_is_true_judged_explained_and_pictured(cell):
    assert_true_gradients(case(cell, **SMALL))
    pasted = review(replace(cell, backward=review(cell).true_text))
    assert not pasted.mistakes and set(pasted.verdicts.values()) == {"right"}
    trace = record(text_run(cell=cell, dtype="float64", H=4, E=3))
    assert_shown_as_computed(trace, count=0)
    for ref, shown in pictures(trace, 1, 2):
        if ref.block == "cell.0":
            assert worked_out(shown) == near(trace.tensor(ref)[ref.index]), ref


def test_a_size_under_a_root_leaves_float32_as_it_is():
    trace = record(text_run(cell=with_line("a / sqrt(H)"), dtype="float32"))
    assert trace.steps["cell.0"][1].h.dtype == np.float32


def test_a_mean_and_a_maximum_show_what_went_into_them():
    trace = record(text_run(cell=example("layer-norm"), dtype="float64"))
    tally = picture(trace, "mu")
    assert isinstance(tally, TallyPicture) and tally.values.tolist() == trace.steps["cell.0"][1].a[0].tolist()
    larger = picture(record(text_run(cell=SLSTM)), "m")
    assert lit(larger.result) == max(map(lit, larger.addends[0].factors))


def test_a_wrong_slope_is_marked_and_its_rule_is_the_hint():
    cell = example("layer-norm")
    found = review(replace(cell, backward=review(cell).true_text.replace("(2 * sd)", "sd")))
    assert [line.name for line in found.backward.lines if found.verdicts[line.number] == "wrong"] == ["dvar"]
    assert "twice its output" in " ".join(map(str, hints.hint(found, "dvar")))


def test_a_state_that_is_never_negative_may_stand_under_a_root():
    lines = "a = x @ Wx + h_prev @ Wh + b\nv = 0.9 * v_prev + 0.1 * a ** 2\nh = tanh(a / sqrt(v + 0.01))"
    assert_true_gradients(case(Definition("Mine", ("h", "v"), IRNN.weights, lines), **SMALL, carried=False))


def test_mean_and_maximum_are_still_free_as_names():
    lines = (
        "maximum = x @ Wx + h_prev @ Wh + b\nmean = mean(maximum, 1, keepdims=True)\nh = tanh(maximum - mean)"
    )
    assert_true_gradients(case(replace(IRNN, forward=lines), **SMALL))


@pytest.mark.parametrize("cell", [SLSTM, IRNN], ids=["sLSTM", "identity RNN"])
def test_it_learns(cell):
    losses = trained(text_run(cell=cell, optimizer="adam", lr=0.02), 100).state.history["loss"]
    assert losses[-5:].mean() < 0.6 * losses[0]


def test_a_start_holds_in_every_layer_and_changes_no_other_weight(tmp_path):
    cell = replace(IRNN, start=(("Wh", "identity"), ("b", "-0.5")))
    run = text_run(cell=cell, layers=2, H=3)
    usual = text_run(cell=replace(cell, start=()), layers=2, H=3).model.weights
    said = {"Wh": np.eye(3), "b": np.full(3, -0.5)}
    for name, weight in run.model.weights.items():
        own = name.rpartition(".")[2] if name.startswith("cell") else ""
        assert weight.tolist() == said.get(own, usual[name]).tolist()
    save_model(tmp_path / "m.lstm", run, include_text=False)
    assert load_model(tmp_path / "m.lstm").run.settings.cell == cell == definition_from(keys_of(cell))


@pytest.mark.parametrize(
    ("start", "words"),
    [
        ({"Wx": "identity"}, "weights, Wx: Only a square matrix"),
        ({"b": "one"}, "weights, b: A weight starts as a number"),
        ({"b": float("nan")}, "starts as a number"),
        ({"b": True}, "starts as a number"),
        ({"b": 1e30}, "too large"),
        ({"Whh": 1}, "Did you mean “Wh”"),
    ],
)
def test_a_start_that_cannot_be_is_refused(start, words):
    with pytest.raises(UserError, match=words):
        checked(definition_from(keys_of(IRNN) | {"start": start}))


def test_a_gain_that_starts_at_0_is_named_unless_that_is_asked_for():
    cell = replace(example("layer-norm"), title="Mine", start=())
    assert title_of(cell_from(cell)) == "Mine (gain starts at 0)"
    assert title_of(cell_from(replace(cell, start=(("gain", "0"),)))) == "Mine"
    coupled = example("coupled")
    on_c = coupled.forward.replace("tanh(c)", "tanh(k * c)")
    assert review(replace(coupled, weights=(*coupled.weights, ("k", "H")), forward=on_c)).zero_gains == ("k",)
    assert not any(review(example(name)).zero_gains for name in EXAMPLES)


@pytest.mark.parametrize("toml", [IDENTITY_RNN, IDENTITY_RNN.partition("[start]")[0]])
def test_saving_a_start_keeps_the_files_comments(tmp_path, toml):
    (path := tmp_path / "cell.toml").write_text(toml)
    text = read_cell_text(path)
    edited = replace(text.definition, start=(("Wh", "identity"), ("b", "0.5")), backward="# later")
    path.write_text(saved := to_toml(replace(text, definition=edited)))
    assert set(toml.splitlines()) <= set(saved.splitlines())
    assert read_cell_text(path).definition == edited
    assert read_cell_text(path).weights == "Wx = E H\nWh = H H, start identity\nb = H, start 0.5"
