"""Any tensor, weight or gradient of the iteration, and the arithmetic behind any of its elements."""

from dataclasses import replace

from PySide6.QtWidgets import QApplication

from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Index, Ref
from lstmgui.stepping import notation, summaries
from lstmgui.stepping.focus import focus
from lstmgui.stepping.trace import Trace
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.work import Worker
from lstmgui.ui.step.stage_bar import Picker
from lstmgui.ui.step.tools.provenance import Provenance
from lstmgui.ui.step.tools.tensor_view import TensorView
from lstmgui.ui.step.view import TraceView
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.colour_maps import ColourBar, Scale
from lstmgui.ui.widgets.controls import Choice, button, card, column, holding, label, named, row
from lstmgui.ui.widgets.figure import Figure

DIGITS_UP_TO_H = 8


class Inspector(TraceView):
    """Until something is picked, it follows the current operation."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        stepper = self.stepper
        self._tensor = Choice("step.inspector.tensor", tr("Tensor"), {})
        self._tensor.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._tensor.setMaxVisibleItems(24)
        self._tensor.view().setMinimumWidth(px(340))
        self._weight = Choice("step.inspector.weight", tr("Weight"), {})
        self._t = Picker("step.inspector.t", tr("Timestep"), 0, 0)
        self._t.setPrefix("t=")
        self._mode = Choice(
            "step.inspector.mode", tr("Map or digits"), {"map": tr("Map"), "digits": tr("Digits")}
        )
        self._mode_chosen = False
        self._drawn: Ref | None = None  # the tensor on show, which the cursor may have left by now
        self._tensor.activated.connect(self._choose_tensor)
        self._weight.activated.connect(self._choose_tensor)
        self._t.valueChanged.connect(self._choose_timestep)
        self._mode.activated.connect(self._choose_mode)
        self._view, self._bar, self._provenance = TensorView(), ColourBar(), Provenance(stepper)
        self._view.chosen.connect(self._choose_element)
        self._statistics = named(
            label(size=11, muted=True, wrap=True), "step.inspector.statistics", tr("Statistics")
        )
        self._back = button(
            "step.inspector.back",
            "‹ " + tr("Back"),
            stepper.inspect_previous,
            tr("To the number you came from."),
        )
        self._copy = button(
            "step.inspector.copy", tr("Copy"), self._copy_literal, tr("Copy the tensor as a NumPy literal.")
        )
        self._reach = button("step.inspector.reach", tr("Step to it"), self._step_to_it, look="primary")
        self._figure = Figure(
            "step.inspector.figure",
            tr("Tensor"),
            holding(column(self._view, self._statistics, spacing=1)),
            self._bar,
        )
        self._worker = Worker(context.work, self)
        controls = row((self._tensor, 1), self._t, self._weight, self._mode, self._copy, spacing=4)
        right = card(
            column(
                row(label(tr("Where this number came from"), 12, bold=True), None, self._reach, self._back),
                self._provenance,
                spacing=0,
                margin=6,
            )
        )
        named(right, "step.inspector.origin", tr("Where this number came from"))
        self.setLayout(row((column(controls, (self._figure, 1), spacing=4), 1), (right, 1)))

    def _ref(self, trace: Trace) -> Ref:
        operation = self.stepper.operation or next(iter(trace.program.operations.values()))
        first_read = Ref(operation.block, operation.reads[-1])
        return self.stepper.inspected or self.focused(
            trace, operation.at() if self.stepper.operation else first_read
        )

    def _choose_tensor(self) -> None:
        stepper = self.stepper
        if (trace := stepper.trace) and (tensor := trace.program.find(self._tensor.value())):
            t = self._t.value() if self._t.isVisible() else stepper.t
            stepper.inspect(
                trace.origin(focus(trace, tensor, t, self._weight.value(), stepper.row, stepper.unit))
            )

    def _choose_timestep(self, t: int) -> None:
        trace = self.stepper.trace
        if trace and self._ref(trace).t is not None:
            self.stepper.inspect(trace.origin(replace(self._ref(trace), t=t)))

    def _choose_element(self, index: Index) -> None:
        if self._drawn:
            self.stepper.inspect(replace(self._drawn, index=index))

    def _choose_mode(self) -> None:
        self._mode_chosen = True
        self.invalidate()

    def _step_to_it(self) -> None:
        if trace := self.stepper.trace:
            ref = self._ref(trace)
            self.stepper.pick(size="operation")
            self.stepper.seek_to(ref)

    def _copy_literal(self) -> None:
        if trace := self.stepper.trace:
            ref = self._ref(trace)
            self._worker.start(
                lambda report: summaries.numpy_literal(trace.tensor(ref), report), self._copied, tr("Copying")
            )

    def _copied(self, literal: str) -> None:
        QApplication.clipboard().setText(literal)
        self.context.session.notice.emit(tr("Copied as a NumPy literal."))

    def draw(self, trace: Trace) -> None:
        ref = self._ref(trace)
        self.once("choices", lambda: self._list_tensors(trace), ref.block, ref.name)
        self._tensor.show_value(trace.program.name_of(ref))
        self._t.setVisible(ref.t is not None)
        self._t.show_value(ref.t or 0, 0 if ref.t is None else trace.length(ref.block) - 1)
        self._weight.setVisible(ref.block in trace.weights)
        self._weight.show_value(ref.block if ref.block in trace.weights else self.stepper.weight)
        self._back.setEnabled(bool(self.stepper.trail))
        if not self._mode_chosen:
            self._mode.show_value(
                "digits" if trace.sizes["H"] <= DIGITS_UP_TO_H or len(ref.index or ()) < 2 else "map"
            )
        self._view.setCurrentIndex(self._mode.currentIndex())
        whole, computed = replace(ref, index=None), self.stepper.cursor.has(ref)
        dimensions = trace.dimensions(ref)
        self._figure.title.setText(
            f"{notation.label(trace, whole)} &nbsp;{rich.shape(dimensions) if dimensions else ''}"
        )
        self._figure.set_message("" if computed else tr("The stepper has not computed this yet."))
        self._reach.setVisible(not computed)
        for widget in (self._bar, self._provenance):
            widget.setVisible(computed)
        self._copy.setEnabled(computed)
        if computed and ref.index is not None:
            page = ref.index[:-2]
            self.once("tensor", lambda: self._draw_tensor(trace, whole, page), whole, page)
            self._view.mark(ref.index)
            self._provenance.show_element(trace, ref)

    def _list_tensors(self, trace: Trace) -> None:
        program, blocks = trace.program, trace.network.blocks.values()
        tensors = [
            *(Ref(block.name, symbol) for (block, symbol), *_ in trace.network.uses.values()),
            *(Ref(block.name, each.name) for block in blocks for each in block.layer.data),
            *(Ref(block.name, f"{z}_prev") for block in blocks for z in block.layer.states),
            *(operation.at() for operation in program.operations.values()),
            self._ref(trace),
        ]
        titles = {program.name_of(tensor): tr(program.quantity(tensor).title) for tensor in tensors}
        self._tensor.set_options({name: f"{name}  –  {title}" for name, title in titles.items()})
        self._weight.set_options(trace.network.weight_labels)

    def _size(self, trace: Trace, ref: Ref, page: Array | None) -> float:
        """One row's page has a scale of its own: beside the batch's worst row, it would look blank."""
        if page is not None:
            return summaries.round_up(summaries.largest(page))
        return self.once("size", lambda: summaries.size_over_time(trace, ref), ref)

    def _draw_tensor(self, trace: Trace, ref: Ref, page: tuple[int, ...]) -> None:
        values, gate = trace.tensor(ref), trace.cell.gate(ref.name)
        if ref.name in ("p", "attention") or (gate and gate.low == 0):
            scale = Scale.rising(colours().signal(trace.cell, ref.name) if gate else colours().forward)
        elif gate:
            scale = Scale.signed(1.0)
        else:
            scale = Scale.signed(self._size(trace, ref, values[page] if page else None))
        self._drawn = ref
        self._view.show_tensor(trace, values, trace.dimensions(ref), scale, page)
        self._bar.set_scale(scale)
        titles = {
            "min": tr("min"),
            "max": tr("max"),
            "mean": tr("mean"),
            "std": tr("std"),
            "norm": tr("length"),
        }
        facts = [
            f"{titles[name]} {notation.number(value, 3)}"
            for name, value in summaries.statistics(values).items()
        ]
        self._statistics.setText(
            "   ".join(["×".join(map(str, values.shape)), *facts]) if values.size > 1 else ""
        )


build = Inspector
