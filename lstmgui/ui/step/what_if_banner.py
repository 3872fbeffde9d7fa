"""Says, while a what-if is on, that nothing on show is the run's own; one click leaves."""

from lstmgui.i18n import tr
from lstmgui.stepping.trace import Trace
from lstmgui.stepping.what_if import Change, CutHandOver, EditWeight, HoldGate, PointAttention, SwapToken
from lstmgui.tokens.vocabulary import visible
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.view import TraceView
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets.controls import button, card, column, label, named, row


class WhatIfBanner(TraceView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        theme = colours()
        self._text = label(size=12, bold=True, wrap=True)
        leave = button("step.what_if.leave", tr("Leave the what-if"), lambda: self.stepper.what_if(()))
        banner = named(card(row((self._text, 1), leave, margin=2)), "step.what_if.banner", tr("What if"))
        banner.setStyleSheet(
            f"QFrame {{ background: {theme.what_if}; border: none }} QLabel "
            f"{{ color: {theme.card}; padding-left: 6px }}"
            "QPushButton { padding: 1px 8px }"
        )
        self.setLayout(column(banner))

    def draw(self, trace: Trace) -> None:
        changes = "; ".join(_describe(trace, change) for change in trace.changes)
        self._text.setText(tr("What if, on a copy: {changes}", changes=changes))


def _describe(trace: Trace, change: Change) -> str:
    match change:
        case HoldGate(gate, value, unit, t, block):
            where = [
                *([] if unit is None else [tr("unit {unit}", unit=unit)]),
                *([] if t is None else [f"t={t}"]),
            ]
            gate = f"{block}.{gate}" if block and len(trace.network.cells) > 1 else gate
            return f"{gate} = {value:g}" + (f" ({', '.join(where)})" if where else "")
        case SwapToken(row_number, t, token):
            return tr(
                "row {row} reads “{token}” at t={t}",
                row=row_number,
                token=visible(trace.vocabulary[token]),
                t=t,
            )
        case EditWeight(weight, index, value):
            return f"{trace.network.weight_labels[weight]}{list(index)} = {value:g}"
        case CutHandOver():
            return tr("the hand-over is cut")
        case PointAttention(row_number, t, token):
            pointed = tr("row {row} attends only to s={s}", row=row_number, s=token)
            return pointed if t is None else f"{pointed} (t={t})"
    return tr("gradient cut at t={t}", t=change.t)
