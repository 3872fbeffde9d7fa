"""Keeps a copy of each unsaved document where the next launch will find it."""

import threading
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject, QTimer

from lstmgui.errors import UserError
from lstmgui.storage.autosave import Autosave, AutosaveNotes
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document
from lstmgui.ui.state.work import Worker

AFTER_CHANGE_MILLISECONDS = 3_000
WHILE_TRAINING_MILLISECONDS = 30_000
AFTER_FAILURE_MILLISECONDS = 30_000


class Autosaver(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._documents = context.documents
        self._copies: dict[Document, _Copy] = {}
        self._documents.changed.connect(self._follow)
        context.closing.connect(self._leave)

    @property
    def up_to_date(self) -> bool:
        return all(copy.up_to_date for copy in self._copies.values())

    def adopt(self, document: Document, autosave: Autosave) -> None:
        """A recovered document goes on in the folder that it came from."""
        self._copies[document] = _Copy(self._context, document, autosave)

    def write_now(self) -> None:
        """On this thread, for when the process may end at any moment."""
        self._follow()
        for copy in self._copies.values():
            copy.write_now()

    def _follow(self) -> None:
        unsaved = [each for each in self._documents.all if each.unsaved]
        for document in set(self._copies) - set(unsaved):
            self._copies.pop(document).end(Autosave.clear)
        for document in unsaved:
            if document not in self._copies:
                self.adopt(document, Autosave())
            self._copies[document].follow()

    def _leave(self) -> None:
        """Any copy that is still here is of work that nobody saved or discarded."""
        self._documents.changed.disconnect(self._follow)
        while self._copies:
            self._copies.popitem()[1].end(Autosave.leave)


class _Copy(QObject):
    def __init__(self, context: Context, document: Document, autosave: Autosave) -> None:
        super().__init__()
        self._context = context
        self._document = document
        self._autosave = autosave
        # The lock and the event make sure that nothing is written after the autosaver has ended.
        self._lock = threading.Lock()
        self._ended = threading.Event()
        self._kept: object = None
        self._worker = Worker(context.work, self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)

    @property
    def _state(self) -> object:
        return self._document.latest, self._document.saving.file, self._document.draft

    @property
    def up_to_date(self) -> bool:
        return self._kept == self._state and not self._worker.busy

    def follow(self) -> None:
        if self._kept != self._state:
            slowly = self._kept and self._context.trainer.training_of(self._document)
            wait = WHILE_TRAINING_MILLISECONDS if slowly else AFTER_CHANGE_MILLISECONDS
            if not self._timer.isActive() or self._timer.remainingTime() > wait:
                self._timer.start(wait)

    def _job(self) -> Callable[..., None]:
        document = self._document
        autosave = self._autosave
        lock = self._lock
        ended = self._ended
        stamp = document.saving.file.stamp if document.saving.file else None
        notes = AutosaveNotes(document.title_text, stamp, document.saving.include_text)
        if document.unsaved_cell:
            notes = notes.with_cell(document.edited_cell.text)
        written = document.latest, self._context.bookmark_of(document), document.path, notes
        self._timer.stop()
        self._kept = self._state

        def job(*_: object) -> None:
            with lock:
                if not ended.is_set():
                    autosave.write(*written)

        return job

    def _write(self) -> None:
        self._worker.start(self._job(), lambda _: None, failed=self._try_again, patience=0)

    def write_now(self) -> None:
        if not self.up_to_date:
            self._worker.finish()
            with suppress(UserError):  # the other documents may still fit
                self._job()()

    def _try_again(self, error: UserError) -> None:
        self._context.session.notice.emit(str(error))
        self._kept = error  # it never equals a state, so the copy counts as out of date
        self._timer.start(AFTER_FAILURE_MILLISECONDS)

    def end(self, last: Callable[[Autosave], None]) -> None:
        self._timer.stop()
        self._worker.cancel()
        self._ended.set()
        with self._lock:
            last(self._autosave)
        self.deleteLater()
