"""Stepping through an encoder and a decoder, and probing them."""

from dataclasses import replace

import numpy as np
import pytest

from lstmgui.kinds.pairs.predict import own_answer
from lstmgui.nn.interpreter import loss_of
from lstmgui.nn.network import Ref
from lstmgui.stepping import flow
from lstmgui.stepping.arithmetic import explain
from lstmgui.stepping.gradient_check import check_gradients
from lstmgui.stepping.questions import question_flow, reading_order
from lstmgui.stepping.trace import record
from lstmgui.stepping.what_if import CutGradient, CutHandOver, PointAttention, SwapToken
from tests.stepping.traces import assert_shown_as_computed
from tests.support import pair_run, trained


def traced(*changes, **settings):
    return record(pair_run(iterations=3, dtype="float64", **settings), changes)


def short_row(trace):
    row = int(trace.batch["read"].sum(axis=1).argmin())
    assert not trace.batch["read"][row].all()
    return row


@pytest.mark.parametrize("settings", [{"peeky": True}, {"cell": "rnn", "layers": 2, "dropout": 0.2}])
def test_it_trains_as_it_steps_and_every_number_is_explained(settings):
    trace = traced(**settings)
    after = trained(trace.run, 1)
    for name, W in trace.updated_model().weights.items():
        np.testing.assert_allclose(W, after.model.weights[name], atol=1e-12)
    assert_shown_as_computed(trace)
    for block in trace.network.cells:
        assert flow.flow(trace, block.name, 1).mismatch < 1e-12


def test_the_encoder_runs_first_and_hands_over_each_rows_own_last_state():
    trace = traced(cell="rnn")
    ends = [trace.schedule.moments[index] for index in trace.schedule.stops["timestep"]]
    forward = [(0, s) for s in range(trace.sizes["S"])] + [(1, t) for t in range(trace.T)]
    assert [(end.phase, end.t) for end in ends if end.t is not None] == forward + forward[::-1]
    row = short_row(trace)
    last = len(reading_order(trace, row)) - 1
    handed = Ref("decoder.cell.0", "h_prev", 0, (row, 2))
    assert trace.origin(handed) == Ref("encoder.cell.0", "h", last, (row, 2))


def test_a_cut_at_the_decoders_first_step_stops_the_gradient_of_the_hand_over():
    wrong = [
        check.weight for check in check_gradients(traced(CutGradient(0), cell="rnn")) if not check.agrees
    ]
    assert wrong and all(name.startswith("encoder.") for name in wrong)


def test_without_the_hand_over_or_attention_the_question_does_not_matter():
    settings = {"attention": False, "peeky": True, "cell": "rnn"}
    cut, swapped = traced(CutHandOver(), **settings), traced(CutHandOver(), SwapToken(0, 0, 1), **settings)
    assert (cut.batch.xs != swapped.batch.xs).any()
    assert cut.loss == swapped.loss != traced(**settings).loss
    assert not any(grad.any() for name, grad in cut.gradients.items() if name.startswith("encoder."))
    np.testing.assert_array_equal(own_answer(cut, 0).log_p, own_answer(cut, 1).log_p)
    assert explain(cut, Ref("decoder.cell.0", "h_prev", 0, (0, 0))) is None


def test_pointed_attention_reads_that_token_alone_and_keeps_a_true_gradient():
    plain, trace = traced(cell="rnn"), traced(PointAttention(row=1, t=0, token=2), cell="rnn")
    context = trace.tensor(Ref("attention", "context", 0))
    np.testing.assert_array_equal(context[1], trace.tensor(Ref("encoder.cell.0", "h", 2))[1])
    np.testing.assert_array_equal(context[0], plain.tensor(Ref("attention", "context", 0))[0])
    assert all(check.agrees for check in check_gradients(trace))
    assert reading_order(trace, 1)[own_answer(trace, 1).attention[0] == 1].tolist() == [2]
    np.testing.assert_array_equal(own_answer(trace, 0).log_p, own_answer(plain, 0).log_p)


@pytest.mark.parametrize("attention", [False, True])
def test_the_flow_to_a_question_token_is_the_slope_of_one_answer_tokens_loss(attention):
    trace, t, s = traced(attention=attention, peeky=True), 1, 2
    row, batch = short_row(trace), trace.batch
    alone = np.zeros_like(batch.scored)
    alone[row, t] = True

    def loss(unit, step):
        def nudge(block, at, name, value):
            here = (block, at, name) == ("encoder.embedding", s, "x")
            return value + step * (np.arange(4) == unit) if here else value

        return loss_of(trace.model, replace(batch, scored=alone), trace.state, nudge)

    slopes = [(loss(unit, 1e-5) - loss(unit, -1e-5)) / 2e-5 / batch.count for unit in range(4)]
    found = question_flow(trace, row)
    assert found.whole[t, s] == pytest.approx(np.linalg.norm(slopes), rel=1e-6)
    assert (np.isnan(found.whole) == ~np.outer(batch.scored[row], batch["read"][row])).all()
    if attention:
        direct, around = found.by_attention[t, s], found.by_hand_over[t, s]
        assert abs(direct - around) < found.whole[t, s] < direct + around
    else:
        assert found.by_attention is None and found.by_hand_over[t, s] == found.whole[t, s]
