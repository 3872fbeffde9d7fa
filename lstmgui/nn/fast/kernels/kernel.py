"""What every recurrent kernel does.

Here vectors are columns and time comes first, as (T,H,N). Each gate of each timestep is then one
contiguous block, which NumPy goes through several times faster than a slice of columns.
"""

from abc import ABC, abstractmethod

import numpy as np

from lstmgui.nn.cells import Cell
from lstmgui.nn.fast.buffers import Buffers
from lstmgui.nn.functions import Array
from lstmgui.nn.model import State

Weights = dict[str, Array]  # by symbol, as "Wx"; so are their gradients


class Kernel(ABC):
    def __init__(self, cell: Cell, sizes: dict[str, int], dtype: np.dtype) -> None:
        self.cell, self.sizes = cell, sizes
        self.E, self.H = sizes["E"], sizes["H"]
        self.buffers = Buffers(dtype)

    @abstractmethod
    def forward(self, weights: Weights, xs: Array, state: State, keep: bool) -> tuple[Array, State]:
        """From xs (T,E,N) to hs (T,H,N) and a copy of the last state. `keep` prepares for `backward`."""

    @abstractmethod
    def backward(self, dhs: Array) -> tuple[Array, Weights]:
        """From dh_out of every timestep (T,H,N) to dxs (T,E,N) and the gradients of the cell's weights."""

    @abstractmethod
    def read(self, weights: Weights, x: Array, state: State) -> None:
        """One timestep for one row: x is (E,), and the state's (H,) vectors change in place."""

    @abstractmethod
    def numbers_held(self, N: int, T: int) -> int:
        """At least as many numbers as `forward` and `backward` keep, apart from weights and gradients."""


def side_by_side(steps: Array, out: Array) -> Array:
    """Copy (T,F,N) into `out` (F,T·N), so that one matrix product serves all timesteps."""
    T, F, N = steps.shape
    np.copyto(out.reshape(F, T, N), steps.transpose(1, 0, 2))
    return out
