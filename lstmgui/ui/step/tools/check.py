"""Is the gradient right? Nudge one weight, or check every tensor against finite differences."""

from lstmgui.i18n import tr
from lstmgui.stepping.gradient_check import Nudge, TensorCheck, check_gradients, nudge
from lstmgui.stepping.notation import number
from lstmgui.stepping.trace import Trace
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.form_memory import FormMemory
from lstmgui.ui.state.work import Worker
from lstmgui.ui.step.tools.weight_picker import WeightPicker
from lstmgui.ui.step.view import TraceView
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import Decimal, button, card, column, label, named, row
from lstmgui.ui.widgets.table import Entry, TableView

USUAL_NUDGE = 0.001


class Check(TraceView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._nudging, self._checking = Worker(context.work, self), Worker(context.work, self)
        self._serial = 0  # of the trace that the results are about
        self._picker = WeightPicker("step.nudge", self.stepper)
        self._amount = Decimal("step.nudge.amount", tr("Nudge by"), -1000, 1000, 0.001)
        self._amount.setValue(USUAL_NUDGE)
        self._amount.setFixedWidth(px(80))
        self._result = named(
            label(size=12, wrap=True, rich=True), "step.nudge.result", tr("Result of the nudge")
        )
        self._picker.changed.connect(self._forget_nudge)
        self._amount.valueChanged.connect(self._forget_nudge)
        self._table = TableView("step.check.table", tr("Gradient check"))
        self._table.setStyleSheet("QTableView { border: none }")
        self._verdict = named(label(size=12, wrap=True, rich=True), "step.check.verdict", tr("Verdict"))
        nudging = column(
            label(tr("Nudge one weight"), 12, bold=True),
            self._picker,
            row(
                label(tr("Nudge by"), 12),
                self._amount,
                button("step.nudge.run", tr("Nudge"), self._nudge),
                None,
            ),
            self._result,
            None,
            margin=8,
        )
        run = button("step.check.run", tr("Check"), self._check, look="primary")
        own = button("step.check.cell", tr("Check my cell…"), lambda: context.requested.emit("check-cell"))
        title = label(tr("Gradient check of every weight, in float64"), 12, bold=True, wrap=True)
        heading = row((title, 1), run, own)
        checking = named(
            card(column(heading, (self._table, 1), self._verdict, spacing=2, margin=8)),
            "step.check",
            tr("Gradient check"),
        )
        self.setLayout(row((named(card(nudging), "step.nudge", tr("Nudge one weight")), 1), (checking, 2)))

    def draw(self, trace: Trace) -> None:
        self._picker.fit(trace)
        self.context.shared(FormMemory).keep(*self._picker.fields, self._amount)
        if self._serial != trace.serial:
            self._serial = trace.serial
            self._checking.cancel()
            self._forget_nudge()
            self._show_checks([])

    def reset(self) -> None:
        self._amount.setValue(USUAL_NUDGE)
        self._picker.reset()

    def _forget_nudge(self) -> None:
        self._nudging.cancel()
        hint = tr("The gradient promises how the loss will change. Move the weight on a copy, and see.")
        self._result.setText(rich.coloured(hint, colours().muted))

    def _nudge(self) -> None:
        (name, index), amount = self._picker.value(), self._amount.value()
        if trace := self.stepper.trace:
            self._nudging.start(
                lambda report: nudge(trace, name, index, amount), self._show_nudge, tr("Measuring")
            )

    def _show_nudge(self, result: Nudge) -> None:
        rows = (
            (tr("gradient"), result.gradient),
            (tr("predicted change of loss"), result.predicted),
            (tr("measured change of loss"), result.measured),
        )
        cells = "".join(
            f"<tr><td>{title}</td><td align=right><b>{number(value, 6)}</b></td></tr>"
            for title, value in rows
        )
        note = (
            "" if result.measurable else tr("Not measurable: the change is lost in the rounding of the loss.")
        )
        self._result.setText(f"<table width=100%>{cells}</table>{rich.coloured(note, colours().muted)}")

    def _check(self) -> None:
        if trace := self.stepper.trace:
            self._checking.start(
                lambda report: check_gradients(trace, report), self._show_checks, tr("Checking gradients")
            )

    def _show_checks(self, checks: list[TensorCheck]) -> None:
        theme, trace = colours(), self.stepper.trace
        if not trace:
            return
        rows = [
            (
                trace.network.weight_labels[check.weight],
                f"{check.tried} / {check.size:,}",
                number(check.analytic, 7),
                number(check.numeric, 7),
                _verdict_on(check),
            )
            for check in checks
        ]
        self._table.show_rows(
            [tr("weight"), tr("tried"), tr("backprop"), tr("measured"), tr("relative error")], rows
        )
        self._table.fit_first_column()
        wrong = ", ".join(trace.network.weight_labels[check.weight] for check in checks if check.wrong)
        if not checks:
            verdict = (
                tr("Check moves weights a little each way and compares the loss's slope with the gradient."),
                theme.muted,
            )
        elif wrong:
            verdict = (
                tr("Backpropagation disagrees with the measurement for {names}.", names=wrong),
                theme.bad,
            )
        elif not all(check.agrees for check in checks if check.measurable):
            verdict = (
                tr("Where marked ?, the loss is too steep to measure this closely. Try a smaller T."),
                theme.muted,
            )
        elif not all(check.measurable for check in checks):
            verdict = (
                tr("Some gradients are too small to measure: they are lost in the rounding of the loss."),
                theme.muted,
            )
        else:
            verdict = tr("All agree. The digits are those of each tensor's largest gradient."), theme.good
        self._verdict.setText(rich.coloured(*verdict))


def _verdict_on(check: TensorCheck) -> Entry:
    theme = colours()
    if not check.measurable:
        return Entry(tr("not measurable"), theme.muted)
    error = number(check.error, 2)
    if check.agrees:
        return Entry(f"{error} ✓", theme.good)
    if check.wrong:
        return Entry(f"{error} ✗", theme.bad)
    return Entry(f"{error} ?", theme.muted)


build = Check
