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


class BackgroundCall:
    def __init__(self, job: Callable[[Report], Any], label: str, after: threading.Thread | None) -> None:
        self.label = label
        self.share = 0.0
        self.cancelled = False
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
        self._calls: dict[BackgroundCall, Worker] = {}
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._collect)

    @property
    def idle(self) -> bool:
        return not self._calls

    @property
    def shown(self) -> BackgroundCall | None:
        """The call whose progress the status bar shows."""
        return next((call for call in self._calls if call.label and not call.cancelled), None)

    def cancel_shown(self) -> None:
        if call := self.shown:
            self._calls[call].stop()

    def close(self) -> None:
        self._timer.stop()
        for call in self._calls:
            call.cancelled = True
        for call in self._calls:
            call.thread.join()
        self._calls.clear()

    def watch(self, call: BackgroundCall, worker: "Worker", patience: float) -> None:
        self._calls[call] = worker
        self._timer.start()
        call.thread.join(patience)
        self._settle(call)

    def _collect(self) -> None:
        for call in list(self._calls):
            self._settle(call)
        if self.idle:
            self._timer.stop()
        self.changed.emit()

    def _settle(self, call: BackgroundCall) -> None:
        worker = self._calls.get(call)
        if worker is None:
            return
        call.cancelled |= not shiboken6.isValid(worker)
        if not call.thread.is_alive():
            del self._calls[call]
            # What the job made may refer back to its call, and would then wait for the garbage collector.
            outcome = (call.result, call.error)
            call.result = None
            call.error = None
            if not call.cancelled:
                worker.deliver(*outcome)


class Worker(QObject):
    """One piece of work at a time: starting another, or destroying the owner, drops the one before."""

    stopped = Signal()  # by the user, or by an error

    def __init__(self, work: Work, owner: QObject) -> None:
        super().__init__(owner)
        self._work = work
        self._call: BackgroundCall | None = None
        self._handlers: tuple[Callable[[Any], object], Callable[[UserError], object] | None] | None = None

    @property
    def busy(self) -> bool:
        return self._handlers is not None

    @property
    def share(self) -> float:
        """The share of the current work that is done."""
        return self._call.share if self._call else 0.0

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
        self._call = BackgroundCall(job, label, self._call.thread if self._call else None)
        self._handlers = done, failed
        self._work.watch(self._call, self, patience)

    def hurry(self) -> None:
        """Wait a moment for the work in hand, which may have ended since the timer last looked."""
        if self.busy and self._call:
            self._work.watch(self._call, self, PATIENCE_SECONDS)

    def cancel(self) -> None:
        self._handlers = None
        if self._call:
            self._call.cancelled = True

    def finish(self) -> None:
        """Drop the work in hand, and wait until its thread has ended."""
        self.cancel()
        if self._call:
            self._call.thread.join()

    def stop(self) -> None:
        self.cancel()
        self.stopped.emit()

    def deliver(self, result: Any, error: BaseException | None) -> None:
        assert self._handlers
        done, failed = self._handlers
        self._handlers = None
        self._call = None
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
