"""Reading a pickled list of NumPy arrays without letting the pickle call anything, not even NumPy."""

import io
import pickle
import re
from typing import Any

import numpy as np

from lstmgui.nn.functions import Array


class Forbidden(Exception):
    """The pickle holds something other than arrays of numbers. The message names it."""


class _Type:
    """Stands in for `numpy.dtype`, whose own unpickling trusts whatever it is given."""

    def __init__(self, code: str, *_: object) -> None:
        if not re.fullmatch("[fiu][1248]", code):
            raise Forbidden(f"dtype {code}")
        self.dtype = np.dtype(code)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.dtype = self.dtype.newbyteorder(state[1])


class _Array:
    """Stands in for `numpy.ndarray`."""

    array: Array

    def fill(self, data: bytes, kind: _Type, shape: tuple[int, ...], order: Any) -> "_Array":
        self.array = np.frombuffer(data, kind.dtype).reshape(shape, order=order)
        return self

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        _, shape, kind, fortran, data = state
        self.fill(data, kind, shape, "F" if fortran else "C")


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        # Fresh functions, because a pickle can set attributes on whatever it is handed.
        stand_ins = {
            "numpy.ndarray": lambda *_: None,
            "numpy.dtype": lambda *arguments: _Type(*arguments),
            "numpy.core.multiarray._reconstruct": lambda *_: _Array(),
            "numpy.core.numeric._frombuffer": lambda *arguments: _Array().fill(*arguments),  # protocol 5
            "_codecs.encode": lambda text, _: text.encode("latin-1"),  # bytes, up to protocol 2
        }
        try:
            return stand_ins[f"{module}.{name}".replace("numpy._core.", "numpy.core.")]
        except KeyError:
            raise Forbidden(f"{module}.{name}") from None


def load_arrays(data: bytes) -> list[Array]:
    """Raises Forbidden, or pickle.UnpicklingError if `data` is not a whole pickle."""
    try:
        items = _Unpickler(io.BytesIO(data)).load()
        if not isinstance(items, list | tuple):
            raise Forbidden("ndarray" if isinstance(items, _Array) else type(items).__name__)
        for item in items:
            if not isinstance(item, _Array):
                raise Forbidden(type(item).__name__)
        return [item.array for item in items]
    except Forbidden:
        raise
    except Exception as error:  # a broken pickle can raise anything
        raise pickle.UnpicklingError from error
