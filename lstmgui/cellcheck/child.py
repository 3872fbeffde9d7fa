"""The process in which a learner's file runs. It tells what happened as lines of JSON, and judges nothing."""

import faulthandler
import io
import json
import os
import sys
import threading
import traceback
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NoReturn

import numpy as np

from lstmgui.cellcheck import book_imports
from lstmgui.cellcheck.case import CLASSES, inputs, signature
from lstmgui.nn.functions import sigmoid

MOST_PRINTED = 4000
MOST_ELEMENTS = 10_000
MOST_MEMORY = 2 * 2**30


class Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_PRINTED - self.tell())])
        return len(text)

    def reconfigure(self, **settings: object) -> None:
        """Files written for a Windows console often start with this."""


class AskedForInput(BaseException):
    pass


class NoKeyboard(io.StringIO):
    def readline(self, size: int = -1) -> NoReturn:  # type: ignore[override]
        raise AskedForInput


class Unusable(Exception):
    """What a method gave is not what the book's form asks for."""


class Examiner:
    def __init__(self, path: Path) -> None:
        self._path, self._printed = path, Printed()
        self._line_out = os.fdopen(os.dup(1), "w", encoding="ascii")
        self._dump = os.dup(2)
        self._class, self._part = "", ""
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
        self._send("started")
        try:
            classes = self._classes(self._load())
        except BaseException as error:
            self._send_error(error)
            self._leave()
        self._send("classes", names=list(classes))
        for self._class, made in classes.items():
            try:
                self._exercise(made)
            except BaseException as error:
                self._send_error(error)
        self._leave()

    def _load(self) -> ModuleType:
        os.chdir(self._path.parent)
        sys.path.insert(0, str(self._path.parent))
        sys.argv = [str(self._path)]
        book_imports.install()
        module = sys.modules["your_cell"] = ModuleType("your_cell")
        vars(module).update(__file__=str(self._path), np=np, sigmoid=sigmoid)
        exec(compile(self._path.read_bytes(), str(self._path), "exec"), vars(module))
        return module

    def _classes(self, module: ModuleType) -> dict[str, type]:
        """Their own: one imported from the book's package would pass in place of theirs."""
        found = {name: made for name in CLASSES if isinstance(made := vars(module).get(name), type)}
        return {
            name: made
            for name, made in found.items()
            if made.__module__.partition(".")[0] != "common"
            and self._is_theirs(getattr(sys.modules.get(made.__module__), "__file__", None) or "")
        }

    def _exercise(self, made: type) -> None:
        cell = CLASSES[self._class]
        names, given = signature(cell), {name: array.copy() for name, array in inputs(cell).items()}
        self._part = "__init__"
        layer = made(*(given[name] for name in names["weights"]))
        for self._part in ("forward", "backward"):
            returned = getattr(layer, self._part)(*(given[name] for name in names[f"{self._part}_takes"]))
            self._send_arrays(names[self._part], returned)
        self._part = "grads"
        self._send_arrays(names["grads"], getattr(layer, "grads", None))
        self._send("inputs", arrays={name: array.tolist() for name, array in given.items()})

    def _send_arrays(self, names: list[str], returned: Any) -> None:
        values = list(returned) if isinstance(returned, tuple | list) else [returned]
        if returned is None or len(values) != len(names):
            raise Unusable("count", 0 if returned is None else len(values))
        for name, value in zip(names, values, strict=True):
            array = np.asarray(value)
            if array.dtype.kind not in "fiu" or array.size > MOST_ELEMENTS:
                raise Unusable("array", name)
            self._send("result", name=name, values=array.astype(np.float64).tolist())

    def _is_theirs(self, file: str) -> bool:
        path = Path(file)
        near = path.is_relative_to(self._path.parent) and "site-packages" not in path.parts
        ours = (Path(__file__).parents[1], Path(sys.base_prefix, "lib"))
        return path == self._path or (near and not any(map(path.is_relative_to, ours)))

    def _places(self, frames: Iterable[tuple[FrameType, int]]) -> list[tuple[str, int]]:
        places = [(frame.f_code.co_filename, line or frame.f_code.co_firstlineno) for frame, line in frames]
        return [(file, line) for file, line in places if self._is_theirs(file)]

    def _send_error(self, error: BaseException) -> None:
        places = self._places(traceback.walk_tb(error.__traceback__))
        kind, detail = "exception", f"{type(error).__name__}: {error}".removesuffix(": ")[:500]
        if isinstance(error, Unusable):
            kind, detail = error.args
        elif isinstance(error, SyntaxError):
            kind, detail = "syntax", error.msg
            places.append((error.filename or str(self._path), error.lineno or 1))
        elif isinstance(error, SystemExit | AskedForInput):
            kind = "exit" if isinstance(error, SystemExit) else "input"
        self._send("failure", kind=kind, detail=detail, places=places[-20:])

    def _time_is_up(self) -> None:
        frame = sys._current_frames()[threading.main_thread().ident or 0]
        places = self._places(traceback.walk_stack(frame))[::-1]
        self._send("failure", kind="time", detail="", places=places[-20:])
        self._leave()

    def _send(self, event: str, **facts: object) -> None:
        self._line_out.write(
            json.dumps({"event": event, "class": self._class, "part": self._part, **facts}) + "\n"
        )
        self._line_out.flush()

    def _leave(self) -> NoReturn:
        """At once: their threads and exit handlers may never end."""
        with suppress(ValueError):  # they may have closed it
            self._send("printed", text=self._printed.getvalue())
        self._send("ended")
        os._exit(0)


def main() -> None:
    if sys.platform != "win32":  # an endless loop that fills a list must not take the machine with it
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    Examiner(Path(sys.argv[1])).run(float(sys.argv[2]))
