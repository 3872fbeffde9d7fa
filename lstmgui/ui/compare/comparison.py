"""The runs that are being compared, and their training. Nothing here asks the user; callers do that first."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from lstmgui.analysis.variants import SET_UPS, changed, check_variants, differences
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.training.child import Job, Snapshot
from lstmgui.training.material import Material
from lstmgui.training.run import Run
from lstmgui.training.sample import Sample
from lstmgui.training.settings import Settings
from lstmgui.ui.compare.labels import run_labels
from lstmgui.ui.files.guard import Guard
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.trainer import Trainer
from lstmgui.ui.state.work import Worker

Changes = list[dict[str, Any]]  # for each run, the settings that it does not take from the shared ones


@dataclass(eq=False)
class Bench:
    """One comparison."""

    changes: Changes
    material: Material | None = None  # None until it has been set up
    variants: tuple[Settings, ...] = ()
    pinned: bool = False  # to its own text and settings; otherwise, until trained, it follows the open run
    problem: str = ""  # why there are no runs
    runs: tuple[Run, ...] = ()
    samples: dict[int, Sample] = field(default_factory=dict)
    overflowed: set[int] = field(default_factory=set)


class Comparison(QObject):
    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        context.comparison = self
        self.changed.connect(context.comparison_changed)
        self._context, self._session = context, context.session
        self.bench = self._new_bench()
        self.count = 500  # how many iterations the Train button asks for; 0 is until paused
        self.trainer = Trainer(self)
        self._own: Bench | None = None  # the user's, while a lesson has the workspace
        self._worker = Worker(context.work, self)
        self._training: list[int] = []  # which runs the process has
        self._waiting: list[int | None] = []  # a request to train, made before the weights were ready
        self._opening: int | None = None
        self.trainer.snapshot.connect(self._take_snapshot)
        self.trainer.died.connect(self._survive)
        context.closing.connect(self.trainer.close)

    def _new_bench(self) -> Bench:
        return Bench(SET_UPS["cells"].changes(self._session.run.settings))

    @property
    def runs(self) -> tuple[Run, ...]:
        """Never changed in place. Empty while large weights are still being made."""
        return self.bench.runs

    @property
    def running(self) -> bool:
        return self.trainer.running or bool(self._waiting)

    @property
    def trained(self) -> bool:
        """Would another set-up discard training?"""
        return self.running or any(run.iteration for run in self.runs)

    @property
    def at_risk(self) -> bool:
        """Does the user's own comparison hold training, whether or not it is on show?"""
        return any(run.iteration for run in self._own.runs) if self._own else self.trained

    @property
    def can_train(self) -> bool:
        return self._worker.busy or len(self.bench.overflowed) < len(self.runs)

    @property
    def labels(self) -> list[str]:
        return run_labels(self.bench.variants, self.bench.material) if self.bench.material else []

    @property
    def shared(self) -> tuple[Material, Settings]:
        """What a new set-up starts from."""
        bench = self.bench
        if bench.pinned and bench.material:
            return bench.material, bench.variants[0]
        return self._session.run.material, self._session.run.settings

    def set_up(self, material: Material, variants: Sequence[Settings], runs: tuple[Run, ...] = ()) -> None:
        """These runs, or new, untrained ones, in place of the old; or UserError, and no change."""
        check_variants(material, variants)
        names = differences(variants)
        changes = [{name: getattr(each, name) for name in names} for each in variants]
        self._begin(Bench(changes, material, tuple(variants), pinned=True, runs=runs))

    def vary(self, changes: Changes) -> None:
        """New, untrained runs from the shared settings. What stands in their way is `bench.problem`."""
        material, base = self.shared
        bench = Bench(changes, material, changed(base, changes), self.bench.pinned)
        try:
            check_variants(material, bench.variants)
        except UserError as error:
            bench.problem = str(error)
        self._begin(bench)

    def follow(self) -> None:
        """Keep untrained runs on the open corpus and its settings."""
        bench, (material, base) = self.bench, self.shared
        stale = (bench.material, bench.variants) != (material, changed(base, bench.changes))
        if stale and not (bench.pinned or self.trained):
            self.vary(bench.changes)

    def clear(self) -> None:
        """Discard the runs. The next ones are on the open corpus."""
        self._begin(Bench(self.bench.changes))

    def set_aside(self) -> None:
        """Stop the user's comparison and keep it safe until `give_back`."""
        self._own = self._own or self.bench
        self._begin(self._new_bench())

    def give_back(self) -> None:
        if own := self._own:
            self._own = None
            self._begin(own)

    def _begin(self, bench: Bench) -> None:
        if self.trainer.running:  # its snapshots belong to the old runs
            self.trainer.close()
        self._worker.cancel()
        self.bench, self._waiting, self._opening = bench, [], None
        if (material := bench.material) and not (bench.runs or bench.problem):
            self._worker.start(
                lambda report: tuple(Run.start(settings, material) for settings in bench.variants),
                self._take_runs,
                failed=self._fail,
            )
        self.changed.emit()

    def _take_runs(self, runs: tuple[Run, ...]) -> None:
        self.bench.runs = runs
        if self._waiting:
            self.train(self._waiting.pop())
        self.changed.emit()

    def _fail(self, error: UserError) -> None:
        self.bench.problem, self._waiting = str(error), []
        self.changed.emit()

    def train(self, iterations: int | None = None) -> None:
        """For so many more iterations, or until paused."""
        self.follow()
        if self.running or not self.can_train:
            return
        if self._worker.busy:
            self._waiting = [iterations]
        else:
            self._training = [index for index in range(len(self.runs)) if index not in self.bench.overflowed]
            self.trainer.start(Job(tuple(self.runs[index] for index in self._training), iterations))
        self.changed.emit()

    def pause(self) -> None:
        self._waiting = []
        self.trainer.pause()
        self.changed.emit()

    def toggle(self) -> None:
        self.pause() if self.running else self.train(self.count or None)

    def open_in_stepper(self, index: int) -> None:
        """Training pauses first, so that the run on show is the one that the curves end on."""
        if self.trainer.running:
            self._opening = index
            self.pause()
        elif index < len(self.runs):
            title = tr("From Compare: {name}", name=self.labels[index])
            borrow = partial(
                self._session.borrow,
                self.runs[index],
                title,
                lambda: self._context.show("step"),
                self._own is not None,
            )
            self._context.shared(Guard).protect_borrowed(borrow)

    def _take_snapshot(self, snapshot: Snapshot) -> None:
        bench, runs = self.bench, list(self.runs)
        for index, state, sample, halt in zip(
            self._training, snapshot.states, snapshot.samples, snapshot.halts, strict=True
        ):
            runs[index], bench.samples[index] = replace(runs[index], state=state), sample
            if halt:
                bench.overflowed.add(index)
        bench.runs = tuple(runs)
        self.changed.emit()
        if snapshot.final and self._opening is not None:
            index, self._opening = self._opening, None
            self.open_in_stepper(index)

    def _survive(self) -> None:
        self._opening = None
        self.changed.emit()
        self._session.problem.emit(
            tr(
                "The comparison's training process stopped unexpectedly, perhaps for lack of memory. "
                "The runs are safe as of iteration {k}; Train carries on from there.",
                k=f"{max(run.iteration for run in self.runs):,}",
            )
        )
