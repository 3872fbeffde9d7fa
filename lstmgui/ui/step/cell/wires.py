"""Paints the wires: each is a channel, which its band fills as far as its amount goes."""

from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from lstmgui.nn.cells import Cell
from lstmgui.nn.cells.diagram import Wire
from lstmgui.ui.step.cell.flow import Band, Flow
from lstmgui.ui.step.cell.layout import CellLayout
from lstmgui.ui.step.cell.valves import controlling_gate
from lstmgui.ui.step.painting import inks
from lstmgui.ui.theme import blend, colours

CHANNEL = 0.075  # how much of the muted colour an empty channel has


def paint_channels(painter: QPainter, cell: Cell, layout: CellLayout) -> None:
    channel = inks(blend(colours().muted, CHANNEL), layout.widest)[0]
    for wire, path in layout.paths.items():
        if not controlling_gate(cell, wire):
            painter.strokePath(path, channel)


def paint_bands(painter: QPainter, layout: CellLayout, flow: Flow) -> None:
    theme = colours()
    blank = QPen(QColor(theme.faint), 1.2, Qt.PenStyle.DotLine)
    for wire, path in layout.paths.items():
        if wire not in flow.bands:
            painter.strokePath(path, blank)
    in_order = sorted(flow.bands.items(), key=lambda each: each[1].is_lit)
    for wire, band in in_order:
        painter.strokePath(layout.paths[wire], inks(band.colour, band.width)[0])
    for wire, line in layout.bridges:
        if over := flow.bands.get(wire):
            painter.setPen(inks(blend(theme.muted, CHANNEL), over.width + layout.widest * 0.25)[0])
            painter.drawLine(line)
            painter.setPen(inks(over.colour, over.width)[0])
            painter.drawLine(line)
    for wire, band in in_order:
        if band.is_lit or wire.is_end:
            _paint_direction(painter, layout, wire, band)


@lru_cache(maxsize=256)
def _longest_stretch(layout: CellLayout, wire: Wire) -> tuple[QPointF, QPointF, float]:
    """Its middle, its direction and its length."""
    stretch = layout.longest_stretch(wire)
    unit = QLineF(QPointF(), stretch.p2() - stretch.p1()).unitVector().p2()
    return stretch.center(), unit, stretch.length()


def _paint_direction(painter: QPainter, layout: CellLayout, wire: Wire, band: Band) -> None:
    """An arrowhead halfway along: cut out of a wide band, or standing out from a narrow one."""
    middle, unit, length = _longest_stretch(layout, wire)
    size = layout.lettering.size * 0.26 + band.width * 0.6
    colour: str | QColor = band.colour
    if band.width > layout.lettering.size * 0.45:
        size = min(band.width * 0.34, layout.lettering.size * 0.3)
        colour = colours().card
    if length < 3 * size:
        return
    ahead = unit * (-size if band.is_gradient else size)
    across = QPointF(-ahead.y(), ahead.x())
    head = QPainterPath(middle + ahead)
    head.lineTo(middle - ahead * 0.7 + across)
    head.lineTo(middle - ahead * 0.7 - across)
    painter.fillPath(head, inks(colour)[1])
