"""Compare: set the runs up at the top, and watch them side by side below."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from lstmgui.analysis.variants import SET_UPS, differences, same_batches, set_ups_for
from lstmgui.data.metric import ACCURACY
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.limits import MOST_RUNS
from lstmgui.ui.compare.curves import Curves
from lstmgui.ui.compare.distance import Distance
from lstmgui.ui.compare.runs_card import RunsCard
from lstmgui.ui.compare.samples import Samples
from lstmgui.ui.documents.closer import Closer
from lstmgui.ui.run_labels import setting_text
from lstmgui.ui.state.comparison import Changes, RunSet
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document
from lstmgui.ui.state.offered import WhenOffered, when_offered
from lstmgui.ui.theme import px
from lstmgui.ui.widgets import dialogs
from lstmgui.ui.widgets.controls import Whole, button, column, label, named, problem_label, row
from lstmgui.ui.widgets.panel import Panel

SUMMARISED = ("cell", "N", "T", "E", "H", "optimizer", "lr")


class CompareWorkspace(Panel):
    def __init__(self, context: Context) -> None:
        self._comparison = comparison = context.comparison
        super().__init__(comparison.changed, context.session.changed)
        self._context = context
        self._train = button(
            "compare.train",
            tr("Train all"),
            partial(dialogs.attempt, self, comparison.toggle),
            look="primary",
        )
        self._train.setMinimumWidth(px(92))
        self._count = Whole(
            "compare.count", tr("Iterations to train"), 0, 1_000_000, tr("Iterations to train"), "∞"
        )
        self._count.setSingleStep(100)
        self._count.valueChanged.connect(self._set_count)
        self._clear = button(
            "compare.clear",
            tr("Start again"),
            self._start_again,
            tr("Take new weights."),
        )
        set_ups = button("compare.set-up", tr("What to compare"), None)
        set_ups.setStyleSheet("QPushButton { padding-right: 22px }")
        menu = QMenu(set_ups, toolTipsVisible=True)
        self._set_ups = {
            key: menu.addAction(tr(each.title), partial(self._set_up, key)) for key, each in SET_UPS.items()
        }
        for key, action in self._set_ups.items():
            action.setToolTip(tr(SET_UPS[key].description))
        menu.addSeparator()
        self._mine = menu.addAction(tr("Open models"), self._compare_open)
        self._mine.setToolTip(tr("Compare the models that you have open."))
        set_ups.setMenu(menu)
        tip = tr("Save these runs with their curves, in one file.")
        self._save = button(
            "compare.save", tr("Save…"), partial(context.requested.emit, "save-comparison"), tip
        )
        self._summary = named(
            label(size=11, muted=True, wrap=True), "compare.summary", tr("What the runs share")
        )
        self._problem = named(problem_label(), "compare.problem", tr("Why the runs cannot train"))
        self._accuracy = Curves(comparison, "accuracy")
        bar = row(
            when_offered(context, set_ups),
            None,
            WhenOffered(context, self._count, row(label(tr("Iterations"), 12, muted=True), self._count)),
            self._train,
            when_offered(context, self._clear),
            when_offered(context, self._save),
            spacing=4,
        )
        plots = row((Curves(comparison, "loss"), 1), (self._accuracy, 1), (Distance(context), 1))
        runs = column(RunsCard(context, self._vary), self._summary, self._problem, spacing=2)
        self.setLayout(column(bar, runs, (plots, 4), (Samples(context), 3), spacing=5))

    def refresh(self) -> None:
        comparison = self._comparison
        comparison.follow()
        run_set = comparison.run_set
        self._train.setText(tr("Pause") if comparison.running else tr("Train all"))
        self._train.setAccessibleName(self._train.text())
        self._train.setEnabled(comparison.running or comparison.can_train)
        self._clear.setEnabled(comparison.trained or any(each.overflowed for each in comparison.documents))
        self._save.setVisible(comparison.trained)
        self._mine.setEnabled(len(self._open_models()) > 1)
        offered = set_ups_for(comparison.shared[1])
        for key, action in self._set_ups.items():
            action.setVisible(key in offered)
        self._count.show_value(run_set.count)
        self._accuracy.setVisible(any(ACCURACY in run.material.metrics for run in comparison.runs))
        self._problem.setText(run_set.problem)
        self._problem.setVisible(bool(run_set.problem))
        self._summary.setVisible(not run_set.problem)
        self._summary.setText(self._what_is_shared())

    def _what_is_shared(self) -> str:
        variants = self._comparison.variants
        materials = self._comparison.materials
        if not variants:
            return ""
        varied = differences(variants)
        shared = (name for name in SUMMARISED if name not in varied and variants[0].has(name))
        parts = [setting_text(name, variants[0]) for name in shared]
        one_text = len({(each.text, each.held_out_text) for each in materials}) == 1
        if not one_text:
            fairness = tr("The texts differ, so one loss is no measure of another.")
        elif not same_batches(variants, materials[0]):
            fairness = tr("The batches differ, because N, T or the held-out share does.")
        elif "seed" in varied:
            fairness = tr("Same batches, different seeds.")
        else:
            fairness = tr("Same batches, same seed.")
        if one_text:
            parts = [materials[0].text.name, *parts]
        return f"{' · '.join(parts)}  —  {fairness}"

    def _set_count(self, count: int) -> None:
        self._comparison.run_set.count = count

    def _set_up(self, key: str) -> None:
        changes = SET_UPS[key].changes(self._comparison.shared[1])
        self._propose(self._comparison.set_up(changes))

    def _open_models(self) -> list[Document]:
        own = (each for each in self._context.documents.all if each.owner == "user")
        return [each for each in own if each.run.material.kind.learns][-MOST_RUNS:]

    def _compare_open(self) -> None:
        self._comparison.compare(self._open_models())

    def _start_again(self) -> None:
        self._vary(self._comparison.changes)

    def _vary(self, changes: Changes, put_back: Callable[[], object] | None = None) -> None:
        self._propose(self._comparison.variation(changes), put_back)

    def _propose(self, plan: RunSet, put_back: Callable[[], object] | None = None) -> None:
        comparison = self._comparison
        if not comparison.trained:
            comparison.start(plan)
            return
        if put_back:  # the form goes back to the trained runs' settings until the answer is yes
            put_back()
        try:
            plan.check()
        except UserError as error:
            dialogs.tell(self, str(error))
            return
        start = partial(comparison.start, plan)
        self._context.shared(Closer).close(comparison.made_here, start, may_stay=True)
