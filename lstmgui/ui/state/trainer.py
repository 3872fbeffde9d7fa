"""A training process as the window sees it: polled by a timer, started when first needed."""

from PySide6.QtCore import QObject, QTimer, Signal

from lstmgui.training.child import Job
from lstmgui.training.process import TrainingProcess

# An idle process holds on to its memory. After a larger model than this it ends, and starts again if needed.
KEPT_BYTES = 4 * 2**20


class Trainer(QObject):
    snapshot = Signal(object)  # a Snapshot; after the final one, `running` is already False
    died = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.process: TrainingProcess | None = None
        self._timer = QTimer(self, interval=25)
        self._timer.timeout.connect(self._poll)

    @property
    def running(self) -> bool:
        return self._timer.isActive()

    def start(self, job: Job) -> None:
        if self.process is None or not self.process.alive:
            self.close()
            self.process = TrainingProcess()
        self.process.start(job)
        self._timer.start()

    def pause(self) -> None:
        if self.process and self.running:
            self.process.pause()

    def close(self) -> None:
        """End the process at once, with no final snapshot."""
        self._timer.stop()
        if self.process:
            self.process.close()
            self.process = None

    def _poll(self) -> None:
        assert self.process
        alive, snapshot = self.process.alive, self.process.poll()
        if snapshot:
            if snapshot.final:
                self._timer.stop()
                if sum(state.nbytes for state in snapshot.states) > KEPT_BYTES:
                    self.close()
            self.snapshot.emit(snapshot)
        elif not alive:
            self.close()
            self.died.emit()
