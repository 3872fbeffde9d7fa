"""How textbook code describes itself, so that the stepper can show any of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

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

    def forget(self, *names: str) -> None:
        for name in names:
            self.__dict__.pop(name, None)

    def named(self) -> dict[str, Any]:
        return {name: value for name, value in self.__dict__.items() if name != "_hook"}


@dataclass(frozen=True)
class Quantity:
    """A named tensor. `shape` is written in dimensions, as "N 4H"; "*" is the shape of the weight at hand."""

    name: str
    shape: str
    title: str
    why: str = ""

    @property
    def dimensions(self) -> list[str]:
        return self.shape.split()


@dataclass(frozen=True, eq=False)
class Procedure:
    """A textbook function with, in order, the quantity that each of its `s.name = ...` lines computes."""

    function: Callable[[Values], None]
    computes: tuple[Quantity, ...]

    def __call__(self, s: Values) -> None:
        self.function(s)


def describes(*computes: Quantity) -> Callable[[Callable[[Values], None]], Procedure]:
    return lambda function: Procedure(function, computes)
