"""A new kind of network is one module and a dataset: it trains and steps like the rest."""

import numpy as np
import pytest

from lstmgui.stepping import flow
from lstmgui.stepping.trace import record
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
    monkeypatch.setattr(Material, "sizes", property(lambda self: {"V": len(self.vocabulary), "D": D}))
    return lambda network, cell: text_run(
        iterations=3, network=network, cell=cell, stateful=False, dtype="float64"
    )


@pytest.mark.parametrize(("network", "cell"), [("forecaster", "gru"), ("language", "leaky")])
def test_it_trains_as_it_steps_and_every_number_is_explained(run_of, network, cell):
    run = run_of(network, cell)
    trace, after = record(run), trained(run, 1)
    for name, W in trace.updated_model().weights.items():
        np.testing.assert_allclose(W, after.model.weights[name], atol=1e-12)
    assert_shown_as_computed(trace)
    for block in trace.network.cells:
        assert flow.flow(trace, block.name, 1).mismatch < 1e-12
