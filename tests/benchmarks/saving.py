"""Peak memory of `lstmgui train` on a large model, saving included, beside the app's estimate.

scripts/benchmark saving

Each figure is the peak resident size of a process of its own, less that of one with a tiny model.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from lstmgui.storage.model_file import read_contents
from lstmgui.training.memory import format_bytes, memory_needed
from tests.benchmarks.common import print_table
from tests.support import TEXT

# At its worst: a backup and a save at every iteration.
COMMAND = """
from lstmgui.api import train_saving
from lstmgui.training import loop
loop.BACKUP_SECONDS, train_saving.SAVE_SECONDS, train_saving.SAVE_SHARE = -1, 0, float("inf")
import runpy
runpy.run_module("lstmgui", run_name="__main__")
"""


def _peak(folder, words):
    command = [sys.executable, "-c", COMMAND, "train", folder / "text.txt", "-o", folder / "m.lstm"]
    command += f"--force --iterations 3 -N 4 -T 5 {words}".split()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def measure() -> list[dict]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model = folder / "m.lstm"
        (folder / "text.txt").write_text(TEXT)
        bare = _peak(folder, "-H 4")
        cases = {
            "SGD": "--optimizer sgd",
            "Adam": "--optimizer adam",
            "Adam, resumed": f"--resume {model}",
        }
        measured = {}
        for case, words in cases.items():
            peak = _peak(folder, f"-H 2048 {words}") - bare
            measured[case] = peak, shutil.copy(model, folder / case)
        # Only now, since a child's peak starts from its parent's.
        return [_row(case, peak, Path(path)) for case, (peak, path) in measured.items()]


def _row(case, peak, path):
    run = read_contents(path).run
    estimate = memory_needed(run.settings, run.material, stepping=False)
    sizes = {"File": path.stat().st_size, "Peak": peak, "Estimate": estimate}
    return {"Case": case} | {name: format_bytes(size) for name, size in sizes.items()}


if __name__ == "__main__":
    print_table(measure())
