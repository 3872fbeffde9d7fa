"""How Windows ends a program, and takes its output away."""

import errno
import os
import subprocess
import sys

import pytest

import lstmgui
from lstmgui.api import streams
from lstmgui.storage.autosave import orphans
from tests.support import assert_same_run, text_run

windows = pytest.mark.skipif(sys.platform != "win32", reason="needs a Windows console")

# A console's events come in a thread of their own, and a closing one ends the program on returning.
ENDINGS = """
import os, signal, sys, threading
from lstmgui import endings
from lstmgui.cli import main

def ctrl_break():
    signal.raise_signal(signal.SIGBREAK)

def close_console():
    endings.on_console_event(endings.CTRL_CLOSE_EVENT)
    os._exit(99)

endings.CLOSING_SECONDS = 60
end = threading.Thread(target=globals()[sys.argv[1]], daemon=True).start
"""
TRAINING = """
from lstmgui.training.run import Run
step = Run.step
def step_and_end(run, *arguments, **keywords):
    if run.iteration == 3:
        end()
    return step(run, *arguments, **keywords)
Run.step = step_and_end
main("train text.txt -o m.lstm -N 3 -T 5 -E 4 -H 6 --iterations 1000000".split())
"""
WINDOW = """
from lstmgui.ui import window
from lstmgui.ui.state.document import Document
from tests.support import text_run
def work_and_end(self, path):
    self.context.documents.open(Document.of(text_run(iterations=4)))
    end()
window.MainWindow.welcome = work_and_end
main([])
"""


@pytest.fixture(params=["ctrl_break", "close_console"])
def run_until_ended(request, cli, pytestconfig):
    def run(script):
        command = [sys.executable, "-c", ENDINGS + script, request.param]
        environment = os.environ | {"PYTHONPATH": str(pytestconfig.rootpath)}
        done = subprocess.run(command, env=environment, capture_output=True, timeout=120)
        assert done.returncode == 0, done.stderr

    return run


@windows
@pytest.mark.slow
def test_training_saves(cli, run_until_ended):
    run_until_ended(TRAINING)
    assert 3 <= lstmgui.load("m.lstm").iteration < 1000000


@windows
@pytest.mark.slow
def test_the_window_keeps_its_work(run_until_ended):
    run_until_ended(WINDOW)
    assert_same_run(orphans()[0].load().run, text_run(iterations=4))


@pytest.mark.slow
def test_generating_into_a_closed_pipe_is_no_error(model, spawn):
    child = spawn("generate m.lstm")
    child.stdout.close()
    assert child.stderr.read() == b"" and child.wait(60) == 0


class Refusing:
    """A stream that answers as a closed pipe does on Windows."""

    def __init__(self, descriptor):
        self.fileno = lambda: descriptor

    def write(self, text):
        raise OSError(errno.EINVAL, "Invalid argument")


def test_einval_means_a_closed_pipe_but_from_a_file_is_a_fault(tmp_path):
    reading, writing = os.pipe()
    assert isinstance(streams.write(Refusing(writing), "a"), BrokenPipeError)
    os.close(reading)
    os.close(writing)
    with (tmp_path / "out.txt").open("w") as file:
        assert streams.write(Refusing(file.fileno()), "a").errno == errno.EINVAL
