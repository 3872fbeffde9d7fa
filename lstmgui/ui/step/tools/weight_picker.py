from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lstmgui.i18n import tr, tr_in
from lstmgui.nn.network import Index, Ref
from lstmgui.stepping.trace import Trace
from lstmgui.ui.state.stepper import Stepper
from lstmgui.ui.widgets.controls import Choice, Whole, row


class WeightPicker(QWidget):
    """One element of one weight tensor. It starts on the element last inspected, if that was a weight's."""

    changed = Signal()

    def __init__(self, name: str, stepper: Stepper) -> None:
        super().__init__()
        self._stepper = stepper
        self._followed: Ref | None = None
        self._began_on: object = None
        self._weight = Choice(f"{name}.weight", tr("Weight"), {})
        self._axes = [
            Whole(f"{name}.{axis}", title, 0, 0)
            for axis, title in (("i", tr_in("of a matrix", "Row")), ("j", tr("Column")))
        ]
        self.fields: list[Choice | Whole] = [self._weight, *self._axes]
        self._weight.activated.connect(self._chosen)
        for axis in self._axes:
            axis.valueChanged.connect(self.changed)
        self.setLayout(row(self._weight, *self._axes, None, spacing=4))

    def value(self) -> tuple[str, Index]:
        return self._weight.value(), tuple(axis.value() for axis in self._axes if not axis.isHidden())

    def _chosen(self) -> None:
        if self._stepper.trace:
            self.fit(self._stepper.trace)
        self.changed.emit()

    def reset(self) -> None:
        """Back to the first element of the stepper's weight."""
        self._began_on = self._followed = None
        self._chosen()

    def fit(self, trace: Trace) -> None:
        ref = self._stepper.inspected
        self._weight.set_options(trace.network.weight_labels)
        if self._began_on != (began_on := (trace.model.specification, self._stepper.weight)):
            self._began_on = began_on
            self._weight.show_value(self._stepper.weight)
            for axis in self._axes:
                axis.show_value(0)
            self.changed.emit()
        index = [axis.value() for axis in self._axes]
        if ref and ref.index and ref != self._followed:
            self._followed = ref
            if name := ref.block if ref.block in trace.weights else trace.weight_of(ref):
                self._weight.show_value(name)
                index[: len(ref.index)] = ref.index
        shape = trace.model.weights[self._weight.value()].shape
        self._axes[1].setVisible(len(shape) > 1)
        for axis, place, size in zip(self._axes, index, shape, strict=False):
            axis.show_value(min(place, size - 1), size - 1)
