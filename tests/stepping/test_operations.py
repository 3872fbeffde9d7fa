"""What is shown is what is computed."""

import inspect
import sys
from pathlib import Path

import numpy as np
import pytest

import lstmgui
from lstmgui.equations.cells import CELLS
from lstmgui.nn import interpreter
from lstmgui.nn.description import Values
from lstmgui.nn.functions import sigmoid
from lstmgui.nn.network import Ref
from lstmgui.stepping import notation, summaries
from lstmgui.stepping.arithmetic import Sum, evaluate, explain
from lstmgui.stepping.focus import behind, focus
from lstmgui.stepping.trace import record
from tests.stepping.traces import CELL, assert_shown_as_computed, numbers_in
from tests.support import text_run, trained

EVERY_KIND = pytest.mark.parametrize(
    ("cell", "optimizer", "clip"),
    [(cell, *rest) for cell in CELLS for rest in (("adam", 0.05), ("book-adam", 0), ("sgd", 0))],
)


@pytest.mark.slow(unless={"optimizer": "adam"})
@EVERY_KIND
def test_what_is_shown_is_what_was_computed(cell, optimizer, clip):
    assert_shown_as_computed(
        record(text_run(iterations=5, cell=cell, optimizer=optimizer, clip=clip, dtype="float64"))
    )


@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.parametrize("optimizer", ["adam", "sgd"])
def test_the_marked_line_is_the_one_that_runs(cell, optimizer, monkeypatch):
    run, stored_by, store = text_run(cell=cell, optimizer=optimizer), {}, Values.__setattr__

    def watch(self, name, value):
        caller = sys._getframe(1)
        stored_by.setdefault(name, set()).add((Path(caller.f_code.co_filename), caller.f_lineno))
        store(self, name, value)

    monkeypatch.setattr(Values, "__setattr__", watch)
    trace = record(run)
    trace.updated_model()
    for operation in trace.program.operations.values():
        listing = operation.listing
        if operation.procedure.listing:  # written as text, so Python itself is asked what that line gives
            values = trace.rerun(operation.at(0))
            names = {
                "sigmoid": sigmoid,
                "tanh": np.tanh,
                "hstack": np.hstack,
                "sum": np.sum,
                **values.named(),
            }
            name, expression = listing.lines[operation.line].split(" = ")
            assert name == operation.name
            np.testing.assert_array_equal(eval(expression, names), trace.tensor(operation.at(0)))
            continue
        file, line = Path(lstmgui.__file__).parent.parent / listing.file, listing.first_line + operation.line
        passed_on = [Path(inspect.getfile(each)) for each in (Values, interpreter)]  # only handed on there
        assert {place for place in stored_by[operation.name] if place[0] not in passed_on} == {(file, line)}
        assert file.read_text(encoding="utf-8").splitlines()[line - 1] == listing.lines[operation.line]


def test_the_weights_gradients_wait_until_they_are_wanted():
    trace = record(text_run())
    for operation in trace.program.operations.values():
        if operation.scope == "step" or operation.stage == "loss":
            explain(trace, focus(trace, operation.at(), 1, "affine.W", 0, 0))
    assert not trace.summed
    assert trace.norm > 0 and trace.summed


def test_equations_read_as_in_the_book():
    trace = record(text_run())
    written = {
        op.name: notation.equation(trace, op, "cell.0.Wh", str) for op in trace.program.operations.values()
    }
    assert written["a"] == "a = x · Wx + h_prev · Wh + b"
    assert written["i"] == "i = σ(a[:, 2H:3H])"
    assert written["c"] == "c = f ⊙ c_prev + g ⊙ i"
    assert written["dc_prev"] == "dc_prev = dc ⊙ f"
    assert written["dc_h"] == "dc_h = dh ⊙ o ⊙ (1 − tanh(c)<sup>2</sup>)"
    assert written["grad"] == "grad = Σ<sub>t</sub> dWh"


def test_links_lead_from_an_update_back_to_the_loss_and_to_a_token():
    trace = record(text_run(iterations=3))
    frontier, seen = [Ref("cell.0.Wh", "W_new", None, (1, 2))], set()
    while frontier and not {"dloss", "dh", "target", "p", "W_embed"} <= {ref.name for ref in seen}:
        ref = frontier.pop(0)
        term = explain(trace, ref)
        fresh = {number.ref for number in (numbers_in(term) if term else []) if number.ref} - seen
        seen |= fresh
        frontier += sorted(fresh, key=str)
    assert {"grad", "dWh", "da", "dh", "dscores", "dloss", "target", "p", "h", "x", "W_embed"} <= {
        r.name for r in seen
    }


def test_a_dot_product_lists_its_largest_terms_first():
    trace = record(text_run(iterations=3))
    term = explain(trace, Ref(CELL, "dh_prev", 2, (0, 1)))
    assert isinstance(term, Sum)
    shown, others, rest = term.largest(5)
    products = trace.steps[CELL][2].da[0] * trace.model.weights["cell.0.Wh"][1]
    assert [abs(part.value) for part in shown] == pytest.approx(sorted(np.abs(products))[::-1][:5])
    assert (others, sum(part.value for part in shown) + rest) == (19, pytest.approx(products.sum(), rel=1e-4))


@pytest.mark.parametrize("cell", CELLS)
def test_every_wire_has_a_value_and_something_to_inspect(cell):
    trace = record(text_run(iterations=3, cell=cell, dtype="float64"))
    s, scope = trace.steps[CELL][2], {"tanh": np.tanh}
    for wire in trace.cell.diagram.wires:
        for expression in (wire.value, wire.gradient):
            assert evaluate(trace, CELL, 2, expression, (1, 3)) == pytest.approx(
                eval(expression, scope, s.named())[1, 3]
            )
            ref = behind(trace, CELL, 2, expression, 1, 3)
            assert np.isfinite(trace.tensor(ref)[ref.index])
    lit = {name for node in trace.cell.diagram.nodes for name in node.operations}
    assert lit == {line.name for line in (*trace.cell.forward.computes, *trace.cell.backward.computes)}


def test_a_target_with_no_probability_left_still_has_its_arithmetic():
    run = text_run()
    run.model.weights["affine.b"][run.batch().ts[0, 0]] = -500
    trace = record(run)
    assert trace.steps["affine"][0].p[0, trace.batch.ts[0, 0]] == 0
    assert explain(trace, Ref("affine", "loss", 0, (0,))).value == pytest.approx(
        trace.steps["affine"][0].loss[0], rel=1e-6
    )


@EVERY_KIND
def test_the_update_on_show_is_the_one_that_training_applies(cell, optimizer, clip):
    run = text_run(iterations=4, cell=cell, optimizer=optimizer, clip=clip, dtype="float64")
    trace, after = record(run), trained(run, 1)
    assert trace.loss == pytest.approx(after.state.history["loss"][-1], rel=1e-12)
    assert trace.norm == pytest.approx(after.state.history["norm"][-1], rel=1e-12)
    for name, W in trace.updated_model().weights.items():
        np.testing.assert_allclose(W, after.model.weights[name], atol=1e-12)


def test_the_sums_add_up():
    trace = record(text_run(iterations=4, dtype="float64", optimizer="sgd", lr=0.1))
    assert summaries.growth(trace, CELL)["dWh"].totals[0] == pytest.approx(
        np.linalg.norm(trace.gradients["cell.0.Wh"])
    )
    lengths = np.linalg.norm(trace.gradients["embedding.W"], axis=1)
    growth = summaries.embedding_growth(trace, "embedding")
    rows = dict(zip(growth.tokens, growth.totals[0], strict=True))
    assert list(growth.reads[0]) == list(np.bincount(trace.batch.xs.ravel())[growth.tokens])
    assert rows == pytest.approx({token: lengths[token] for token in np.flatnonzero(lengths)})
    outcome = summaries.outcome(trace)
    assert outcome.loss_after < trace.loss
    assert outcome.lengths[""] == pytest.approx((trace.norm, trace.norm, 0.1 * trace.norm))


@pytest.mark.parametrize(
    "values",
    [np.float32([[0.1, -2e-30], [np.inf, np.nan]]), np.array([1 / 3, 2]), np.array(0.7), np.int32([4, 5])],
)
def test_a_copied_literal_rebuilds_the_array(values):
    np.testing.assert_array_equal(eval(summaries.numpy_literal(values), {"np": np}), values, strict=True)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (-3, "−3"),
        (0.5, "0.5000"),
        (0.99999, "1.000"),
        (-1.5e-7, "−1.500e−7"),
        (123456.7, "1.235e5"),
    ],
)
def test_numbers_keep_four_digits(value, text):
    assert notation.number(value) == text
