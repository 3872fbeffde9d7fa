"""The cell, opened. Gates are valves and wires carry amounts. The current operation is vivid and numbered."""

import math
from collections.abc import Mapping

from PySide6.QtCore import QPoint, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPathStroker, QPen

from lstmgui.i18n import tr
from lstmgui.nn.cells import Cell
from lstmgui.nn.cells.diagram import Node, Point, Wire
from lstmgui.stepping.focus import behind
from lstmgui.stepping.notation import formula, number
from lstmgui.stepping.program import parse
from lstmgui.stepping.trace import Trace
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.cell.easing import Easing
from lstmgui.ui.step.cell.flow import Scales, flow_of, scales_of
from lstmgui.ui.step.cell.labels import Label, labels_of
from lstmgui.ui.step.cell.layout import SIGNS, Caption, CellLayout
from lstmgui.ui.step.cell.legend import paint_legend
from lstmgui.ui.step.cell.nodes import paint_fixtures, paint_glows, paint_valves
from lstmgui.ui.step.cell.screen import StillLayer
from lstmgui.ui.step.cell.wires import paint_bands, paint_channels
from lstmgui.ui.step.cell.wiring import Wiring, expressions
from lstmgui.ui.step.lettering import Lettering, TextRun
from lstmgui.ui.step.painting import around, cross, plate, route
from lstmgui.ui.step.view import PaintedView
from lstmgui.ui.theme import blend, colours, font_px, px
from lstmgui.ui.widgets import rich

SMALLEST_TYPE, USUAL_TYPE, LARGEST_TYPE = 9, 12, 22


class CellView(PaintedView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.setMinimumSize(px(300), px(130))
        self.setMouseTracking(True)
        self._layouts: dict[tuple[Cell, int, bool], CellLayout] = {}  # by the size of type, and details
        self._layout: CellLayout | None = None  # as last drawn
        self._labels: list[tuple[QRectF, str]] = []
        self._easing = Easing(self)
        self._behind = StillLayer(self)
        self._fixtures = StillLayer(self)

    def resizeEvent(self, event: object) -> None:
        self._layouts.clear()

    def _smallest_type(self) -> int:
        """An enlarged panel is drawn through a scale, so its type may be that much smaller."""
        proxy = self.window().graphicsProxyWidget()
        scale = proxy.scene().views()[0].transform().m11() if proxy else 1
        return math.ceil(font_px(SMALLEST_TYPE) / scale)

    def _laid_out(self, trace: Trace, size: int) -> CellLayout:
        if (key := (trace.cell, size, self.stepper.details)) not in self._layouts:
            nodes = trace.cell.diagram.nodes
            captions = {node: found for node in nodes if (found := self._captions(trace, node))}
            lettering = Lettering(size, min(font_px(0), self._smallest_type()))
            key_lettering = Lettering(max(round(size * 0.8), self._smallest_type()))
            self._layouts[key] = CellLayout(
                trace.cell, QSizeF(self.size()), lettering, key_lettering, captions, self.stepper.details
            )
        return self._layouts[key]

    def _captions(self, trace: Trace, node: Node) -> list[Caption]:
        """A gate is named in as many words as there is room for."""
        gate, theme = trace.cell.gate(node.operations[0]), colours()
        if not (gate and gate.title) or node.label in SIGNS:
            return []
        titles = trace.program.quantity(self.in_cell(gate.name)).title, gate.title
        full, word = (TextRun(tr(title), theme.text, bold=True) for title in titles)
        function, after = TextRun(node.label, theme.muted), TextRun(f" {node.label}", theme.muted)
        light = word._replace(bold=False)
        two_lines = [((each,), (function,)) for each in (full, word, light)]
        if self.stepper.details and self.height() < px(260):  # the numbers need the height
            two_lines = []
        return [*two_lines, ((word, after),), ((word,),), ((light,),), ((function,),)]

    def position_of(self, point: Point) -> QPoint:
        """Where a point of the diagram is in the widget."""
        assert self._layout
        return self._layout.place(point).toPoint()

    def _wiring(self, trace: Trace) -> Wiring:
        stepper = self.stepper
        place = stepper.t, stepper.row, stepper.unit
        return self.once("wiring", lambda: Wiring(trace, stepper.block, *place), place)

    def _known(self, trace: Trace) -> Mapping[str, float]:
        return self._wiring(trace).known(trace, self.stepper.cursor)

    def numbers(self) -> list[list[object]]:
        if not (trace := self.stepper.trace):
            return []
        known = self._known(trace)
        rows = ([each, known.get(each, math.nan)] for each in expressions(trace.cell))
        return [[tr("wire"), tr("value")], *rows]

    def _scales(self, trace: Trace) -> Scales:
        stepper = self.stepper
        place = stepper.block, stepper.row, stepper.unit, stepper.cursor.is_going_back
        return self.once("scales", lambda: scales_of(trace, *place), place)

    def paint(self, painter: QPainter, trace: Trace) -> None:
        theme, operation, wiring = colours(), self.stepper.operation, self._wiring(trace)
        known, (made, read, joined) = self._known(trace), wiring.in_use(trace, operation)
        dropped = wiring.dropped(self.stepper.cursor)
        layout, labels = self._fitted(trace, known, made | read)
        if layout is not self._layout:
            self._easing.forget()
        self._layout = layout
        own = operation.name if operation and operation.block == self.stepper.block else ""
        scales = self._scales(trace)
        flow = flow_of(trace.cell, known, own, made | read | joined, scales, layout.widest)
        flow = self._easing.shown(flow, painter)
        cell = trace.cell
        self._behind.paint(painter, lambda onto: paint_channels(onto, cell, layout), layout)
        paint_glows(painter, cell, layout, own)
        paint_bands(painter, layout, flow)
        self._fixtures.paint(painter, lambda onto: paint_fixtures(onto, cell, layout), layout)
        paint_valves(painter, cell, layout, flow)
        paint_legend(painter, layout, scales, flow.goes_back)
        for wire in cell.diagram.wires:
            if wire.gradient in dropped:
                self._paint_dropped(painter, layout, wire)
        self._labels = [(area, label.expression) for label, area in labels]
        for label, area in labels:
            if label.request.needed:
                edge = QPen(QColor(theme.lit), 1.6) if label.expression in made else None
                plate(painter, area.adjusted(0, 0, 0, 1), px(4), blend(theme.lit, 0.22), edge)
            layout.lettering.draw_lines(painter, area, label.lines(area, layout.lettering))

    def _fitted(
        self, trace: Trace, known: Mapping[str, float], in_use: frozenset[str]
    ) -> tuple[CellLayout, list[tuple[Label, QRectF]]]:
        """The type grows with the room. With every number on show, it is the largest that fits them all."""
        least = self._smallest_type()
        fitting = int(min(self.width() / 44, self.height() / 18, px(LARGEST_TYPE)))
        size = max(fitting, px(USUAL_TYPE), least)
        if self.stepper.details:
            size = self.once("size", lambda: self._size_for_all(trace, size), size, least, self.size())
        layout = self._laid_out(trace, size)
        labels = labels_of(trace.cell, layout, known, in_use, self.stepper.details)
        areas = layout.labels(tuple(label.request for label in labels))
        return layout, [(label, area) for label, area in zip(labels, areas, strict=True) if area]

    def _size_for_all(self, trace: Trace, largest: int) -> int:
        everything = dict.fromkeys(expressions(trace.cell), 0.0)
        smallest = self._smallest_type()
        for size in range(largest, smallest, -1):
            layout = self._laid_out(trace, size)
            labels = labels_of(trace.cell, layout, everything, frozenset(), details=True)
            areas = layout.labels(tuple(label.request for label in labels))
            if all(area for label, area in zip(labels, areas, strict=True) if label.number):
                return size
        return smallest

    def _paint_dropped(self, painter: QPainter, layout: CellLayout, wire: Wire) -> None:
        """Where the wire leaves the picture, since dropout lies outside the cell."""
        theme, size, points = colours(), layout.lettering.size, layout.routes[wire]
        end = next(point for point in (points[0], points[-1]) if not layout.frame.contains(point))
        centre = end + QPointF(0, math.copysign(size * 0.6, layout.frame.center().y() - end.y()))
        plate(painter, around(centre, size * 1.1, size * 1.1), size, theme.card, QPen(QColor(theme.text), 1))
        cross(painter, centre, size * 0.24, theme.text)

    def _expression_at(self, trace: Trace, point: QPointF) -> str | None:
        if not (layout := self._layout) or layout.diagram is not trace.cell.diagram:
            return None
        for area, expression in self._labels:
            if area.contains(point):
                return expression
        for node, area in layout.areas.items():
            if area.adjusted(-3, -3, 3, 3).contains(point):
                return node.operations[0]
        reach = QPainterPathStroker(QPen(QColor(), px(12)))
        for wire, points in layout.routes.items():
            if reach.createStroke(route(points)).contains(point):
                return wire.gradient if wire.gradient in self._known(trace) else wire.value
        return None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = self.stepper.trace and self._expression_at(self.stepper.trace, event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        trace = self.stepper.trace
        expression = trace and self._expression_at(trace, event.position())
        if trace and expression and event.button() == Qt.MouseButton.LeftButton:
            stepper = self.stepper
            stepper.inspect(behind(trace, stepper.block, stepper.t, expression, stepper.row, stepper.unit))
        event.ignore()

    def tip(self, trace: Trace, position: QPointF) -> str:
        """Both numbers of a wire."""
        if not (expression := self._expression_at(trace, position)):
            return ""
        wires = trace.cell.diagram.wires
        pairs = [(w.value, w.gradient) for w in wires if expression in (w.value, w.gradient)]
        pair = min(pairs, key=lambda each: each[1] != f"d{each[0]}", default=(expression,))
        known, lines = self._known(trace), []
        if expression.isidentifier():
            lines.append(f"<b>{tr(trace.quantity(self.in_cell(expression, self.stepper.t)).title)}</b>")
        for each in pair:
            if each in known or each == expression:
                lines.append(formula(parse(each)) + (f" = {number(known[each], 7)}" if each in known else ""))
        if pair[-1] in self._wiring(trace).dropped(self.stepper.cursor):
            lines.append(tr("Dropout drops this unit here, so nothing passes either way."))
        return f"<p>{'<br>'.join([*lines, rich.coloured(tr('Click to inspect'), colours().muted)])}</p>"
