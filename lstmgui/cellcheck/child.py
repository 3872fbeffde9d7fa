"""The process in which a learner's file runs. It tells what happened as lines of JSON."""

import faulthandler
import io
import json
import os
import sys
import tempfile
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from lstmgui.cellcheck import book_imports, own_folder
from lstmgui.cellcheck.examination import AskedForInput, Event, Examination
from lstmgui.cellcheck.source import read_source

MOST_PRINTED = 4000
MOST_MEMORY = 2 * 2**30


class Printed(io.StringIO):
    muted = False

    def write(self, text: str) -> int:
        if not self.muted:
            super().write(text[: max(0, MOST_PRINTED - self.tell())])
        return len(text)

    def reconfigure(self, **settings: object) -> None:
        """Files written for a Windows console often start with this."""


class NoKeyboard(io.StringIO):
    def readline(self, size: int = -1) -> NoReturn:  # type: ignore[override]
        raise AskedForInput


class Child:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._printed = Printed()
        self._examination = Examination(read_source(path))
        self._line_out = os.fdopen(os.dup(1), "w", encoding="ascii")
        self._dump = os.dup(2)
        self._sending = threading.Lock()
        for descriptor in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        sys.stdout = sys.stderr = self._printed
        sys.stdin = NoKeyboard()

    def run(self, seconds: float) -> NoReturn:
        timer = threading.Timer(seconds, self._time_is_up)
        timer.start()
        # These two need no interpreter: they give the line of a crash, or of one endless call into C.
        faulthandler.enable(self._dump)
        faulthandler.dump_traceback_later(seconds + 0.5, exit=True, file=self._dump)
        self._send({"event": "started"})
        own_folder.import_from(self._path.parent)
        own_folder.forbid_writing(self._path.parent, Path(tempfile.gettempdir()))
        sys.argv = [str(self._path)]
        book_imports.install()
        module = sys.modules["your_cell"] = ModuleType("your_cell")
        for event in self._examination.events(module):
            self._printed.muted = bool(event.get("trial"))  # one trial's worth is enough to read
            self._send(event)
        self._leave()

    def _time_is_up(self) -> None:
        frame = sys._current_frames()[threading.main_thread().ident or 0]
        self._send(self._examination.failure("time", "", list(traceback.walk_stack(frame))[::-1]))
        self._leave()

    def _send(self, event: Event) -> None:
        line = json.dumps({"class": "", **event}, default=lambda array: array.tolist())
        with self._sending:
            self._line_out.write(line + "\n")
            self._line_out.flush()

    def _leave(self) -> NoReturn:
        """At once: their threads and exit handlers may never end."""
        with suppress(ValueError):  # they may have closed it
            self._send({"event": "printed", "text": self._printed.getvalue()})
        self._send({"event": "ended"})
        os._exit(0)


def main() -> None:
    if sys.platform != "win32":  # an endless loop that fills a list must not take the machine with it
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    Child(Path(sys.argv[1])).run(float(sys.argv[2]))
