"""A baseline that cannot see order: logistic regression on token counts, or on a recording's mean frame."""

from collections.abc import Callable

import numpy as np

from lstmgui.kinds.labels.codec import LabelCodec, SoundCodec
from lstmgui.nn.functions import Array, log_softmax
from lstmgui.progress import Report

PENALTY = 1.0  # on half the squared weights, beside the summed loss: the usual default
MOST_STEPS = 150
_MEMORY = 10  # of L-BFGS, in steps
_SETTLED = 1e-5  # it stops once a step lowers the loss by less than this share
_WIDEST_MATRIX = 256  # columns; a larger vocabulary's counts are nearly all zero, and are kept as lists


class FeatureMatrix:
    def __init__(self, values: Array) -> None:
        self._values = values
        self.width = values.shape[1]

    def times(self, W: Array) -> Array:
        return self._values @ W

    def transposed_times(self, dscores: Array) -> Array:
        return self._values.T @ dscores


class TokenLists:
    """The same two products for a matrix of counts that is never written out."""

    def __init__(self, rows: Array, tokens: Array, count: int, V: int) -> None:
        self._rows = rows
        self._tokens = tokens
        self._count = count
        self.width = V

    def times(self, W: Array) -> Array:
        return np.stack([np.bincount(self._rows, w[self._tokens], self._count) for w in W.T], axis=1)

    def transposed_times(self, dscores: Array) -> Array:
        return np.stack([np.bincount(self._tokens, d[self._rows], self.width) for d in dscores.T], axis=1)


Features = FeatureMatrix | TokenLists


def features_of(codec: LabelCodec, sequences: list[Array]) -> Features:
    if isinstance(codec, SoundCodec):
        return FeatureMatrix(codec.inputs(np.array([frames.mean(axis=0) for frames in sequences], float)))
    V = len(codec.vocabulary)
    count = len(sequences)
    rows = np.repeat(np.arange(count), [len(sequence) for sequence in sequences])
    tokens = np.concatenate(sequences).astype(np.intp)
    if V > _WIDEST_MATRIX:
        return TokenLists(rows, tokens, count, V)
    counts = np.bincount(rows * V + tokens, minlength=count * V)
    return FeatureMatrix(counts.reshape(count, V).astype(float))


def log_probabilities(features: Features, weights: Array) -> Array:
    """The last row of the weights is the bias."""
    scores = features.times(weights[:-1]) + weights[-1]
    return log_softmax(scores)


def fitted_weights(features: Features, targets: Array, C: int, report: Report) -> Array:
    truths = np.arange(len(targets)), targets

    def loss_and_gradient(weights: Array) -> tuple[float, Array]:
        W = weights[:-1]
        logs = log_probabilities(features, weights)
        dscores = np.exp(logs)
        dscores[truths] -= 1
        loss = PENALTY / 2 * np.square(W).sum() - logs[truths].sum()
        return float(loss), np.vstack((features.transposed_times(dscores) + PENALTY * W, dscores.sum(axis=0)))

    return _minimum(loss_and_gradient, np.zeros((features.width + 1, C)), report)


def _minimum(function: Callable[[Array], tuple[float, Array]], x: Array, report: Report) -> Array:
    """By L-BFGS, halving any step that does not lower the function."""
    value, gradient = function(x)
    history: list[tuple[Array, Array]] = []  # of steps, and of how each changed the gradient
    for done in range(MOST_STEPS):
        report(done / MOST_STEPS)
        step = -_scaled_by_curvature(gradient, history)
        new_value, new_gradient = function(x + step)
        while new_value > value and np.abs(step).max() > 1e-12:
            step /= 2
            new_value, new_gradient = function(x + step)
        x = x + step
        change = new_gradient - gradient
        if value - new_value <= _SETTLED * value or np.vdot(step, change) <= 0:
            break
        history = [*history, (step, change)][-_MEMORY:]
        value = new_value
        gradient = new_gradient
    return x


def _scaled_by_curvature(gradient: Array, history: list[tuple[Array, Array]]) -> Array:
    if not history:
        return gradient / max(float(np.linalg.norm(gradient)), 1)
    direction = gradient.copy()
    amounts = []
    for step, change in reversed(history):
        amounts.append(np.vdot(step, direction) / np.vdot(step, change))
        direction -= amounts[-1] * change
    step, change = history[-1]
    direction *= np.vdot(step, change) / np.vdot(change, change)
    for (step, change), amount in zip(history, reversed(amounts), strict=True):
        direction += (amount - np.vdot(change, direction) / np.vdot(step, change)) * step
    return direction
