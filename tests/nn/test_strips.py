"""A cell's product is cut into strips only on some processors, so here the choice is made for it."""

import numpy as np
import pytest

from lstmgui.equations.cells import CELLS
from lstmgui.nn.fast import strips
from tests.nn.cases import assert_identical, case


def gradients_with(monkeypatch, given, in_strips):
    monkeypatch.setattr(strips, "SMALL_IS_QUICKER", in_strips)
    engine = given.engine()
    engine.backpropagate(*given)
    return engine.gradients()


@pytest.mark.parametrize("cell", CELLS)
def test_strips_give_the_whole_product(monkeypatch, cell):
    really_used = strips.SMALL_IS_QUICKER
    given = case(cell, "float64", N=64, T=3, E=32, H=128, V=11)
    whole, cut = (gradients_with(monkeypatch, given, in_strips) for in_strips in (False, True))
    for name, gradient in whole.items():
        np.testing.assert_allclose(cut[name], gradient, atol=1e-12)
    if really_used:
        assert_identical(cut, whole)


@pytest.mark.parametrize(
    ("shape", "count"),
    [((512, 161, 32), 4), ((128, 49, 32), 1), ((512, 513, 32), 1), ((509, 161, 32), 1)],
    ids=["char", "small already", "long sums", "no even cut"],
)
def test_how_many_strips(monkeypatch, shape, count):
    monkeypatch.setattr(strips, "SMALL_IS_QUICKER", True)
    assert strips.strip_count(*shape) == count
