import numpy as np
import pytest

from lstmgui.nn.cells import BUILT_IN_CELLS
from lstmgui.nn.model import new_model
from lstmgui.nn.specification import Specification
from tests.nn.cases import assert_identical

V, E, H = 418, 50, 200


def made(cell, seed=0, **options):
    return new_model(
        Specification(cell=cell, E=E, H=H), {"V": V}, np.random.default_rng(seed), **options
    ).weights


@pytest.mark.parametrize(("cell", "blocks"), [("lstm", 4), ("rnn", 1), ("gru", 3)])
def test_the_books_initial_weights(cell, blocks):
    weights = made(cell)
    expected = {
        "embedding.W": ((V, E), 0.01),
        "cell.0.Wx": ((E, blocks * H), E**-0.5),
        "cell.0.Wh": ((H, blocks * H), H**-0.5),
        "affine.W": ((H, V), H**-0.5),
    }
    for name, (shape, deviation) in expected.items():
        W = weights.pop(name)
        assert (W.shape, W.dtype) == (shape, np.float32)
        assert W.std() == pytest.approx(deviation, rel=0.03)
        assert abs(W.mean()) < 0.03 * deviation
        assert np.mean(np.abs(W) < deviation) == pytest.approx(0.683, abs=0.02)  # normal, not uniform
    assert {"cell.0.b", "affine.b"} <= weights.keys()
    assert not any(bias.any() for bias in weights.values())


@pytest.mark.parametrize(("cell", "by_block"), [("lstm", [3, 0, 0, 0]), ("gru", [0, 3, 0]), ("rnn", [0])])
def test_the_forget_bias_goes_to_the_gate_that_keeps_the_state(cell, by_block):
    expected = made(cell) | {"cell.0.b": np.repeat(np.float32(by_block), H)}
    assert_identical(made(cell, forget_bias=3), expected)


@pytest.mark.parametrize("cell", BUILT_IN_CELLS)
def test_the_seed_decides_the_weights(cell):
    assert_identical(made(cell, 1), made(cell, 1))
    assert not np.array_equal(made(cell, 1)["cell.0.Wh"], made(cell, 2)["cell.0.Wh"])
