"""Prints how long each of many steps takes, as JSON. It uses only what every released checkout has."""

import json
import sys
import time

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.benchmarks.window import idle, painted, run_of, window_on

if __name__ == "__main__":
    window = window_on(run_of(sys.argv[1]))
    window.context.stepper.pick(size="timestep")
    times = []
    for _ in range(int(sys.argv[2])):
        start = time.perf_counter()
        start_of_thread = time.thread_time()
        QTest.keyClick(window, Qt.Key.Key_Right)
        painted(window)
        times.append((time.perf_counter() - start, time.thread_time() - start_of_thread))
        idle(0.01)
    window.close_without_asking()
    print(json.dumps(times))
