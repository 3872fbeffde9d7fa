"""Results go to stdout. A reader that goes away stops neither work nor saving."""

import io
import json
import sys
from collections.abc import Mapping

from lstmgui.api.streams import harmless, json_values, note, write
from lstmgui.data.result import Result
from lstmgui.errors import UserError
from lstmgui.i18n import tr

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def say(text: str, end: str = "\n") -> bool:
    """False if nobody is reading any more."""
    error = write(sys.stdout, text + end)
    if error and not isinstance(error, BrokenPipeError):
        raise UserError(tr("The output cannot be written: {cause}. Send it elsewhere.", cause=error.strerror))
    return error is None


def say_json(result: Mapping[str, object]) -> None:
    text = json.dumps(json_values(result), ensure_ascii=False, allow_nan=False)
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
