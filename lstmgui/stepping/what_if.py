"""Changes to try on a copy of an iteration."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict

from lstmgui.nn.attention import ATTENTION
from lstmgui.nn.batch import Batch
from lstmgui.nn.cells import Cell
from lstmgui.nn.interpreter import Intervention
from lstmgui.nn.model import Model
from lstmgui.nn.network import Block, Network, Ref


class HoldGate(Struct, frozen=True):
    gate: str
    value: float
    unit: int | None = None  # None is all of them
    t: int | None = None
    block: str | None = None  # None is every cell


class SwapToken(Struct, frozen=True):
    row: int
    t: int
    token: int
    array: str = "xs"


class EditWeight(Struct, frozen=True):
    weight: str
    index: tuple[int, ...]
    value: float


class CutGradient(Struct, frozen=True):
    """No gradient passes between step t and step t − 1. `phase` counts those that have cells."""

    t: int
    phase: int = -1


class PointAttention(Struct, frozen=True):
    """All of one row's attention goes to what the encoder read at its step `token`."""

    row: int
    t: int | None  # None is every step of the decoder
    token: int


class CutHandOver(Struct, frozen=True):
    """The decoder gets zeros in place of the encoder's last h. Attention still sees the question."""


Change = HoldGate | SwapToken | EditWeight | CutGradient | PointAttention | CutHandOver


def suits_any_input(change: Change) -> bool:
    """False if the change names a row or a timestep, which another input may not have."""
    if isinstance(change, HoldGate):
        return change.t is None
    return isinstance(change, EditWeight | CutHandOver)


def with_change(changes: Sequence[Change], new: Change) -> list[Change]:
    """Add a change, in place of any earlier one to the same thing."""

    def target(change: Change) -> tuple[object, ...]:
        return type(change), *(
            value for name, value in asdict(change).items() if name not in ("value", "token")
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


class Force(Struct, frozen=True):
    """A value in place of what an equation gives. A `t`, `unit` or `row` of None is all of them."""

    ref: Ref
    unit: int | None
    value: float
    row: int | None = None

    def holds(self, block: str, t: int | None, name: str) -> bool:
        return (block, name) == (self.ref.block, self.ref.name) and self.ref.t in (None, t)


def forces(network: Network, changes: Sequence[Change]) -> list[Force]:
    return [force for change in changes for force in _forces(network, change)]


def _forces(network: Network, change: Change) -> Iterator[Force]:
    if isinstance(change, CutGradient):
        for block in network.recurrent_phases[change.phase].cells:
            # Of the two steps, the one that the cell reads later hands the gradient back.
            later = change.t - 1 if block.backwards else change.t
            yield from (Force(Ref(block.name, f"d{z}_prev", later), None, 0.0) for z in block.layer.states)
    elif isinstance(change, CutHandOver):
        for block, name, t in _hand_overs(network):
            yield Force(Ref(block.name, name, t), None, 0.0)
        yield from hand_over_gradients(network)
    elif isinstance(change, PointAttention):
        for block in network.blocks.values():
            if block.layer is ATTENTION:
                yield Force(Ref(block.name, "attention", change.t), None, 0.0, change.row)
                yield Force(Ref(block.name, "attention", change.t), change.token, 1.0, change.row)
    elif isinstance(change, HoldGate):
        for block in network.cells:
            assert isinstance(block.layer, Cell)
            gate = block.layer.gate(change.gate)
            if change.block in (None, block.name) and gate and gate.gradient_before:
                yield Force(Ref(block.name, gate.name, change.t), change.unit, change.value)
                # A held gate no longer depends on what comes before it, so no gradient passes through.
                yield Force(Ref(block.name, gate.gradient_before, change.t), change.unit, 0.0)


def _hand_overs(network: Network) -> Iterator[tuple[Block, str, int | None]]:
    """Each block that reads an encoder's last h, with its name there and the step at which it does."""
    for block in network.blocks.values():
        for name, link in block.links.items():
            if link.when == "last":
                yield block, name, None if name in block.layer.inputs else 0


def hand_over_gradients(network: Network) -> Iterator[Force]:
    """The forced values that stop the gradient at the hand-over from the encoder."""
    for block, name, t in _hand_overs(network):
        yield Force(Ref(block.name, block.gradient_names[name], t), None, 0.0)


def intervention(forced: Sequence[Force]) -> Intervention | None:
    def intervene(block: str, t: int, name: str, value: Any) -> Any:
        for force in forced:
            if force.holds(block, t, name):
                value = np.array(value)
                rows, units = (slice(None) if at is None else at for at in (force.row, force.unit))
                value[rows, units] = force.value
        return value

    return intervene if forced else None
