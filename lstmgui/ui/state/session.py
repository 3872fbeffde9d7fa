"""The open run, and everything that moves it on. Nothing here asks the user; callers do that first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.progress import Report
from lstmgui.training.child import Job, Snapshot
from lstmgui.training.loop import non_finite_advice
from lstmgui.training.material import Material
from lstmgui.training.run import NO_BREAKPOINTS, Breakpoints, Halted, Run, check_setup
from lstmgui.training.sample import Sample
from lstmgui.training.settings import Settings
from lstmgui.training.timeline import Timeline
from lstmgui.ui.state.document import Document, is_typed
from lstmgui.ui.state.trainer import Trainer
from lstmgui.ui.state.work import Work, Worker


@dataclass
class TrainingProgress:
    """One stretch of training, from Train to the pause."""

    start: int
    goal: int | None
    iterations_per_second: float = 0.0
    pausing: bool = False  # the iteration in hand is being finished


class Session(QObject):
    changed = Signal()  # `run` is another object, or the document's marks changed
    replaced = Signal()  # ...and it is another document; sent before `changed`
    training_changed = Signal()
    pausing = Signal()
    breakpoints_changed = Signal()
    halted = Signal(str, float)  # a breakpoint's or an overflow's cause and value
    notice = Signal(str)  # for the status bar
    problem = Signal(str)  # for a dialog

    def __init__(self, run: Run, work: Work, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = Document.of(run)
        self.set_aside: Document | None = None  # the user's own, while a lesson or Compare has the window
        self.borrowed_title = ""
        self.progress: TrainingProgress | None = None
        self.samples: list[Sample] = []  # some of those since the document was opened, oldest first
        self.breakpoints = NO_BREAKPOINTS
        self.break_iteration: int | None = None
        self.stop_at: int | None = None  # a lesson's goal, where training pauses by itself
        self.suggested_epochs: int | None = None  # by a preset
        self.trainer = Trainer(self)
        self.trainer.snapshot.connect(self._take_snapshot)
        self.trainer.died.connect(self._survive)
        self._worker = Worker(work, self)
        self._interrupted: TrainingProgress | None = None  # paused only to change a setting, and to go on
        self._halted_run: Run | None = None
        self._run_at_break: Run | None = None  # where the iteration breakpoint last stopped
        self._scratch = False
        self._own_training_view: tuple[list[Sample], int | None] = [], None
        self._after_pause: list[Callable[[], object]] = []

    @property
    def run(self) -> Run:
        """Never changed in place, so background work may read it."""
        return self.document.run

    @property
    def own(self) -> Document:
        """The user's own document, whether or not it is on show."""
        return self.set_aside or self.document

    @property
    def training(self) -> bool:
        return self.progress is not None

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def open(self, document: Document, samples: Sequence[Sample] = (), epochs: int | None = None) -> None:
        """Put another document on show, in place of the one that is."""
        if self.training:  # its snapshots belong to the old document
            self.trainer.close()
            self.progress = None
            self._after_pause.clear()
        self._worker.cancel()
        self.document, self.samples, self.suggested_epochs = document, list(samples), epochs
        self.replaced.emit()
        self.changed.emit()
        self.training_changed.emit()

    def start_anew(
        self, settings: Settings, material: Material, then: Callable[[], object] | None = None
    ) -> None:
        """New weights in a new document; or UserError, and no change, if the settings do not fit."""
        check_setup(settings, material, stepping=True)
        same_text = material.corpus is self.run.material.corpus

        def begin(run: Run) -> None:
            old, new = self.document, Document.of(run)
            if same_text:
                new.include_text, new.text_saved = old.include_text, old.text_saved
            if not self._scratch:  # it is no longer the run that was borrowed
                self.borrowed_title = mark("A new model")
            self.open(new)
            if then:
                then()

        self._worker.start(lambda report: Run.start(settings, material), begin, tr("Making new weights"))

    def change_settings(self, settings: Settings) -> None:
        """Keep the weights. Training, if it is running, goes on under the new settings."""
        check_setup(settings, self.run.material, stepping=True)

        def change() -> None:
            if settings != self.run.settings:
                run = self.run.with_settings(settings)
                self.document.branch(run, self.document.timeline.with_change(run))

        self._between_iterations(change)

    def change_material(self, material: Material, settings: Settings | None = None) -> None:
        """Keep the weights, and go on with a text in the same vocabulary."""
        check_setup(settings or self.run.settings, material, stepping=True)

        def change() -> None:
            document, old = self.document, self.run.material
            run = self.run.with_material(material, settings)
            found_again = (material.text, material.held_out_text) == (old.text, old.held_out_text)
            if found_again and run.settings == self.run.settings:
                document.run, document.timeline = run, document.timeline.with_material(material)
            else:
                document.branch(run, Timeline((run,)))
            self.samples = [each for each in self.samples if each.iteration < run.iteration]
            if material.text != old.text:
                document.text_saved, document.include_text = not is_typed(run), is_typed(run)

        self._between_iterations(change)

    @property
    def has_breakpoints(self) -> bool:
        return self.breakpoints != NO_BREAKPOINTS or self.break_iteration is not None

    def set_breakpoints(self, breakpoints: Breakpoints, iteration: int | None = None) -> None:
        self.breakpoints, self.break_iteration = breakpoints, iteration
        self.breakpoints_changed.emit()
        if self.training:  # the process has to be told
            self._between_iterations(lambda: None)

    def _between_iterations(self, change: Callable[[], None]) -> None:
        def apply() -> None:
            self._worker.cancel()
            change()
            self.changed.emit()

        interrupted = self._interrupted if self._after_pause else self.progress
        self.pause(then=apply)
        self._interrupted = interrupted if self.training else None

    def mark_saved(self, document: Document, run: Run, path: Path, include_text: bool) -> None:
        document.path, document.include_text, document.saved_iteration = path, include_text, run.iteration
        now = document.run if run.iteration == document.run.iteration else document.timeline.latest
        document.edited = (run.settings, run.material) != (now.settings, now.material)
        document.text_saved = include_text or not is_typed(run)
        self.changed.emit()

    def borrow(
        self, run: Run, title: str, then: Callable[[], object] | None = None, scratch: bool = False
    ) -> None:
        """Show another run, and keep the user's own safe until `give_back`.

        Training a `scratch` run, such as a lesson's, is no work to be kept.
        """

        def swap() -> None:
            if self.set_aside is None:
                self._own_training_view = self.samples, self.suggested_epochs
            self.set_aside, self.borrowed_title, self._scratch = self.own, title, scratch
            self.open(Document.of(run))
            if then:
                then()

        self.pause(then=swap)

    def give_back(self) -> None:
        if own := self.set_aside:
            self.set_aside = None
            self.open(own, *self._own_training_view)

    @property
    def borrowed_at_risk(self) -> bool:
        document = self.document
        if self.set_aside is None or (self._scratch and document.path is None):
            return False
        return self.training or document.unsaved_training or (document.edited and document.path is not None)

    def keep_borrowed(self) -> None:
        """The borrowed run becomes the user's own, in place of the one set aside."""
        self.set_aside = None
        if self.document.path is None and self.run.iteration:
            self.document.saved_iteration = None
        self.changed.emit()

    def train(self, iterations: int | None = None) -> None:
        """For so many iterations, or until paused."""
        if self.training:
            return
        run, document = self.run, self.document
        check_setup(run.settings, run.material, stepping=True)
        run.batch()  # raises if the text is missing
        self._worker.cancel()
        if document.timeline.changes_after(run.iteration):
            document.branch(run, document.timeline.cut_at(run))
        if run.iteration + 1 == self.break_iteration and run is not self._run_at_break:
            self._stop_at_break()
            return
        if self.stop_at is not None and (left := self.stop_at - run.iteration) > 0:
            iterations = min(left, iterations or left)
        self.progress = TrainingProgress(
            run.iteration, None if iterations is None else run.iteration + iterations
        )
        if self.break_iteration is not None and self.break_iteration - 1 > run.iteration:
            to_break = self.break_iteration - 1 - run.iteration
            iterations = min(to_break, iterations or to_break)
        self.trainer.start(Job((run,), iterations, self.breakpoints, past_breakpoint=run is self._halted_run))
        self.training_changed.emit()

    def pause(self, then: Callable[[], object] | None = None) -> None:
        """`then` runs as soon as `run` is the very model that training left."""
        self._after_pause += [then] if then else []
        self._interrupted = None
        if self.progress:
            self.trainer.pause()
            self.progress.pausing = True
            self.pausing.emit()
        else:
            self._run_waiting()

    def _run_waiting(self) -> None:
        while self._after_pause and not self.training:
            try:
                self._after_pause.pop(0)()
            except UserError as error:
                self.problem.emit(str(error))

    def _resume(self) -> None:
        progress, self._interrupted = self._interrupted, None
        if progress and (progress.goal is None or progress.goal > self.run.iteration):
            self.train(progress.goal and progress.goal - self.run.iteration)

    def go_to(self, iteration: int, then: Callable[[], object] | None = None) -> None:
        """Show the run as it is after `iteration` iterations, by replay from the nearest checkpoint."""

        def arrive(run: Run | None) -> None:
            if run is None:
                self.problem.emit(non_finite_advice(self.run.iteration))
                return
            self.document.show(run)
            if then:
                then()
            self.changed.emit()

        def replay() -> None:
            timeline, near = self.document.timeline, self.run
            if iteration < timeline.earliest:
                reason = tr(
                    "Nothing before iteration {k} is kept: the run was opened, or given its text, there.",
                    k=timeline.earliest,
                )
                self.notice.emit(reason if timeline.earliest else tr("This is the first iteration."))
                return

            def job(report: Report) -> Run | None:
                try:
                    return timeline.run_at(iteration, near, report)
                except Halted:
                    return None

            self._worker.start(job, arrive, tr("Replaying") if abs(iteration - near.iteration) > 1 else "")

        self.pause(then=replay)

    def _take_snapshot(self, snapshot: Snapshot) -> None:
        assert self.progress
        progress, halt = self.progress, snapshot.halts[0]
        run = replace(self.run, state=snapshot.states[0])
        progress.iterations_per_second = (run.iteration - progress.start) / max(snapshot.seconds, 1e-9)
        if halt and halt.cause == "non-finite":  # an earlier snapshot may hold the weights that overflowed
            self.document.timeline = self.document.timeline.cut_at(run)
        self.document.show(run)
        self.keep_sample(snapshot.samples[0])
        if not snapshot.final:
            self.changed.emit()
            return
        self.progress = None
        self.changed.emit()
        self.training_changed.emit()
        if halt:
            self._halted_run = run
            self.halted.emit(halt.cause, halt.value)
        elif run.iteration + 1 == self.break_iteration and run.iteration > progress.start:
            self._stop_at_break()
        elif self._interrupted:
            self._after_pause.append(self._resume)
        self._run_waiting()

    def _stop_at_break(self) -> None:
        self._run_at_break = self.run
        self.halted.emit("iteration", self.run.iteration + 1)

    def keep_sample(self, newest: Sample) -> None:
        """Keep the newest, and earlier ones that are each at least twice as far on as the last."""
        kept: list[Sample] = []
        for old in self.samples:
            if old.iteration < newest.iteration and (not kept or old.iteration >= 2 * kept[-1].iteration):
                kept.append(old)
        self.samples = [*kept, newest]

    def _survive(self) -> None:
        self.progress = None
        self.training_changed.emit()
        self.problem.emit(
            tr(
                "The training process stopped unexpectedly, perhaps for lack of memory. "
                "The run is safe as of iteration {k}; Train carries on from there.",
                k=f"{self.run.iteration:,}",
            )
        )
        self._run_waiting()
