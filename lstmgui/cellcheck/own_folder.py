"""The folder that a learner's file lies in: it can be imported from, but not written to.

The file runs in a temporary folder. This guards against accidents, and is not a sandbox.
"""

import errno
import os
import pkgutil
import sys
from pathlib import Path
from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# Python's audit events that change a file, and which of their arguments name one.
_CHANGES = {
    "os.mkdir": (0,),
    "os.remove": (0,),
    "os.rmdir": (0,),
    "os.truncate": (0,),
    "os.rename": (0, 1),
    "os.link": (1,),
    "os.symlink": (1,),
    "shutil.rmtree": (0,),
}


def import_from(folder: Path) -> None:
    """Also by a relative entry, such as the book's sys.path.append('..')."""

    def finder_for(entry: str) -> Any:
        if Path(entry).is_absolute():
            raise ImportError  # leaves it to the usual finders
        return pkgutil.get_importer(os.path.normpath(folder / entry))

    sys.path.insert(0, str(folder))
    sys.path_hooks.insert(0, finder_for)


def forbid_writing(folder: Path, temporary: Path) -> None:
    """A file can still find its folder, by __file__. `temporary` stays open, even if it lies inside."""
    folder = folder.resolve()
    temporary = temporary.resolve()

    def check(name: object) -> None:
        if not isinstance(name, str | bytes | os.PathLike):
            return  # a file that is open already
        path = Path(os.path.realpath(os.fsdecode(name)))
        if path.is_relative_to(folder) and not path.is_relative_to(temporary):
            raise PermissionError(errno.EACCES, os.strerror(errno.EROFS), str(path))

    def watch(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and arguments[2] & _WRITING:
            check(arguments[0])
        for place in _CHANGES.get(event, ()):
            check(arguments[place])

    sys.addaudithook(watch)
