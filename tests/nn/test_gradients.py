"""Hand-derived gradients against central differences."""

import numpy as np
import pytest
from hypothesis import example, given, settings

from lstmgui.nn.cells import BUILT_IN_CELLS
from tests.nn.cases import by_engine, by_textbook, case, central_differences, shapes

# A difference quotient of a loss near 1 carries a rounding error of about 1e-16/step.
NOISE = 1e-10
ORDINARY = {"N": 2, "T": 5, "E": 3, "H": 4, "V": 5, "seed": 1, "scored": "all", "carried": True}


def disagreeing(gradients, measured, tolerance):
    return {
        name
        for name, expected in measured.items()
        if not np.abs(gradients[name] - expected).max() <= tolerance * np.abs(expected).max() + NOISE
    }


@pytest.mark.slow(unless={"cell": "lstm"})
@pytest.mark.parametrize("cell", BUILT_IN_CELLS)
@settings(max_examples=15)
@given(shape=shapes)
@example(shape=ORDINARY)
@example(shape=ORDINARY | {"N": 1})
@example(shape=ORDINARY | {"T": 1})
@example(shape=ORDINARY | {"N": 1, "T": 1})
@example(shape=ORDINARY | {"scored": "some", "V": 2})
def test_every_gradient_agrees_with_central_differences(cell, shape):
    given = case(cell, **shape)
    measured = central_differences(*given)
    for route in (by_textbook, by_engine):
        assert not disagreeing(route(*given)[1], measured, 1e-6), route.__name__


@pytest.mark.parametrize("route", [by_textbook, by_engine])
def test_the_faulty_lstm_is_wrong_in_everything_before_the_output_layer(route):
    given = case("faulty-lstm", **ORDINARY)
    gradients, measured = route(*given)[1], central_differences(*given)
    wrong = {"embedding.W", "cell.0.Wx", "cell.0.Wh", "cell.0.b"}
    assert disagreeing(gradients, measured, 1e-6) == disagreeing(gradients, measured, 0.05) == wrong


@pytest.mark.parametrize("route", [by_textbook, by_engine])
@pytest.mark.parametrize("cell", BUILT_IN_CELLS)
def test_where_nothing_counts_the_loss_and_gradients_are_zero(route, cell):
    loss, gradients, _ = route(*case(cell, scored="none"))
    assert loss == 0
    assert not any(grad.any() for grad in gradients.values())
