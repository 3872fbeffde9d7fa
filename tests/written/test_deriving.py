"""Derived backward passes are true, read like the textbook's, and run alike by every route."""

from dataclasses import replace

import numpy as np
import pytest

from lstmgui.equations.cell_file import EXAMPLES, example, lines_of
from lstmgui.equations.cells import cell_from
from lstmgui.equations.definition import Definition
from lstmgui.equations.review import review
from lstmgui.nn.cells import BUILT_IN_CELLS
from lstmgui.nn.fast import Reader
from lstmgui.nn.interpreter import forward
from lstmgui.stepping.arithmetic import evaluate
from lstmgui.stepping.focus import behind
from lstmgui.stepping.trace import record
from tests.nn.cases import assert_close, by_engine, by_textbook, case, central_differences
from tests.stepping.traces import assert_shown_as_computed
from tests.support import text_run, trained
from tests.written.random_cells import random_cell

SMALL = {"N": 2, "T": 3, "E": 2, "H": 3, "V": 3}


def assert_true_gradients(given):
    loss, gradients, state = by_textbook(*given)
    assert_close(gradients, central_differences(*given), 1e-5, floor=1e-8)
    fast = by_engine(*given)
    assert fast[0] == pytest.approx(loss, rel=1e-12)
    assert_close(fast[1], gradients, 1e-10, floor=1e-14)
    assert_close(fast[2], state, 1e-11)


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_examples_agree_with_finite_differences_and_train(name):
    assert example(name).title == EXAMPLES[name]
    assert_true_gradients(case(example(name), **SMALL))
    losses = trained(text_run(cell=example(name)), 60).state.history["loss"]
    assert losses[-5:].mean() < 0.9 * losses[0]


@pytest.mark.parametrize("seed", range(25))
def test_random_cells_agree_with_finite_differences(seed):
    definition = random_cell(seed)
    assert_true_gradients(case(definition, **SMALL | {"T": 2, "H": 2, "E": 1}))
    pasted = review(replace(definition, backward=review(definition).true_text))
    assert not pasted.mistakes and set(pasted.verdicts.values()) == {"right"}


@pytest.mark.parametrize("wiring", [{"layers": 2}, {"network": "seq2seq", "peeky": True}])
def test_a_written_cell_serves_in_any_network(wiring):
    assert_true_gradients(case(example("coupled"), **SMALL | {"H": 2}, **wiring))


def test_weight_gradients_are_whole_when_taken_over_several_spans():
    given = case(example("peephole"), N=100, T=7)
    assert_close(by_engine(*given)[1], by_textbook(*given)[1], 1e-11)


@pytest.mark.parametrize("name", BUILT_IN_CELLS)
def test_a_built_in_cell_as_lines_is_the_same_cell(name):
    assert_close(by_textbook(*case(lines_of(name)))[1], by_textbook(*case(name))[1], 1e-15)
    written, built_in = cell_from(lines_of(name)), BUILT_IN_CELLS[name]
    for field in ("gates", "diagram", "keep_gate", "keep_bias", "sums", "torch_module", "is_wrong"):
        assert getattr(written, field) == getattr(built_in, field)


@pytest.mark.parametrize("name", ["lstm", "rnn"])
def test_the_derivation_is_the_textbook_line_for_line(name):
    assert review(lines_of(name)).derivation.text == lines_of(name).backward


@pytest.mark.parametrize(
    "definition", [example("book-gru"), *map(random_cell, range(4))], ids=lambda d: d.title
)
def test_every_number_and_wire_is_explained(definition):
    trace = record(text_run(cell=definition, dtype="float64", H=4, E=3))
    assert_shown_as_computed(trace, count=0)
    for wire in trace.cell.diagram.wires:
        for expression in (wire.value, wire.gradient):
            assert np.isfinite(evaluate(trace, "cell.0", 1, expression, (0, 3)))
            ref = behind(trace, "cell.0", 1, expression, 0, 3)
            assert np.isfinite(trace.tensor(ref)[ref.index])


def test_generating_reads_as_training_does():
    model, batch, _ = case(example("peephole"), N=1)
    reader = Reader(model)
    for token in batch.xs[0]:
        reader.feed(token)
    *_, (block, _, last) = forward(model, batch, model.zero_state(1))
    np.testing.assert_allclose(reader.prediction(), last[block.layer.prediction][0], rtol=1e-12)


@pytest.mark.parametrize(
    ("name", "opened"), [("peephole", [3, 0, 0, 0]), ("coupled", [3, 0, 0]), ("book-gru", [-3, 0, 0])]
)
def test_the_forget_bias_goes_to_the_gate_that_keeps_the_memory(name, opened):
    run = text_run(cell=example(name), forget_bias=3.0, H=2)
    assert run.model.weights["cell.0.b"].tolist() == np.repeat(opened, 2).tolist()


@pytest.mark.parametrize(
    "last_lines",
    [
        "h = z * h_prev + (1 - z) * g",
        "h = h_prev * (1 - z) + z * g",
        "h = h_prev + z * (g - h_prev)",
        "h = g - z * (g - h_prev)",
        "k = 1 - z\nkept = k * h_prev\nh = kept + z * g",
        "h = sigmoid(a[:, H:]) * h_prev + z * g",
    ],
)
def test_a_forget_bias_of_3_keeps_95_percent_however_the_line_is_spelt(last_lines):
    lines = "a = x @ W + b\ng = tanh(a[:, :H])\nz = sigmoid(a[:, H:])\n" + last_lines
    cell = Definition("mine", ("h",), (("W", "E 2H"), ("b", "2H")), lines)
    model = text_run(cell=cell, forget_bias=3.0, weight_scale=0.0).model
    reader = Reader(model)
    reader.take_state(model, {"cell.0.h": np.ones((1, 6), "float32")})
    reader.feed(0)
    np.testing.assert_allclose(reader.values["cell.0"]["h"], 0.95257, rtol=1e-5)
