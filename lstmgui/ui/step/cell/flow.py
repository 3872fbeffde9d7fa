"""What the cell's picture says without digits: a band on each wire, and an opening for each valve."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtGui import QColor

from lstmgui.nn.cells import Cell
from lstmgui.nn.cells.diagram import Wire
from lstmgui.stepping.trace import Trace
from lstmgui.ui.step.amounts import band_colour, band_width, full_scale
from lstmgui.ui.step.cell.valves import boxed_valves, controlling_gate, valves
from lstmgui.ui.theme import blend, colours

QUIET, AT_REST = 0.5, 0.8  # the strength of a colour beside the current operation, and where there is none
STEM = 0.1  # of the widest band: the line by which a gate works its valve


class Scales(NamedTuple):
    """The value and the gradient that fill a wire."""

    value: float
    gradient: float


class Band(NamedTuple):
    width: float
    colour: QColor
    is_gradient: bool
    is_lit: bool


@dataclass(frozen=True)
class Flow:
    """A wire that is not computed yet has no band, and such a gate has no opening."""

    bands: dict[Wire, Band]
    openings: dict[str, float]  # by the expression that works the valve

    @property
    def goes_back(self) -> bool:
        return any(band.is_gradient for band in self.bands.values())


def scales_of(trace: Trace, block: str, row: int, unit: int, goes_back: bool) -> Scales:
    """One pair for all timesteps, or neither a growing memory nor a vanishing gradient would show."""

    def amounts(*patterns: str) -> list[float]:
        names = [pattern.format(state) for state in trace.cell.states for pattern in patterns]
        return [float(step[name][row, unit]) for step in trace.steps[block] for name in names]

    gradients = amounts("d{}", "d{}_prev") if goes_back else []  # before that, there may be none yet
    return Scales(full_scale(amounts("{}", "{}_prev"), least=1), full_scale(gradients))


def flow_of(
    cell: Cell, known: Mapping[str, float], operation: str, lit: frozenset[str], scales: Scales, widest: float
) -> Flow:
    """`lit` holds the expressions that the `operation` uses."""
    at_work = {node.at for node in cell.diagram.nodes if operation in node.operations}
    theme, bands = colours(), {}
    goes_back = any(wire.gradient in known for wire in cell.diagram.wires)
    for wire in cell.diagram.wires:
        gate = controlling_gate(cell, wire)
        # An operation of the backward pass may read what came to it going forward.
        is_read = wire.value in lit and (gate is not None or wire.points[-1] in at_work)
        is_gradient = goes_back and (wire.gradient in lit or not is_read)
        expression = wire.gradient if is_gradient else wire.value
        if expression not in known:
            continue
        amount, is_lit = known[expression], expression in lit
        if gate and not is_gradient:  # its amount shows in the valve
            width = widest * STEM
            colour = theme.gates[gate.colour]
        else:
            width = band_width(amount, scales.gradient if is_gradient else scales.value, widest)
            colour = band_colour(amount, is_gradient)
        strength = QUIET if lit else AT_REST
        bands[wire] = Band(width, blend(colour, 1 if is_lit else strength), is_gradient, is_lit)
    worked = (valve.opening for valve in (valves(cell) | boxed_valves(cell)).values())
    return Flow(bands, {opening: known[opening] for opening in worked if opening in known})


def between(start: Flow, end: Flow, share: float) -> Flow:
    """That share of the way from one to the other. A new band swells from nothing."""
    bands = {}
    for wire, band in end.bands.items():
        before = start.bands.get(wire, band._replace(width=0.0))
        colour = blend(band.colour.name(), share, before.colour.name())
        bands[wire] = band._replace(width=_mix(before.width, band.width, share), colour=colour)
    openings = {name: _mix(start.openings.get(name, now), now, share) for name, now in end.openings.items()}
    return Flow(bands, openings)


def _mix(start: float, end: float, share: float) -> float:
    return start + (end - start) * share
