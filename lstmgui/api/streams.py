"""Notes go to stderr. A reader that goes away stops neither work nor saving."""

import errno
import io
import math
import os
import re
import stat
import sys
from collections.abc import Mapping
from typing import Any, TextIO

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # all but the tab and the line break


def harmless(text: str) -> str:
    """With its control characters spelt out, so that someone else's text cannot steer the terminal."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def write(stream: TextIO, text: str) -> OSError | None:
    try:
        print(text, end="", file=stream, flush=True)
    except OSError as error:
        if _reader_has_gone(error, stream):
            error = BrokenPipeError()
        # Or Python would try the same bytes again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return error
    return None


def _reader_has_gone(error: OSError, stream: TextIO) -> bool:
    """A closed terminal gives EIO, and on Windows a closed pipe gives EINVAL. From a file they are faults."""
    if error.errno not in (errno.EIO, errno.EINVAL):
        return False
    mode = os.fstat(stream.fileno()).st_mode
    return stat.S_ISCHR(mode) or stat.S_ISFIFO(mode)


def note(text: str, end: str = "\n") -> None:
    write(sys.stderr, text + end)


class NoteStream(io.TextIOBase):
    """`note` as a file, for the progress bar."""

    def write(self, text: str) -> int:
        note(text, end="")
        return len(text)

    def fileno(self) -> int:
        return sys.stderr.fileno()  # the bar measures the terminal with it


def json_values(value: object) -> Any:
    """As strict JSON has them: dicts, lists, and None for a number that is not finite."""
    if isinstance(value, Mapping):
        return {key: json_values(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_values(item) for item in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value
