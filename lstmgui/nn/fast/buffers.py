"""Working arrays that are made when first needed and then reused."""

import math

import numpy as np

from lstmgui.nn.functions import Array

# BLAS may add in another order at another alignment, so its operands always start on a cache line.
ALIGNMENT = 64


class Buffers:
    def __init__(self, dtype: np.dtype) -> None:
        self.dtype = dtype
        self._memory: dict[str, Array] = {}
        self._views: dict[str, Array] = {}

    def __call__(self, name: str, *shape: int) -> Array:
        """A C-contiguous array that still holds old values: write it before reading it."""
        view = self._views.get(name)
        if view is None or view.shape != shape:
            size = math.prod(shape)
            if name not in self._memory or len(self._memory[name]) < size:
                self._memory[name] = self._allocate(size)
            view = self._views[name] = self._memory[name][:size].reshape(shape)
        return view

    def zeros(self, name: str, *shape: int) -> Array:
        array = self(name, *shape)
        array.fill(0)
        return array

    def _allocate(self, size: int) -> Array:
        memory = np.empty(size + ALIGNMENT, self.dtype)
        start = -memory.ctypes.data % ALIGNMENT // self.dtype.itemsize
        return memory[start : start + size]
