"""The forward pass for one row, a token at a time, as generating needs it."""

import numpy as np

from lstmgui.nn.fast.kernels import kernel_for
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model


class Reader:
    """Feeds a model one token at a time, from a zero state."""

    def __init__(self, model: Model) -> None:
        self._weights = model.by_symbol()
        self._kernel = kernel_for(model.cell, model.sizes, model.dtype)
        self._state = {name: rows[0] for name, rows in model.zero_state(1).items()}

    @np.errstate(all="ignore")
    def feed(self, token: int) -> None:
        self._kernel.read(self._weights, self._weights["W_embed"][token], self._state)

    @np.errstate(all="ignore")
    def scores(self) -> Array:
        """(V,) for the next token."""
        scores = self._state["h"].dot(self._weights["W_out"])
        scores += self._weights["b_out"]
        return scores
