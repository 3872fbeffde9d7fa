"""What every kernel does: it stands in for one block's layer over a whole sequence.

Here vectors are columns and time comes first, as (T,H,N). Each gate of each timestep is then one
contiguous block, which NumPy goes through several times faster than a slice of columns.
What is the same at every timestep has no T: (H,N) for a first state or a `last` link, (S,H,N) for `all`.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.fast.buffers import Buffers
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Block

Tensors = dict[str, Array]  # by the layer's own names, as "x" or "Wx"; a gradient goes by its value's name


@dataclass(frozen=True, eq=False)
class Rows:
    """A weight's gradient that is zero outside some rows."""

    rows: Array
    values: Array


@dataclass(frozen=True, eq=False)
class Tally:
    loss: float  # the mean over the targets that count; 0 if none does
    count: int  # how many count
    correct: int  # how many of those had the top score; counted only where the batch has `scored`
    missed: Array | None  # (N,) True for a row with a wrong target; also only with `scored`
    forecasts: Array | None = field(default=None, kw_only=True)  # (N,T), where the output is a number


class Kernel(ABC):
    tally: Tally  # left by `forward`, where the layer makes the predictions
    unlinked: tuple[str, ...] = ()  # what `forward` takes from the batch itself, and not from its inputs

    def __init__(self, block: Block, sizes: dict[str, int], dtype: np.dtype) -> None:
        """`sizes` are as the block's layer sees them."""
        self.block = block
        self.sizes = sizes
        self.E = sizes["E"]
        self.H = sizes["H"]
        self.buffers = Buffers(dtype)

    @abstractmethod
    def forward(self, weights: Tensors, inputs: Tensors, batch: Batch, T: int, keep: bool) -> Tensors:
        """From what the links bring, and z_prev for each state z, to the outputs and each state's z_last.

        `keep` prepares for `backward`.
        """

    @abstractmethod
    def backward(self, gradients: Tensors) -> dict[str, Any]:
        """Given the outputs' gradients, return those of the inputs, h_prev and weights (arrays or Rows)."""

    def read(self, weights: Tensors, inputs: Tensors, values: Tensors) -> None:
        """One timestep for one row, without the N axis. `values` holds the states, and takes the outputs."""
        raise NotImplementedError("Only the layers that a Reader meets have this.")

    @abstractmethod
    def numbers_held(self, N: int, T: int) -> int:
        """An upper bound on how many numbers `forward` and `backward` keep in memory, weights aside."""


def as_columns(array: Array) -> Array:
    """(N,…) as (…,N)."""
    return array.T if array.ndim < 3 else array.transpose(*range(1, array.ndim), 0)


def as_rows(array: Array) -> Array:
    """(…,N) as (N,…)."""
    return array.transpose(-1, *range(array.ndim - 1))


def side_by_side(steps: Array, out: Array) -> Array:
    """Copy (T,F,N) into `out` (F,T·N), so that one matrix product serves all timesteps."""
    T, F, N = steps.shape
    _swap_first_axes(steps, out.reshape(F, T, N))
    return out


def one_after_another(columns: Array, out: Array) -> Array:
    """Copy (F,T·N) into `out` (T,F,N): the reverse of `side_by_side`."""
    T, F, N = out.shape
    _swap_first_axes(columns.reshape(F, T, N), out)
    return out


def _swap_first_axes(source: Array, out: Array) -> None:
    if source.strides[-1] == source.itemsize and source.dtype == out.dtype:
        source = whole_rows(source)
        out = whole_rows(out)
    out[...] = source.swapaxes(0, 1)


def whole_rows(array: Array) -> Array:
    """A view of (…,N) as (…,1) items of N numbers each. NumPy copies short rows twice as fast that way."""
    return array.view(_item_of(array.shape[-1] * array.itemsize))


@lru_cache(maxsize=16)
def _item_of(size: int) -> np.dtype:
    return np.dtype((np.void, size))
