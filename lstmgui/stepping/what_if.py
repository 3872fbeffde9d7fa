"""Changes to try on a copy of an iteration."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lstmgui.nn.cells import Cell
from lstmgui.nn.model import Batch, Model
from lstmgui.nn.unroll import Intervention


@dataclass(frozen=True)
class HoldGate:
    gate: str
    value: float
    unit: int | None = None  # None is all of them
    t: int | None = None


@dataclass(frozen=True)
class SwapToken:
    row: int
    t: int
    token: int


@dataclass(frozen=True)
class EditWeight:
    weight: str
    index: tuple[int, ...]
    value: float


@dataclass(frozen=True)
class CutGradient:
    """No gradient passes from step t to the step before."""

    t: int


Change = HoldGate | SwapToken | EditWeight | CutGradient


def with_change(changes: Sequence[Change], new: Change) -> list[Change]:
    """Add a change, in place of any earlier one to the same thing."""

    def target(change: Change) -> tuple[object, ...]:
        return type(change), *(
            value for name, value in vars(change).items() if name not in ("value", "token")
        )

    return [*(change for change in changes if target(change) != target(new)), new]


def changed_inputs(model: Model, batch: Batch, changes: Sequence[Change]) -> tuple[Model, Batch]:
    weights, xs = dict(model.weights), batch.xs.copy()
    for change in changes:
        if isinstance(change, EditWeight):
            weights[change.weight] = weights[change.weight].copy()
            weights[change.weight][change.index] = change.value
        elif isinstance(change, SwapToken):
            xs[change.row, change.t] = change.token
    return Model(model.cell_name, weights), Batch(xs, batch.ts, batch.scored)


def forced(cell: Cell, changes: Sequence[Change], t: int, name: str) -> list[tuple[int | None, float]]:
    """The (unit, value) pairs that the changes force on one tensor; a unit of None is all of them."""
    found: list[tuple[int | None, float]] = []
    for change in changes:
        if isinstance(change, HoldGate) and change.t in (None, t) and (gate := cell.gate(change.gate)):
            # A held gate no longer depends on what comes before it, so no gradient passes through.
            values = {gate.name: change.value, gate.gradient_before: 0.0}
            found += [(change.unit, values[name])] if name in values else []
        elif isinstance(change, CutGradient) and change.t == t:
            found += [(None, 0.0) for state in cell.states if name == f"d{state}_prev"]
    return found


def intervention(cell: Cell, changes: Sequence[Change]) -> Intervention | None:
    def intervene(t: int, name: str, value: Any) -> Any:
        for unit, held in forced(cell, changes, t, name):
            value = np.array(value)
            value[:, slice(None) if unit is None else unit] = held
        return value

    return intervene if changes else None
