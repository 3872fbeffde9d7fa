"""Random models with a batch and a state, and what the textbook makes of them."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

from lstmgui.equations.cells import AnyCellSpecification
from lstmgui.nn.batch import Batch
from lstmgui.nn.description import Values
from lstmgui.nn.dropout import masks
from lstmgui.nn.fast import Engine
from lstmgui.nn.interpreter import Recording, forward, loss_of
from lstmgui.nn.model import Model, new_model, weight_shapes
from lstmgui.nn.update import OPTIMIZERS, clip, limit, measure
from tests.nn.other_networks import C, D, reshaped

SCORED = ("all", "some", "none")
shapes = st.fixed_dictionaries(
    {name: st.integers(1, most) for name, most in {"N": 4, "T": 6, "E": 4, "H": 5, "V": 7}.items()}
    | {"seed": st.integers(0, 1000), "scored": st.sampled_from(SCORED), "carried": st.booleans()}
)


@dataclass
class Case:
    model: Model
    batch: Batch
    state: dict

    def __iter__(self):
        return iter((self.model, self.batch, self.state))

    def engine(self):
        return Engine(self.model)


def case(
    cell, dtype="float64", N=3, T=5, E=4, H=6, V=7, seed=0, scored="all", carried=True, dropout=0, **wiring
):
    random = np.random.default_rng(seed)
    model = new_model(
        AnyCellSpecification(cell=cell, E=E, H=H, **wiring),
        {"V": V, "D": D, "C": C},
        random,
        dtype,
        embedding_scale=1.0,
    )
    for W in model.weights.values():
        if W.ndim == 1:
            W += 0.3 * random.standard_normal(W.shape)
    xs, ts = random.integers(V, size=(2, N, T), dtype=np.int32)
    xs[-1, -1] = xs[0, 0]  # a repeated token
    mask = {"all": None, "some": random.random((N, T)) < 0.5, "none": np.zeros((N, T), bool)}[scored]
    state = model.zero_state(N)
    for value in state.values():
        value += carried * random.uniform(-1, 1, value.shape)
    batch = reshaped(Batch(xs, ts, mask), model.specification, random)
    model = replace(model, dropout=dropout > 0)
    return Case(
        model, batch.with_arrays(masks(model.network, batch, model.sizes, dropout, dtype, seed, 0)), state
    )


@cache
def _recorded():
    with np.load(Path(__file__).parent / "fixtures" / "pytorch.npz") as arrays:
        return dict(arrays)


def stored(folder):
    """PyTorch's results, from scripts/record_pytorch.py."""
    places = {key: key.rpartition("/") for key in _recorded()}
    return {name: _recorded()[key].copy() for key, (where, _, name) in places.items() if where == folder}


def by_textbook(model, batch, state):
    """The loss, the gradients and the last state."""
    recording = Recording(model, batch, state).backward()
    return recording.loss, recording.gradients(), recording.state


def scores_by_textbook(model, batch, state):
    """(N,T,V)"""
    return np.stack([s.scores for block, _, s in forward(model, batch, state) if "scores" in s], axis=1)


def central_differences(model, batch, state, step=1e-5):
    gradients = {name: np.zeros_like(W) for name, W in model.weights.items()}
    for name, W in model.weights.items():
        for index in np.ndindex(W.shape):
            middle = W[index]
            for sign in (1, -1):
                W[index] = middle + sign * step
                gradients[name][index] += sign * loss_of(model, batch, state)
            W[index] = middle
    return {name: difference / (2 * step) for name, difference in gradients.items()}


def by_engine(model, batch, state):
    engine = Engine(model)
    score, _ = engine.backpropagate(model, batch, state)
    return score.loss, engine.gradients(), score.state


def clip_scale(sizes, most):
    s = Values(sizes=list(sizes), limit=most)
    limit(s)
    return s.scale


def textbook_update(model, gradients, optimizer, moments, lr, scale):
    moments.steps += optimizer != "sgd"
    for name, W in model.weights.items():
        s = Values(W=W, grad=gradients[name], scale=scale, lr=lr, k=moments.steps)
        s.m_prev, s.v_prev = moments.m.get(name, 0), moments.v.get(name, 0)
        clip(s)
        OPTIMIZERS[optimizer](s)
        W[...] = s.W_new
        if "m" in s:
            moments.m[name], moments.v[name] = s.m, s.v


def textbook_iteration(model, batch, state, optimizer, moments, lr, most):
    """Train on one batch, and return the next state."""
    _, gradients, state = by_textbook(model, batch, state)
    measured = [Values(grad=grad) for grad in gradients.values()]
    for s in measured:
        measure(s)
    textbook_update(model, gradients, optimizer, moments, lr, clip_scale((s.size for s in measured), most))
    return state


def engine_iteration(model, batch, state, optimizer, moments, lr, most, engine=None):
    engine = engine or Engine(model)
    score, sizes = engine.backpropagate(model, batch, state)
    engine.update(model, optimizer, moments, lr, clip_scale(sizes.values(), most))
    return score.state


def assert_close(ours, theirs, tolerance, floor=0.0):
    """Each array is within `tolerance` of the largest entry of its counterpart, plus `floor`."""
    assert ours.keys() == theirs.keys()
    for name, expected in theirs.items():
        allowed = tolerance * float(np.abs(expected).max()) + floor
        np.testing.assert_allclose(
            ours[name], expected, 0, allowed, equal_nan=False, err_msg=name, strict=True
        )


def assert_agrees_with_record(specification, sizes, batch, record):
    """A record from PyTorch has a row of weights and a row of their gradients. Each starts with the loss."""
    shapes = weight_shapes(specification, sizes)
    ends = np.cumsum([np.prod(shape) for shape in shapes.values()])
    parts = np.hsplit(record[:, 1:], ends[:-1])
    weights, expected = {}, {}
    for (name, shape), part in zip(shapes.items(), parts, strict=True):
        weights[name] = part[0].reshape(shape)
        expected[name] = part[1].reshape(shape)
    model = Model(specification, weights)
    for route in (by_textbook, by_engine):
        loss, gradients, _ = route(model, batch, model.zero_state(len(batch.xs)))
        assert loss == pytest.approx(record[0, 0], rel=1e-10)
        assert_close(gradients, expected, 1e-10)


def assert_identical(ours, theirs):
    assert ours.keys() == theirs.keys()
    for name, expected in theirs.items():
        assert ours[name].tobytes() == expected.tobytes(), name


def subnormals(array):
    return np.count_nonzero((array != 0) & (np.abs(array) < np.finfo(array.dtype).tiny))
