from collections.abc import Callable
from typing import Any, TypeVar

from lstmgui.stepping.focus import focus
from lstmgui.stepping.trace import Ref, Trace
from lstmgui.text.vocabulary import visible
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
        """Compute it again only for another trace or row, or when `also` changes: most steps just move."""
        trace = self.stepper.trace
        key = (trace and trace.serial, self.stepper.row, *also)
        if name not in self._memo or self._memo[name][0] != key:
            self._memo[name] = key, compute()
        value: Value = self._memo[name][1]
        return value

    def focused(self, trace: Trace, name: str) -> Ref:
        stepper = self.stepper
        return focus(trace, name, stepper.t, stepper.weight, stepper.row, stepper.unit)

    def inputs(self, trace: Trace) -> list[str]:
        """The chosen row's tokens, as labels."""
        return self.once(
            "inputs", lambda: [visible(trace.vocabulary[i]) for i in trace.batch.xs[self.stepper.row]]
        )
