import operator
import os
import subprocess
import sys
import threading
import time
from dataclasses import replace
from multiprocessing.connection import Connection

import psutil
import pytest

from lstmgui.training.job import Job
from lstmgui.training.process import TrainingProcess
from lstmgui.training.run import Breakpoints
from tests.support import assert_same_run, text_run, trained


def until(probe):
    deadline = time.monotonic() + 60
    while not (found := probe()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


def final_snapshot(process):
    return until(lambda: (snapshot := process.poll()) and snapshot.final and snapshot)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def process():
    process = TrainingProcess()
    yield process
    process.close()
    assert not psutil.pid_exists(process.pid)


def test_runs_side_by_side_get_the_weights_they_would_get_here(process):
    runs = tuple(text_run(cell=cell) for cell in ("lstm", "rnn", "gru"))
    process.start(Job(runs, 40))
    snapshot = final_snapshot(process)
    for run, state, sample in zip(runs, snapshot.states, snapshot.samples, strict=True):
        assert_same_run(replace(run, state=state), trained(run, 40))
        assert sample.iteration == 40 and sample.output


def test_pausing_and_going_on_changes_nothing(process):
    run = text_run()
    process.start(Job((run,)))
    assert not until(process.poll).final
    process.pause()
    paused = replace(run, state=final_snapshot(process).states[0])
    process.start(Job((paused,), 5))
    assert_same_run(replace(run, state=final_snapshot(process).states[0]), trained(run, paused.iteration + 5))


def test_a_halt_comes_back_with_its_cause(process):
    process.start(Job((text_run(),), breakpoints=Breakpoints(loss=0.1)))
    snapshot = final_snapshot(process)
    assert (snapshot.halts[0].cause, snapshot.states[0].iteration) == ("loss", 0)


def test_its_death_is_reported(process):
    process.start(Job((text_run(),)))
    until(process.poll)
    assert process.alive
    psutil.Process(process.pid).kill()
    until(lambda: not process.alive)
    process.pause()  # the window may not have noticed yet


WINDOW = """
import sys, time
from lstmgui.training.process import TrainingProcess
from lstmgui.training.job import Job
from tests.support import text_run
process = TrainingProcess()
if sys.argv[1] == "training":
    process.start(Job((text_run(),)))
    while not process.poll():
        time.sleep(0.01)
print(flush=True)
sys.stdin.read()
"""


@pytest.mark.parametrize("moment", ["starting", "training"])
def test_no_process_outlives_a_killed_window(pytestconfig, moment):
    command, pipe = [sys.executable, "-c", WINDOW, moment], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=pytestconfig.rootpath) as window:
        assert window.stdout.readline()
        children = psutil.Process(window.pid).children(recursive=True)
        window.kill()
    assert children
    until(lambda: all(map(has_ended, children)))


@pytest.mark.skipif(os.name != "posix", reason="imitates Windows with POSIX pipes")
def test_a_child_that_dies_before_it_has_its_pipes_does_not_hang_close(monkeypatch):
    held = []
    with monkeypatch.context() as patch:
        patch.setattr(Connection, "close", lambda end: held.append(end))  # as Windows does
        patch.setattr("lstmgui.training.process._announce_and_serve", operator.is_)
        process = TrainingProcess()
    try:
        process.start(Job((text_run(H=256),)))  # more than a pipe holds
        closing = threading.Thread(target=process.close, daemon=True)
        closing.start()
        closing.join(60)
        assert len(held) == 2 and not closing.is_alive() and not process.alive
    finally:
        for end in held:
            end.close()
