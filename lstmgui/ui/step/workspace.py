from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter

from lstmgui.i18n import tr
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.cell_view import CellView
from lstmgui.ui.step.network import Network
from lstmgui.ui.step.operation_view import OperationView
from lstmgui.ui.step.stage_bar import StageBar
from lstmgui.ui.step.tool_tabs import ToolTabs
from lstmgui.ui.step.weights_view import WeightsView
from lstmgui.ui.step.what_if_banner import WhatIfBanner
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import button, column, holding, label, named, row
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.panel import Panel

# The shares of the height for the network, the cell and the tools: at first, with a tool open, and folded.
CALM, DEEP, FOLDED = (27, 43, 30), (18, 41, 41), (27, 69, 4)


class Workspace(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context.stepper.changed)
        self._context, theme = context, colours()
        network = Figure("step.network", tr("Unrolled network"), Network(context))
        network.hide_heading()
        self._cell = Figure("step.cell", tr("The cell, opened"), CellView(context))
        self._cell.set_legend(
            rich.key(tr("value"), theme.forward, "→"),
            rich.key(tr("gradient, wider is larger"), theme.backward, "⬅"),
        )
        self._weights = Figure("step.weights", tr("The weights"), WeightsView(context))
        self._weights.set_legend(tr("Click a row to follow that weight"))
        operation = OperationView(context)
        for half in (self._cell, self._weights, operation):
            half.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._halves = row((self._cell, 54), (self._weights, 54), (operation, 46))
        middle = holding(self._halves)
        middle.setMinimumHeight(px(170))
        tools = ToolTabs(context)
        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=px(5))
        for part in (network, middle, tools):
            self._splitter.addWidget(part)
        self._banner, self._shares = WhatIfBanner(context), (0, 0, 0)
        self._body = holding(column(StageBar(context), self._banner, (self._splitter, 1), spacing=5))

        self._message = named(
            label(size=15, muted=True, wrap=True), "step.message", tr("Why there is nothing to step through")
        )
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pause = button("step.pause", tr("Pause"), context.session.pause, look="primary")
        self._find = button(
            "step.find",
            tr("Find the model's text…"),
            lambda: context.requested.emit("find-text"),
            look="primary",
        )
        self._empty = holding(
            column(None, self._message, row(None, self._pause, self._find, None), None, spacing=12, margin=40)
        )
        self.setLayout(column(self._body, self._empty))

    def showEvent(self, event: QShowEvent) -> None:
        self._context.stepper.set_watched(True)
        super().showEvent(event)

    def hideEvent(self, event: object) -> None:
        self._context.stepper.set_watched(False)

    def refresh(self) -> None:
        session, stepper = self._context.session, self._context.stepper
        trace = stepper.trace
        if not trace:
            waiting = tr("Training is running. Pause it to step through the very model that it has reached.")
            self._message.setText(
                waiting if session.training else stepper.problem or tr("Recording the iteration…")
            )
            self._pause.setVisible(session.training)
            self._find.setVisible(session.run.material.corpus is None)
            self._body.hide()
            self._empty.show()
            return
        moment = stepper.cursor.moment
        after_backward = moment.t is None and moment.stage in ("backward", "clip", "update")
        (self._cell if after_backward else self._weights).hide()
        (self._weights if after_backward else self._cell).show()
        self._cell.title.setText(
            tr(
                "{cell} at t={t}, row {row}, unit {unit}",
                cell=tr(trace.cell.title) + f" ({stepper.block})" * (len(trace.network.cells) > 1),
                t=stepper.t,
                row=stepper.row,
                unit=stepper.unit,
            )
        )
        self._banner.setVisible(bool(trace.changes))
        self._empty.hide()
        self._body.show()
        if self._shares != (
            shares := FOLDED if stepper.folded else CALM if stepper.tool == "plots" else DEEP
        ):
            self._shares = shares
            self._halves.setStretch(2, 32 if stepper.folded else 46)
            self._splitter.setSizes([share * 100 for share in shares])
