"""The next iteration, made during this one's backward pass, so that entering it is instant."""

from PySide6.QtCore import QObject, Signal

from lstmgui.progress import Report
from lstmgui.stepping.trace import Trace, record
from lstmgui.training.run import Halted, Run
from lstmgui.training.timeline import Timeline
from lstmgui.ui.state.work import Work, Worker


class Lookahead(QObject):
    """Its trace uses the memory set aside for a what-if's trace, so the two never exist together."""

    ready = Signal()

    def __init__(self, work: Work, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(work, self)
        self.trace: Trace | None = None
        self._after: tuple[Run, Timeline] | None = None

    def follows(self, run: Run, timeline: Timeline) -> bool:
        return self._after is not None and self._after[0] is run and self._after[1] is timeline

    def start(self, run: Run, timeline: Timeline) -> None:
        def job(report: Report) -> Trace | None:
            try:
                return record(timeline.run_at(run.iteration + 1, run, report), report=report)
            except Halted:  # the step itself will say so
                return None

        if not self.follows(run, timeline):
            self.trace = None
            self._after = (run, timeline)
            self.worker.start(job, self._take, failed=lambda error: self._take(None), patience=0)

    def _take(self, trace: Trace | None) -> None:
        self.trace = trace
        self.ready.emit()

    def drop(self) -> None:
        self.worker.cancel()
        self.trace = self._after = None
