"""One of a learner's results beside the textbook's."""

from dataclasses import dataclass

import numpy as np

from lstmgui.i18n import tr
from lstmgui.nn.functions import Array

# Times the largest right element, if that is above 1. Float32 rounding stays under a tenth of it.
TOLERANCE = 2e-5


def differing(actual: Array, expected: Array) -> Array:
    """True for each element that is off, NaN included."""
    return ~(np.abs(actual - expected) <= TOLERANCE * np.abs(expected).max(initial=1))


def agree(actual: Array, expected: Array) -> bool:
    return actual.shape == expected.shape and not differing(actual, expected).any()


@dataclass(frozen=True, eq=False)
class TensorComparison:
    name: str
    expected: Array
    actual: Array | None  # None where the run did not get so far
    is_input: bool = False  # which should have stayed as it was

    @property
    def right(self) -> bool:
        return self.actual is not None and agree(self.actual, self.expected)

    @property
    def differs(self) -> bool:
        return self.actual is not None and not self.right

    @property
    def off(self) -> Array | None:
        """True for each element that differs; None if the two cannot be laid over each other."""
        if self.actual is None or self.actual.shape != self.expected.shape:
            return None
        return differing(self.actual, self.expected)

    @property
    def first_index(self) -> tuple[int, ...] | None:
        off = self.off
        return None if off is None or not off.any() else tuple(np.argwhere(off)[0].tolist())

    @property
    def status(self) -> str:
        if self.actual is None:
            return tr("not reached")
        return tr("right") if self.right else tr("differs")

    def describe(self) -> str:
        if self.actual is None or self.right:
            return f"{self.name}: {self.status}"
        if (index := self.first_index) is None:
            return tr(
                "{name} has the shape {actual}, but should have {expected}.",
                name=self.name,
                actual=self.actual.shape,
                expected=self.expected.shape,
            )
        return tr(
            "{name} is {actual}, but should be {expected}.",
            name=f"{self.name}{list(index)}",
            actual=f"{self.actual[index]:.6f}",
            expected=f"{self.expected[index]:.6f}",
        )
