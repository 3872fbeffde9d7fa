"""Runs a command in a temporary folder until its own input closes, then ends it and all that it started.

The input closes however the app ends. This is a process of its own because a learner's code can
hold the interpreter so tightly that no thread beside it ever runs.
"""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import psutil


def supervise(command: list[str], temporary: str) -> None:
    working = Path(temporary, "work")  # one level down, so that ../ is temporary too
    working.mkdir()
    child = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        cwd=working,
        env=os.environ | {"TMPDIR": temporary},
        start_new_session=True,  # which also leaves it no terminal to write to
    )
    over = threading.Event()

    def watch_input() -> None:
        os.read(0, 1)
        over.set()

    def watch_child() -> None:
        child.wait()
        over.set()

    for watch in (watch_input, watch_child):
        threading.Thread(target=watch, daemon=True).start()
    over.wait()
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            process.kill()
    if sys.platform != "win32":  # those whose parent has already gone
        with suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    child.wait()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="lstmgui-check-", ignore_cleanup_errors=True) as folder:
        supervise(sys.argv[1:], folder)
