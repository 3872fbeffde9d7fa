"""What a check found."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from lstmgui.cellcheck.case import CLASSES, agree, differing, operation_of, results
from lstmgui.cellcheck.failures import Failure
from lstmgui.cellcheck.mistakes import Mistake
from lstmgui.i18n import tr
from lstmgui.nn.cells import Cell
from lstmgui.nn.functions import Array


@dataclass(frozen=True, eq=False)
class Comparison:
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
        return tr("not reached") if self.actual is None else tr("right") if self.right else tr("differs")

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


@dataclass(frozen=True, eq=False)
class CellCheck:
    """Of one class."""

    name: str
    comparisons: tuple[Comparison, ...]
    mistakes: tuple[Mistake, ...]
    failure: Failure | None

    @property
    def cell(self) -> Cell:
        return CLASSES[self.name]

    @property
    def ok(self) -> bool:
        return self.failure is None and all(each.right for each in self.comparisons)

    @property
    def first(self) -> Comparison | None:
        return next((each for each in self.comparisons if each.differs), None)

    @property
    def operation(self) -> str | None:
        """Where to look in the stepper: at the mistake if it is known, or else at the result."""
        if self.mistakes:
            return self.mistakes[0].operation
        return operation_of(self.first.name) if self.first and not self.first.is_input else None

    @property
    def headline(self) -> str:
        if self.first:
            return tr(
                "{cell}: the first result that differs is {name}.", cell=self.name, name=self.first.name
            )
        if self.ok:
            return tr("{cell}: every result is right.", cell=self.name)
        return tr("{cell}: it could not be run to the end.", cell=self.name)

    @property
    def diagnosis(self) -> list[str]:
        if self.mistakes or self.first is None:
            return [mistake.explanation for mistake in self.mistakes]
        if self.first.is_input:
            text = tr(
                "Your cell changes {name} in place, but other timesteps still need it. "
                "Make a new array: write a = a * b, not a *= b.",
                name=self.first.name,
            )
            return [text]
        actual = self.first.actual
        for name, expected in results(self.cell).items():
            if actual is not None and agree(actual, expected):
                text = tr(
                    "What stands in the place of {name} is the right {other}. Check their order.",
                    name=self.first.name,
                    other=name,
                )
                return [text]
        return [
            tr("This is none of the classic mistakes. Compare your lines with the stepper's, one by one.")
        ]


@dataclass(frozen=True, eq=False)
class Verdict:
    cells: tuple[CellCheck, ...]
    file_failure: Failure | None = None  # before any class was reached
    printed: str = ""

    @property
    def ok(self) -> bool:
        return self.file_failure is None and all(cell.ok for cell in self.cells)

    @property
    def first_difference(self) -> str | None:
        return next((cell.first.name for cell in self.cells if cell.first), None)

    @property
    def fault(self) -> Failure | None:
        return self.file_failure or next((cell.failure for cell in self.cells if cell.failure), None)

    @property
    def failure(self) -> str | None:
        return str(self.fault) if self.fault else None

    def as_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "first_difference": self.first_difference,
            "failure": self.failure,
            "line": self.fault.line if self.fault else None,
            "cells": [_cell_json(cell) for cell in self.cells],
            "printed": self.printed,
        }

    def as_text(self) -> str:
        blocks = [_failure_lines(self.file_failure)]
        for cell in self.cells:
            listing = [f"  {each.name:<9}{each.status}" for each in cell.comparisons]
            found = [cell.first.describe(), *cell.diagnosis] if cell.first else []
            blocks.append([cell.headline, *listing, *found, *_failure_lines(cell.failure)])
        if self.printed.strip():
            blocks.append([tr("Your file printed:"), self.printed.rstrip()])
        return "\n\n".join("\n".join(block) for block in blocks if block)


def _failure_lines(failure: Failure | None) -> list[str]:
    return [str(failure), *([f"    {failure.source}"] if failure.source else [])] if failure else []


def _cell_json(cell: CellCheck) -> dict[str, Any]:
    first = cell.first
    return {
        "class": cell.name,
        "ok": cell.ok,
        "results": {each.name: None if each.actual is None else each.right for each in cell.comparisons},
        "first_difference": first.name if first else None,
        "expected": first.expected.tolist() if first else None,
        "actual": _finite(first.actual.tolist()) if first and first.actual is not None else None,
        "mistakes": [mistake.key for mistake in cell.mistakes],
        "diagnosis": cell.diagnosis,
        "failure": str(cell.failure) if cell.failure else None,
    }


def _finite(values: Any) -> Any:
    """JSON has no NaN and no infinity."""
    if isinstance(values, list):
        return [_finite(value) for value in values]
    return values if math.isfinite(values) else None
