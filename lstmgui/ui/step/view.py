from collections.abc import Callable
from typing import Any, TypeVar

from lstmgui.nn.network import Ref
from lstmgui.stepping.focus import focus
from lstmgui.stepping.trace import Trace
from lstmgui.ui.state.context import Context
from lstmgui.ui.widgets.panel import Panel

Value = TypeVar("Value")


class TraceView(Panel):
    """A panel that draws the stepper's trace at its cursor."""

    def __init__(self, context: Context) -> None:
        super().__init__(context.stepper.changed)
        self.context, self.stepper = context, context.stepper
        self._memo: dict[str, tuple[tuple[object, ...], Any]] = {}

    def refresh(self) -> None:
        if self.stepper.trace:
            self.draw(self.stepper.trace)

    def draw(self, trace: Trace) -> None:
        self.update()

    def once(self, name: str, compute: Callable[[], Value], *also: object) -> Value:
        """Compute it again only for another trace, row or cell, or when `also` changes."""
        trace = self.stepper.trace
        key = (trace and trace.serial, self.stepper.row, self.stepper.block, *also)
        if name not in self._memo or self._memo[name][0] != key:
            self._memo[name] = key, compute()
        value: Value = self._memo[name][1]
        return value

    def in_cell(self, name: str, t: int | None = None) -> Ref:
        """A tensor of the cell that is open."""
        return Ref(self.stepper.block, name, t)

    def focused(self, trace: Trace, tensor: Ref) -> Ref:
        stepper = self.stepper
        return focus(trace, tensor, stepper.t, stepper.weight, stepper.row, stepper.unit)

    def timesteps(self, trace: Trace) -> int:
        """Of the cell that is open."""
        return trace.length(self.stepper.block)

    def inputs(self, trace: Trace) -> list[str]:
        """What the chosen row reads at each of those timesteps, as labels."""
        return self.once("inputs", lambda: trace.labels(self.stepper.block, self.stepper.row))
