"""Starting the process in which a learner's file runs, and making sure that it ends."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from lstmgui.cellcheck.examination import Event
from lstmgui.progress import Report

# Python and NumPy get this long to start, on top of the learner's own time.
START_SECONDS = 20
_HERE = Path(__file__).resolve().parent
_START = (
    "import sys; sys.path.insert(0, sys.argv.pop()); from lstmgui.cellcheck.child import main; "
    "del sys.path[0]; main()"
)
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MPLBACKEND": "Agg",
    "PYTHONDONTWRITEBYTECODE": "1",  # no __pycache__ in their folder, even from a process that they start
}


def run_file(path: Path, time_limit: float, report: Report) -> list[Event]:
    """What happened, in order."""
    python = [sys.executable, "-P"]  # no imports from the current folder
    child = [*python, "-c", _START, str(path), str(time_limit), str(_HERE.parents[1])]
    started = time.monotonic()
    with tempfile.TemporaryFile() as told, tempfile.TemporaryFile() as dumped:
        with subprocess.Popen(
            [*python, str(_HERE / "supervisor.py"), *child],
            stdin=subprocess.PIPE,
            stdout=told,
            stderr=dumped,
            env=os.environ | _ENVIRONMENT,
            start_new_session=True,  # Ctrl+C must not end the supervisor before it has done its job
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as supervisor:
            seconds = 0.0
            while supervisor.poll() is None and seconds < time_limit + START_SECONDS:
                report(min(seconds / time_limit, 1))
                with suppress(subprocess.TimeoutExpired):
                    supervisor.wait(0.02)
                seconds = time.monotonic() - started
        told.seek(0)
        dumped.seek(0)
        events = [json.loads(line) for line in told if line.endswith(b"\n")]
        dump = dumped.read(100_000).decode("ascii", "replace")
    if not any(event["event"] == "ended" for event in events):
        events.append(_sudden_end(path, dump, seconds >= time_limit, started=bool(events)))
    return events


def _sudden_end(path: Path, dump: str, late: bool, started: bool) -> Event:
    name = re.escape(str(path).encode("ascii", "backslashreplace").decode())
    lines = re.findall(rf'File "{name}", line (\d+)', dump)
    if not started:
        kind = "start"
    elif late:
        kind = "time"
    else:
        kind = "crash"
    return {
        "event": "failure",
        "class": "",
        "part": "",
        "kind": kind,
        "detail": dump.strip().rpartition("\n")[2],
        "places": [(str(path), int(line)) for line in reversed(lines)],
    }
