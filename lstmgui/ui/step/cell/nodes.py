"""Paints what the wires join: boxes, signs, junctions and valves."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from lstmgui.nn.cells import Cell
from lstmgui.nn.cells.diagram import Node
from lstmgui.ui.step.amounts import paint_valve
from lstmgui.ui.step.cell.flow import Flow
from lstmgui.ui.step.cell.layout import SIGNS, CellLayout
from lstmgui.ui.step.cell.valves import Valve, boxed_valves, valves
from lstmgui.ui.step.lettering import symbols
from lstmgui.ui.step.painting import around, inks, plate
from lstmgui.ui.theme import blend, colours


def paint_glows(painter: QPainter, cell: Cell, layout: CellLayout, operation: str) -> None:
    """Behind the nodes that the operation goes through."""
    theme = colours()
    for node, area in layout.areas.items():
        if operation not in node.operations:
            continue
        if node in valves(cell):  # pale, as a gate's own colour may be yellow
            glow = layout.widest * 0.24
            plate(painter, area.adjusted(-glow, -glow, glow, glow), glow * 1.5, blend(theme.lit, 0.35))
        else:
            glow = layout.lettering.size * 0.28
            plate(painter, area.adjusted(-glow, -glow, glow, glow), _radius(layout, node) + glow, theme.lit)


def paint_fixtures(painter: QPainter, cell: Cell, layout: CellLayout) -> None:
    """The nodes that look the same whatever flows."""
    for node in cell.diagram.nodes:
        if _is_box(node):
            _paint_box(painter, cell, layout, node)
        elif node not in valves(cell):
            _paint_sign(painter, layout, node)


def paint_valves(painter: QPainter, cell: Cell, layout: CellLayout, flow: Flow) -> None:
    gates, size = colours().gates, layout.lettering.size
    for node, valve in valves(cell).items():
        area = layout.areas[node]
        _paint_passage(painter, area, valve, flow)
        paint_valve(painter, area, flow.openings.get(valve.opening), gates[valve.gate.colour], valve.upright)
    for node, valve in boxed_valves(cell).items():
        box = layout.areas[node]
        area = around(QPointF(box.right() - size * 0.7, box.center().y()), size * 0.7, box.height() * 0.76)
        paint_valve(painter, area, flow.openings.get(valve.opening), gates[valve.gate.colour])


def _paint_passage(painter: QPainter, area: QRectF, valve: Valve, flow: Flow) -> None:
    """What a valve lets through: the product going forward, and its input's gradient going back."""
    painter.fillRect(area.adjusted(1, 1, -1, -1), inks(colours().card)[1])
    goes_back = flow.goes_back
    wire = valve.inlet if goes_back else valve.outlet
    band = flow.bands.get(wire) if wire else None
    if band and band.is_gradient == goes_back:
        sides = (band.width, area.height()) if valve.upright else (area.width(), band.width)
        painter.fillRect(around(area.center(), *sides), band.colour)


def _is_box(node: Node) -> bool:
    return bool(node.label) and node.label not in SIGNS


def _radius(layout: CellLayout, node: Node) -> float:
    return layout.lettering.size * 0.4 if _is_box(node) else layout.areas[node].width() / 2


def _paint_box(painter: QPainter, cell: Cell, layout: CellLayout, node: Node) -> None:
    theme, area, size = colours(), layout.areas[node], layout.lettering.size
    gate = cell.gate(node.operations[0])
    colour = theme.gates[gate.colour] if gate else theme.muted
    fill = blend(colour, 0.16 if gate else 0)
    plate(painter, area, _radius(layout, node), fill, QPen(QColor(colour), size * 0.1))
    if node in boxed_valves(cell):
        area = area.adjusted(0, 0, -size, 0)
    lines = layout.captions.get(node) or (symbols(node.label, theme.text, bold=False),)
    layout.lettering.draw_lines(painter, area, lines)


def _paint_sign(painter: QPainter, layout: CellLayout, node: Node) -> None:
    theme, area, size = colours(), layout.areas[node], layout.lettering.size
    fill = theme.card if node.label else theme.muted
    plate(painter, area, _radius(layout, node), fill, QPen(QColor(theme.muted), size * 0.1))
    centre = area.center()
    if node.label == "⊙":  # the node's own ring is the sign's
        plate(painter, around(centre, size * 0.36, size * 0.36), size, theme.text)
    elif node.label == "+":
        painter.setPen(QPen(QColor(theme.text), size * 0.12))
        for arm in (QPointF(area.width() / 4, 0), QPointF(0, area.width() / 4)):
            painter.drawLine(centre - arm, centre + arm)
