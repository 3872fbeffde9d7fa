"""The document on show, and everything that moves it on. Nothing here asks the user."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.i18n import tr
from lstmgui.progress import Report
from lstmgui.training.loop import non_finite_advice
from lstmgui.training.run import Breakpoints, Halted, Run, check_setup
from lstmgui.training.timeline import Timeline
from lstmgui.ui.state.document import Document
from lstmgui.ui.state.document_list import DocumentList
from lstmgui.ui.state.trainer import Trainer, Training
from lstmgui.ui.state.work import Work, Worker


class Session(QObject):
    changed = Signal()  # `run` is another object
    replaced = Signal()  # ...and it is another document's; sent before `changed`
    training_changed = Signal()
    breakpoints_changed = Signal()
    halted = Signal(str, float)  # a breakpoint's or an overflow's cause and value
    notice = Signal(str)  # for the status bar
    problem = Signal(str)  # for a dialog

    def __init__(self, documents: DocumentList, trainer: Trainer, work: Work) -> None:
        super().__init__(documents)
        self._documents = documents
        self._trainer = trainer
        self._worker = Worker(work, self)
        # Typed after a rewind, and not yet applied. Training on from there takes them along.
        self.waiting_settings: Settings | None = None
        documents.leaving.connect(self._leave)
        documents.switched.connect(self._arrive)
        trainer.advanced.connect(self.announce)
        trainer.started_or_stopped.connect(self._announce_training)
        trainer.halted.connect(self._announce_halt)
        trainer.problem.connect(self.problem)

    @property
    def document(self) -> Document:
        return self._documents.current

    @property
    def run(self) -> Run:
        """Never changed in place, so background work may read it."""
        return self.document.run

    @property
    def progress(self) -> Training | None:
        return self._trainer.training_of(self.document)

    @property
    def training(self) -> bool:
        return self.progress is not None

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def announce(self, changed: list[Document]) -> None:
        if self.document in changed:
            self.changed.emit()
        self._documents.changed.emit()

    def _announce_training(self, changed: list[Document]) -> None:
        if self.document in changed:
            self.training_changed.emit()

    def _announce_halt(self, document: Document, cause: str, value: float) -> None:
        if document is self.document:
            self.halted.emit(cause, value)

    def _leave(self) -> None:
        """Training stops for a document that is no longer on show, since unwatched it would only overfit."""
        self._worker.cancel()
        self.waiting_settings = None
        if (progress := self.progress) and not progress.together:
            self.pause()

    def _arrive(self) -> None:
        for signal in (self.replaced, self.changed, self.training_changed, self.breakpoints_changed):
            signal.emit()

    def start_anew(self, settings: Settings, material: Material) -> None:
        """New weights in a new document; or UserError, and no change, if the settings do not fit."""
        settings = self.document.for_new_weights(settings)
        check_setup(settings, material, stepping=True)
        self._worker.start(
            lambda report: Run.start(settings, material),
            lambda run: self._documents.open(self._documents.next_try(self.document, run)),
            tr("Making new weights"),
        )

    def change_settings(self, settings: Settings) -> None:
        """Keep the weights. Training, if it is running, goes on under the new settings."""
        check_setup(settings, self.run.material, stepping=True)

        def change(document: Document) -> None:
            if settings != document.run.settings:
                run = document.run.with_settings(settings)
                document.branch(run, document.timeline.with_change(run))

        self._change(change)

    def change_material(self, material: Material, settings: Settings | None = None) -> None:
        """Keep the weights, and go on with the same texts: found again, or read in another way."""
        check_setup(settings or self.run.settings, material, stepping=True)

        def change(document: Document) -> None:
            old = document.run
            run = old.with_material(material, settings)
            names = [(each.text, each.held_out_text) for each in (material, old.material)]
            if names[0] == names[1] and run.settings == old.settings:
                document.timeline = document.timeline.with_material(material)
                document.run = run
            else:
                document.branch(run, Timeline((run,)))
            document.samples = tuple(each for each in document.samples if each.iteration < run.iteration)

        self._change(change)

    def show_instead(self, run: Run) -> None:
        """Another part of the same recording. Nothing was trained, so nothing is lost or left unsaved."""
        assert not self.run.material.kind.learns
        self.document.run = run
        self.document.timeline = Timeline((run,))
        self.announce([self.document])

    def set_breakpoints(self, breakpoints: Breakpoints, iteration: int | None = None) -> None:
        self.document.stops.breakpoints = breakpoints
        self.document.stops.break_iteration = iteration
        self.breakpoints_changed.emit()
        if self.training:  # the process has to be told
            self._change(lambda document: None)

    def _change(self, change: Callable[[Document], None]) -> None:
        document = self.document

        def apply() -> None:
            self._worker.cancel()
            change(document)
            self.announce([document])

        self._trainer.between_iterations(document, apply)

    def train(self, iterations: int | None = None) -> None:
        """For so many iterations, or until paused."""
        if not self.training:
            check_setup(self.run.settings, self.run.material, stepping=True)
            self.run.batch()  # raises if the text is missing
            self._worker.cancel()
            self._trainer.train(self.document, iterations)

    def pause(self, then: Callable[[], object] | None = None) -> None:
        """`then` runs once training's final weights have arrived, if the same document is still on show."""
        document = self.document

        def if_still_on_show() -> None:
            if then and document is self.document:
                then()

        self._trainer.pause([document], if_still_on_show if then else None)

    def go_to(
        self, iteration: int, then: Callable[[], object] | None = None, made: Run | None = None
    ) -> None:
        """Show the run as it is after `iteration` iterations, by replay unless it is `made` already."""

        def arrive(run: Run | None) -> None:
            if run is None:
                self.problem.emit(non_finite_advice(self.run.iteration))
            elif not self.training:  # else a comparison has taken it on in the meantime
                self.document.show(run)
                if then:
                    then()
                self.announce([self.document])

        def replay() -> None:
            timeline = self.document.timeline
            near = self.run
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

        self.pause(then=(lambda: arrive(made)) if made else replay)
