"""Training documents, alone or side by side, in processes that a timer polls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.training.job import Job, Snapshot
from lstmgui.ui.state.document import Document

if TYPE_CHECKING:
    from lstmgui.training.process import TrainingProcess

# An idle process holds on to its memory. After a larger model than this it ends, and starts again if needed.
KEPT_BYTES = 4 * 2**20


@dataclass(eq=False)
class Training:
    """From Train to the pause."""

    documents: tuple[Document, ...]
    together: bool  # as a comparison, which heeds no breakpoint
    count: int | None  # how many iterations were asked for; None is until paused
    process: "TrainingProcess"
    starts: list[int]
    done: int = 0
    iterations_per_second: float = 0.0
    pausing: bool = False  # the iteration in hand is being finished
    resumes: bool = False  # it pauses only for a change, and then goes on
    waiting: list[Callable[[], object]] = field(default_factory=list)


class Trainer(QObject):
    advanced = Signal(list)  # these documents have other runs
    started_or_stopped = Signal(list)
    pausing = Signal()
    halted = Signal(object, str, float)  # a document that trained alone, the cause and its value
    problem = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.trainings: list[Training] = []
        self.idle_process: TrainingProcess | None = None
        self._timer = QTimer(self, interval=25)
        self._timer.timeout.connect(self._poll)

    def training_of(self, document: Document) -> Training | None:
        return next((each for each in self.trainings if document in each.documents), None)

    def train(self, document: Document, count: int | None = None) -> None:
        """From the run on show, as far as its breakpoints allow."""
        run = document.run
        halt = document.stops.halt
        if document.timeline.changes_after(run.iteration):
            document.branch(run, document.timeline.cut_at(run))
        stopped_here = halt[1] if halt and halt[0] is run else None
        to_break = (document.stops.break_iteration or 0) - 1 - run.iteration
        if to_break == 0 and stopped_here in (None, "enough"):
            self._halt(document, "iteration", run.iteration + 1)
            return
        until_enough = count is None and run.material.kind.stops_itself and stopped_here != "enough"
        until_enough &= document.stops.pause_at is None  # a lesson has its own goal
        count = _at_most(count, (document.stops.pause_at or 0) - run.iteration)
        past_breakpoint = stopped_here not in (None, "iteration", "enough")
        job = Job(
            (run,), _at_most(count, to_break), document.stops.breakpoints, past_breakpoint, until_enough
        )
        self._start((document,), False, count, job)

    def train_together(self, documents: Sequence[Document], count: int | None = None) -> None:
        """Each from its latest iteration."""
        for document in documents:
            document.show(document.latest)
        self._start(tuple(documents), True, count, Job(tuple(each.run for each in documents), count))

    def _start(self, documents: tuple[Document, ...], together: bool, count: int | None, job: Job) -> None:
        from lstmgui.training.process import TrainingProcess  # only now, to spare the launch

        process = self.idle_process
        self.idle_process = None
        if process and not process.alive:
            process.close()
        process = process if process and process.alive else TrainingProcess()
        process.start(job)
        self.trainings.append(Training(documents, together, count, process, [r.iteration for r in job.runs]))
        self._timer.start()
        self.started_or_stopped.emit(list(documents))

    def pause(self, documents: Sequence[Document], then: Callable[[], object] | None = None) -> None:
        """`then` runs once training's final weights have arrived in each of these documents."""
        trainings = [each for each in self.trainings if set(each.documents) & set(documents)]
        for training in trainings:
            training.resumes = False
            self._ask_to_pause(training)
        if then and trainings:
            trainings[0].waiting.append(lambda: self.pause(documents, then))
        elif then:
            self._attempt(then)

    def between_iterations(self, document: Document, change: Callable[[], object]) -> None:
        """Training, if it is running, goes on after the change."""
        if training := self.training_of(document):
            training.resumes |= not training.pausing
            training.waiting.append(change)
            self._ask_to_pause(training)
        else:
            self._attempt(change)

    def close(self) -> None:
        """End every process at once, with no final snapshot."""
        self._timer.stop()
        for process in filter(None, (self.idle_process, *(each.process for each in self.trainings))):
            process.close()
        self.trainings = []
        self.idle_process = None

    def _ask_to_pause(self, training: Training) -> None:
        training.pausing = True
        training.process.pause()
        self.pausing.emit()

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except UserError as error:
            self.problem.emit(str(error))

    def _poll(self) -> None:
        for training in list(self.trainings):
            if training not in self.trainings:  # what waited for an earlier one has closed the window
                continue
            alive = training.process.alive
            snapshot = training.process.poll()
            if snapshot:
                self._take(training, snapshot)
            elif not alive:
                self._survive(training)
        if not self.trainings:
            self._timer.stop()

    def _take(self, training: Training, snapshot: Snapshot) -> None:
        documents = training.documents
        for document, state, sample, halt in zip(
            documents, snapshot.states, snapshot.samples, snapshot.halts, strict=True
        ):
            run = replace(document.run, state=state)
            if halt and halt.cause == "non-finite":  # an earlier snapshot may hold weights that overflowed
                document.timeline = document.timeline.cut_at(run)
            document.show(run)
            document.keep_sample(sample)
            document.stops.halt = (run, halt.cause) if halt else None
        reached = zip(documents, training.starts, strict=True)
        training.done = max(document.run.iteration - start for document, start in reached)
        training.iterations_per_second = training.done / max(snapshot.seconds, 1e-9)
        if not snapshot.final:
            self.advanced.emit(list(documents))
            return
        self._end(training, keep_process=sum(state.nbytes for state in snapshot.states) <= KEPT_BYTES)
        first = documents[0]
        halt = snapshot.halts[0]
        if not training.together and (halt or (training.done and _is_at_break(first))):
            training.resumes = False
            self._halt(first, *((halt.cause, halt.value) if halt else ("iteration", first.run.iteration + 1)))
        self._go_on(training)

    def _survive(self, training: Training) -> None:
        self._end(training, keep_process=False)
        self.problem.emit(
            tr(
                "The training process stopped unexpectedly, perhaps for lack of memory. "
                "Your work is safe as of iteration {k}; Train carries on from there.",
                k=f"{max(each.run.iteration for each in training.documents):,}",
            )
        )
        training.resumes = False
        self._go_on(training)

    def _end(self, training: Training, keep_process: bool) -> None:
        self.trainings.remove(training)
        if keep_process and not self.idle_process:
            self.idle_process = training.process
        else:
            training.process.close()
        self.advanced.emit(list(training.documents))
        self.started_or_stopped.emit(list(training.documents))

    def _halt(self, document: Document, cause: str, value: float) -> None:
        document.stops.halt = document.run, cause
        self.halted.emit(document, cause, value)

    def _go_on(self, training: Training) -> None:
        for action in training.waiting:
            self._attempt(action)
        left = None if training.count is None else training.count - training.done
        if not training.resumes or left == 0 or any(map(self.training_of, training.documents)):
            return
        if not training.together:
            self.train(training.documents[0], left)
        elif sound := [each for each in training.documents if not each.overflowed]:
            self.train_together(sound, left)


def _at_most(count: int | None, limit: int) -> int | None:
    """A limit that has already been reached is ignored."""
    return min(limit, count or limit) if limit > 0 else count


def _is_at_break(document: Document) -> bool:
    return document.run.iteration + 1 == document.stops.break_iteration
