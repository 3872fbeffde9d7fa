"""The fast code computes what the textbook does."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lstmgui.equations.cells import CELLS
from lstmgui.nn.batch import Batch
from lstmgui.nn.fast import Reader, optimizers
from lstmgui.nn.fast.kernels import output, product
from lstmgui.nn.functions import length
from lstmgui.nn.update import OPTIMIZERS, Moments
from tests.nn.cases import (
    assert_close,
    by_engine,
    by_textbook,
    case,
    scores_by_textbook,
    shapes,
    textbook_update,
)

TOLERANCE = {"float32": 2e-5, "float64": 1e-13}
each_cell = pytest.mark.parametrize("cell", CELLS)
each_dtype = pytest.mark.parametrize("dtype", TOLERANCE)


def assert_as_textbook(given):
    tolerance = TOLERANCE[given.model.dtype.name]
    (loss, gradients, state), expected = by_engine(*given), by_textbook(*given)
    assert loss == pytest.approx(expected[0], rel=tolerance, abs=tolerance / 10)
    assert_close(gradients, expected[1], tolerance, floor=tolerance / 100)
    assert_close(state, expected[2], tolerance, floor=tolerance / 100)


@each_cell
@each_dtype
@given(shape=shapes)
@example(shape={"N": 17, "T": 23, "E": 19, "H": 37, "V": 301})
def test_loss_gradients_and_state(cell, dtype, shape):
    assert_as_textbook(case(cell, dtype, **shape))


@each_cell
@given(shape=shapes, tokens=st.integers(1, 12))
def test_gradients_summed_over_several_spans(monkeypatch, cell, shape, tokens):
    monkeypatch.setattr(product, "SPAN_TOKENS", tokens)
    assert_as_textbook(case(cell, **shape))


@each_dtype
@pytest.mark.parametrize("scored", ["all", "some"])
@pytest.mark.parametrize("bias", [0, 25, 200])
def test_scores_in_several_blocks_tame_or_not(monkeypatch, dtype, scored, bias):
    monkeypatch.setattr(output, "BLOCK_SCORES", 1)
    monkeypatch.setattr(output, "LEAST_BLOCK_ROWS", 4)
    given = case("lstm", dtype, N=5, T=7, scored=scored)
    given.model.weights["affine.b"][:2] += (bias, -bias)
    assert_as_textbook(given)


@each_cell
@given(shape=shapes)
def test_counts_and_lengths(cell, shape):
    model, batch, state = given = case(cell, **shape)
    engine = given.engine()
    score, sizes = engine.backpropagate(*given)
    assert list(sizes) == list(model.weights)
    assert sizes == pytest.approx({name: length(grad) for name, grad in engine.gradients().items()}, 1e-12)
    best = scores_by_textbook(model, batch, state).argmax(axis=2)
    if batch.scored is None:
        assert (score.count, score.correct) == (batch.ts.size, 0)
    else:
        assert (score.count, score.correct) == (batch.scored.sum(), (best == batch.ts)[batch.scored].sum())


def test_ids_of_a_narrow_type():
    given = case("lstm", V=250, E=9)
    given.batch = Batch(given.batch.xs.astype(np.uint8), given.batch.ts.astype(np.uint8))
    assert_as_textbook(given)


@each_dtype
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@given(shape=shapes, cell=st.sampled_from(list(CELLS)), scale=st.sampled_from([1.0, 0.3]))
def test_updates(monkeypatch, dtype, optimizer, shape, cell, scale):
    monkeypatch.setattr(optimizers, "PIECE", 16)
    first = case(cell, dtype, **shape)
    ours, theirs, engine = first.model, first.model.copy(), first.engine()
    our_moments, their_moments = Moments(), Moments()
    for k in range(3):
        engine.backpropagate(ours, case(cell, dtype, **shape | {"seed": k}).batch, first.state)
        engine.update(ours, optimizer, our_moments, 0.05, scale)
        textbook_update(theirs, engine.gradients(), optimizer, their_moments, 0.05, scale)
    tolerance = TOLERANCE[dtype]
    assert our_moments.steps == their_moments.steps
    assert_close(ours.weights, theirs.weights, tolerance)
    assert_close(our_moments.m, their_moments.m, tolerance)
    assert_close(our_moments.v, their_moments.v, tolerance)
    arrays = (*ours.weights.values(), *our_moments.m.values(), *our_moments.v.values())
    assert all(array.flags.c_contiguous for array in arrays)


def assert_reads_as_textbook(model, tokens):
    reader = Reader(model)
    assert np.array_equal(reader.prediction(), model.weights["affine.b"])
    read = {}
    for t, token in enumerate(tokens):
        reader.feed(int(token))
        read[t] = reader.prediction()
    scores = scores_by_textbook(model, Batch(tokens[None], tokens[None]), model.zero_state(1))
    tolerance = TOLERANCE[model.dtype.name]
    assert_close(read, dict(enumerate(scores[0])), tolerance, floor=tolerance / 10)


@each_cell
@each_dtype
@given(shape=shapes)
def test_reader(cell, dtype, shape):
    model, batch, _ = case(cell, dtype, **shape)
    assert_reads_as_textbook(model, batch.xs.ravel())
