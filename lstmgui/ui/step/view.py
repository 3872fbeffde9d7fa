from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip

from lstmgui.i18n import tr
from lstmgui.nn.network import Ref
from lstmgui.progress import Report
from lstmgui.stepping.focus import focus
from lstmgui.stepping.notation import layer_title
from lstmgui.stepping.trace import Trace
from lstmgui.ui.kind_views import views_of
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.work import Worker
from lstmgui.ui.step.painting import colour_of
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets.axes import Axis
from lstmgui.ui.widgets.panel import Panel

Value = TypeVar("Value")
Key = tuple[object, ...]


class TraceView(Panel):
    """A panel that draws the stepper's trace at its cursor."""

    def __init__(self, context: Context) -> None:
        super().__init__(context.stepper.changed)
        self.context, self.stepper = context, context.stepper
        self._memo: dict[str, tuple[Key, Any]] = {}
        self._workers: dict[str, Worker] = {}

    def refresh(self) -> None:
        if self.stepper.trace:
            self.draw(self.stepper.trace)

    def draw(self, trace: Trace) -> None:
        self.update()

    def _key(self, also: Key) -> Key:
        trace = self.stepper.trace
        return trace and trace.serial, self.stepper.row, self.stepper.block, *also

    def once(self, name: str, compute: Callable[[], Value], *also: object) -> Value:
        """Compute it again only for another trace, row or cell, or when `also` changes."""
        key = self._key(also)
        if name not in self._memo or self._memo[name][0] != key:
            self._memo[name] = key, compute()
        value: Value = self._memo[name][1]
        return value

    def later(
        self, name: str, compute: Callable[[Report], Value], *also: object, of_trace: bool = False
    ) -> Value | None:
        """As `once`, but beside the window: None for now, and the view is drawn again when it is ready.

        What is `of_trace` is the same for every row and cell.
        """
        key = (self._key(())[0], *also) if of_trace else self._key(also)

        waiting = True  # quick work ends within `start`, and the caller draws it

        def take(value: Value) -> None:
            self._memo[name] = key, value
            if not waiting:
                self.invalidate()

        if name not in self._memo or self._memo[name][0] != key:
            self._memo[name] = key, None
            if name not in self._workers:
                self._workers[name] = Worker(self.context.work, self)
            self._workers[name].start(compute, take)
            waiting = False
        value: Value | None = self._memo[name][1]
        return value

    def in_cell(self, name: str, t: int | None = None) -> Ref:
        """A tensor of the cell that is open."""
        return Ref(self.stepper.block, name, t)

    def of_layer(self, trace: Trace, title: str) -> str:
        """In a stack, a title says which cell is open."""
        layer = layer_title(trace.network, self.stepper.block)
        return tr("{title}, {layer}", title=title, layer=layer) if layer else title

    def focused(self, trace: Trace, tensor: Ref) -> Ref:
        stepper = self.stepper
        return focus(trace, tensor, stepper.t, stepper.weight, stepper.row, stepper.unit)

    def timed_by(self, trace: Trace) -> str:
        """The block whose timesteps are the view's time axis: the open cell, unless a view says otherwise."""
        return self.stepper.block

    def timesteps(self, trace: Trace) -> int:
        return trace.length(self.timed_by(trace))

    def marked_timestep(self, trace: Trace) -> int | None:
        """Where the cursor is on the view's time axis, if it is on it."""
        moment = self.stepper.cursor.moment
        return moment.t if moment.phase == trace.schedule.phase_of(self.timed_by(trace)) else None

    def label_time(self, trace: Trace, axis: Axis, starts: Sequence[int] = (0,)) -> None:
        views = views_of(trace.run)
        axis.set_title(views.time_axis_title(trace.run.material))
        axis.set_timesteps(self.inputs(trace), starts, dates=views.has_dates)

    def inputs(self, trace: Trace) -> list[str]:
        """What the chosen row reads at each of those timesteps, as labels."""
        return self.once("inputs", lambda: trace.labels(self.timed_by(trace), self.stepper.row))


class PaintedView(TraceView):
    """One that paints itself, and explains what is under the pointer."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # spares painting the card behind it

    def paint(self, painter: QPainter, trace: Trace) -> None:
        raise NotImplementedError

    def tip(self, trace: Trace, position: QPointF) -> str:
        """As rich text."""
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        self.exposed = event.region()
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), colour_of(colours().card))
            if self.stepper.trace:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self.paint(painter, self.stepper.trace)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        trace = self.stepper.trace
        QToolTip.showText(event.globalPos(), self.tip(trace, QPointF(event.pos())) if trace else "", self)
        return True
