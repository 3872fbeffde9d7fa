"""Changes to try on a copy of an iteration."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lstmgui.nn.batch import Batch
from lstmgui.nn.cells import Cell
from lstmgui.nn.interpreter import Intervention
from lstmgui.nn.model import Model
from lstmgui.nn.network import Network, Ref


@dataclass(frozen=True)
class HoldGate:
    gate: str
    value: float
    unit: int | None = None  # None is all of them
    t: int | None = None
    block: str | None = None  # None is every cell


@dataclass(frozen=True)
class SwapToken:
    row: int
    t: int
    token: int
    array: str = "xs"


@dataclass(frozen=True)
class EditWeight:
    weight: str
    index: tuple[int, ...]
    value: float


@dataclass(frozen=True)
class CutGradient:
    """No gradient passes from step t to the step before."""

    t: int
    phase: int = -1


Change = HoldGate | SwapToken | EditWeight | CutGradient


def with_change(changes: Sequence[Change], new: Change) -> list[Change]:
    """Add a change, in place of any earlier one to the same thing."""

    def target(change: Change) -> tuple[object, ...]:
        return type(change), *(
            value for name, value in vars(change).items() if name not in ("value", "token")
        )

    return [*(change for change in changes if target(change) != target(new)), new]


def changed_inputs(model: Model, batch: Batch, changes: Sequence[Change]) -> tuple[Model, Batch]:
    weights = dict(model.weights)
    for change in changes:
        if isinstance(change, EditWeight):
            weights[change.weight] = weights[change.weight].copy()
            weights[change.weight][change.index] = change.value
        elif isinstance(change, SwapToken):
            tokens = batch[change.array].copy()
            tokens[change.row, change.t] = change.token
            batch = batch.with_arrays({change.array: tokens})
    return replace(model, weights=weights), batch


@dataclass(frozen=True)
class Force:
    """A value in place of what an equation gives. A `t` or a `unit` of None is all of them."""

    ref: Ref
    unit: int | None
    value: float

    def holds(self, block: str, t: int | None, name: str) -> bool:
        return (block, name) == (self.ref.block, self.ref.name) and self.ref.t in (None, t)


def forces(network: Network, changes: Sequence[Change]) -> list[Force]:
    return [force for change in changes for force in _forces(network, change)]


def _forces(network: Network, change: Change) -> Iterator[Force]:
    if isinstance(change, CutGradient):
        for block in network.phases[change.phase].blocks:
            yield from (Force(Ref(block.name, f"d{z}_prev", change.t), None, 0.0) for z in block.layer.states)
    elif isinstance(change, HoldGate):
        for block in network.cells:
            assert isinstance(block.layer, Cell)
            if change.block in (None, block.name) and (gate := block.layer.gate(change.gate)):
                yield Force(Ref(block.name, gate.name, change.t), change.unit, change.value)
                # A held gate no longer depends on what comes before it, so no gradient passes through.
                yield Force(Ref(block.name, gate.gradient_before, change.t), change.unit, 0.0)


def intervention(forced: Sequence[Force]) -> Intervention | None:
    def intervene(block: str, t: int, name: str, value: Any) -> Any:
        for force in forced:
            if force.holds(block, t, name):
                value = np.array(value)
                value[:, slice(None) if force.unit is None else force.unit] = force.value
        return value

    return intervene if forced else None
