"""How the real window feels: steps, training with live plots, launch and memory.

scripts/benchmark window
BESIDE=../other-checkout scripts/benchmark window

Each case runs in a new process. A frame counts as painted once the X server has it.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import psutil
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

from lstmgui.data.settings import Settings
from lstmgui.training.loop import TrainingLoop
from lstmgui.training.presets import PRESETS
from lstmgui.ui.app import open_window
from lstmgui.ui.state.document import Document
from tests.benchmarks.beside import measure_beside
from tests.benchmarks.common import CHAR, PTB, SGD, SMALL, print_table
from tests.support import TEXT, random_pair_run, random_run, text_run

SHAPES = {"small": (418, SMALL), "char": (65, CHAR), "ptb": (10_000, PTB)}
MB = 10**6


def wait(condition):
    """In a real event loop, which sleeps when it has nothing to do."""
    loop, timer = QEventLoop(), QTimer(interval=2)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    if not condition():
        loop.exec()
    timer.stop()


def idle(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def painted(window):
    wait(lambda: not window.context.stepper.busy)
    for _ in range(3):  # a plot's scene asks for its repaint one turn late
        QApplication.processEvents()
    QApplication.sync()


def window_on(run, workspace="step"):
    window = open_window(None, "en")
    window.context.documents.open(Document.of(run))
    window.context.show(workspace)
    wait(lambda: window.isActiveWindow() and window.context.work.idle)
    idle(0.5)
    return window


def run_of(shape):
    if shape == "dates":
        return random_pair_run(PRESETS["dates"].settings, V=59, S=29, T=10)
    V, sizes = SHAPES[shape]
    return random_run(V, 1_000_000, **sizes, **SGD)


def milliseconds(seconds):
    return f"{1000 * seconds:.0f} ms"


def percentiles(times):
    middle, high, most = map(milliseconds, np.percentile(times, (50, 95, 100)))
    return f"{high} (median {middle}, longest {most})"


def stepping(shape, size="timestep"):
    window, times = window_on(run_of(shape)), []
    window.context.stepper.pick(size=size)
    for _ in range(300):
        start = time.perf_counter()
        QTest.keyClick(window, Qt.Key.Key_Right)
        painted(window)
        times.append(time.perf_counter() - start)
        idle(0.01)
    window.close_without_asking()
    return percentiles(times)


def typing_in(part):
    """Each key changes the LSTM's lines to others that were never seen, and that all must be judged anew."""
    window, times = window_on(run_of("char"), "cell"), []
    lines = window.findChild(QPlainTextEdit, f"cell.{part}.lines")
    lines.setFocus()
    lines.go_to(6)
    lines.moveCursor(QTextCursor.MoveOperation.EndOfBlock)
    QTest.keyClicks(lines, " * 1.")
    for key in "123456789" * 15:
        start = time.perf_counter()
        QTest.keyClicks(lines, key)
        painted(window)
        times.append(time.perf_counter() - start)
        idle(0.01)
    window.close_without_asking()
    return percentiles(times)


def typing_own_input():
    """At the default sizes, beside a step in the same window."""
    window = window_on(text_run(**{name: getattr(Settings, name) for name in "NTEH"}, text=TEXT * 20))
    box = window.findChild(QLineEdit, "step.input")

    def timed(widget, key):
        start = time.perf_counter()
        QTest.keyClick(widget, key)
        painted(window)
        seconds = time.perf_counter() - start
        idle(0.01)
        return seconds

    steps = [timed(window, Qt.Key.Key_Right) for _ in range(100)]
    keys = []
    for _ in range(3):
        window.context.stepper.type_input("The")
        keys += [timed(box, letter) for letter in " heron stood in the river and sat"]
    window.close_without_asking()
    return f"{percentiles(keys)}: {statistics.median(keys) / statistics.median(steps):.1f} steps' time"


def held_key(shape):
    """Five seconds of key presses from the X server, 60 a second: how long do steps go on afterwards?"""
    window, moves = window_on(run_of(shape)), []
    window.context.stepper.changed.connect(lambda: moves.append(time.perf_counter()))
    keys = subprocess.Popen(["xdotool", "key", "--delay", "16", *["Right"] * 300])
    released = []
    threading.Thread(target=lambda: (keys.wait(), released.append(time.perf_counter()))).start()
    wait(lambda: released)
    idle(2)
    window.close_without_asking()
    return f"stops {milliseconds(max(0, moves[-1] - released[0]))} after the last press"


def alone(run, seconds):
    """Iterations a second as `lstmgui train` reports them: of the training loop alone."""
    loop, end = TrainingLoop(run), time.perf_counter() + seconds
    while time.perf_counter() < end:
        loop.advance()
    return loop.tokens_per_second / (run.settings.N * run.settings.T)


class Heartbeat(QTimer):
    """The longest that the event loop was held."""

    def __init__(self):
        super().__init__(interval=10, timerType=Qt.TimerType.PreciseTimer)
        self.beats = [time.perf_counter()]
        self.timeout.connect(lambda: self.beats.append(time.perf_counter()))
        self.start()

    def longest(self):
        self.stop()
        return np.diff(self.beats).max()


def training(shape, workspace="train"):
    run = run_of(shape)
    window, ratios, holds, pauses = window_on(run, workspace), [], [], []
    session = window.context.session
    session.train(2)  # the process starts once
    wait(lambda: not session.training)
    for _ in range(5):
        before, heartbeat = alone(run, 1.5), Heartbeat()
        session.train()
        progress = session.progress
        idle(5)
        start = time.perf_counter()
        session.pause()
        wait(lambda: not session.training)
        painted(window)
        pauses.append(time.perf_counter() - start)
        holds.append(heartbeat.longest())
        ratios.append(2 * progress.iterations_per_second / (before + alone(run, 1.5)))
    window.close_without_asking()
    return (
        f"{statistics.median(ratios):.0%} of the speed; held {milliseconds(max(holds))} at most; "
        f"Pause takes {milliseconds(max(pauses))} at most"
    )


def memory_of_all():
    """Shared pages count once for each process, so this errs on the high side."""
    return sum(each.memory_info().rss for each in (psutil.Process(), *psutil.Process().children(True))) / MB


def long_run():
    window, found = window_on(random_run(30, N=2, T=3, E=4, H=4), "train"), []
    session = window.context.session
    for goal in (1_000, 50_000, 100_000):
        session.train(goal - session.run.iteration)
        wait(lambda: not session.training)
        times = []
        for _ in range(30):
            start = time.perf_counter()
            session.changed.emit()
            painted(window)
            times.append(time.perf_counter() - start)
        found.append(f"{milliseconds(statistics.median(times))}, {memory_of_all():.0f} MB at {goal:,}")
    window.close_without_asking()
    return "; ".join(found)


def chapter_6_memory():
    """Train, pause, and step through two iterations with every tool open in turn."""
    from lstmgui.ui.step.tool_tabs import TOOLS

    samples, done = [], threading.Event()

    def watch():
        while not done.wait(0.01):
            samples.append(memory_of_all())

    window = window_on(run_of("ptb"))
    threading.Thread(target=watch).start()
    window.context.session.train(200)
    wait(lambda: not window.context.session.training)
    for tool in TOOLS:
        window.context.stepper.pick(tool=tool)
        for _ in range(25):
            QTest.keyClick(window, Qt.Key.Key_Right)
            painted(window)
        wait(lambda: window.context.work.idle)
    done.set()
    window.close_without_asking()
    return f"{max(samples):.0f} MB"


def launch():
    times = {"bare": [], "ours": []}
    for _ in range(11):
        for kind, seconds in times.items():
            start, command = time.perf_counter(), [sys.executable, "-m", "tests.benchmarks.launch", kind]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
                assert child.stdout.readline()
                seconds.append(time.perf_counter() - start)
    bare, ours = map(statistics.median, times.values())
    return f"{ours / bare:.2f}× a bare window ({milliseconds(ours)} and {milliseconds(bare)})"


CASES = {
    "Key to frame, small": (stepping, "small"),
    "Key to frame, ptb": (stepping, "ptb"),
    "Key to frame, ptb, by operation": (stepping, "ptb", "operation"),
    "Key to frame, dates with attention": (stepping, "dates"),
    **{f"Key to verdict, cell editor, {part}": (typing_in, part) for part in ("forward", "backward")},
    "Typed character to frame": (typing_own_input,),
    "Key held, small": (held_key, "small"),
    "Key held, ptb": (held_key, "ptb"),
    **{f"Training, {shape}": (training, shape) for shape in SHAPES},
    "Training, char, behind Neurons": (training, "char", "neurons"),
    "Launch": (launch,),
    "Redraw and memory in a long run": (long_run,),
    "Peak memory, ptb in the stepper": (chapter_6_memory,),
}


def measure(wanted=""):
    for name, case in CASES.items():
        if wanted in name:
            with tempfile.TemporaryDirectory() as home, ProcessPoolExecutor(1, get_context("spawn")) as pool:
                os.environ["LSTMGUI_HOME"] = home
                yield {"Case": name, "Result": pool.submit(*case).result()}


if __name__ == "__main__":
    if other := os.environ.get("BESIDE"):
        print_table(list(measure_beside(other, *sys.argv[1:])))
    else:
        print_table(list(measure(*sys.argv[1:])))
