"""A new kind of network is one module and a dataset: it trains and steps like the rest."""

import numpy as np
import pytest

from lstmgui.nn.network import Ref
from lstmgui.stepping import flow
from lstmgui.stepping.gradient_check import check_gradients
from lstmgui.stepping.trace import record
from lstmgui.stepping.what_if import CutGradient
from lstmgui.training import run as runs
from lstmgui.training.datasets.text import TextDataset
from lstmgui.training.material import Material
from tests.nn.other_networks import D, reshaped
from tests.stepping.traces import assert_shown_as_computed
from tests.support import text_run, trained


class Reshaped(TextDataset):
    def batch(self, position):
        return reshaped(super().batch(position), self._settings.network, np.random.default_rng(position))


@pytest.fixture
def run_of(other_networks, monkeypatch):
    monkeypatch.setattr(runs, "dataset_of", Reshaped)
    monkeypatch.setattr(Material, "sizes", property(lambda self: {"V": len(self.vocabulary), "S": 7, "D": D}))
    return lambda network, cell: text_run(
        iterations=3, network=network, cell=cell, stateful=False, dtype="float64"
    )


@pytest.mark.parametrize(
    ("network", "cell"), [("translator", "lstm"), ("forecaster", "gru"), ("language", "leaky")]
)
def test_it_trains_as_it_steps_and_every_number_is_explained(run_of, network, cell):
    run = run_of(network, cell)
    trace, after = record(run), trained(run, 1)
    for name, W in trace.updated_model().weights.items():
        np.testing.assert_allclose(W, after.model.weights[name], atol=1e-12)
    assert_shown_as_computed(trace)
    for block in trace.network.cells:
        assert flow.flow(trace, block.name, 1).mismatch < 1e-12


def test_the_encoder_runs_first_and_gets_its_gradient_last(run_of):
    trace = record(run_of("translator", "rnn"))
    ends = [trace.schedule.moments[index] for index in trace.schedule.stops["timestep"]]
    forward = [(0, t) for t in range(7)] + [(1, t) for t in range(5)]
    assert [(end.phase, end.t) for end in ends if end.t is not None] == forward + forward[::-1]
    last = int(trace.batch["read"][1].sum()) - 1
    assert trace.origin(Ref("decoder.cell.0", "h_prev", 0, (1, 2))) == Ref(
        "encoder.cell.0", "h", last, (1, 2)
    )


def test_a_cut_at_the_decoders_first_step_stops_the_gradient_of_the_hand_over(run_of):
    run = run_of("translator", "rnn")
    wrong = [check.weight for check in check_gradients(record(run, [CutGradient(0)])) if not check.agrees]
    assert wrong and all(name.startswith("encoder.") for name in wrong)
