"""Results go to stdout, the rest to stderr. A reader that goes away stops neither work nor saving."""

import errno
import io
import json
import math
import os
import re
import stat
import sys
from collections.abc import Mapping
from typing import TextIO

from lstmgui.data.result import Result
from lstmgui.errors import UserError
from lstmgui.i18n import tr

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # all but the tab and the line break


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def harmless(text: str) -> str:
    """With its control characters spelt out, so that someone else's text cannot steer the terminal."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _write(stream: TextIO, text: str) -> OSError | None:
    try:
        print(text, end="", file=stream, flush=True)
    except OSError as error:
        if error.errno == errno.EIO and stat.S_ISCHR(os.fstat(stream.fileno()).st_mode):
            error = BrokenPipeError()  # the terminal has been closed
        # Or Python would try the same bytes again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return error
    return None


def say(text: str, end: str = "\n") -> bool:
    """False if nobody is reading any more."""
    error = _write(sys.stdout, text + end)
    if error and not isinstance(error, BrokenPipeError):
        raise UserError(tr("The output cannot be written: {cause}. Send it elsewhere.", cause=error.strerror))
    return error is None


def note(text: str, end: str = "\n") -> None:
    _write(sys.stderr, text + end)


class NoteStream(io.TextIOBase):
    """`note` as a file, for the progress bar."""

    def write(self, text: str) -> int:
        note(text, end="")
        return len(text)

    def fileno(self) -> int:
        return sys.stderr.fileno()  # the bar measures the terminal with it


def _strict(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def say_json(result: Mapping[str, object]) -> None:
    text = json.dumps(_strict(result), ensure_ascii=False, allow_nan=False)
    say(harmless(text))  # JSON reads that spelling back as the same characters


def say_result(result: Mapping[str, object], as_json: bool) -> None:
    """One JSON object, or the same names with a line for each value that there is."""
    if as_json:
        say_json(result)
        return
    width = max(map(len, result))
    for name, value in result.items():
        if value is not None and value == value:
            say(f"{name:<{width}}  {value:,.6g}" if isinstance(value, float) else f"{name:<{width}}  {value}")


def present(result: Result, as_json: bool) -> None:
    for each in result.notes:
        note(each)
    if as_json:
        say_json(result.values)
    elif isinstance(result.for_people, str):
        say(result.for_people)
    else:
        say_result(result.for_people or result.values, as_json=False)
