"""Stepping, rewinding and resuming rely on the Engine's results depending on its arguments alone."""

import numpy as np
import pytest

from lstmgui.equations.cells import CELLS
from lstmgui.nn.batch import Batch
from lstmgui.nn.fast import Engine
from lstmgui.nn.model import Model
from lstmgui.nn.update import OPTIMIZERS, Moments
from tests.nn.cases import SCORED, assert_identical, case, engine_iteration

SHAPE = {"N": 5, "T": 9, "E": 19, "H": 37, "V": 53}
pytestmark = [
    pytest.mark.parametrize("cell", CELLS),
    pytest.mark.parametrize("dtype", ["float32", "float64"]),
]


def moved(arrays, offset):
    """Copies that start `offset` items into their memory."""
    copies = {
        name: np.empty(a.size + offset, a.dtype)[offset:].reshape(a.shape) for name, a in arrays.items()
    }
    for name, copy in copies.items():
        copy[...] = arrays[name]
    return copies


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("N", [1, 5])
def test_one_engine_or_a_fresh_one_at_any_address(cell, dtype, optimizer, N):
    shape = SHAPE | {"N": N}
    model, _, state = first = case(cell, dtype, **shape)
    other, other_state = model.copy(), state
    moments, other_moments, engine = Moments(), Moments(), first.engine()
    ruined = case(cell, dtype, **shape, seed=99)
    ruined.model.weights["cell.0.b"][:] = np.nan
    for k in range(9):
        batch = case(cell, dtype, **shape, seed=k, scored=SCORED[k % 3]).batch
        engine.backpropagate(*ruined)
        state = engine_iteration(model, batch, state, optimizer, moments, 0.1, 0.2, engine)
        other = Model(model.specification, moved(other.weights, k))
        other_moments = Moments(other_moments.steps, moved(other_moments.m, k), moved(other_moments.v, k + 1))
        other_state = engine_iteration(
            other, batch, moved(other_state, k), optimizer, other_moments, 0.1, 0.2
        )
    assert_identical(model.weights, other.weights)
    assert_identical(moments.m, other_moments.m)
    assert_identical(moments.v, other_moments.v)
    assert_identical(state, other_state)


@pytest.mark.parametrize("T", [1, 4, 9])
def test_score_is_the_forward_pass_whatever_the_engine_was_made_for(cell, dtype, T):
    whole = case(cell, dtype, **SHAPE)
    part = case(cell, dtype, **SHAPE | {"T": T}, seed=1, scored="some")
    engine = whole.engine()
    engine.backpropagate(*whole)
    score, (expected, _) = engine.score(*part), part.engine().backpropagate(*part)
    assert (score.loss, score.count, score.correct) == (expected.loss, expected.count, expected.correct)
    assert_identical(score.state, expected.state)


def test_scoring_and_updating_leave_the_kept_gradients(cell, dtype):
    given = case(cell, dtype, **SHAPE)
    engine = given.engine()
    engine.backpropagate(*given)
    before = engine.gradients()
    for grad in engine.gradients().values():
        grad[...] = 0
    engine.score(*case(cell, dtype, **SHAPE, seed=1))
    for optimizer in OPTIMIZERS:
        engine.update(given.model, optimizer, Moments(), 0.1, 0.5)
    assert_identical(engine.gradients(), before)


@pytest.mark.parametrize("N", [1, 5])
def test_inputs_are_only_read_and_the_state_is_the_callers_to_keep(cell, dtype, N):
    model, batch, state = case(cell, dtype, **SHAPE | {"N": N}, scored="some")
    for array in (*model.weights.values(), *state.values(), batch.xs, batch.ts, batch.scored):
        array.flags.writeable = False
    engine = Engine(model)
    results = [engine.backpropagate(model, batch, state)[0].state, engine.score(model, batch, state).state]
    expected = moved(results[0], 0)
    engine.backpropagate(model, Batch(batch.ts, batch.xs), results[0])
    for result in results:
        assert_identical(result, expected)
        assert all(value.flags.c_contiguous and value.flags.owndata for value in result.values())
