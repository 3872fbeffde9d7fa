import numpy as np

from lstmgui.nn import unroll
from lstmgui.nn.functions import Array
from lstmgui.nn.model import Model


class Reader:
    """Feeds a model one token at a time, from a zero state."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._state = model.zero_state(1)

    def feed(self, token: int) -> None:
        s = next(unroll.recur(self._model, np.array([[token]]), self._state))
        self._state = {name: s[name] for name in self._state}

    def scores(self) -> Array:
        """(V,) for the next token."""
        return self._state["h"][0] @ self._model.weights["affine.W"] + self._model.weights["affine.b"]
