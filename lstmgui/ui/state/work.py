"""Work that runs beside the window. The threads never touch Qt: a timer collects what they return."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

import shiboken6
from PySide6.QtCore import QObject, QTimer, Signal

from lstmgui.errors import UserError
from lstmgui.progress import Cancelled, Report

Result = TypeVar("Result")
# Work that ends this soon is waited for, so that small models never flicker through a busy state.
PATIENCE_SECONDS = 0.02


class Task:
    def __init__(self, job: Callable[[Report], Any], label: str, after: threading.Thread | None) -> None:
        self.label, self.share, self.cancelled = label, 0.0, False
        self.result: Any = None
        self.error: BaseException | None = None
        self.thread = threading.Thread(target=self._run, args=(job, after), daemon=True)
        self.thread.start()

    def _report(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share

    def _run(self, job: Callable[[Report], Any], after: threading.Thread | None) -> None:
        try:
            if after:
                after.join()
            self._report(0)
            self.result = job(self._report)
        except BaseException as error:
            self.error = error


class Work(QObject):
    """All the background work of one window."""

    changed = Signal()
    failed = Signal(str)  # a UserError's message, where the work had no handler of its own

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._tasks: dict[Task, Lane] = {}
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._collect)

    @property
    def idle(self) -> bool:
        return not self._tasks

    @property
    def shown(self) -> Task | None:
        """The task whose progress the status bar shows."""
        return next((task for task in self._tasks if task.label and not task.cancelled), None)

    def cancel_shown(self) -> None:
        if task := self.shown:
            self._tasks[task].stop()

    def close(self) -> None:
        self._timer.stop()
        for task in self._tasks:
            task.cancelled = True
        for task in self._tasks:
            task.thread.join()
        self._tasks.clear()

    def watch(self, task: Task, lane: "Lane", patience: float) -> None:
        self._tasks[task] = lane
        self._timer.start()
        task.thread.join(patience)
        self._settle(task)

    def _collect(self) -> None:
        for task in list(self._tasks):
            self._settle(task)
        if self.idle:
            self._timer.stop()
        self.changed.emit()

    def _settle(self, task: Task) -> None:
        lane = self._tasks.get(task)
        if lane is None:
            return
        task.cancelled |= not shiboken6.isValid(lane)
        if not task.thread.is_alive():
            del self._tasks[task]
            # What the job made may refer back to its task, and would then wait for the garbage collector.
            outcome, task.result, task.error = (task.result, task.error), None, None
            if not task.cancelled:
                lane.deliver(*outcome)


class Lane(QObject):
    """One piece of work at a time: starting another, or destroying the owner, drops the one before."""

    stopped = Signal()  # by the user, or by an error

    def __init__(self, work: Work, owner: QObject) -> None:
        super().__init__(owner)
        self._work = work
        self._task: Task | None = None
        self._handlers: tuple[Callable[[Any], object], Callable[[UserError], object] | None] | None = None

    @property
    def busy(self) -> bool:
        return self._handlers is not None

    def start(
        self,
        job: Callable[[Report], Result],
        done: Callable[[Result], object],
        label: str = "",
        failed: Callable[[UserError], object] | None = None,
        patience: float = PATIENCE_SECONDS,
    ) -> None:
        """`done` may be called before this returns. A `label` puts progress and Cancel in the status bar."""
        self.cancel()
        self._task = Task(job, label, self._task.thread if self._task else None)
        self._handlers = done, failed
        self._work.watch(self._task, self, patience)

    def cancel(self) -> None:
        self._handlers = None
        if self._task:
            self._task.cancelled = True

    def stop(self) -> None:
        self.cancel()
        self.stopped.emit()

    def deliver(self, result: Any, error: BaseException | None) -> None:
        assert self._handlers
        (done, failed), self._handlers, self._task = self._handlers, None, None
        if error is None:
            done(result)
            return
        self.stopped.emit()
        if not isinstance(error, UserError):
            raise error
        if failed:
            failed(error)
        else:
            self._work.failed.emit(str(error))
