"""The cell's diagram in black on white, with the names that the boxes use."""

import re
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from lstmgui.nn.cells import diagram
from lstmgui.nn.cells.diagram import Diagram, Node, Point, Wire
from lstmgui.stepping.notation import symbol
from lstmgui.ui.worksheet.blocks import BLACK, GREY, WIDTH, Text

HEIGHT = 200
NODE_HEIGHT = 15
JUNCTION = 4  # the width of its dot
ARROW = 5  # the length of its head
LETTERS = 10.5  # their size


class CellDrawing:
    width = WIDTH
    height = HEIGHT

    def __init__(self, cell: Diagram, gradients: bool, formulas: bool) -> None:
        self._cell = cell
        self._gradients = gradients
        self._labels = {node: _label(node, formulas) for node in cell.nodes}
        self._boxes = {node: _box(node, label) for node, label in self._labels.items()}

    def paint(self, painter: QPainter) -> None:
        for wire in self._cell.wires:
            self._paint_wire(painter, wire)
        for node, box in self._boxes.items():
            painter.setPen(QPen(QColor(BLACK), 0.8))
            painter.setBrush(QColor("white" if node.label else BLACK))
            painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
            _paint_centred(painter, self._labels[node], box.center())
        at_ends = {wire.value for wire in self._cell.wires if wire.is_end}
        for wire in self._cell.wires:
            if wire.is_end or wire.value not in at_ends:
                self._paint_names(painter, wire)

    def _route(self, wire: Wire) -> list[QPointF]:
        """From the edge of one node to the edge of the next."""
        points = [_place(point) for point in wire.points]
        for end, inner in ((0, 1), (-1, -2)):
            for box in self._boxes.values():
                if box.contains(points[end]):
                    x = min(max(points[inner].x(), box.left()), box.right())
                    y = min(max(points[inner].y(), box.top()), box.bottom())
                    points[end] = QPointF(x, y)
        return points

    def _paint_wire(self, painter: QPainter, wire: Wire) -> None:
        points = self._route(wire)
        painter.setPen(QPen(QColor(BLACK), 0.8))
        painter.setBrush(QColor(BLACK))
        painter.drawPolyline(points)
        tip = points[-1]
        angle = QLineF(tip, points[-2]).angle()
        barbs = [tip + QLineF.fromPolar(ARROW, angle + turn).p2() for turn in (-22, 22)]
        painter.drawPolygon([tip, *barbs])

    def _paint_names(self, painter: QPainter, wire: Wire) -> None:
        """A value on one side of its wire and, where that leaves the cell, its gradient on the other."""
        name = wire.value_label or wire.value
        if not name.isidentifier():
            return
        stretch = max((QLineF(*ends) for ends in pairwise(self._route(wire))), key=QLineF.length)
        middle = stretch.center()
        names = [(Text(symbol(name), LETTERS), 1)]
        if self._gradients and wire.is_end:
            names.append((Text(symbol(wire.gradient), LETTERS, GREY), -1))
        for text, side in names:
            if abs(stretch.dx()) > abs(stretch.dy()):
                centre = middle - QPointF(0, side * 9)
            else:
                centre = middle + QPointF(side * (text.width / 2 + 4), 0)
            _paint_centred(painter, text, centre)


def _place(point: Point) -> QPointF:
    return QPointF(point[0] * WIDTH / diagram.WIDTH, point[1] * HEIGHT / diagram.HEIGHT)


def _label(node: Node, formulas: bool) -> Text:
    """A bar's label is a formula, and would give that answer away."""
    if node.width and not formulas:
        return Text("", LETTERS)
    return Text(re.sub(r"\w+", lambda name: symbol(name[0]), node.label), LETTERS)


def _box(node: Node, label: Text) -> QRectF:
    if not node.label:
        box = QRectF(0, 0, JUNCTION, JUNCTION)
    elif len(node.label) == 1:
        box = QRectF(0, 0, NODE_HEIGHT, NODE_HEIGHT)
    else:
        box = QRectF(0, 0, max(label.width + 12, node.width * WIDTH / diagram.WIDTH), NODE_HEIGHT + 2)
    box.moveCenter(_place(node.at))
    return box


def _paint_centred(painter: QPainter, text: Text, centre: QPointF) -> None:
    text.paint(painter, centre.x() - text.width / 2, centre.y() + LETTERS / 3)
