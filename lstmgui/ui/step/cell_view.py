"""The cell, opened: its own Diagram, with one unit's values on the wires."""

import ast
import math

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPainterPathStroker,
    QPaintEvent,
    QPen,
    QTransform,
)
from PySide6.QtWidgets import QToolTip

from lstmgui.i18n import tr
from lstmgui.nn.cells.diagram import HEIGHT, WIDTH, Node, Point, Wire
from lstmgui.nn.network import Ref
from lstmgui.stepping import summaries
from lstmgui.stepping.arithmetic import evaluate
from lstmgui.stepping.focus import behind
from lstmgui.stepping.notation import formula, number
from lstmgui.stepping.program import names_in, parse
from lstmgui.stepping.trace import Trace
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.painting import arrow, log_share, route
from lstmgui.ui.step.symbols import Run, draw_runs, runs_of, runs_width
from lstmgui.ui.step.view import TraceView
from lstmgui.ui.theme import blend, colours, px
from lstmgui.ui.widgets import rich

FRAME = ((104, 20), (684, 297))
TYPE_SIZE, THINNEST, WIDEST = 16, 1.2, 12
LEAST_STRETCH, MOST_STRETCH = 1.12, 1.45


class CellView(TraceView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.setMinimumSize(px(300), px(150))
        self.setMouseTracking(True)
        self._stretch = LEAST_STRETCH
        self._routes: dict[Wire, list[QPointF]] = {}
        self._labels: list[tuple[QRectF, str]] = []  # where each was last drawn, and its expression

    def resizeEvent(self, event: object) -> None:
        # In a wide panel the wires grow longer, which leaves more room for their numbers.
        self._stretch = max(LEAST_STRETCH, min(self.width() / WIDTH / (self.height() / HEIGHT), MOST_STRETCH))
        self._routes.clear()

    def _place(self, point: Point) -> QPointF:
        return QPointF(point[0] * self._stretch, point[1])

    def _node_area(self, node: Node) -> QRectF:
        side = 24 if node.label else 9
        area = QRectF(0, 0, node.width * self._stretch, 28) if node.width else QRectF(0, 0, side, side)
        area.moveCenter(self._place(node.at))
        return area

    def _points(self, wire: Wire) -> list[QPointF]:
        if wire not in self._routes:
            self._routes[wire] = self._route(wire)
        return self._routes[wire]

    def _route(self, wire: Wire) -> list[QPointF]:
        points = [self._place(point) for point in wire.points]
        # Circles do not stretch, so a wire that meets one from the side must reach a little further.
        for end, inner in ((0, 1), (-1, -2)):
            x, y = wire.points[end]
            if any(
                not node.width and abs(node.at[0] - x) == 12 and node.at[1] == y for node in self._nodes()
            ):
                points[end] += QPointF(math.copysign(12 * (self._stretch - 1), x - wire.points[inner][0]), 0)
        return points

    def _nodes(self) -> tuple[Node, ...]:
        return self.stepper.trace.cell.diagram.nodes if self.stepper.trace else ()

    def _to_screen(self) -> QTransform:
        width = WIDTH * self._stretch
        scale = min(self.width() / width, self.height() / HEIGHT)
        left, top = (self.width() - width * scale) / 2, (self.height() - HEIGHT * scale) / 2
        return QTransform.fromScale(scale, scale) * QTransform.fromTranslate(left, top)

    def position_of(self, point: Point) -> QPoint:
        """Where a point of the diagram is in the widget."""
        return self._to_screen().map(self._place(point)).toPoint()

    def value(self, trace: Trace, expression: str) -> float | None:
        """For the chosen row and unit; None until the cursor has computed it."""
        stepper, names = self.stepper, names_in(parse(expression))
        t, cursor = stepper.t, stepper.cursor
        origins = [trace.origin(self.in_cell(name, t)) for name in names]
        # The zero that comes from beyond the batch is not there before the backward pass begins.
        early = any(name.endswith("_future") for name in names) and cursor.index <= cursor.schedule.end_of(
            "loss"
        )
        if early or not all(map(cursor.has, origins)):
            return None
        E = trace.network.blocks[stepper.block].sizes(trace.sizes)["E"]
        unit = stepper.unit % E if names in (("x",), ("dx",)) else stepper.unit
        known: dict[str, float] = self.once("values", dict, t, stepper.unit)
        if expression not in known:
            known[expression] = evaluate(trace, stepper.block, t, expression, (stepper.row, unit))
        return known[expression]

    def _decades(self, trace: Trace) -> tuple[int, int]:
        """One scale for the widths of all timesteps, or a vanishing gradient would not show."""

        def measure() -> tuple[int, int]:
            place = (self.stepper.row, self.stepper.unit)
            names = [f"d{state}{end}" for state in trace.cell.states for end in ("", "_prev")]
            low, high = summaries.decades(
                np.abs([[s[name][place] for s in trace.steps[self.stepper.block]] for name in names]), most=8
            )
            return min(low, high - 3), high

        return self.once("decades", measure, self.stepper.unit)

    def paintEvent(self, event: QPaintEvent) -> None:
        trace, theme = self.stepper.trace, colours()
        if not trace:
            return
        operation, reads = self._lit(trace)
        diagram = trace.cell.diagram
        values = [
            (wire, self.value(trace, wire.value), self.value(trace, wire.gradient)) for wire in diagram.wires
        ]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self._to_screen(), True)
            painter.setPen(QPen(QColor(theme.line), 1.2))
            painter.setBrush(QColor(theme.sunken))
            painter.drawRoundedRect(QRectF(*map(self._place, FRAME)), 16, 16)
            for wire, value, gradient in values:
                if gradient:
                    width = THINNEST + (WIDEST - THINNEST) * log_share(abs(gradient), self._decades(trace))
                    colour = blend(theme.backward, 1 if wire.gradient == operation else 0.62)
                    arrow(painter, self._points(wire)[::-1], colour, width, 7 + width * 0.9)
                else:
                    colour = QColor(theme.faint if value is None else theme.forward)
                    arrow(painter, self._points(wire), colour, 3.6 if wire.value == operation else 1.8, 9)
            for node in diagram.nodes:
                self._paint_node(painter, trace, node, operation)
            self._labels = []
            for wire, value, gradient in values:
                if wire.label_at:
                    self._paint_labels(painter, trace, wire, (value, gradient), operation, reads)

    def _lit(self, trace: Trace) -> tuple[str, list[str]]:
        """What the operation on show computes and reads, by the names that this cell has for them."""
        operation, t = self.stepper.operation, self.stepper.cursor.moment.t
        if operation is None or t is None:
            return "", []
        if operation.block == self.stepper.block:
            return operation.name, list(operation.reads)
        ends = (
            *trace.cell.inputs,
            *trace.cell.inputs.values(),
            *trace.cell.outputs,
            *trace.cell.outputs.values(),
        )
        own = {trace.origin(self.in_cell(name, t)): name for name in ends}
        read = (trace.origin(Ref(operation.block, name, t)) for name in operation.reads)
        return own.get(operation.at(t), ""), [own[ref] for ref in read if ref in own]

    def _paint_node(self, painter: QPainter, trace: Trace, node: Node, operation: str) -> None:
        theme, area, first = colours(), self._node_area(node), node.operations[0]
        is_gate = node.width and trace.cell.gate(first)
        colour = theme.signal(trace.cell, first) if is_gate else theme.muted
        radius = 7 if node.width else area.width() / 2
        if operation in node.operations:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.lit))
            painter.drawRoundedRect(area.adjusted(-5, -5, 5, 5), radius + 5, radius + 5)
        painter.setPen(QPen(QColor(colour), 1.6))
        painter.setBrush(QColor(colour) if not node.label else blend(colour, 0.2 if is_gate else 0))
        painter.drawRoundedRect(area, radius, radius)
        centre = area.center()
        painter.setPen(QPen(QColor(theme.text), 1.8))
        painter.setBrush(QColor(theme.text))
        if node.label == "⊙":  # the node's own ring is the sign's
            painter.drawEllipse(centre, 2, 2)
        elif node.label == "+":
            for arm in (QPointF(6, 0), QPointF(0, 6)):
                painter.drawLine(centre - arm, centre + arm)
        else:
            runs = runs_of(node.label, theme.text)
            draw_runs(painter, centre + QPointF(-runs_width(runs, TYPE_SIZE) / 2, 5), runs, TYPE_SIZE)

    def _paint_labels(
        self,
        painter: QPainter,
        trace: Trace,
        wire: Wire,
        numbers: tuple[float | None, float | None],
        operation: str,
        reads: list[str],
    ) -> None:
        assert wire.label_at
        theme, x, y = colours(), self._place(wire.label_at).x(), wire.label_at[1]
        lines = (
            (
                wire.value,
                wire.value_label,
                theme.signal(trace.cell, wire.value),
                -11 if wire.side == "along" else -5,
            ),
            (wire.gradient, wire.gradient_label, theme.backward, 23 if wire.side == "along" else 13),
        )
        for (expression, name, colour, drop), value in zip(lines, numbers, strict=True):
            if value is None and expression == wire.gradient:
                continue
            plain = name or isinstance(parse(expression), ast.Name)
            runs = runs_of(name or expression, colour if value is not None else theme.muted) if plain else ()
            runs += () if value is None else (Run((" " if plain else "") + number(value, 3), colour),)
            width = runs_width(runs, TYPE_SIZE - 1)
            left = {"along": x - width / 2, "left": x - width - 10, "right": x + 10}[wire.side]
            left = max(2, min(left, WIDTH * self._stretch - width - 2))
            area = QRectF(left - 3, y + drop - 13.5, width + 6, 18)
            if runs and (expression == operation or expression in reads):
                painter.setPen(QPen(QColor(theme.lit), 1.6) if expression == operation else Qt.PenStyle.NoPen)
                painter.setBrush(blend(theme.lit, 0.16))
                painter.drawRoundedRect(area, 4, 4)
            draw_runs(painter, QPointF(left, y + drop), runs, TYPE_SIZE - 1)
            self._labels.append((area, expression))

    def _expression_at(self, trace: Trace, position: QPointF) -> str | None:
        point, diagram = self._to_screen().inverted()[0].map(position), trace.cell.diagram
        for node in diagram.nodes:
            if self._node_area(node).adjusted(-3, -3, 3, 3).contains(point):
                return node.operations[0]
        for area, expression in self._labels:
            if area.contains(point):
                return expression
        reach = QPainterPathStroker(QPen(QColor(), WIDEST))
        for wire in diagram.wires:
            if reach.createStroke(route(self._points(wire))).contains(point):
                return wire.value if self.value(trace, wire.gradient) is None else wire.gradient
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

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        trace, tip = self.stepper.trace, ""
        if trace and (expression := self._expression_at(trace, QPointF(event.pos()))):
            known = self.value(trace, expression)
            tip = formula(parse(expression)) + ("" if known is None else f" = {number(known, 7)}")
            if isinstance(parse(expression), ast.Name):
                tip = f"<b>{tr(trace.quantity(self.in_cell(expression, self.stepper.t)).title)}</b><br>{tip}"
            tip = f"<p>{tip}<br>{rich.coloured(tr('Click to inspect'), colours().muted)}</p>"
        QToolTip.showText(event.globalPos(), tip, self)
        return True
