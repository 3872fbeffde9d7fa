"""Starting and pausing, progress, and breakpoints."""

import math
from datetime import timedelta

from PySide6.QtWidgets import QProgressBar

from lstmgui.i18n import tr
from lstmgui.training.run import Breakpoints
from lstmgui.ui.kind_views import views_of
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.form_memory import FormMemory
from lstmgui.ui.state.offered import WhenOffered, when_offered
from lstmgui.ui.theme import px
from lstmgui.ui.train.choices import Choices
from lstmgui.ui.transport import train
from lstmgui.ui.widgets.controls import (
    Choice,
    Decimal,
    Whole,
    button,
    card,
    check,
    column,
    holding,
    label,
    named,
    row,
)
from lstmgui.ui.widgets.dialogs import attempt
from lstmgui.ui.widgets.panel import Panel

MOST_ITERATIONS = 10**9


class BreakpointRow(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context.session.breakpoints_changed)
        self._session = context.session
        titles = {
            "norm": tr("gradient norm above"),
            "loss": tr("loss above"),
            "iteration": tr("at iteration"),
        }
        self._checks = {name: check(f"train.break.{name}", title) for name, title in titles.items()}
        self._limits = {
            name: Decimal(f"train.break.{name}.value", titles[name], 0, 1e30, 0.5)
            for name in ("norm", "loss")
        }
        self._iteration = Whole("train.break.iteration.value", titles["iteration"], 1, MOST_ITERATIONS)
        self._iteration.setValue(self._session.run.iteration + 100)
        layout = row(label(tr("Stop and open the stepper:"), 12))
        boxes: dict[str, Decimal | Whole] = {**self._limits, "iteration": self._iteration}
        for name, box in boxes.items():
            box.setValue(int(box.value()) or 5)
            context.shared(FormMemory).keep(box)
            box.setFixedWidth(px(76))
            box.setKeyboardTracking(False)
            box.valueChanged.connect(self._change)
            self._checks[name].clicked.connect(self._change)
            layout.addWidget(self._checks[name])
            layout.addWidget(box)
        layout.addStretch()
        self.setLayout(column(layout))

    def _change(self) -> None:
        limits = {name: box.value() for name, box in self._limits.items() if self._checks[name].isChecked()}
        iteration = self._iteration.value() if self._checks["iteration"].isChecked() else None
        self._session.set_breakpoints(Breakpoints(**limits), iteration)

    def refresh(self) -> None:
        for name, box in self._limits.items():
            limit = getattr(self._session.document.stops.breakpoints, name)
            self._checks[name].setChecked(math.isfinite(limit))
            box.show_value(limit if math.isfinite(limit) else box.value())
        self._checks["iteration"].setChecked(self._session.document.stops.break_iteration is not None)
        self._iteration.show_value(self._session.document.stops.break_iteration or self._iteration.value())


class Controls(Panel):
    def __init__(self, context: Context) -> None:
        session = context.session
        super().__init__(
            session.changed, session.training_changed, context.trainer.pausing, session.breakpoints_changed
        )
        self._context = context
        self._session = session
        self._choices = context.shared(Choices)
        self._toggle = button(
            "train.toggle",
            tr("Train"),
            lambda: context.requested.emit("train"),
            tr("Train until you pause (Ctrl+T)."),
            "primary",
        )
        self._count = Whole("train.count", tr("How long"), 1, MOST_ITERATIONS)
        self._count.setValue(self._choices.count)
        self._count.setFixedWidth(px(76))
        self._unit = Choice(
            "train.unit", tr("Iterations or epochs"), {"iterations": tr("iterations"), "epochs": tr("epochs")}
        )
        self._unit.show_value(self._choices.unit)
        self._count.valueChanged.connect(self._remember)
        self._unit.activated.connect(self._remember)
        self._run = button("train.run", tr("Run for"), lambda: attempt(self, self._run_for))
        self._bar = named(QProgressBar(maximum=1000, textVisible=False), "train.progress", tr("Progress"))
        self._state = named(label(size=12, muted=True, wrap=True), "train.state", tr("Speed and time left"))
        self._latest = button(
            "train.latest",
            tr("Back to the latest"),
            lambda: session.go_to(session.document.latest.iteration),
        )
        self._breakpoints = BreakpointRow(context)
        always = tr("Training always stops if the loss or the gradient is no longer finite.")
        self._fold = button("train.breakpoints", tr("Breakpoints"), self.refresh, always)
        self._fold.setCheckable(True)
        progress = holding(column(None, self._state, self._bar, None, spacing=2))
        line = row(
            self._toggle,
            label("  "),
            WhenOffered(context, self._run, row(self._run, self._count, self._unit, label("  "))),
            (progress, 1),
            self._latest,
            when_offered(context, self._fold),
        )
        self.setLayout(
            column(named(card(column(line, self._breakpoints, margin=7)), "train.controls", tr("Train")))
        )

    def _remember(self) -> None:
        self._choices.count = self._count.value()
        self._choices.unit = self._unit.value()

    def _run_for(self) -> None:
        run = self._session.run
        each = run.iterations_per_epoch if self._unit.value() == "epochs" and run.material.corpus else 1
        train(self._context, self._count.value() * each)

    def refresh(self) -> None:
        session = self._session
        run = self._session.run
        progress = self._session.progress
        epochs = session.document.origin.suggested_epochs
        if epochs and self._choices.suggested_for is not session.run.material:
            self._choices.suggested_for = session.run.material
            self._count.setValue(epochs)
            self._unit.show_value("epochs")
            self._remember()
        self._toggle.setText(tr("Pause") if progress else tr("Train"))
        self._run.setEnabled(progress is None)
        self._latest.setVisible(bool(session.document.ahead) and not progress)
        # A breakpoint that is set must never be out of sight.
        self._fold.setChecked(self._fold.isChecked() or session.document.stops.has_breakpoints)
        self._breakpoints.setVisible(self._fold.isChecked())
        self._bar.setVisible(bool(progress and progress.count))
        parts = []
        if progress and progress.count:
            self._bar.setValue(round(1000 * progress.done / progress.count))
        if progress and progress.pausing:
            parts.append(tr("Pausing after this iteration…"))
        elif progress and (rate := progress.iterations_per_second):
            if progress.count:
                left = timedelta(seconds=min(math.ceil((progress.count - progress.done) / rate), 10**9))
                parts.append(tr("{time} left", time=str(left).removeprefix("0:")))
            count = f"{rate * run.dataset.targets_per_batch:,.0f}"
            parts.append(tr(views_of(run).speed, count=count))
        elif progress:
            parts.append(tr("Starting…"))
        if run.material.corpus:
            epoch = f"{run.epoch:,}"
            count = f"{run.iterations_per_epoch:,}"
            whole = tr("epoch {epoch} ({count} iterations each)", epoch=epoch, count=count)
            parts.insert(0, tr("epoch {epoch}", epoch=epoch) if progress else whole)
        if run.lr != run.settings.lr:
            parts.append(tr("rate now {rate}", rate=f"{run.lr:.3g}"))
        self._state.setText("  ·  ".join(parts))
