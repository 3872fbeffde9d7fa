"""Small in-place operations. Callers silence NumPy's floating-point warnings."""

import math

import numpy as np

from lstmgui.nn.functions import Array

# Keyed by the dtype's size in bytes. They are 0-d arrays, because NumPy takes longer to convert
# a Python number than to add a vector.
_ONE: dict[int, Array] = {4: np.array(1, np.float32), 8: np.array(1, np.float64)}
_FLUSHER: dict[int, Array] = {4: np.array(2.0**-80, np.float32), 8: np.array(2.0**-900, np.float64)}
_LEAST_SAFE_SQUARE = 1e-20
_LONGEST_DOT = 2**16  # a longer float32 sum drifts


def sigmoid_in_place(a: Array) -> None:
    """Where exp overflows, 1/inf is the right answer."""
    one = _ONE[a.itemsize]
    np.negative(a, a)
    np.exp(a, a)
    np.add(a, one, a)
    np.divide(one, a, a)


def one_minus(y: Array, out: Array) -> Array:
    return np.subtract(_ONE[y.itemsize], y, out)


def tanh_slope(y: Array, out: Array) -> None:
    """1 − y², for y = tanh(a)."""
    one_minus(np.multiply(y, y, out), out)


def sigmoid_slope(y: Array, out: Array) -> None:
    """y ⊙ (1 − y), for y = σ(a)."""
    np.multiply(one_minus(y, out), y, out)


def flush(values: Array) -> None:
    """Round what is nearly subnormal to 0: many processors take a hundred times longer over such numbers.

    Adding a small number and taking it away again does so without a mask. In float32, values
    below 1e-32 become 0 and those above 1e-16 keep every bit.
    """
    flusher = _FLUSHER[values.itemsize]
    values += flusher
    values -= flusher


def length(values: Array) -> float:
    """√Σ values², also where the squares are too large or too small for the dtype."""
    flat = values.ravel()
    squares = _sum_of_squares(flat)
    if _LEAST_SAFE_SQUARE < squares < math.inf:
        return math.sqrt(squares)
    peak = float(np.abs(flat).max())
    return peak * math.sqrt(_sum_of_squares(flat / peak)) if 0 < peak < math.inf else peak


def _sum_of_squares(flat: Array) -> float:
    if len(flat) <= _LONGEST_DOT:
        return float(flat.dot(flat))
    parts = (flat[start : start + _LONGEST_DOT] for start in range(0, len(flat), _LONGEST_DOT))
    return sum(float(part.dot(part)) for part in parts)
