"""What is left of a run when something dies."""

import errno
import faulthandler
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QMessageBox

from lstmgui.locations import user_folder
from lstmgui.storage.autosave import orphans
from lstmgui.storage.model_file import load_model
from lstmgui.ui.crash.watch import CrashWatch
from lstmgui.ui.documents import autosaver
from lstmgui.ui.documents.recovery import Recovery
from tests.support import TEXT, assert_same_run, series_run, text_run, trained

A_WINDOW = """
import signal, sys
from PySide6.QtCore import QTimer
from lstmgui.ui import app, window
from lstmgui.ui.state.document import Document
from tests.support import text_run

def work(self, path):
    self.context.show("data")
    self.context.documents.open(Document.of(text_run(iterations=4)))
    self.context.stepper.pick(row=2)
    self.about()
    QTimer.singleShot(0, lambda: print(flush=True))

if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may be running under nohup
window.MainWindow.welcome = work
sys.modules["lstmgui.ui.documents.autosaver"].AFTER_CHANGE_MILLISECONDS = int(sys.argv[1])
app.run_window(None, "en")
"""


@pytest.fixture(autouse=True)
def prompt_autosave(monkeypatch):
    monkeypatch.setattr(autosaver, "AFTER_CHANGE_MILLISECONDS", 0)


def autosaves():
    return sorted(user_folder("autosave").glob("*/run.lstm"))


@contextmanager
def another_window(autosave_after):
    command = [sys.executable, "-c", A_WINDOW, str(autosave_after)]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline()
            yield process
        finally:
            process.kill()  # or a failed test would wait for it for ever


@pytest.fixture
def crashed(qtbot):
    with another_window(0) as process:
        qtbot.waitUntil(lambda: bool(autosaves()), timeout=60_000)
        process.kill()


def offer(app):
    app.context.shared(Recovery).offer()
    app.settle()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="no such signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_window_that_is_told_to_end_keeps_its_work(name):
    with another_window(10**9) as process:
        process.send_signal(getattr(signal, name))
        assert process.wait(60) == 0
    assert_same_run(orphans()[0].load().run, text_run(iterations=4))


@pytest.mark.slow
def test_a_stale_copy_is_offered_with_a_file_argument_and_never_replaces_the_newer_file(launch, tmp_path):
    app, path = launch(), tmp_path / "run.lstm"
    app.open_run(text_run(iterations=1))
    app.save_as(path)
    app.go_to(3)
    app.window.close_without_asking()

    app = launch()
    app.window.welcome(path)
    said = app.answer("Later")
    assert (
        "“run.lstm” at iteration 3" in said and "Its file holds iteration 1" in said and "since" not in said
    )
    app.go_to(10)
    app.trigger("save")
    app.close()

    app = launch()
    app.window.welcome(None)
    said = app.answer()
    assert "Its file holds iteration 10" in said and "saved since" in said
    app.trigger("save")
    app.answer()
    assert [load_model(each).run.iteration for each in (path, tmp_path / "run-2.lstm")] == [10, 3]


def test_an_autosave_from_the_first_release_is_recovered(app):
    shutil.copytree(
        Path(__file__).parents[1] / "storage" / "fixtures" / "autosave-1", user_folder("autosave")
    )
    offer(app)
    assert "“typed.txt” at iteration 4" in app.answer("Recover")
    assert (
        app.session.run.material.corpus.source.data == TEXT.encode()
        and app.session.document.saving.include_text
    )
    app.go_to(5)
    assert app.session.run.iteration == 5


def test_a_forecaster_is_recovered_with_its_pasted_table(app):
    run = app.open_run(series_run(iterations=3)).run
    app.until(autosaves)
    shutil.copytree(autosaves()[0].parent, user_folder("autosave") / "crashed")
    offer(app)
    app.answer("Recover")
    assert app.session.run is not run
    assert_same_run(trained(app.session.run, 2), trained(run, 2))


@pytest.mark.slow
def test_a_failed_autosave_is_tried_again(app, monkeypatch):
    monkeypatch.setattr(autosaver, "AFTER_FAILURE_MILLISECONDS", 0)
    user_folder("autosave").touch()
    app.open_run(text_run(iterations=2))
    app.until(lambda: "Autosave is not working" in app.window.statusBar().currentMessage())
    user_folder("autosave").unlink()
    app.until(autosaves)


def test_a_full_disk_is_named_and_the_copys_own_files_are_not(app, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    app.open_run(text_run(iterations=2))
    said = app.window.statusBar().currentMessage
    app.until(said)
    assert said() == "Autosave is not working: the disk is full. Save your work yourself."


def test_a_crashed_run_is_kept_for_later_and_comes_back_unsaved(crashed, app, tmp_path):
    offer(app)
    assert "“typed.txt” at iteration 4" in app.answer("Later")
    offer(app)
    app.answer("Recover")
    assert_same_run(app.session.run, text_run(iterations=4))
    assert (app.context.workspace, app.stepper.row) == ("data", 2)
    assert app.session.document.unsaved_training and app.window.isWindowModified()
    assert (len(autosaves()), orphans()) == (1, [])

    app.trigger("save")
    app.choose_file(tmp_path / "run.lstm")
    assert load_model(tmp_path / "run.lstm").includes_text
    assert autosaves() == []


@pytest.mark.slow
def test_a_crashed_run_can_be_discarded(crashed, app):
    offer(app)
    app.answer("Discard")
    assert (autosaves(), app.dialog()) == ([], None)


def test_two_windows_keep_their_own_autosaves(launch):
    one, other = launch(), launch()
    assert autosaves() == []
    one.open_run(text_run(iterations=1))
    other.open_run(text_run(iterations=2))
    other.until(lambda: len(autosaves()) == 2)
    assert sorted(load_model(path).run.iteration for path in autosaves()) == [1, 2]
    offer(other)
    assert other.dialog() is None

    one.window.close()
    one.answer("Discard")
    one.until(lambda: not one.window.isVisible())
    assert [load_model(path).run.iteration for path in autosaves()] == [2]


@pytest.mark.slow
def test_a_killed_training_process_loses_nothing(app, monkeypatch):
    monkeypatch.setattr(autosaver, "WHILE_TRAINING_MILLISECONDS", 50)
    start = text_run()
    app.open_run(start)
    before = set(psutil.Process().children())
    app.session.train()
    app.until(lambda: autosaves() and load_model(autosaves()[0]).run.iteration > 0)
    (worker,) = (
        each for each in set(psutil.Process().children()) - before if "spawn_main" in " ".join(each.cmdline())
    )
    worker.kill()
    app.until(lambda: app.dialog(QMessageBox))
    assert "stopped unexpectedly" in app.answer("OK")
    survivor = app.session.run
    app.until(lambda: load_model(autosaves()[0]).run.iteration == survivor.iteration)
    app.session.train(3)
    app.until(lambda: not app.session.training)
    assert_same_run(app.session.run, trained(survivor, 3))


@pytest.mark.qt_no_exception_capture
def test_a_fault_gives_one_dialog_a_log_and_a_chance_to_save(app, tmp_path):
    def faulty():
        raise ValueError("<b> went wrong")

    hook, handling = sys.excepthook, faulthandler.is_enabled()
    app.open_run(text_run(iterations=2))
    app.context.shared(CrashWatch)
    for _ in range(3):
        QTimer.singleShot(0, faulty)
    app.until(app.dialog)
    app.settle()
    assert len(app.window.findChildren(QDialog)) == 1
    assert "ValueError: <b> went wrong" in app.find("crash.log").toPlainText()
    (log,) = user_folder("logs").iterdir()
    assert log.read_text().count("ValueError: <b>") == 1

    app.click("crash.ok")
    app.choose_file(tmp_path / "rescued.lstm")
    assert_same_run(load_model(tmp_path / "rescued.lstm").run, app.session.run)
    app.close()
    assert (sys.excepthook, faulthandler.is_enabled()) == (hook, handling)


A_FAULTY_WIDGET = """
from PySide6.QtWidgets import QApplication, QWidget
from lstmgui.ui import app, window
from lstmgui.ui.crash.watch import CrashWatch

class Faulty(QWidget):
    def showEvent(self, event):
        [][1]

def work(self, path):
    self.context.shared(CrashWatch)
    CrashWatch._show = lambda watch, report: (self.close_without_asking(), QApplication.exit(7))
    Faulty(self).show()

window.MainWindow.welcome = work
raise SystemExit(app.run_window(None, "en"))
"""


@pytest.mark.slow
def test_a_fault_in_a_widgets_event_is_reported_and_kills_nothing():
    command = [sys.executable, "-c", A_FAULTY_WIDGET]
    ended = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=60)
    assert ended.returncode == 7
    assert "IndexError" in ended.stderr and "NotAnError" not in ended.stderr
