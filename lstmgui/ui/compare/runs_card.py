"""A column for each run and a row for each setting that they do not share."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractSpinBox, QGridLayout, QMenu, QSizePolicy, QWidget

from lstmgui.analysis.overfitting import overfitting_since
from lstmgui.analysis.variants import FEWEST_RUNS, has_effect
from lstmgui.i18n import tr
from lstmgui.limits import MOST_RUNS
from lstmgui.stepping.notation import number
from lstmgui.training.memory import weight_count
from lstmgui.training.run import Run
from lstmgui.ui.documents.closer import Closer
from lstmgui.ui.run_labels import run_key
from lstmgui.ui.setting_fields import FIELDS, make_input, read_input, show_setting
from lstmgui.ui.state.comparison import Changes
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.offered import when_offered
from lstmgui.ui.theme import colours, font_px, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import Choice, button, card, holding, label, named, row
from lstmgui.ui.widgets.dialogs import attempt
from lstmgui.ui.widgets.panel import Panel

# Asks before it discards training; its second argument puts the form back meanwhile.
Propose = Callable[[Changes, Callable[[], object]], None]


def _cross(name: str, accessible: str, clicked: Callable[[], object]) -> QWidget:
    made = named(button(name, "×", clicked, look="quiet"), name, accessible, accessible)
    made.setStyleSheet("padding: 0 5px")
    return made


class _Column:
    def __init__(
        self, context: Context, index: int, remove: Callable[[], object], show: Callable[[], object]
    ) -> None:
        self.title = label(size=12, bold=True, rich=True, wrap=True)
        self.remove = _cross(f"compare.remove.{index}", tr("Remove run {number}", number=index + 1), remove)
        self.inputs = {name: make_input(name, f"compare.{index}") for name in FIELDS}
        self.weights = named(label(size=12, muted=True), f"compare.weights.{index}", tr("Number of weights"))
        self.status = label(size=11, muted=True, rich=True)
        self.status.setMinimumWidth(1)
        named(self.status, f"compare.status.{index}", tr("Run {number}", number=index + 1))
        self.open = button(f"compare.open.{index}", tr("Step") + " ›", show)
        opens = tr("Open run {number} in the stepper.", number=index + 1)
        named(self.open, self.open.objectName(), opens, opens).setStyleSheet("padding: 2px 6px")
        self.head = holding(row((self.title, 1), when_offered(context, self.remove), spacing=0))
        foot = row((self.status, 1), when_offered(context, self.open), spacing=2)
        foot.addStrut(3 * font_px(11))  # two lines, so that nothing jumps as training starts
        self.foot = holding(foot)
        for widget in (self.head, *self.inputs.values(), self.weights, self.foot):
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)


class RunsCard(Panel):
    def __init__(self, context: Context, propose: Propose) -> None:
        super().__init__(context.comparison.changed)
        self._context = context
        self._comparison = context.comparison
        self._propose = propose
        self._filled: object = None
        self._add = button("compare.add", tr("Add a run"), None)
        self._add.setStyleSheet("QPushButton { padding: 2px 6px }")
        self._add_menu = QMenu(self._add)
        self._add_menu.aboutToShow.connect(self._offer_runs)
        self._add.setMenu(self._add_menu)
        self._vary = Choice("compare.vary", tr("Vary another setting"), {})
        self._vary.activated.connect(self._add_setting)
        self._grid = grid = QGridLayout()
        grid.setContentsMargins(px(8), px(5), px(8), px(5))
        grid.setHorizontalSpacing(px(10))
        grid.setVerticalSpacing(px(3))
        self.setLayout(row(named(card(grid), "compare.runs.card", tr("The runs"))))
        named(self, "compare.runs", tr("The runs"))
        foot = len(FIELDS) + 2
        grid.addWidget(when_offered(context, self._add), 0, 0)
        grid.addWidget(label(tr("Number of weights"), 12, muted=True), foot - 1, 0)
        grid.addWidget(when_offered(context, self._vary), foot, 0)
        self._captions = {}
        for line, (name, field) in enumerate(FIELDS.items(), 1):
            share = tr("Stop varying: {setting}", setting=tr(field.title))
            title = (
                f"<b>{rich.dimension(name)}</b>&nbsp; {tr(field.title)}"
                if len(name) == 1
                else tr(field.title)
            )
            cross = _cross(f"compare.share.{name}", share, partial(self._share, name))
            caption = row((label(title, 12, rich=True), 1), when_offered(context, cross), spacing=0)
            self._captions[name] = holding(caption)
            grid.addWidget(self._captions[name], line, 0)
        self._columns = []
        for index in range(MOST_RUNS):
            column = _Column(context, index, partial(self._remove, index), partial(self._open, index))
            self._columns.append(column)
            for line, part in enumerate((column.head, *column.inputs.values(), column.weights, column.foot)):
                grid.addWidget(part, line, index + 1)
            for name, widget in column.inputs.items():
                widget.setAccessibleName(f"{tr('Run {number}', number=index + 1)}: {widget.accessibleName()}")
                widget.setProperty("place", [index, name])
                if isinstance(widget, QAbstractSpinBox):
                    widget.setKeyboardTracking(False)
                    widget.valueChanged.connect(self._edit)
                else:
                    picked = widget.activated if isinstance(widget, Choice) else widget.clicked
                    picked.connect(self._edit)

    def showEvent(self, event: QShowEvent) -> None:
        self._filled = None  # a cell may have been written meanwhile
        self.invalidate()
        super().showEvent(event)

    def refresh(self) -> None:
        comparison = self._comparison
        documents = self._comparison.documents
        # Training must not disturb what is being typed.
        if self._filled != (comparison.run_set, comparison.variants, comparison.labels):
            self._fill()
        for index, column in enumerate(self._columns):
            document = documents[index] if index < len(documents) else None
            column.open.setEnabled(document is not None)
            column.status.setText(_status(document.latest, document.overflowed) if document else "")

    def _fill(self) -> None:
        comparison = self._comparison
        variants = comparison.variants
        materials = comparison.materials
        labels = comparison.labels
        self._filled = comparison.run_set, variants, labels
        if not variants:
            return
        varied = comparison.changes[0]
        count = len(variants)
        self._add.setEnabled(count < MOST_RUNS)
        others = {
            name: tr(field.title)
            for name, field in FIELDS.items()
            if name not in varied
            and any(has_effect(name, *each) for each in zip(variants, materials, strict=True))
        }
        self._vary.set_options({"": tr("Also vary…"), **others})
        self._vary.show_value("")
        for name, caption in self._captions.items():
            caption.setVisible(name in varied)
        for index, column in enumerate(self._columns):
            used = index < count
            self._grid.setColumnStretch(index + 1, int(used))
            column.head.setVisible(used)
            column.foot.setVisible(used)
            column.weights.setVisible(used)
            column.weights.setText(f"{weight_count(variants[index], materials[index]):,}" if used else "")
            column.remove.setVisible(count > FEWEST_RUNS)
            column.title.setText(run_key(index, labels[index]) if used else "")
            for name, widget in column.inputs.items():
                widget.setVisible(used and name in varied)
                if used and name in varied:
                    show_setting(widget, variants[index], name, self._context.written_cells)
                    widget.setEnabled(has_effect(name, variants[index], materials[index]))

    def _with(self, *names: str) -> Changes:
        """A copy of the changes, with a row for each of these settings too."""
        names = (*self._comparison.changes[0], *names)
        return [{name: getattr(each, name) for name in names} for each in self._comparison.variants]

    def _edit(self) -> None:
        index, name = self.sender().property("place")
        value = read_input(self._columns[index].inputs[name])
        if value == self._comparison.changes[index].get(name):
            return
        changes = self._with("lr") if name == "optimizer" else self._with()
        changes[index][name] = value
        if name == "optimizer":
            changes[index]["lr"] = self._comparison.shared[0].kind.rate_for(str(value))
        self._propose(changes, self._fill)

    def _add_setting(self) -> None:
        if name := self._vary.value():  # no run changes, so there is nothing to discard
            self._comparison.run_set.changes = self._with(name)
            self._fill()

    def _share(self, name: str) -> None:
        # A rate that suited one optimiser would wreck the other.
        gone = {name, "lr"} if name == "optimizer" else {name}
        changes = [{key: value for key, value in each.items() if key not in gone} for each in self._with()]
        self._propose(changes, self._fill)

    def _offer_runs(self) -> None:
        comparison = self._comparison
        documents = self._context.documents
        menu = self._add_menu
        menu.clear()
        menu.addAction(tr("With new weights"), partial(attempt, self, comparison.add_new_run))
        menu.addSeparator()
        for document in documents.all:
            if document.run.material.kind.learns and not comparison.holds(document):
                menu.addAction(
                    documents.name_of(document).replace("&", "&&"), partial(comparison.add, document)
                )

    def _remove(self, index: int) -> None:
        comparison = self._comparison
        going = [each for each in comparison.documents[index : index + 1] if each in comparison.made_here]
        if going:
            self._context.shared(Closer).close(going)
        else:
            comparison.remove(index)

    def _open(self, index: int) -> None:
        """Training pauses, so that the run on show is the one that the curves end on."""
        self._comparison.pause()
        block = self._context.stepper.picked_block
        self._context.documents.show(self._comparison.documents[index])
        self._context.stepper.pick(block=block)
        self._context.show("step")


def _brief(loss: float) -> str:
    return f"{loss:.3f}" if loss < 10 else number(loss, 3)


def _status(run: Run, overflowed: bool) -> str:
    if overflowed:
        lines = (f"<b>{tr('Overflowed')}</b>", tr("at iteration {k}", k=f"{run.iteration:,}"))
        return rich.coloured("<br>".join(lines), colours().bad)
    loss = run.recent("loss")
    held_out = run.held_out_now("loss")
    if loss is None:
        return tr("Untrained")
    parts = [tr("loss {value}", value=_brief(loss))]
    if held_out is not None:
        parts.append(tr("held-out {value}", value=_brief(held_out)))
    if overfitting_since(run):
        parts.append(rich.coloured(tr("Overfitting"), colours().bad))
    return "<br>".join(parts)
