"""Keeps an error in an overridden Qt method, such as `paintEvent`, from killing the process.

Python 3.11 puts off making the exception object of an error raised in C, an IndexError say, and PySide6 6.11
and 6.12 read that object regardless. Python makes it at once while another exception is being handled.
"""

import sys
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


class NotAnError(Exception):
    pass


def surviving_errors(work: Callable[[], Result]) -> Result:
    if sys.version_info >= (3, 12):
        return work()
    try:
        raise NotAnError
    except NotAnError:
        return work()


def drop_false_context(error: BaseException) -> None:
    """So that a report shows only what went wrong."""
    while error.__context__ and not isinstance(error.__context__, NotAnError):
        error = error.__context__
    error.__context__ = None
