"""What has been typed as a text and not yet opened. It waits in a file, so that nothing loses it."""

import json
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.locations import user_folder
from lstmgui.storage.atomic import write_atomically
from lstmgui.ui.state.context import Context

FILE_NAME = "typed.json"
AFTER_TYPING_MILLISECONDS = 1_000


class Typed(NamedTuple):
    text: str = ""
    edit_of: str = ""  # the hash of the open text that it began as, if any


class UnopenedText(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._session = context.session
        self._path = user_folder(FILE_NAME)
        self._unwritten: Typed | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.write_now)
        context.closing.connect(self.write_now)

    def read(self) -> Typed:
        """Afresh each time, since another window may have added to it."""
        if self._unwritten is not None:
            return self._unwritten
        with suppress(OSError, ValueError, TypeError):
            text, edit_of = json.loads(self._path.read_bytes())
            return Typed(str(text), str(edit_of))
        return Typed()

    def keep(self, typed: Typed) -> None:
        self._unwritten = typed
        if not self._timer.isActive():
            self._timer.start(AFTER_TYPING_MILLISECONDS)

    def forget_if_opened(self, data: bytes) -> None:
        if self.read().text.encode(errors="replace") == data:
            self.keep(Typed())

    def write_now(self) -> None:
        self._timer.stop()
        if self._unwritten is None:
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._path, json.dumps(self._unwritten).encode())
        except (OSError, UserError):
            self._session.notice.emit(tr("What you typed could not be kept on disk. Open it, and save it."))
        else:
            self._unwritten = None
