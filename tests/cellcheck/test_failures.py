import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from lstmgui.cellcheck import check_cell
from lstmgui.locations import resource
from lstmgui.progress import Cancelled
from tests.cellcheck.cells import book_style, check_here, edited, filled, line_of

# One call that never lets go of the interpreter, after starting a process of its own.
STUBBORN = """import itertools, os, pathlib, subprocess, sys
other = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'])
os.chdir(pathlib.Path(__file__).parents[1])
pathlib.Path('ids.part').write_text(f'{os.getpid()} {os.getppid()} {other.pid}')
os.rename('ids.part', 'ids')
sum(itertools.repeat(0))
"""
CASES = {
    "syntax": (filled(df="dc * * c_prev"), "df =", "SyntaxError"),
    "exception": (filled(dx="da @ Wx"), "dx =", "ValueError"),
    "input": (filled() + "input('N? ')\n", "input('N", "typed input"),
    "exit": (filled(dg="__import__('sys').exit(0)"), "dg =", "ends the program"),
    "no return": (filled().replace("return h_next, c_next", "pass"), "def forward", "returns nothing"),
    "one too few": (filled().replace("return dx, ", "return "), "def backward", "dx, dh_prev, dc_prev"),
    "None": (filled(dc_prev="None"), "def backward", "dc_prev is not an array"),
    "no grads": (filled().replace("self.grads", "self.g"), "def backward", "self.grads must"),
    "another form": (filled().replace("self, Wx, Wh, b", "self, H"), "def __init__", "LSTM(Wx, Wh, b)"),
    "loop": (filled(di="dc * g\n        while True: di = di * 1"), "while True", "loop that starts"),
    "one endless call": (filled(di="sum(__import__('itertools').repeat(0))"), "di =", "still running"),
    "starter": (resource("cells", "lstm.py").read_text("utf-8"), "a = ...", "to be filled in"),
    "TimeLSTM's starter": (
        resource("cells", "time_lstm.py").read_text("utf-8"),
        "h = ...",
        "to be filled in",
    ),
    "no dh": (edited(filled("time_rnn"), "self.dh = dh", "pass"), "def backward", "self.dh must"),
    "no stateful": (edited(book_style("TimeGRU"), ", stateful=False", ""), "def __init__", "stateful=False)"),
    "a tuple of one": (
        edited(filled("rnn"), "return h_next", "return h_next,"),
        "def forward",
        "not an array",
    ),
    "a wide space": (filled(df="dc *\u3000c_prev"), "df = dc *", "full-width space (U+3000) at column 18"),
    "a wide indent": (edited(filled(), "        dg =", "      \u3000dg ="), "dg =", "full-width space"),
    "a wide bracket": (filled(db="da.sum（0)"), "db =", "LEFT PARENTHESIS) at column 20. Type “(”"),
    "half a starter": (filled("rnn", da="..."), "da = ...", "to be filled in"),
}


@pytest.mark.parametrize(("source", "culprit", "words"), CASES.values(), ids=CASES)
def test_a_failure_comes_with_its_line(tmp_path, source, culprit, words):
    path = tmp_path / "セル.py"
    path.write_text(source, encoding="utf-8")
    if words in ("loop that starts", "still running"):
        verdict = check_cell(path, time_limit=1)
    elif words in ("typed input", "ends the program"):
        verdict = check_cell(path, time_limit=60)
    else:
        verdict = check_here(path, source)
    assert (verdict.ok, verdict.first_difference) == (False, None)
    assert verdict.failure.startswith(f"セル.py, line {line_of(source, culprit)}:")
    assert words in verdict.failure and culprit in verdict.as_text()


def test_a_sudden_end_is_no_pass(tmp_path):
    (tmp_path / "cell.py").write_text(filled(dx="__import__('os')._exit(0)"))
    verdict = check_cell(tmp_path / "cell.py")
    assert not verdict.ok and "stopped suddenly" in verdict.failure


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def all_gone(folder):
    def gone(pid):
        try:
            return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return eventually(lambda: all(map(gone, (folder / "ids").read_text().split())))


def stubborn_file(folder):
    """It leaves its ids in `folder`, since it may not write beside itself."""
    path = folder / "work" / "cell.py"
    path.parent.mkdir()
    path.write_text(STUBBORN)
    return path


def test_cancelling_leaves_no_process(tmp_path):
    def report(share):
        if (tmp_path / "ids").exists():
            raise Cancelled

    with pytest.raises(Cancelled):
        check_cell(stubborn_file(tmp_path), 60, report)
    assert all_gone(tmp_path)


def test_a_killed_app_leaves_no_process(tmp_path):
    code = "import sys; from lstmgui.cellcheck import check_cell; check_cell(sys.argv[1], 60)"
    command = [sys.executable, "-c", code, stubborn_file(tmp_path)]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2]) as app:
        started = eventually((tmp_path / "ids").exists)
        app.kill()
    assert started and all_gone(tmp_path)
