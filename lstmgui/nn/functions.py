"""Element-wise and row-wise functions, in forms that cannot overflow."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def sigmoid(a: Array) -> Array:
    small = np.exp(-np.abs(a))
    return np.where(a >= 0, 1, small) / (1 + small)


def relu(a: Array) -> Array:
    return np.maximum(a, 0)


def softmax(scores: Array) -> Array:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def log_softmax(scores: Array) -> Array:
    """log p; from the scores, because p itself can round to 0."""
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def cross_entropy(scores: Array, target: Array) -> Array:
    """−log p[target] for each row; from the scores, because p itself can round to 0."""
    shifted = scores - scores.max(axis=1, keepdims=True)
    return np.log(np.exp(shifted).sum(axis=1)) - shifted[np.arange(len(target)), target]


def one_hot(ids: Array, size: int) -> Array:
    return ids[:, None] == np.arange(size)


def length(values: Array) -> float:
    """√Σ values², scaled first so that the squares of an exploding or vanishing gradient still fit."""
    flat = np.asarray(values, np.float64).ravel()
    largest = max(flat.max(initial=0), -flat.min(initial=0))
    if not 0 < largest < np.inf:
        return float(largest)
    return float(largest) * float(np.linalg.norm(flat / largest))


def perplexity(loss: float) -> float:
    with np.errstate(over="ignore"):
        return float(np.exp(loss))
