"""Opening the window from Python, in a process of its own."""

import copy
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import IO, Any, Protocol, runtime_checkable

from lstmgui.api.keywords import wrong_type
from lstmgui.api.public import PublicRun
from lstmgui.api.streams import note
from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.storage import handover

DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
OPENING_SECONDS = 30  # how long a failure to open is waited for
_NOT_A_MODEL = mark("{name} must be a run, as lstmgui.train and lstmgui.load give, not {value}.")


@runtime_checkable
class Saveable(Protocol):
    def save(self, path: Path, /) -> object:
        """Write a model file that holds all that the window needs."""


def show(run: Saveable) -> subprocess.Popen[bytes]:
    """Open the window on a copy of `run`, or of anything else that can `save` itself as a model file.

    It returns at once, with the window's process. The window stays open when Python ends, and nothing that
    is done in it changes `run`. Raises UserError where there is no display.
    """
    if not isinstance(run, Saveable):
        raise wrong_type(_NOT_A_MODEL, "run", run)
    _check_display()
    path = handover.new_path()
    try:
        _save(run, path)
        return _start_window(path)
    except BaseException:
        handover.discard(path)
        raise


def _check_display() -> None:
    always_has_one = sys.platform in ("win32", "darwin")
    if not (always_has_one or any(os.environ.get(name) for name in DISPLAY_VARIABLES)):
        message = tr(
            "There is no display to open the window on, as on a server or in Colab. "
            "Save the run, and open its file with lstmgui on your own computer."
        )
        raise UserError(message)


def _save(run: Saveable, path: Path) -> None:
    if isinstance(run, PublicRun):
        copy.copy(run).save(path, include_text=True)  # a copy, since a run remembers how it was saved
    else:
        run.save(path)


def _start_window(path: Path) -> subprocess.Popen[bytes]:
    # A fresh interpreter never imports the caller's script. With -P, nor any file of the current folder.
    command = [sys.executable, "-P", "-m", "lstmgui", str(path)]
    log = tempfile.TemporaryFile()  # noqa: SIM115  (the thread below closes it)
    process = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=log,
        stderr=log,
        env=_environment(),
        **_detached(),
    )
    # Not a daemon, so that a script which ends at once still hears why the window did not open.
    threading.Thread(target=_report_failure, args=(process, path, log)).start()
    threading.Thread(target=process.wait, daemon=True).start()  # or a closed window would stay a zombie
    return process


def _environment() -> dict[str, str]:
    """With this copy of lstmgui on the path, even if it was never installed."""
    folders = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
    return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, folders))}


def _detached() -> dict[str, Any]:
    """So that Ctrl+C, or closing the terminal, does not reach the window."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    return {"start_new_session": True}


def _report_failure(process: subprocess.Popen[bytes], path: Path, log: IO[bytes]) -> None:
    """The window removes the file once it has opened it."""
    deadline = time.monotonic() + OPENING_SECONDS
    with log:
        while path.exists() and process.returncode is None and time.monotonic() < deadline:
            time.sleep(0.05)
        if process.returncode is None:
            return
        handover.discard(path)
        if process.returncode > 0:
            log.seek(0)
            note(tr("The window did not open.") + "\n" + log.read().decode("utf-8", "replace").strip())
