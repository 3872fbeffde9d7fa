"""After the backward pass: each weight's gradient, its clipping and its change, and the new loss."""

from functools import partial

from PySide6.QtCore import QModelIndex

from lstmgui.i18n import tr
from lstmgui.nn.network import WHOLE, Ref
from lstmgui.stepping import summaries
from lstmgui.stepping.notation import number
from lstmgui.stepping.trace import Trace
from lstmgui.ui.step.view import TraceView
from lstmgui.ui.theme import blend, colours
from lstmgui.ui.widgets.controls import column, label, named
from lstmgui.ui.widgets.table import Entry, TableView


class WeightsView(TraceView):
    def _build(self) -> None:
        self._table = TableView("step.weights.table", tr("Gradients and changes of the weights"))
        self._table.setStyleSheet("QTableView { border: none }")
        self._table.clicked.connect(self._choose)
        self._table.activated.connect(self._choose)
        self._verdict = named(label(size=12, wrap=True), "step.weights.verdict", tr("Clipping and the loss"))
        self.setLayout(column(self._table, self._verdict, spacing=2, margin=3))

    def _choose(self, index: QModelIndex) -> None:
        if self.stepper.trace and index.row() < len(self.stepper.trace.weights):
            self.stepper.pick(weight=list(self.stepper.trace.weights)[index.row()])
        self._table.clearSelection()

    def draw(self, trace: Trace) -> None:
        if self.layout() is None:  # not sooner, since the first screen does not show it
            self._build()
        outcome = summaries.known_outcome(trace) or self.later(
            "outcome", partial(summaries.outcome, trace), of_trace=True
        )
        shown = self.stepper.cursor, self.stepper.weight, outcome is None
        self.once("table", lambda: self._fill(trace, outcome), shown)

    def _fill(self, trace: Trace, outcome: summaries.Outcome | None) -> None:
        cursor = self.stepper.cursor
        theme = colours()
        lengths = outcome.lengths if outcome else {}
        columns = ("grad", "clipped", "change") if trace.network.has_loss else ("grad",)
        shown = [cursor.has(Ref(WHOLE, name)) and outcome for name in columns]
        rows = []
        for name, weight in (*trace.weights.items(), ("", None)):
            lit = blend(theme.lit, 0.3) if name == self.stepper.weight else None
            numbers = [number(lengths[name][k]) if shown[k] else "" for k in range(len(columns))]
            shape = "×".join(map(str, trace.model.weights[name].shape)) if weight else ""
            title = trace.network.weight_labels[name] if weight else tr("all")
            tied = weight and len(trace.network.uses[name]) > 1
            cells = [tr("{weight}, tied", weight=title) if tied else title, shape, *numbers]
            tints = (None, theme.muted, theme.backward, theme.backward, None)
            rows.append([Entry(text, tint, lit) for text, tint in zip(cells, tints, strict=False)])
        self._table.show_rows([tr("weight"), tr("shape"), *(f"‖{name}‖" for name in columns)], rows)
        self._table.fit_first_column()
        if not trace.network.has_loss:
            self._verdict.setText(tr("The replay ends here. Clipping and the update are your own program's."))
            return
        lines = [self._clipping(trace)] if cursor.has(Ref(WHOLE, "scale")) else []
        if cursor.has(Ref(WHOLE, "W_new")) and outcome:
            before, after = number(trace.loss, 5), number(outcome.loss_after, 5)
            lines.append(
                tr(
                    "This batch's loss: {before} before the update, {after} after it.",
                    before=before,
                    after=after,
                )
            )
        self._verdict.setText("\n".join(lines))

    def _clipping(self, trace: Trace) -> str:
        limit = trace.run.settings.clip
        if not limit:
            return tr("Clipping is off.")
        if trace.whole.scale == 1:
            return tr("The gradient is within the limit of {limit}, so it is left alone.", limit=f"{limit:g}")
        return tr(
            "The gradient is over the limit of {limit}, so it is multiplied by {scale}.",
            limit=f"{limit:g}",
            scale=number(trace.whole.scale),
        )
