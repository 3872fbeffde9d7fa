from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from lstmgui.equations.cell_file import title_of
from lstmgui.i18n import tr
from lstmgui.stepping.notation import layer_title
from lstmgui.ui.kind_views import views_of
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.offered import Offered
from lstmgui.ui.state.stepper import Stepper
from lstmgui.ui.step.attention.card import AttentionCard
from lstmgui.ui.step.cell.view import CellView
from lstmgui.ui.step.input_bar import InputBar
from lstmgui.ui.step.operation_view import OperationView
from lstmgui.ui.step.stage_bar import StageBar
from lstmgui.ui.step.strip.view import Strip
from lstmgui.ui.step.tool_tabs import LEAST_HEIGHT, ToolTabs
from lstmgui.ui.step.weights_view import WeightsView
from lstmgui.ui.step.what_if_banner import WhatIfBanner
from lstmgui.ui.theme import is_presenting, px
from lstmgui.ui.widgets.controls import button, column, holding, label, named, row
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.panel import Panel

# Of the height: the share of the plots, and that of any other tool, which is then what the screen is about.
PLOTS_SHARE, TOOL_SHARE = 0.25, 0.48
STRIP_FRAME = 12  # its card's margins
STRIP_AIR, LANE_AIR = 12, 20  # beyond what the strip needs, without its memory lane and with it
LARGE_STRIP_SHARE = 0.5  # of the height, in a lesson's step without arithmetic
FOLDED_TOOLS = 32  # their tabs
LEAST_MIDDLE, ROOM_FOR_BOTH = 158, 430  # the second is for the cell and such a tool together


class Splitter(QSplitter):
    """The strip, the cell with its operation, and the tools."""

    def __init__(self, stepper: Stepper, strip: Strip, parts: Sequence[QWidget]) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=px(5))
        self._stepper, self._strip, self._middle = stepper, strip, parts[1]
        self.favours_strip = False
        self._shared_for: tuple[object, ...] = ()
        for part in parts:
            self.addWidget(part)

    def sizeHint(self) -> QSize:
        """It takes the room that there is. Asking for more would make the workspace scroll."""
        return self.minimumSizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.share_height()

    def share_height(self) -> None:
        """The strip takes what its rows need. A size that the user dragged stays until something changes."""
        stepper, height = self._stepper, self.height() - 2 * self.handleWidth()
        share = PLOTS_SHARE if stepper.tool == "plots" else TOOL_SHARE
        if stepper.folded:
            share = 0
        share *= 0.8 if stepper.details and share == PLOTS_SHARE else 1  # more room for the wires' numbers
        strip = self._strip_height(height)
        if self.favours_strip and stepper.folded:
            strip = max(strip, round(height * LARGE_STRIP_SHARE))
        if self._shared_for != (now := (share, stepper.tool, stepper.cell_kept, height, strip)):
            self._shared_for = now
            alone = self._cell_gives_way(height - strip)
            self._middle.setVisible(not alone)
            most = height - strip - px(LEAST_MIDDLE) * (not alone)
            tools = (
                most
                if alone
                else max(1, min(max(round(height * share), px(LEAST_HEIGHT) * bool(share)), most))
            )
            self.setSizes([strip, height - strip - tools, tools])

    def _strip_height(self, height: int) -> int:
        """With the memory lane, unless that would crowd out the cell or the tools."""
        least = self._strip.minimumHeight() + px(STRIP_FRAME)
        if self._strip.lane_height:
            tools = px(FOLDED_TOOLS if self._stepper.folded else LEAST_HEIGHT)
            for air in (px(LANE_AIR), 0):
                wanted = least + self._strip.lane_height + air
                room = height - wanted
                if room >= px(LEAST_MIDDLE) + tools and not self._cell_gives_way(room):
                    return wanted
        return least + px(STRIP_AIR)

    def _cell_gives_way(self, room: int) -> bool:
        """To the open tool, where there is no room for both."""
        stepper = self._stepper
        if stepper.folded or stepper.cell_kept or (stepper.tool == "plots" and not is_presenting()):
            return False
        # A click in the cell opens the inspector, and the cell should then not vanish under the pointer.
        modest = stepper.tool in ("plots", "inspector")
        return room <= px(LEAST_MIDDLE + LEAST_HEIGHT + 5 if modest else ROOM_FOR_BOTH)


class StepWorkspace(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context.stepper.changed)
        self._context = context
        self._strip = Strip(context)
        network = Figure("step.network", tr("Unrolled network"), self._strip)
        network.hide_heading()
        self._cell = Figure("step.cell", tr("The cell, opened"), CellView(context))
        self._weights = Figure("step.weights", tr("The weights"), WeightsView(context))
        self._weights.set_legend(tr("Click a row to follow that weight"))
        self._weights.legend.setWordWrap(False)  # a wrapped one is painted anew at every layout
        self._attention = Figure("step.attention", tr("Attention"), AttentionCard(context))
        self._opened = self._cell, self._attention, self._weights  # one of them at a time
        self._operation = OperationView(context)
        for half in (*self._opened, self._operation):
            half.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._halves = row(*((each, 60) for each in self._opened), (self._operation, 40))
        middle = holding(self._halves)
        middle.setMinimumHeight(px(LEAST_MIDDLE))
        tools = ToolTabs(context)
        self._splitter = Splitter(context.stepper, self._strip, (network, middle, tools))
        self._banner = WhatIfBanner(context)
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
        self._input = InputBar(context)
        self._offered = context.shared(Offered)
        self._offered.changed.connect(self.invalidate)
        self._bars: dict[Callable[[Context], QWidget], QWidget] = {InputBar: self._input}
        self._top = column(self._input)
        self.setLayout(column(self._top, (self._body, 1), (self._empty, 1), spacing=2))

    def showEvent(self, event: QShowEvent) -> None:
        self._context.stepper.set_watched(True)
        super().showEvent(event)

    def hideEvent(self, event: object) -> None:
        self._context.stepper.set_watched(False)

    def _show_bar(self) -> None:
        """The box for the learner's own input, unless the kind of data has a bar of its own."""
        context = self._context
        wanted = views_of(context.session.run).step_bar() or InputBar
        if wanted not in self._bars:
            self._bars[wanted] = wanted(context)
            self._top.addWidget(self._bars[wanted])
        is_offered = bool(context.stepper.typed) or self._offered.shows("step.input")
        for make, bar in self._bars.items():
            bar.setVisible(make is wanted and is_offered)

    def refresh(self) -> None:
        session, stepper = self._context.session, self._context.stepper
        trace = stepper.trace
        self._show_bar()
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
        after_backward = stepper.cursor.is_going_back and stepper.cursor.moment.t is None
        opened = self._attention if stepper.attending else self._cell
        if after_backward:
            opened = self._weights
        for figure in self._opened:
            if figure is not opened:
                figure.hide()
        opened.show()
        place = {"t": stepper.t, "row": stepper.row, "unit": stepper.unit}
        if opened is self._attention:
            opened.set_changing_title(tr("Attention at t={t}, row {row}, unit {unit}", **place))
        elif opened is self._cell:
            cell = f"{title_of(trace.cell)} {layer_title(trace.network, stepper.block)}".strip()
            title = tr("{cell} at t={t}, row {row}, unit {unit}", cell=cell, **place)
            if not trace.real_steps(stepper.block, stepper.row)[stepper.t]:
                title = tr("{title}: padding, which nothing reads", title=title)
            opened.set_changing_title(title)
        self._operation.setVisible(self._offered.shows_arithmetic)
        self._splitter.favours_strip = not self._offered.shows_arithmetic
        self._banner.setVisible(bool(trace.changes))
        self._empty.hide()
        self._body.show()
        self._strip.plan(trace)
        self._splitter.share_height()
