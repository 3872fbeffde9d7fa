"""A network from numbers to numbers, and a cell written as text, train and step like the rest."""

import numpy as np
import pytest

from lstmgui.stepping import flow
from lstmgui.stepping.trace import record
from tests.stepping.traces import assert_shown_as_computed
from tests.support import series_run, text_run, trained


@pytest.mark.parametrize(
    ("run_of", "settings"),
    [
        (series_run, {"cell": "gru"}),
        (series_run, {"layers": 2, "dropout": 0.3, "reading": {"inputs": ("wind",)}}),
        (text_run, {"cell": "leaky", "stateful": False}),
    ],
)
def test_it_trains_as_it_steps_and_every_number_is_explained(other_networks, run_of, settings):
    run = run_of(iterations=3, dtype="float64", **settings)
    trace, after = record(run), trained(run, 1)
    for name, W in trace.updated_model().weights.items():
        np.testing.assert_allclose(W, after.model.weights[name], atol=1e-12)
    assert_shown_as_computed(trace)
    for block in trace.network.cells:
        assert flow.flow(trace, block.name, 1).mismatch < 1e-12
