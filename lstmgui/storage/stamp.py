"""Telling whether a file has been changed by someone else."""

import hashlib
from contextlib import suppress
from pathlib import Path


def stamp_of(path: Path) -> str | None:
    """Equal stamps mean equal bytes; None means that there is no file to read.

    Times would not do: a memory stick rounds them to two seconds, and syncing a folder changes them.
    """
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def changed_since(path: Path, stamp: str | None) -> bool:
    """Whether writing to `path` would destroy something other than what `stamp` was taken of."""
    return stamp_of(path) not in (stamp, None)
