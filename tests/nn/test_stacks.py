"""Every combination of cell, layers, dropout and tying."""

from itertools import product

import numpy as np
import pytest

from lstmgui.equations.cells import AnyCellSpecification
from lstmgui.nn.batch import Batch
from lstmgui.nn.cells import BUILT_IN_CELLS
from lstmgui.nn.dropout import masks
from lstmgui.nn.fast import Engine, Reader, buffer_bytes
from lstmgui.nn.interpreter import loss_of
from lstmgui.nn.model import Model, weight_shapes
from lstmgui.nn.update import Moments
from tests.nn.cases import assert_close, by_engine, by_textbook, case, scores_by_textbook, stored
from tests.support import peak_bytes

EVERY_COMBINATION = pytest.mark.parametrize(
    ("cell", "layers", "dropout", "tie"),
    list(product(BUILT_IN_CELLS, (1, 2, 3, 4), (False, True), (False, True))),
)


@EVERY_COMBINATION
def test_against_pytorch(cell, layers, dropout, tie):
    given, known, states = stored("stacks"), stored(f"stacks/{cell}/weights"), stored(f"stacks/{cell}/state")
    V, H = known["embedding.W"].shape
    specification = AnyCellSpecification(cell=cell, E=H, H=H, layers=layers, tie=tie)
    model = Model(
        specification, {name: known[name] for name in weight_shapes(specification, {"V": V})}, dropout
    )
    batch = Batch(
        given["xs"], given["ts"], None, {f"dropout.{k}.mask": mask for k, mask in enumerate(given["masks"])}
    )
    expected = stored(f"stacks/{cell}/results")[f"{layers}-{dropout}-{tie}"]
    for route in (by_textbook, by_engine):
        loss, gradients, state = route(model, batch, states)
        arrays = gradients | state
        ours = np.concatenate([[loss], *(arrays[name].ravel() for name in sorted(arrays))])
        np.testing.assert_allclose(ours, expected, rtol=1e-9, atol=1e-13)


@EVERY_COMBINATION
def test_against_finite_differences(cell, layers, dropout, tie):
    """Each weight moves in a random direction, which tries all its elements at once."""
    model, *_ = given = case(cell, E=4 if tie else 3, H=4, layers=layers, tie=tie, dropout=0.3 * dropout)
    gradients, random = [route(*given)[1] for route in (by_textbook, by_engine)], np.random.default_rng(0)
    for name, W in model.weights.items():
        nudge = 1e-5 * random.standard_normal(W.shape)
        W += nudge
        above = loss_of(*given)
        W -= 2 * nudge
        measured = (above - loss_of(*given)) / 2
        W += nudge
        for found in gradients:
            assert (found[name] * nudge).sum() == pytest.approx(measured, rel=1e-6, abs=1e-14), name


@pytest.mark.parametrize("cell", BUILT_IN_CELLS)
def test_the_reader_reads_a_tied_stack(cell):
    model, batch, _ = case(cell, N=1, E=6, layers=3, tie=True)
    reader, read = Reader(model), {}
    for t, token in enumerate(batch.xs[0]):
        reader.feed(token)
        read[t] = reader.prediction()
    assert_close(read, dict(enumerate(scores_by_textbook(model, batch, model.zero_state(1))[0])), 1e-13)


def test_masks_drop_their_share_keep_the_mean_and_follow_from_seed_and_iteration():
    model, batch, _ = case("rnn", N=20, T=30, E=10, H=40, layers=2, dropout=0.25)

    def drawn(seed, iteration):
        return masks(model.network, batch, model.sizes, 0.25, model.dtype, seed, iteration)

    first = drawn(1, 2)
    assert [mask.shape for mask in first.values()] == [(20, 30, 10), (20, 30, 40), (20, 30, 40)]
    assert not np.array_equal(first["dropout.1.mask"], first["dropout.2.mask"])
    for name, mask in first.items():
        assert set(np.unique(mask)) == {0, 1 / 0.75} and mask.mean() == pytest.approx(1, abs=0.03)
        assert not np.array_equal(mask[:, 0], mask[:, 1])
        assert [np.array_equal(mask, drawn(*key)[name]) for key in ((1, 2), (1, 3), (2, 2))] == [
            True,
            False,
            False,
        ]


@pytest.mark.parametrize("cell", BUILT_IN_CELLS)
@pytest.mark.parametrize("shape", [(32, 50, 64, 64, 65), (4, 5, 50, 50, 10000)])
def test_the_memory_estimate_is_above_the_peak_and_near_it(cell, shape):
    model, batch, state = case(cell, "float32", *shape, layers=3, tie=True, dropout=0.5)

    def train():
        engine = Engine(model)
        for iteration in range(2):
            drawn = masks(model.network, batch, model.sizes, 0.5, model.dtype, 0, iteration)
            engine.backpropagate(model, batch.with_arrays(drawn), state)
            engine.update(model, "sgd", Moments(), 0.01, 0.5)

    peak = peak_bytes(train)
    assert peak <= buffer_bytes(model.network, dict(zip("NTEHV", shape, strict=True)), 4) <= 2 * peak
