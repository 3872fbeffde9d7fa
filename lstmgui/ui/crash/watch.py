"""What happens when the app itself is at fault: a log, one dialog, and a chance to save."""

import faulthandler
import os
import sys
import traceback
from contextlib import suppress
from datetime import datetime
from types import TracebackType
from typing import TextIO

from PySide6.QtCore import QObject, QTimer

from lstmgui.errors import UserError
from lstmgui.locations import user_folder
from lstmgui.ui.crash.survival import drop_false_context
from lstmgui.ui.documents.autosaver import Autosaver
from lstmgui.ui.state.context import Context
from lstmgui.ui.widgets import dialogs


class CrashWatch(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._path = user_folder("logs") / f"{datetime.now():%Y%m%d-%H%M%S}-{os.getpid()}.log"
        self._log: TextIO | None = None
        self._seen: set[object] = set()
        self._showing = False
        self._old_hook = sys.excepthook
        self._had_faulthandler = faulthandler.is_enabled()
        with suppress(OSError):  # the dialog works without a log
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._log = self._path.open("a", encoding="utf-8", errors="replace", buffering=1)
            faulthandler.enable(self._log)
        sys.excepthook = self._caught
        context.closing.connect(self._restore)

    def _caught(self, kind: type[BaseException], error: BaseException, stack: TracebackType | None) -> None:
        if isinstance(error, UserError):
            QTimer.singleShot(0, self, lambda: dialogs.tell(self._context.window, str(error)))
            return
        # A fault in painting or in a timer comes again and again.
        place = (kind, *((frame.filename, frame.lineno) for frame in traceback.extract_tb(stack)[-1:]))
        if place in self._seen:
            return
        self._seen.add(place)
        drop_false_context(error)
        report = "".join(traceback.format_exception(kind, error, stack))
        for stream in (self._log, sys.stderr):
            if stream:
                with suppress(OSError):
                    print(report, file=stream)
        if not self._showing:
            self._showing = True
            QTimer.singleShot(0, self, lambda: self._show(report))

    def _show(self, report: str) -> None:
        from lstmgui.ui.crash.dialog import CrashDialog

        dialog = CrashDialog(self._context, report, self._path if self._log else None)
        dialog.finished.connect(self._dismissed)
        dialogs.present(dialog)
        self._context.shared(Autosaver).write_now()

    def _dismissed(self) -> None:
        self._showing = False

    def _restore(self) -> None:
        if sys.excepthook == self._caught:
            sys.excepthook = self._old_hook
        log = self._log
        self._log = None
        if log:
            faulthandler.disable()
            if self._had_faulthandler and sys.__stderr__:
                faulthandler.enable(sys.__stderr__)
            with suppress(OSError):
                log.close()
                if not self._path.stat().st_size:
                    self._path.unlink()
