"""Runs a command until its own input closes, then ends it and all that it started.

The input closes however the app ends. This is a process of its own because a learner's code can
hold the interpreter so tightly that no thread beside it ever runs.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import psutil


def supervise(command: list[str]) -> None:
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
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
    supervise(sys.argv[1:])
