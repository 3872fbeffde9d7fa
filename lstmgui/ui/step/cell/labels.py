"""The words beside the wires: the numbers on show, and the names of ends and gates."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRectF

from lstmgui.nn.cells import Cell
from lstmgui.nn.cells.diagram import Wire
from lstmgui.stepping.notation import number
from lstmgui.ui.step.cell.layout import CellLayout, RoomForLabel
from lstmgui.ui.step.cell.wiring import name_of
from lstmgui.ui.step.lettering import Lettering, Line, TextRun, symbols
from lstmgui.ui.theme import colours

USUAL_VALUE, USUAL_GRADIENT = "−0.888", "−8.88e−8"
LONG_NUMBERS = ("−0.00888", "−8.88e−88")


class Label(NamedTuple):
    expression: str
    name: Line
    number: Line
    request: RoomForLabel

    def lines(self, area: QRectF, lettering: Lettering) -> tuple[Line, ...]:
        """As much as the area holds."""
        if not self.number:
            return (self.name,)
        if area.height() > 1.5 * lettering.height:
            return self.name, self.number
        if area.width() < self.request.width - 1:
            return (self.number,)
        return ((*self.name, TextRun(" ", colours().text), *self.number),)


def labels_of(
    cell: Cell, layout: CellLayout, known: Mapping[str, float], in_use: frozenset[str], details: bool
) -> list[Label]:
    numbered = [each for each in _carriers(layout) if (details or each in in_use) and each in known]
    numbers = [_number(cell, layout, each, known[each], each in in_use) for each in numbered]
    return [*numbers, *_names(cell, layout, tuple(numbered), frozenset(known))]


@lru_cache(maxsize=16)
def _carriers(layout: CellLayout) -> dict[str, tuple[Wire, ...]]:
    """For each expression with a name, the wires that carry it, the longest first."""
    found: dict[str, tuple[Wire, ...]] = {}
    for wire in sorted(layout.diagram.wires, key=layout.length, reverse=True):
        for expression in (wire.value, wire.gradient):
            if name_of(wire, expression):
                found[expression] = (*found.get(expression, ()), wire)
    return found


def _number(cell: Cell, layout: CellLayout, expression: str, amount: float, is_lit: bool) -> Label:
    theme, lettering, wires = colours(), layout.lettering, _carriers(layout)[expression]
    is_gradient = expression == wires[0].gradient
    colour = theme.backward if is_gradient else theme.signal(cell, expression)
    name = (*symbols(name_of(wires[0], expression), colour), TextRun(" =", colour))
    digits = number(amount, 3)
    room = _room_for(digits, lettering, is_gradient)
    widths = lettering.width(name), room
    margin = lettering.size * 0.4
    whole = math.ceil(sum(widths) + lettering.width(" ") + margin)
    folded = math.ceil(max(widths) + margin)
    return Label(
        expression, name, (TextRun(digits, colour),), RoomForLabel(wires, whole, folded, is_lit, is_gradient)
    )


def _room_for(digits: str, lettering: Lettering, is_gradient: bool) -> float:
    """One of only a few widths, so that labels stay put, and are not placed anew at every timestep."""
    usual = lettering.width(USUAL_GRADIENT if is_gradient else USUAL_VALUE)
    long = max(map(lettering.width, LONG_NUMBERS))
    needed = lettering.width(digits)
    slack = lettering.size * 0.15
    return next((room for room in (usual, long) if needed <= room + slack), needed)


@lru_cache(maxsize=128)
def _names(cell: Cell, layout: CellLayout, numbered: tuple[str, ...], known: frozenset[str]) -> list[Label]:
    theme, labels = colours(), list[Label]()
    with_numbers = {wire for expression in numbered for wire in _carriers(layout)[expression]}
    for wire in cell.diagram.wires:
        is_named = any(label.expression == wire.value for label in labels)
        needs_name = cell.gate(wire.value) and name_of(wire, wire.value) and not is_named
        if wire in with_numbers or not (wire.is_end or needs_name):
            continue
        named_back = wire.is_end or (not cell.gated and wire.gradient.isidentifier())
        back = named_back and wire.gradient in known
        expression = wire.gradient if back else wire.value
        is_gate = cell.gate(expression) and cell.gated
        line = symbols(expression, theme.signal(cell, expression) if is_gate else theme.muted, bold=False)
        request = RoomForLabel((wire,), math.ceil(layout.lettering.width(line)) + 4, below=back)
        labels.append(Label(expression, line, (), request))
    return labels
