"""One window's hold on an autosave folder, which ends even if the window crashes."""

import platform
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec


@dataclass(frozen=True)
class ClaimOwner:
    computer: str
    pid: int
    started: float  # since the system gives an old pid to a new process
    token: str  # since one process can have several claims

    def is_running_here(self) -> bool:
        """Whether it runs on another computer cannot be known, and its work must not be out of reach."""
        import psutil

        if self.computer != platform.node():
            return False
        try:
            process = psutil.Process(self.pid)
            return process.status() != psutil.STATUS_ZOMBIE and abs(process.create_time() - self.started) < 2
        except psutil.Error:
            return False


class FolderClaim:
    """A file lock beside the folder or, on a network drive that has no locks, a note that names the owner."""

    def __init__(self, folder: Path) -> None:
        # Both are slow to import, and launching saves nothing.
        import psutil
        from filelock import FileLock

        self._lock = FileLock(f"{folder}.lock", blocking=False, thread_local=False)
        self._note = Path(f"{folder}.owner")
        process = psutil.Process()
        self._me = ClaimOwner(platform.node(), process.pid, process.create_time(), secrets.token_hex(8))

    def take(self) -> bool:
        """False if another window has it."""
        if self._lock.is_locked:
            return True
        self._note.parent.mkdir(0o700, parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except TimeoutError:
            return False
        except (OSError, NotImplementedError):
            return self._take_by_note()
        return True

    def release(self) -> None:
        self._lock.release(force=True)
        if self._owner() == self._me:
            with suppress(OSError):
                self._note.unlink()

    def remove(self) -> None:
        """Release it, and leave no file behind."""
        self.release()
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()

    def is_with_another(self) -> bool:
        """True once a window on another computer has taken the folder over."""
        return not self._lock.is_locked and self._owner() not in (None, self._me)

    def _take_by_note(self) -> bool:
        owner = self._owner()
        if owner == self._me:
            return True
        if owner and owner.is_running_here():
            return False
        self._note.write_bytes(msgspec.json.encode(self._me))
        return True

    def _owner(self) -> ClaimOwner | None:
        try:
            return msgspec.json.decode(self._note.read_bytes(), type=ClaimOwner)
        except (OSError, msgspec.DecodeError):
            return None
