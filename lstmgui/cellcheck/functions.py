"""Cells that are written as two functions. Each pair is wrapped as a class in the book's form."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import default_rng  # now: a learner's folder may hold a random.py

from lstmgui.cellcheck.unusable import Unusable
from lstmgui.nn.functions import Array, softmax

BOOK_ORDER = "fgio"
CLASSES = 7  # that lstm_cell_forward predicts
_WEIGHTS = ("Wx", "Wh", "b")
_GRADIENTS = ("dWx", "dWh", "db")
_COLUMN_GATES = "fcio"  # the book's order, where the candidate is called c


def softmax_of_columns(scores: Array) -> Array:
    return softmax(scores.T).T


def _output_layer(H: int) -> tuple[Array, Array]:
    """Wy and by. They get no gradient, so they are the same in every trial of one size."""
    numbers = default_rng(H).uniform(-1, 1, (CLASSES, H + 1)).round(2)
    return numbers[:, :H], numbers[:, H:]


def prediction(h: Array) -> Array:
    Wy, by = _output_layer(h.shape[1])
    return softmax(h @ Wy.T + by.T)


def reordered(weight: Any, old: str, new: str) -> Any:
    """Its blocks of columns in another order. What has no such blocks is left to be found wrong as it is."""
    if old == new or not isinstance(weight, np.ndarray) or not weight.ndim or weight.shape[-1] % len(old):
        return weight
    blocks = dict(zip(old, np.split(weight, len(old), axis=-1), strict=True))
    return np.concatenate([blocks[gate] for gate in new], axis=-1)


@dataclass(frozen=True, eq=False)
class FunctionPair(ABC):
    name: str  # without _forward or _backward
    takes: Mapping[str, str]  # by "forward" and "backward"
    gives: Mapping[str, str]
    names: Mapping[str, str]  # theirs, by the book's
    order: str = ""  # of the gates' blocks, where the learner cuts them from one matrix
    predicts: bool = False

    @property
    def function_names(self) -> dict[str, str]:
        """By "forward" and "backward"."""
        return {part: f"{self.name}_{part}" for part in ("forward", "backward")}

    @abstractmethod
    def as_class(self, functions: Mapping[str, Any], *weights: Array) -> "WrappedFunctions":
        """An object in the book's form that calls the learner's "forward" and "backward"."""

    @abstractmethod
    def as_theirs(self, results: Mapping[str, Array]) -> dict[str, Array]:
        """The book's arrays, under the learner's names and in their layout."""

    def book_name(self, name: str) -> str:
        return next((book for book, theirs in self.names.items() if theirs == name), name)


class StepPair(FunctionPair):
    """Examples are rows and the weights are the book's, but for the order of the gates."""

    def as_class(self, functions: Mapping[str, Any], *weights: Array) -> "WrappedFunctions":
        return WrappedSteps(self, functions, weights)

    def as_theirs(self, results: Mapping[str, Array]) -> dict[str, Array]:
        theirs = {}
        for name, values in results.items():
            is_cut = name in (*_WEIGHTS, *_GRADIENTS)
            theirs[self.names.get(name, name)] = self.cut_their_way(values) if is_cut else values
        return theirs

    def cut_their_way(self, weight: Any) -> Any:
        return reordered(weight, BOOK_ORDER, self.order or BOOK_ORDER)

    def cut_the_books_way(self, weight: Any) -> Any:
        return reordered(weight, self.order or BOOK_ORDER, BOOK_ORDER)


class ColumnPair(FunctionPair):
    """Examples are columns, and each gate has a matrix and a bias of its own."""

    def as_class(self, functions: Mapping[str, Any], *weights: Array) -> "WrappedFunctions":
        return WrappedColumns(functions, weights)

    def as_theirs(self, results: Mapping[str, Array]) -> dict[str, Array]:
        theirs = {
            self.names.get(name, name): each.T for name, each in results.items() if name not in _GRADIENTS
        }
        if "db" in results:
            theirs |= _by_gate([results[name] for name in _GRADIENTS], prefix="d")
        return theirs

    def book_name(self, name: str) -> str:
        return {"dW": "dWh", "db": "db"}.get(name[:2]) or super().book_name(name)


def _by_gate(weights: Sequence[Array], prefix: str = "") -> dict[str, Array]:
    """New arrays, as Wf, bf and so on."""
    Wx, Wh, b = weights
    matrices = np.vsplit(np.vstack((Wh, Wx)).T, 4)
    biases = np.vsplit(b[:, None], 4)
    by_gate = {}
    for gate, matrix, bias in zip(_COLUMN_GATES, matrices, biases, strict=True):
        by_gate[f"{prefix}W{gate}"] = matrix.copy()
        by_gate[f"{prefix}b{gate}"] = bias.copy()
    return by_gate


def _joined(by_gate: Mapping[str, Array], prefix: str = "") -> list[Array]:
    """The reverse of `_by_gate`."""
    matrix = np.vstack([by_gate[f"{prefix}W{gate}"] for gate in _COLUMN_GATES]).T
    bias = np.vstack([by_gate[f"{prefix}b{gate}"] for gate in _COLUMN_GATES])[:, 0]
    H = len(bias) // 4
    return [matrix[H:], matrix[:H], bias]


class WrappedFunctions:
    """The functions get copies of the weights. What they do to those is copied back, for the bench to see."""

    def __init__(self, functions: Mapping[str, Any], weights: tuple[Array, ...]) -> None:
        self._functions = functions
        self._weights = weights
        self._cache: object = None

    def _call(self, part: str, *arguments: object) -> Any:
        if not callable(self._functions[part]):
            raise Unusable("absent", part)
        return self._functions[part](*arguments)

    def _copy_back(self, copies: list[Array]) -> None:
        for weight, copy in zip(self._weights, copies, strict=True):
            weight[...] = copy


def _counted(returned: Any, count: int) -> list[Any]:
    if not isinstance(returned, tuple | list) or len(returned) != count:
        raise Unusable("count", "")
    return list(returned)


class WrappedSteps(WrappedFunctions):
    def __init__(self, pair: StepPair, functions: Mapping[str, Any], weights: tuple[Array, ...]) -> None:
        super().__init__(functions, weights)
        self._pair = pair
        self._theirs = [pair.cut_their_way(weight) for weight in weights]

    def forward(self, x: Array, *previous: Array) -> Any:
        returned = self._call("forward", x, *previous, *self._theirs)
        *states, self._cache = _counted(returned, len(previous) + 1)
        return states if len(states) > 1 else states[0]

    def backward(self, *future: Array) -> list[Any]:
        returned = self._call("backward", *future, self._cache)
        *of_inputs, dWx, dWh, db = _counted(returned, 1 + len(future) + len(_GRADIENTS))
        self.grads = [self._pair.cut_the_books_way(each) for each in (dWx, dWh, db)]
        self._copy_back([self._pair.cut_the_books_way(each) for each in self._theirs])
        return of_inputs


class WrappedColumns(WrappedFunctions):
    def __init__(self, functions: Mapping[str, Any], weights: tuple[Array, ...]) -> None:
        super().__init__(functions, weights)
        self._parameters = _by_gate(weights)
        self._gradients: Mapping[str, Any] = {}

    def forward(self, x: Array, h_prev: Array, c_prev: Array) -> list[Array]:
        Wy, by = _output_layer(h_prev.shape[1])
        parameters = self._parameters | {"Wy": Wy, "by": by}
        *results, self._cache = _counted(self._call("forward", x.T, h_prev.T, c_prev.T, parameters), 4)
        return [np.asarray(each).T for each in results]

    def backward(self, dh_next: Array, dc_next: Array) -> list[Array]:
        self._gradients = self._call("backward", dh_next.T, dc_next.T, self._cache)
        if not isinstance(self._gradients, Mapping):
            raise Unusable("count", "")
        self._copy_back(_joined(self._parameters))
        return [self._gradient(name).T for name in ("dxt", "da_prev", "dc_prev")]

    @property
    def grads(self) -> list[Array]:
        gradients = {}
        for name, weight in self._parameters.items():
            gradient = gradients[f"d{name}"] = self._gradient(f"d{name}")
            if gradient.shape != weight.shape:
                raise Unusable("shape", [f"d{name}", gradient.shape, weight.shape])
        return _joined(gradients, prefix="d")

    def _gradient(self, name: str) -> Array:
        if name not in self._gradients:
            raise Unusable("key", name)
        gradient = np.asarray(self._gradients[name])
        if gradient.dtype.kind not in "fiu":
            raise Unusable("array", name)
        return gradient


_OF_H = {"h_prev": "prev_h", "h_next": "next_h", "dh_next": "dnext_h", "dh_prev": "dprev_h"}
_OF_C = {"c_prev": "prev_c", "c_next": "next_c", "dc_next": "dnext_c", "dc_prev": "dprev_c"}
LSTM_STEP = StepPair(
    "lstm_step",
    takes={"forward": "x, prev_h, prev_c, Wx, Wh, b", "backward": "dnext_h, dnext_c, cache"},
    gives={"forward": "next_h, next_c, cache", "backward": "dx, dprev_h, dprev_c, dWx, dWh, db"},
    names=_OF_H | _OF_C,
    order="ifog",
)
RNN_STEP = StepPair(
    "rnn_step",
    takes={"forward": "x, prev_h, Wx, Wh, b", "backward": "dnext_h, cache"},
    gives={"forward": "next_h, cache", "backward": "dx, dprev_h, dWx, dWh, db"},
    names=_OF_H,
)
LSTM_CELL = ColumnPair(
    "lstm_cell",
    takes={"forward": "xt, a_prev, c_prev, parameters", "backward": "da_next, dc_next, cache"},
    gives={
        "forward": "a_next, c_next, yt_pred, cache",
        "backward": '{"dxt": dxt, "da_prev": da_prev, "dc_prev": dc_prev, "dWf": dWf, "dbf": dbf, …}',
    },
    names={
        "x": "xt",
        "h_prev": "a_prev",
        "h_next": "a_next",
        "g": "c̃",
        "y": "yt_pred",
        "dx": "dxt",
        "dh_next": "da_next",
        "dh_prev": "da_prev",
    },
    predicts=True,
)
