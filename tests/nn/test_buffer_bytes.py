"""Settings are refused on this estimate, so it must cover what is really allocated."""

import pytest

from lstmgui.equations.cells import CELLS
from lstmgui.nn.fast import buffer_bytes
from lstmgui.nn.update import Moments
from tests.nn.cases import case
from tests.support import peak_bytes

SHAPES = [(32, 50, 32, 128, 65), (20, 35, 20, 20, 10000), (2, 3, 300, 300, 50), (64, 30, 200, 8, 30)]


@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("scored", ["all", "some"])
def test_the_estimate_is_above_the_peak_and_near_it(cell, shape, scored):
    given = case(cell, "float32", *shape, scored=scored)
    moments = Moments(0, given.model.copy().weights, {name: W**2 for name, W in given.model.weights.items()})

    def train():
        engine = given.engine()
        for optimizer in ("adam", "sgd"):
            engine.backpropagate(*given)
            engine.update(given.model, optimizer, moments, 0.01, 0.5)

    peak = peak_bytes(train)
    assert peak <= buffer_bytes(given.model.network, dict(zip("NTEHV", shape, strict=True)), 4) <= 2 * peak


@pytest.mark.parametrize("cell", CELLS)
def test_buffers_are_made_only_when_needed(cell):
    given = case(cell, "float32", *SHAPES[0])
    training = peak_bytes(lambda: given.engine().backpropagate(*given))
    assert peak_bytes(given.engine) < training / 100
    assert peak_bytes(lambda: given.engine().score(*given)) < training * 0.55
