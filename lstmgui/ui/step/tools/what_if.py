"""Change something on a copy of the iteration, and see the result over the original."""

from PySide6.QtWidgets import QLineEdit, QStackedWidget

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.stepping.notation import number
from lstmgui.stepping.trace import Trace
from lstmgui.stepping.what_if import (
    Change,
    CutGradient,
    CutHandOver,
    EditWeight,
    HoldGate,
    PointAttention,
    SwapToken,
    with_change,
)
from lstmgui.tokens.sampling import find_token
from lstmgui.ui.kind_views import views_of
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.form_memory import FormField, FormMemory
from lstmgui.ui.step.tools.time_plots import GradientPlot, LossPlot
from lstmgui.ui.step.tools.weight_picker import WeightPicker
from lstmgui.ui.step.view import TraceView
from lstmgui.ui.theme import px
from lstmgui.ui.widgets.controls import (
    Choice,
    Decimal,
    Whole,
    button,
    card,
    column,
    holding,
    label,
    named,
    problem_label,
    row,
)

FORMS = {
    HoldGate: "hold",
    SwapToken: "swap",
    EditWeight: "edit",
    CutGradient: "cut",
    PointAttention: "point",
    CutHandOver: "hand_over",
}


class WhatIf(TraceView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._kinds = {
            "hold": tr("Hold a gate at a value"),
            "swap": tr("Swap an input token"),
            "edit": tr("Edit a weight"),
            "cut": tr("Cut the gradient at a step"),
            "point": tr("Point the attention elsewhere"),
            "hand_over": tr("Cut the hand-over"),
        }
        self._kind = Choice("step.what_if.kind", tr("What to change"), self._kinds)
        self._gate = Choice("step.what_if.gate", tr("Gate"), {})
        self._level = Decimal("step.what_if.level", tr("Value"), -1, 1, 0.1)
        self._level.setValue(1)
        self._unit = Whole("step.what_if.unit", tr("Unit"), -1, 0, least_text=tr("all"))
        self._when = Whole("step.what_if.when", tr("Timestep"), -1, 0, least_text=tr("all"))
        self._swap_at = Whole("step.what_if.swap_at", tr("Timestep"), 0, 0)
        self._token = named(QLineEdit(placeholderText=tr("token")), "step.what_if.token", tr("New token"))
        self._token.returnPressed.connect(self._try)
        self._weight = WeightPicker("step.what_if", self.stepper)
        self._value = Decimal("step.what_if.value", tr("Value"), -1e6, 1e6, 0.5)
        self._cut_at = Whole("step.what_if.cut_at", tr("Timestep"), 0, 0)
        self._towards = Choice("step.what_if.towards", tr("Token of the question"), {})
        self._point_at = Whole("step.what_if.point_at", tr("Timestep"), -1, 0, least_text=tr("all"))
        for everything in (self._unit, self._when, self._point_at):
            everything.setValue(-1)
        for narrow in (self._level, self._value):
            narrow.setFixedWidth(px(72))
        self._fields: list[FormField] = [
            *(self._kind, self._gate, self._level, self._unit, self._when, self._swap_at, self._token),
            *(*self._weight.fields, self._value, self._cut_at, self._towards, self._point_at),
        ]
        self._forms = QStackedWidget()
        for form in (
            column(
                row(self._gate, label("="), self._level, None),
                row(label(tr("unit"), 12), self._unit, label("t", 12), self._when, None),
            ),
            row(label("t", 12), self._swap_at, label("→"), self._token),
            column(self._weight, row(label("="), self._value, None)),
            row(label(tr("Nothing passes back from t ="), 12), self._cut_at, None),
            row(label("t", 12), self._point_at, label("→"), (self._towards, 1)),
            row(label(tr("The decoder gets zeros in place of the encoder's last h."), 12, wrap=True)),
        ):
            self._forms.addWidget(holding(column(form, None, spacing=0)))
        self._kind.activated.connect(self._show_form)
        self._followed: tuple[Change, ...] = ()
        self._problem = named(problem_label(), "step.what_if.problem", tr("Why it cannot be tried"))
        self._outcome = named(label(size=12, wrap=True), "step.what_if.outcome", tr("Result of the what-if"))
        top = row((self._kind, 1), button("step.what_if.try", tr("Try it"), self._try, look="primary"))
        side = named(
            card(column(top, self._forms, self._problem, self._outcome, None, margin=8)),
            "step.what_if",
            tr("What if"),
        )
        side.setFixedWidth(px(310))
        plots = (
            LossPlot(context, "step.what_if.loss", whole=True),
            GradientPlot(context, "step.what_if.gradient", whole=True),
        )
        self.setLayout(row(side, (plots[0], 1), (plots[1], 1)))

    def _show_form(self) -> None:
        self._forms.setCurrentIndex(list(self._kinds).index(self._kind.value()))

    def _follow(self, changes: tuple[Change, ...]) -> None:
        """A lesson makes its what-if without the form, which must not name another one."""
        if changes and changes != self._followed:
            self._kind.show_value(FORMS[type(changes[-1])])
        self._followed = changes

    def draw(self, trace: Trace) -> None:
        has_question = trace.network.has_decoder
        attends = trace.network.attention is not None
        held = {} if trace.cell.gated else {"hold": tr("Hold the state at a value")}
        gates = [gate for gate in trace.cell.gates if gate.gradient_before]
        offered = {
            "hold": bool(gates),
            "point": attends,
            "hand_over": has_question,
            "swap": trace.run.material.has_tokens,
        }
        kinds = {key: title for key, title in (self._kinds | held).items() if offered.get(key, True)}
        self._kind.set_options(kinds | ({"hold": self.of_layer(trace, kinds["hold"])} if gates else {}))
        self._follow(trace.changes)
        self._show_form()
        if attends:
            tokens = trace.array_labels("xs", self.stepper.row)
            read = trace.batch["read"][self.stepper.row]
            self._towards.set_options({str(s): f"s={s}  {each}" for s, each in enumerate(tokens) if read[s]})
            self._point_at.setMaximum(trace.T - 1)
        self._gate.set_options(
            {gate.name: f"{gate.name}  {tr(trace.quantity(self.in_cell(gate.name)).title)}" for gate in gates}
        )
        self._unit.setMaximum(trace.sizes["H"] - 1)
        for box in (self._when, self._swap_at, self._cut_at):
            box.setMaximum(self.timesteps(trace) - 1)
        self.once("middle", lambda: self._cut_at.setValue(self._cut_at.value() or self.timesteps(trace) // 2))
        self._weight.fit(trace)
        self.context.shared(FormMemory).keep(*self._fields)
        original = self.stepper.original
        answers = self._answers(trace, original) if has_question and trace.changes and original else ""
        self._outcome.setText(
            answers + _consequences(original, trace)
            if trace.changes and original
            else tr("Changes are made on a copy of this iteration. Your run is not touched.")
        )

    def _answers(self, trace: Trace, original: Trace) -> str:
        """What the row's question gets when the decoder is fed its own output."""
        row = self.stepper.row
        views = views_of(trace.run)
        found = self.later(
            "answers", lambda report: [views.own_output(each, row, report) for each in (original, trace)]
        )
        before, after = found or ("…", "…")
        return tr("Answer: {before} → {after}", before=before, after=after) + "\n"

    def _change(self, trace: Trace) -> Change:
        match self._kind.value():
            case "hold":
                unit, t = (box.value() if box.value() >= 0 else None for box in (self._unit, self._when))
                return HoldGate(self._gate.value(), self._level.value(), unit, t, self.stepper.block)
            case "swap":
                return SwapToken(
                    self.stepper.row,
                    self._swap_at.value(),
                    _find_token(trace, self._token.text()),
                    trace.network.phase_of[self.stepper.block].reads,
                )
            case "point":
                t = self._point_at.value() if self._point_at.value() >= 0 else None
                return PointAttention(self.stepper.row, t, int(self._towards.value()))
            case "hand_over":
                return CutHandOver()
            case "edit":
                return EditWeight(*self._weight.value(), self._value.value())
        return CutGradient(self._cut_at.value(), self.stepper.phase)

    def _try(self) -> None:
        self._problem.clear()
        if trace := self.stepper.trace:
            try:
                self.stepper.what_if(with_change(self.stepper.changes, self._change(trace)))
            except UserError as error:
                self._problem.setText(str(error))


def _consequences(original: Trace, trace: Trace) -> str:
    norms = {"norm_before": number(original.norm), "norm_after": number(trace.norm)}
    if not trace.network.has_loss:
        return tr(
            "Length of the gradient: {norm_before} → {norm_after}\n"
            "The gradient from the rest of your model stays as it was recorded.",
            **norms,
        )
    return tr(
        "Loss of the batch: {before} → {after}\nLength of the gradient: {norm_before} → {norm_after}",
        before=number(original.loss),
        after=number(trace.loss),
        **norms,
    )


def _find_token(trace: Trace, typed: str) -> int:
    if (token := find_token(typed.strip() or typed, trace.vocabulary)) is not None:
        return token
    raise UserError(
        tr("“{token}” is not one token of the vocabulary. The Data workspace lists them.", token=typed)
    )


build = WhatIf
