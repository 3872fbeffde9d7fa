"""Keeps a copy of each unsaved run where the next launch will find it."""

import threading
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from lstmgui.errors import UserError
from lstmgui.progress import Report
from lstmgui.storage.autosave import Autosave, Orphan
from lstmgui.training.run import Run
from lstmgui.ui.files.saver import bookmark_of
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document
from lstmgui.ui.state.work import Worker

AFTER_CHANGE_MILLISECONDS = 3_000
WHILE_TRAINING_MILLISECONDS = 30_000


class Autosaver(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        session = context.session
        self._own = _Copy(context, lambda: session.own if session.own.at_risk else None)
        self._borrowed = _Copy(context, lambda: session.document if session.borrowed_at_risk else None)

    def take_over(self, orphan: Orphan) -> None:
        self._own.take_over(orphan)

    def write(self) -> None:
        for copy in (self._own, self._borrowed):
            copy.write()


class _Copy(QObject):
    def __init__(self, context: Context, at_risk: Callable[[], Document | None]) -> None:
        super().__init__(context)
        self._context, self._session, self._at_risk = context, context.session, at_risk
        self._store = Autosave()
        self._lock = threading.Lock()  # so that no write lands after the last clearing
        self._kept: Run | None = None
        self._recovered: list[Orphan] = []
        self._worker = Worker(context.work, self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.write)
        self._session.changed.connect(self._follow)
        self._session.training_changed.connect(self._follow)
        context.closing.connect(self._close)

    def take_over(self, orphan: Orphan) -> None:
        """A recovered run's old copy goes only once the new one is written."""
        self._recovered.append(orphan)
        self.write()

    def _follow(self) -> None:
        document = self._at_risk()
        if document is None:
            self._timer.stop()
            if self._kept:
                self._kept = None
                self._worker.start(lambda report: self._store.clear(), self._drop_recovered, patience=0)
        elif document.timeline.latest is not self._kept:
            slowly = self._session.training and self._kept is not None
            wait = WHILE_TRAINING_MILLISECONDS if slowly else AFTER_CHANGE_MILLISECONDS
            if not self._timer.isActive() or self._timer.remainingTime() > wait:
                self._timer.start(wait)

    def write(self) -> None:
        document = self._at_risk()
        if document is None:
            return
        self._timer.stop()
        run, bookmark, origin = document.timeline.latest, bookmark_of(self._context, document), document.path
        self._kept = run

        def job(report: Report) -> None:
            with self._lock:
                report(0)
                self._store.write(run, bookmark, origin)

        self._worker.start(job, self._drop_recovered, failed=self._warn, patience=0)

    def _drop_recovered(self, _: None = None) -> None:
        while self._recovered:
            self._recovered.pop().discard()

    def _warn(self, error: UserError) -> None:
        self._session.notice.emit(str(error))

    def _close(self) -> None:
        self._timer.stop()
        self._worker.cancel()
        self._drop_recovered()
        with self._lock:
            self._store.clear()
