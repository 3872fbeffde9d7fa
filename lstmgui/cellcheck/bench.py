"""Calls a class as the book's code would, on seeded numbers. The learner's and the textbook's alike."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.random import default_rng  # now: a learner's folder may hold a random.py

from lstmgui.cellcheck.forms import Form
from lstmgui.cellcheck.unusable import Unusable
from lstmgui.nn.functions import Array

MOST_ELEMENTS = 10_000
# By what the inputs are multiplied. The first meets clipped gradients, with no gate wholly open or shut.
LARGE = {"x": 4, "xs": 4, "c_prev": 8, "dh_next": 1000, "dc_next": 1000, "dhs": 1000}
SATURATING = {"x": 12, "xs": 12, "c_prev": 120}  # meets a clipped gate or state


class BenchResult(NamedTuple):
    stage: str
    name: str
    values: Array
    before: Array | None = None  # of an array that should have stayed as it was, and did not


Results = Iterator[BenchResult]


def accepts(function: Any, *arguments: object, **keywords: object) -> bool:
    try:
        inspect.signature(function).bind(*arguments, **keywords)
    except (TypeError, ValueError):
        return False
    return True


@cache
def _numbers(seed: tuple[int, ...], shape: tuple[int, ...]) -> Array:
    random = default_rng(seed)
    return (random.uniform(0.1, 0.9, shape) * random.choice([-1, 1], shape)).round(2)


class Bench:
    """Its `stage` and `part` say how far it has come, should the class fail."""

    def __init__(
        self, form: Form, made: Callable[..., Any], sizes: Mapping[str, int], scales: Mapping[str, int]
    ) -> None:
        self.form = form
        self.made = made
        self.sizes = dict(sizes)
        self.stage = ""
        self.part = "__init__"
        self._scales = scales
        self._drawn = 0

    def draw(self, name: str, *shape: int) -> Array:
        self._drawn += 1
        if not shape:
            rows = "NT" if self.form.over_time and name.endswith("s") else "N"
            letters = rows + ("E" if name[0] == "x" else "H")
            shape = tuple(self.sizes[letter] for letter in letters)
        return _numbers((self._drawn, *self.sizes.values()), shape) * self._scales.get(name, 1)


class Subject:
    """One object of the class, with the arrays that it must leave as they are."""

    def __init__(self, bench: Bench, stateful: bool | None = None) -> None:
        self._bench = bench
        self._names = bench.form.names
        bench.part = "__init__"
        E, H = bench.sizes["E"], bench.sizes["H"]
        columns = len(bench.form.blocks) * H
        shapes = {"Wx": (E, columns), "Wh": (H, columns), "b": (columns,)}
        scale = 1 if H < 8 else 0.5  # or a wide RNN would be chaotic, and magnify its rounding
        self._weights = {name: scale * bench.draw(name, *shapes[name]) for name in bench.form.weights}
        self._watched: dict[str, tuple[Array, Array]] = {}
        self._watch(self._weights)
        self.layer = self._construct(list(self._weights.values()), stateful)

    def _construct(self, weights: list[Array], stateful: bool | None) -> Any:
        made = self._bench.made
        if not self._bench.form.over_time or (stateful is None and accepts(made, *weights)):
            return made(*weights)
        if accepts(made, *weights, stateful=True):
            return made(*weights, stateful=bool(stateful))
        return made(*weights, bool(stateful))

    def _watch(self, arrays: Mapping[str, Array]) -> None:
        self._watched |= {name: (array, array.copy()) for name, array in arrays.items()}

    def forward(self) -> Results:
        given = self._inputs("forward")
        self._watch(given)
        returned = self._arrays(self._names["forward"], self.layer.forward(*given.values()))
        if not self._bench.form.over_time:  # the next batch starts from them
            self._watch(returned)
        yield from self._results(returned)

    def backward(self) -> Results:
        """Nothing reads the incoming gradients again, so those alone may be changed in place."""
        bench = self._bench
        given = self._inputs("backward")
        yield from self._results(self._arrays(self._names["backward"], self.layer.backward(*given.values())))
        bench.part = "grads"
        grads = getattr(self.layer, "grads", None)
        if grads is None and "b" not in bench.form.weights:  # the early GRU has dWx and dWh in its place
            grads = [getattr(self.layer, name, None) for name in self._names["grads"]]
        yield from self._results(self._arrays(self._names["grads"], grads))
        self._check_params()
        if bench.form.over_time:
            bench.part = "dh"
            yield from self._results(self._arrays(["dh"], getattr(self.layer, "dh", None)))
        for name, (array, before) in self._watched.items():
            if not np.array_equal(array, before, equal_nan=True):
                yield BenchResult(bench.stage, name, array.copy(), before)

    def _check_params(self) -> None:
        """An optimiser pairs each of `params` with the one of `grads` in the same place."""
        params = getattr(self.layer, "params", None) if hasattr(self.layer, "grads") else None
        shapes = [weight.shape for weight in self._weights.values()]
        if isinstance(params, list | tuple) and [np.shape(each) for each in params] != shapes:
            raise Unusable("params", ", ".join(self._weights))

    def batch(self, stage: str, **sizes: int) -> Results:
        self._bench.stage = stage
        self._bench.sizes |= sizes
        yield from self.forward()
        yield from self.backward()

    def set_state(self, *states: str) -> None:
        self._bench.part = "set_state"
        given = {state: self._bench.draw(state) for state in states}
        self._watch(given)
        self.layer.set_state(*given.values())

    def reset_state(self) -> None:
        self._bench.part = "reset_state"
        self.layer.reset_state()

    def update(self) -> None:
        """As an optimiser does: in place, through `params` if the class has that list."""
        params = getattr(self.layer, "params", None)
        params = [p for p in params if isinstance(p, np.ndarray)] if isinstance(params, list | tuple) else []
        for weight in params or self._weights.values():
            weight *= 0.75
        self._watch(self._weights)

    def _inputs(self, part: str) -> dict[str, Array]:
        self._bench.part = part
        return {name: self._bench.draw(name) for name in self._names[f"{part}_takes"]}

    def _results(self, arrays: Mapping[str, Array]) -> list[BenchResult]:
        return [
            BenchResult(self._bench.stage, name, array.astype(np.float64)) for name, array in arrays.items()
        ]

    @staticmethod
    def _arrays(names: list[str], returned: Any) -> dict[str, Array]:
        several = isinstance(returned, tuple | list)
        values = list(returned) if several else [returned]
        if returned is None or len(values) != len(names):
            raise Unusable("count", 0 if returned is None else len(values))
        arrays = dict(zip(names, map(np.asarray, values), strict=True))
        for name, array in arrays.items():
            if array.dtype.kind not in "fiu" or array.size > MOST_ELEMENTS or (several and len(names) == 1):
                raise Unusable("array", name)
        return arrays
