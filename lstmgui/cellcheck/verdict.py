"""What the check of one file found."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lstmgui.cellcheck.comparison import TensorComparison
from lstmgui.cellcheck.failures import Failure
from lstmgui.cellcheck.forms import FORMS, FUNCTION_FORMS, Form
from lstmgui.cellcheck.mistakes import ClassicMistake
from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr

# From the worst to the best, each with its words.
OUTCOMES = {
    "wrong": mark("wrong"),
    "failed": mark("could not be run"),
    "gate-order": mark("other gate order"),
    "right": mark("right"),
}
SIGNS = {"wrong": "✗", "failed": "✗", "gate-order": "⇄", "right": "✓"}


def no_class(file: str, others: Sequence[str]) -> UserError:
    text = tr(
        "{name} defines no class named {known}, and none of the functions {functions}. "
        "Use one of those names."
    )
    functions = ", ".join(f"{name}_forward" for name in FUNCTION_FORMS)
    found = " " + tr("Not checked: {names}.", names=", ".join(others)) if others else ""
    return UserError(text.format(name=file, known=", ".join(FORMS), functions=functions) + found)


@dataclass(frozen=True, eq=False)
class CellCheck:
    """Of one class, or one pair of functions."""

    form: Form
    # Those of the first forward and backward that went wrong, or else the first.
    comparisons: tuple[TensorComparison, ...]
    situation: str  # the sizes and the batch that those belong to
    failure: Failure | None = None
    finished: bool = True
    ran_once: bool = True  # so that a later failure is a fault of the class, such as a fixed size
    mistakes: tuple[ClassicMistake, ...] = ()
    wholly_explained: bool = False  # the mistakes give every one of their results, at every size
    diagnosis: tuple[str, ...] = ()
    wrong_gates: tuple[str, ...] = ()  # by the book's names; looked for where no known mistake fits
    matches_own_forward: bool | None = None  # None if that could not be tried
    notes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.form.name

    @property
    def ok(self) -> bool:
        return self.finished and self.failure is None and all(each.right for each in self.comparisons)

    @property
    def in_other_order(self) -> str | None:
        """The order of the gates, if nothing else is amiss."""
        alone = [mistake.key for mistake in self.mistakes] == ["gate-order"]
        return self.mistakes[0].values["order"] if alone and self.wholly_explained and self.finished else None

    @property
    def outcome(self) -> str:
        if self.ok or self.in_other_order:
            return "right" if self.ok else "gate-order"
        return "wrong" if self.first or self.ran_once else "failed"

    @property
    def first(self) -> TensorComparison | None:
        return next((each for each in self.comparisons if each.differs), None)

    @property
    def reached(self) -> bool:
        """Whether there is any result to show."""
        return any(each.actual is not None for each in self.comparisons)

    @property
    def operation(self) -> str | None:
        """Where to look in the stepper: at the mistake if it is known, or else at the result."""
        if not self.form.in_stepper or not self.first or self.first.is_input:
            return None
        if self.mistakes:
            return self.mistakes[0].operation
        return f"da_{self.wrong_gates[0]}" if self.wrong_gates else self.form.operation_of(self.first.name)

    @property
    def headline(self) -> str:
        if order := self.in_other_order:
            return tr("{cell}: right, but with its gates in the order {order}.", cell=self.name, order=order)
        if self.first:
            return tr(
                "{cell}: the first result that differs is {name}.", cell=self.name, name=self.first.name
            )
        if self.ok:
            return tr("{cell}: every result is right.", cell=self.name)
        if self.ran_once:
            return tr("{cell}: it fails with {situation}.", cell=self.name, situation=self.situation)
        return tr("{cell}: it could not be run to the end.", cell=self.name)

    def as_json(self) -> dict[str, Any]:
        first = self.first
        return {
            "class": self.name,
            "ok": self.ok,
            "outcome": self.outcome,
            "situation": self.situation,
            "results": {each.name: None if each.actual is None else each.right for each in self.comparisons},
            "first_difference": first.name if first else None,
            "expected": first.expected.tolist() if first else None,
            "actual": _finite(first.actual.tolist()) if first and first.actual is not None else None,
            "mistakes": [mistake.key for mistake in self.mistakes],
            "wrong_gates": [self.form.their_name(gate) for gate in self.wrong_gates],
            "matches_own_forward": self.matches_own_forward,
            "diagnosis": list(self.diagnosis),
            "failure": str(self.failure) if self.failure else None,
        }

    def as_lines(self) -> list[str]:
        if self.in_other_order:
            return [self.headline, *self.diagnosis]
        situation = [f"  {self.situation}"] if self.first else []
        listing = [f"  {each.name:<9}{each.status}" for each in self.comparisons if self.reached]
        found = [self.first.describe()] if self.first else []
        return [self.headline, *situation, *listing, *found, *self.diagnosis, *_failure_lines(self.failure)]


@dataclass(frozen=True, eq=False)
class Verdict:
    cells: tuple[CellCheck, ...]
    file_failure: Failure | None = None  # before any class was reached
    printed: str = ""
    unchecked: tuple[str, ...] = ()  # the file's other classes
    file_notes: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return self.outcome == "right"

    @property
    def outcome(self) -> str:
        """The outcome of the file's worst class."""
        return min((cell.outcome for cell in self.cells), key=list(OUTCOMES).index, default="failed")

    @property
    def first_difference(self) -> str | None:
        return next((cell.first.name for cell in self.cells if cell.first), None)

    @property
    def fault(self) -> Failure | None:
        return self.file_failure or next((cell.failure for cell in self.cells if cell.failure), None)

    @property
    def failure(self) -> str | None:
        return str(self.fault) if self.fault else None

    @property
    def notes(self) -> list[str]:
        unchecked = [tr("Not checked: {names}.", names=", ".join(self.unchecked))] if self.unchecked else []
        return [*unchecked, *(note for cell in self.cells for note in cell.notes), *self.file_notes]

    @property
    def cause(self) -> str:
        """In a sentence or two, for a table."""
        worst = next((cell for cell in self.cells if cell.outcome == self.outcome != "right"), None)
        if worst is None:
            return self.failure or ""
        said = worst.diagnosis[:1] if worst.mistakes or not worst.first else ()
        plain = worst.first.describe() if worst.first else str(worst.failure or worst.headline)
        return f"{worst.name}: " + " ".join(said or (plain, *worst.diagnosis[:1]))

    @property
    def remark(self) -> str:
        """For a table with no column of its own for the notes."""
        first_note = self.notes[:1] if self.unchecked else ()
        return " ".join(filter(None, (self.cause, *first_note)))

    def as_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "outcome": self.outcome,
            "first_difference": self.first_difference,
            "failure": self.failure,
            "line": self.fault.line if self.fault else None,
            "notebook_cell": self.fault.cell if self.fault else None,
            "cells": [cell.as_json() for cell in self.cells],
            "unchecked": list(self.unchecked),
            "notes": self.notes,
            "printed": self.printed,
        }

    def as_text(self) -> str:
        blocks = [_failure_lines(self.file_failure), *(cell.as_lines() for cell in self.cells), self.notes]
        if self.printed.strip():
            blocks.append([tr("Your file printed:"), self.printed.rstrip()])
        return "\n\n".join("\n".join(block) for block in blocks if block)


def _failure_lines(failure: Failure | None) -> list[str]:
    if not failure:
        return []
    lines = [str(failure)]
    if failure.source:
        lines.append(f"    {failure.source}")
    return lines


def _finite(values: Any) -> Any:
    """JSON has no NaN and no infinity."""
    if isinstance(values, list):
        return [_finite(value) for value in values]
    return values if math.isfinite(values) else None
