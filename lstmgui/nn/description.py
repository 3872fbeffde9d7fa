"""How textbook code describes itself, so that the stepper can show any of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

DIMENSIONS = ("N", "T", "S", "E", "H", "V", "D")  # the letters that stand for sizes
# Sees each value as it is stored, under its name, and returns the value to keep.
Hook = Callable[[str, Any], Any]


class Values:
    """The named tensors of one timestep or one weight's update: `s.h = ...` records h."""

    def __init__(self, hook: Hook | None = None, /, **given: Any) -> None:
        self.__dict__["_hook"] = hook
        for name, value in given.items():
            setattr(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        hook = self.__dict__["_hook"]
        self.__dict__[name] = hook(name, value) if hook else value

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name)

    def __getitem__(self, name: str) -> Any:
        return self.__dict__[name]

    def __contains__(self, name: str) -> bool:
        return name in self.__dict__

    def with_constants(self, constants: Mapping[str, Any]) -> "Values":
        """Add what every timestep has alike, such as weights. The hook does not see them."""
        self.__dict__.update(constants)
        return self

    def let_go_of(self, *names: str) -> None:
        for name in names:
            self.__dict__.pop(name, None)

    def named(self) -> dict[str, Any]:
        named = self.__dict__.copy()  # at one stroke, since another thread may be adding to it
        del named["_hook"]
        return named


@dataclass(frozen=True)
class Quantity:
    """A named tensor. `shape` is in dimensions, as "N 4H" or "N H+E"; "*" is that of the weight at hand."""

    name: str
    shape: str
    title: str
    why: str = ""

    @property
    def dimensions(self) -> list[str]:
        return self.shape.split()


def terms_of(dimension: str) -> list[tuple[int, str]]:
    """(2, "H") and (1, "E") for "2H+E"; a plain number has the letter ""."""
    return [
        (int(term), "") if term.isdigit() else (int(term[:-1] or 1), term[-1])
        for term in dimension.split("+")
    ]


def size_of(dimension: str, sizes: Mapping[str, int]) -> int:
    return sum(times * (sizes[letter] if letter else 1) for times, letter in terms_of(dimension))


def shape_of(quantity: Quantity, sizes: Mapping[str, int]) -> tuple[int, ...]:
    return tuple(size_of(dimension, sizes) for dimension in quantity.dimensions)


@dataclass(frozen=True)
class Listing:
    """Lines of source, as the stepper shows them."""

    file: str
    first_line: int
    lines: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Procedure:
    """A textbook function with, in order, the quantity that each of its `s.name = ...` lines computes.

    A function that carries out lines of text, each `name = ...`, gives them as its `listing`.
    """

    function: Callable[[Values], None]
    computes: tuple[Quantity, ...]
    listing: Listing | None = None

    def __call__(self, s: Values) -> None:
        self.function(s)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(quantity.name for quantity in self.computes)


NOTHING = Procedure(lambda s: None, ())


def describes(*computes: Quantity) -> Callable[[Callable[[Values], None]], Procedure]:
    return lambda function: Procedure(function, computes)


@dataclass(frozen=True, eq=False, kw_only=True)
class Layer:
    """One timestep of a textbook layer, forward and backward. The gradient of a weight W is called dW.

    A layer with a state z reads z_prev and writes z; backward, it reads dz_future and writes dz_prev.
    A layer with a `prediction` writes `loss` for each row; backward, it starts from `counted` and `count`.
    """

    name: str
    title: str
    forward: Procedure
    backward: Procedure = NOTHING
    # Computes the gradients of weights that grow with V. They are large, so it runs only when they are
    # wanted, after `backward`.
    shares: Procedure = NOTHING
    weights: tuple[Quantity, ...] = ()
    inputs: Mapping[str, str] = field(default_factory=dict)  # each with the gradient that backward writes
    outputs: Mapping[str, str] = field(default_factory=dict)  # each with the gradient that backward reads
    data: tuple[Quantity, ...] = ()  # what it reads from the batch, which gets no gradient
    states: tuple[str, ...] = ()  # each is (N,H)
    prediction: str = ""  # the value that generating reads
    transient: tuple[str, ...] = ()  # too large to keep for every timestep, and not read by `backward`
