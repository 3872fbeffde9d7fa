"""Runs with layers, dropout, tied weights and a rate that decays."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

from lstmgui.data.metric import uniform_loss
from lstmgui.data.settings import NearMiss
from lstmgui.errors import UserError
from lstmgui.nn.cells import BUILT_IN_CELLS
from lstmgui.nn.network import Ref
from lstmgui.stepping import flow
from lstmgui.stepping.arithmetic import explain
from lstmgui.stepping.gradient_check import check_gradients
from lstmgui.stepping.trace import record
from lstmgui.storage.model_file import load_model, save_model
from lstmgui.tokens.generator import Generator
from lstmgui.training.timeline import Timeline
from tests.stepping.traces import assert_shown_as_computed
from tests.support import assert_same_run, text_run, trained

BETTER = {"E": 6, "layers": 2, "dropout": 0.3, "tie": True}
# An epoch is 5 iterations, and the rate is too high to improve for long.
DECAYING = BETTER | {"N": 10, "T": 20, "optimizer": "sgd", "lr": 30.0, "lr_decay": 4.0}


@pytest.mark.parametrize("cell", BUILT_IN_CELLS)
@pytest.mark.parametrize("optimizer", ["adam", "sgd"])
@pytest.mark.parametrize("wiring", [BETTER, {"layers": 4}, {"dropout": 0.5}, {"E": 6, "tie": True}])
def test_training_applies_the_gradient_that_the_stepper_shows(cell, optimizer, wiring):
    run = text_run(iterations=3, cell=cell, optimizer=optimizer, clip=0.2, dtype="float64", **wiring)
    run.state.lr_share = 0.25
    trace, after = record(run), trained(run, 1)
    assert trace.loss == pytest.approx(after.state.history["loss"][-1], rel=1e-12)
    assert trace.norm == pytest.approx(after.state.history["norm"][-1], rel=1e-12)
    for name, W in trace.updated_model().weights.items():
        np.testing.assert_allclose(W, after.model.weights[name], rtol=0, atol=1e-13)


def test_every_number_is_explained_and_the_probes_agree():
    trace = record(text_run(iterations=3, dtype="float64", **BETTER))
    assert_shown_as_computed(trace)
    assert all(check.agrees for check in check_gradients(trace))
    assert all(flow.flow(trace, block.name, 1).mismatch < 1e-12 for block in trace.network.cells)
    shares = explain(trace, Ref("embedding.W", "grad", None, (0, 0))).largest(2 * trace.T)[0]
    assert {share.ref.block for share in shares} == {"embedding", "affine"}


def test_a_dropped_unit_passes_nothing_up_and_no_gradient_down_but_keeps_its_state():
    trace = record(text_run(iterations=3, **BETTER))
    dropped = trace.batch["dropout.1.mask"] == 0
    for tensor in (Ref("cell.1", "x"), Ref("cell.0", "dh_out")):
        np.testing.assert_array_equal(trace.series(tensor) == 0, dropped)
    assert dropped.any() and trace.series(Ref("cell.0", "h_prev")).all()


def test_held_out_scores_and_generation_use_no_dropout():
    run = text_run(iterations=3, **BETTER)
    plain = run.with_settings(replace(run.settings, dropout=0.0))
    assert record(run).loss != record(plain).loss
    assert run.dataset.score(run.model).loss == plain.dataset.score(plain.model).loss
    ours, theirs = (Generator(each.model, run.material.vocabulary, [1, 2], 0).scores for each in (run, plain))
    np.testing.assert_array_equal(ours, theirs)


def test_a_tied_model_starts_out_guessing():
    run = text_run(E=96, H=96, tie=True)
    assert record(run).loss == pytest.approx(uniform_loss(len(run.material.vocabulary)), rel=0.02)


def test_the_rate_falls_after_each_epoch_with_no_new_best():
    run, best, rate, falls = text_run(**DECAYING), np.inf, 30.0, []
    for _ in range(8):
        for _ in range(run.iterations_per_epoch):
            assert run.lr == rate
            run.advance()
        loss = run.dataset.score(run.model).loss
        falls.append(loss >= best)
        best, rate = min(best, loss), rate / 4 if loss >= best else rate
    assert set(falls) == {True, False}
    assert list(run.state.decays) == [(k + 1) * run.iterations_per_epoch for k in np.flatnonzero(falls)]
    assert run.with_settings(replace(run.settings, clip=1.0)).lr == rate
    assert run.with_settings(replace(run.settings, lr=2.0)).lr == 2
    assert run.with_settings(replace(run.settings, valid_fraction=0.2)).state.best_held_out is None


def test_rewinding_resuming_and_the_training_process_keep_every_bit(tmp_path):
    start = text_run(**DECAYING)
    middle, end = trained(start, 22), trained(start, 40)
    assert end.lr <= middle.lr < start.lr
    assert_same_run(Timeline((start, end)).run_at(22), middle)
    save_model(tmp_path / "m.lstm", middle, include_text=True)
    for again in (load_model(tmp_path / "m.lstm").run, pickle.loads(pickle.dumps(middle))):
        assert_same_run(trained(again, 18), end)


@pytest.mark.parametrize("wrong", [{"tie": True}, {"lr_decay": 4.0, "valid_fraction": 0}])
def test_settings_that_clash_come_with_a_remedy_that_works(wrong):
    with pytest.raises(NearMiss) as miss:
        text_run(**wrong)
    assert text_run(iterations=1, **wrong | miss.value.remedy).iteration == 1


@pytest.mark.parametrize(
    ("wrong", "remedy"),
    [
        ({"dropout": 1}, "below 1"),
        ({"dropout": float("nan")}, "below 1"),
        ({"layers": 5}, "from 1 to 4"),
        ({"layers": 0}, "from 1 to 4"),
        ({"lr_decay": 0.5}, r"1 \(off\) or more"),
    ],
)
def test_impossible_settings_are_refused(wrong, remedy):
    with pytest.raises(UserError, match=remedy):
        text_run(**wrong)
