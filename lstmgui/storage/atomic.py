"""Writing a file so that, whatever happens, it holds either all of the old bytes or all of the new."""

import errno
import os
import platform
import secrets
import stat
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lstmgui.errors import UserError
from lstmgui.i18n import tr

DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# A lock may hold only on its own machine, and a folder may be shared.
_PREFIX = f".lstmgui-{zlib.crc32(os.fsencode(platform.node())):08x}-"


def write_atomically(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write bit by bit. It takes the place of `path` only if the block ends without an error."""
    with _temporary_for(path) as (temporary, target):
        with temporary.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    _sync_folder(target.parent)


def check_writable(path: Path) -> None:
    """Refuse now, and not after long work, a path that `write_atomically` would refuse."""
    with _temporary_for(path):
        pass


@contextmanager
def _temporary_for(path: Path) -> Iterator[tuple[Path, Path]]:
    """An empty file beside the real target, with the target's mode. It is gone afterwards."""
    target = Path(os.path.realpath(path))
    temporary = target.parent / f"{_PREFIX}{secrets.token_hex(8)}.saving"
    lock = temporary.with_suffix(".lock")
    try:
        mode = _mode_to_keep(target)
        _clear_leftovers(target.parent)
        with ExitStack() as stack:
            stack.callback(_remove, lock)
            with suppress(OSError, NotImplementedError):  # a drive without locks can still be saved to
                stack.enter_context(_acquire(lock, wait_seconds=1))
            stack.callback(_remove, temporary)
            temporary.touch(exist_ok=False)
            if mode is not None:
                with suppress(OSError):  # a memory stick has no modes
                    temporary.chmod(mode)
            yield temporary, target
    except OSError as error:
        raise UserError(_explain(error, Path(path).name or str(path), target.parent)) from error


def _acquire(lock: Path, wait_seconds: float) -> AbstractContextManager[object]:
    """Raises TimeoutError while another writer has it. The lock is released even if a writer crashes."""
    from filelock import FileLock  # slow to import, and launching saves nothing

    lock.parent.stat()  # or filelock would make a missing folder
    return FileLock(lock).acquire(wait_seconds)


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _mode_to_keep(target: Path) -> int | None:
    try:
        mode = target.stat().st_mode
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(mode):
        raise UserError(tr("{name} is a folder or a device, not a file. Give a file name.", name=target))
    if not (mode & 0o222 and os.access(target, os.W_OK)):
        raise UserError(tr("{name} is read-only. Save under another name.", name=target.name))
    return stat.S_IMODE(mode)


def _clear_leftovers(folder: Path) -> None:
    for lock in {path.with_suffix(".lock") for path in folder.glob(f"{_PREFIX}*")}:
        with suppress(OSError, NotImplementedError):
            with _acquire(lock, wait_seconds=0):
                _remove(lock.with_suffix(".saving"))
            _remove(lock)


def _sync_folder(folder: Path) -> None:
    """Make the rename itself outlast a power cut, on the systems that can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _explain(error: OSError, name: str, folder: Path) -> str:
    if error.errno in DISK_FULL:
        return tr("{name} was not saved: the disk is full. Free some space, or save elsewhere.", name=name)
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return tr(
            "{name} was not saved: the folder {folder} is read-only, or the file is in use. Save elsewhere.",
            name=name,
            folder=folder,
        )
    if error.errno in (errno.ENOENT, errno.ENOTDIR):
        return tr(
            "{name} was not saved: there is no folder {folder}. Make it, or save elsewhere.",
            name=name,
            folder=folder,
        )
    return tr(
        "{name} was not saved: {cause}. Try another name or folder.", name=name, cause=error.strerror or error
    )
