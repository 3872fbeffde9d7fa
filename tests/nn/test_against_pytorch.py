"""Against PyTorch's float64 results, as stored by scripts/record_pytorch.py."""

import pytest

from lstmgui.nn.batch import Batch
from lstmgui.nn.cells import BUILT_IN_CELLS
from lstmgui.nn.model import Model
from lstmgui.nn.specification import Specification
from lstmgui.nn.update import OPTIMIZERS, Moments
from tests.nn.cases import assert_close, by_engine, by_textbook, engine_iteration, stored, textbook_iteration

TOLERANCE = 1e-10
pytestmark = pytest.mark.parametrize("cell", BUILT_IN_CELLS)


def stored_model(cell):
    weights = stored(f"{cell}/weights")
    return Model(
        Specification(cell=cell, E=weights["embedding.W"].shape[1], H=len(weights["cell.0.Wh"])), weights
    )


@pytest.mark.parametrize("route", [by_textbook, by_engine])
@pytest.mark.parametrize("counted", ["all", "some"])
def test_loss_gradients_and_state(cell, route, counted):
    given = stored("given")
    batch = Batch(given["xs"][0], given["ts"][0], given["scored"] if counted == "some" else None)
    loss, gradients, state = route(stored_model(cell), batch, stored(f"{cell}/state"))
    assert loss == pytest.approx(float(stored(f"{cell}/{counted}")["loss"]), rel=TOLERANCE)
    assert_close(gradients, stored(f"{cell}/{counted}/gradients"), TOLERANCE)
    assert_close(state, stored(f"{cell}/{counted}/state"), TOLERANCE)


@pytest.mark.parametrize("iteration", [textbook_iteration, engine_iteration])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_clipped_training(cell, iteration, optimizer):
    given, run = stored("given"), stored(f"{cell}/{optimizer}")
    assert run["norms"].min() < run["clip"] < run["norms"].max()
    model, state, moments = stored_model(cell), stored(f"{cell}/state"), Moments()
    for xs, ts in zip(given["xs"], given["ts"], strict=True):
        state = iteration(
            model, Batch(xs, ts), state, optimizer, moments, float(run["lr"]), float(run["clip"])
        )
    assert_close(model.weights, stored(f"{cell}/{optimizer}/weights"), TOLERANCE)
