"""Records the session's next iteration, or a typed input, beside the window while someone is looking."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from lstmgui.data.own_input import OwnInput
from lstmgui.progress import Report
from lstmgui.stepping.summaries import outcome
from lstmgui.stepping.trace import Depth, Trace, record, typed_input
from lstmgui.stepping.what_if import Change
from lstmgui.training.memory import check_memory
from lstmgui.training.run import Run
from lstmgui.ui.state.lookahead import Lookahead
from lstmgui.ui.state.session import Session
from lstmgui.ui.state.work import PATIENCE_SECONDS, Work, Worker

BETWEEN_KEYS_MS = 50
Traces = tuple[Trace, Trace]  # without the changes of a what-if, and with them


class TraceLoader(QObject):
    changed = Signal()  # there may be another trace, or none
    ready = Signal()  # work that a step may have waited for has ended
    failed = Signal()

    def __init__(self, session: Session, work: Work, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.trace: Trace | None = None
        self.original: Trace | None = None  # the same iteration without the what-if
        self.changes: tuple[Change, ...] = ()
        self.typed = ""  # the learner's own input
        self.problem = ""  # why there is no trace, or none of what was typed
        self.watched = False
        self._recording = Worker(work, self)
        self._deepening = Worker(work, self)
        self._summing_ahead = Worker(work, self)
        self.ahead = Lookahead(work, self)
        self.ahead.ready.connect(self.ready)
        # Under a held key the next step looks ahead sooner than this, and only after its own paint.
        self._after_sums = QTimer(self, interval=BETWEEN_KEYS_MS, singleShot=True)
        self._after_sums.timeout.connect(self.look_ahead)

    @property
    def busy(self) -> bool:
        return self._recording.busy or self._deepening.busy

    def drop(self) -> None:
        self._summing_ahead.cancel()
        self._after_sums.stop()
        self.trace = self.original = None

    def load(self, depth: Depth) -> None:
        """Until it is ready, the last frame stays up."""
        run, changes, self.problem = self._session.run, self.changes, ""
        own = typed_input(run, self.typed)
        if (made := self.ahead.trace) and made.run is run and not own:
            self.trace = self.original = made
        self.ahead.drop()
        original = self.original
        if original and (original.run is not run or original.own != own):
            original = None
        at_hand = original and self.trace and self.trace.changes == changes
        if self._session.training or not (at_hand or self.watched):
            self.drop()
        elif not at_hand:
            job = partial(_recorded, run, own, changes, depth, original)
            # With no frame up, a short wait spares drawing the workspace empty first.
            patience = PATIENCE_SECONDS * (1 if self.trace else 3)
            self._recording.start(job, self._take, failed=self._refuse, patience=patience)
            if self._recording.busy and not self.trace:
                self.changed.emit()
            return
        self._recording.cancel()
        self.changed.emit()

    def when_drawable(self, depth: Depth, draw: Callable[[], object]) -> None:
        """Views must find what they draw, so the trace is first worked out that far beside the window."""

        def draw_deeper(_: object) -> None:
            draw()
            self.ready.emit()

        if self.trace and self.trace.depth < depth:
            self._deepening.start(partial(self.trace.deepen, depth), draw_deeper, failed=self._fail)
        else:
            self._deepening.cancel()
            draw()

    def sum_ahead(self) -> None:
        """While the learner looks at the backward pass."""
        if self.trace and not self.trace.summed and not self._summing_ahead.busy:
            job = partial(outcome, self.trace)
            self._summing_ahead.start(job, lambda _: self._after_sums.start(), patience=0)

    def look_ahead(self) -> None:
        """Make the next iteration, if a step can lead there."""
        if self._summing_ahead.busy:  # two threads at once would hold up the steps
            return
        run = self._session.run
        shows_batch = self.trace and self.trace.run is run and not (self.changes or self.typed)
        if shows_batch and self.watched and run.material.kind.learns:
            self.ahead.start(run, self._session.document.timeline)

    def _take(self, traces: Traces) -> None:
        self.original, self.trace = traces
        self.changed.emit()
        self.ready.emit()

    def _refuse(self, error: Exception) -> None:
        """An input may be refused only because it is half typed, so the last frame stays up meanwhile."""
        if not self.typed:
            self._fail(error)
        elif self.trace and self.trace.run is self._session.run:
            self.problem = str(error)
            self.changed.emit()
        else:
            self._fall_back_on_batch(error)

    def _fall_back_on_batch(self, refusal: Exception) -> None:
        """The last frame is of another model, or there is none."""

        def take(traces: Traces) -> None:
            self.problem = str(refusal)
            self._take(traces)

        job = partial(_recorded, self._session.run, None, self.changes, Depth.BACKWARD, None)
        self._recording.start(job, take, failed=lambda _: self._fail(refusal))

    def _fail(self, error: Exception) -> None:
        self.drop()
        self.problem = str(error)
        self.failed.emit()
        self.changed.emit()


def _recorded(
    run: Run,
    own: OwnInput | None,
    changes: tuple[Change, ...],
    depth: Depth,
    original: Trace | None,
    report: Report,
) -> Traces:
    check_memory(run.settings, run.material, stepping=True)
    if changes:
        depth = Depth.SUMS
    elif not own:  # a batch is stepped through, while a typed text is mostly gone with the next key
        depth = max(depth, Depth.BACKWARD)
    plain = original or record(run, report=report, own=own, depth=depth)
    plain.deepen(depth, report)
    changed = record(run, changes, report, own, depth) if changes else plain
    return plain, changed
