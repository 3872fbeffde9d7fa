"""Numbers that are huge, tiny or not numbers at all."""

import math

import numpy as np
import pytest

from lstmgui.equations.cells import CELLS
from lstmgui.nn.batch import Batch
from lstmgui.nn.fast import Reader, numerics
from lstmgui.nn.functions import cross_entropy, length, perplexity, sigmoid, softmax
from lstmgui.nn.update import OPTIMIZERS, Moments
from tests.nn.cases import assert_close, by_engine, by_textbook, case, engine_iteration, subnormals

pytestmark = pytest.mark.filterwarnings("error")
each_cell = pytest.mark.parametrize("cell", CELLS)
each_dtype = pytest.mark.parametrize("dtype", ["float32", "float64"])


@each_dtype
def test_functions_at_huge_inputs(dtype):
    scores = np.array([[-1e30, 0, 1e30]], dtype)
    assert sigmoid(scores).tolist() == [[0, 0.5, 1]]
    assert softmax(scores).tolist() == [[0, 0, 1]]
    assert cross_entropy(scores, np.array([0])) == pytest.approx(2e30)
    assert perplexity(1e30) == math.inf


@each_cell
@each_dtype
@pytest.mark.parametrize("factor", [1e4, 1e12])
def test_huge_weights_give_a_finite_loss(cell, dtype, factor):
    given = case(cell, dtype)
    for W in given.model.weights.values():
        W *= factor
    (loss, gradients, _), (expected, expected_gradients, _) = by_engine(*given), by_textbook(*given)
    assert 100 < expected < math.inf
    assert loss == pytest.approx(expected, rel=1e-5)
    assert all(np.isfinite(grad).all() for grad in (*gradients.values(), *expected_gradients.values()))
    assert gradients["affine.W"] == pytest.approx(expected_gradients["affine.W"], abs=1e-5)


def test_an_exploding_gradient_has_a_length_and_can_be_clipped():
    model, _, _ = given = case("rnn", "float32", T=30, carried=False)
    model.weights["embedding.W"][:] = model.weights["cell.0.b"][:] = 0
    model.weights["cell.0.Wh"][:] = 15 * np.eye(6)
    engine = given.engine()
    _, sizes = engine.backpropagate(*given)
    assert sizes == pytest.approx({name: length(grad) for name, grad in engine.gradients().items()}, 1e-6)
    assert 1e30 < sizes["cell.0.b"] < math.inf
    engine.update(model, "sgd", Moments(), 1e-12, 1 / sizes["cell.0.b"])
    assert length(model.weights["cell.0.b"]) * 1e12 == pytest.approx(1, rel=1e-5)


@pytest.mark.parametrize(
    ("dtype", "size"),
    [("float32", size) for size in (0, 1e-30, 0.1, 3e38)] + [("float64", size) for size in (1e-300, 1e300)],
)
def test_length_over_the_whole_range(dtype, size):
    with np.errstate(all="ignore"):
        measured = numerics.length(np.full((1000, 1000), size, dtype))
    assert measured == pytest.approx(1000 * size, rel=1e-5, abs=0)


@each_cell
@each_dtype
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(
    ("name", "value"), [("cell.0.Wh", np.nan), ("affine.W", np.inf), ("affine.b", np.nan)]
)
def test_non_finite_values_come_back_without_warnings(cell, dtype, optimizer, name, value):
    model, _, _ = given = case(cell, dtype)
    model.weights[name][0] = value
    engine, reader = given.engine(), Reader(model)
    score, sizes = engine.backpropagate(*given)
    assert not math.isfinite(score.loss)
    assert not math.isfinite(engine.score(*given).loss)
    assert not math.isfinite(sizes["cell.0.Wx"])
    reader.feed(0)
    assert not np.isfinite(reader.prediction()).all()
    engine.update(model, optimizer, Moments(), 0.1, 1.0)
    assert not np.isfinite(model.weights["cell.0.Wx"]).all()


@pytest.mark.parametrize("cell", ["lstm", "rnn", "gru"])
def test_a_vanishing_gradient_ends_in_zeros_not_subnormals(cell):
    T = 300
    model, batch, _ = given = case(cell, "float32", N=1, T=T, V=T)
    model.weights["cell.0.Wh"] *= 0.3
    # Every timestep has a token of its own, so the embedding's gradient shows each dx.
    given.batch = Batch(np.arange(T)[None], batch.ts, np.arange(T)[None] == T - 1)
    ours, theirs = (route(*given)[1]["embedding.W"] for route in (by_engine, by_textbook))
    assert subnormals(theirs) > 0
    assert subnormals(ours) == 0
    rows = np.flatnonzero(np.abs(theirs).max(axis=1) > 1e-25)
    assert_close({t: ours[t] for t in rows}, {t: theirs[t] for t in rows}, 1e-3)


def test_unlikely_tokens_get_no_subnormal_gradient():
    given = case("lstm", "float32", V=40)
    given.batch.ts[:] = 0
    given.model.weights["affine.b"][:] = -3 * np.arange(40)
    assert subnormals(by_textbook(*given)[1]["affine.W"]) > 0
    assert subnormals(by_engine(*given)[1]["affine.W"]) == 0


def test_the_moments_of_a_token_seen_once_never_go_subnormal():
    model, batch, state = case("rnn", "float32", N=1, T=1)
    moments = Moments()
    for k in range(1000):
        batch.xs[:] = k > 0
        engine_iteration(model, batch, state, "adam", moments, 1e-4, 5)
        assert subnormals(moments.m["embedding.W"]) == 0
    assert not moments.m["embedding.W"][0].any()
