"""Element-wise and row-wise functions, in forms that cannot overflow."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def sigmoid(a: Array) -> Array:
    small = np.exp(-np.abs(a))
    return np.where(a >= 0, 1, small) / (1 + small)


def softmax(scores: Array) -> Array:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def cross_entropy(scores: Array, target: Array) -> Array:
    """−log p[target] for each row; from the scores, because p itself can round to 0."""
    shifted = scores - scores.max(axis=1, keepdims=True)
    return np.log(np.exp(shifted).sum(axis=1)) - shifted[np.arange(len(target)), target]


def one_hot(ids: Array, size: int) -> Array:
    return ids[:, None] == np.arange(size)


def length(values: Array) -> float:
    """√Σ values², in float64 so that an exploding float32 gradient still has a length."""
    return float(np.linalg.norm(np.asarray(values, np.float64).ravel()))


def perplexity(loss: float) -> float:
    with np.errstate(over="ignore"):
        return float(np.exp(loss))
