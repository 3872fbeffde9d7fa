"""What is left of a run when something dies."""

import faulthandler
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QMessageBox

from lstmgui.locations import user_folder
from lstmgui.storage.autosave import orphans
from lstmgui.storage.model_file import load_model
from lstmgui.ui.files import autosaver
from tests.support import assert_same_run, text_run, trained

A_WINDOW_THAT_DIES = """
import os
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits
from lstmgui.locations import user_folder
from lstmgui.ui.files import autosaver
from lstmgui.ui.state.document import Document
from lstmgui.ui.window import MainWindow
from tests.support import text_run

threadpool_limits(1)
autosaver.AFTER_CHANGE_MILLISECONDS = 0
app = QApplication([])
window = MainWindow("en")
window.context.show("data")
window.context.session.open(Document.of(text_run(iterations=4)))
window.context.stepper.pick(row=2)
timer = QTimer(interval=20)
timer.timeout.connect(lambda: any(user_folder("autosave").glob("*/run.lstm")) and os._exit(9))
timer.start()
app.exec()
"""


@pytest.fixture(autouse=True)
def prompt_autosave(monkeypatch):
    monkeypatch.setattr(autosaver, "AFTER_CHANGE_MILLISECONDS", 0)


def autosaves():
    return sorted(user_folder("autosave").glob("*/run.lstm"))


@pytest.fixture
def crashed():
    died = subprocess.run(
        [sys.executable, "-c", A_WINDOW_THAT_DIES], cwd=Path(__file__).parents[2], timeout=90
    )
    assert died.returncode == 9


def offer(app):
    app.window.files.offer_recovery()
    app.settle()


def test_a_crashed_run_is_kept_for_later_and_comes_back_unsaved(crashed, app, tmp_path):
    offer(app)
    assert "typed.txt at iteration 4" in app.answer("Later")
    offer(app)
    app.answer("Recover")
    assert_same_run(app.session.run, text_run(iterations=4))
    assert (app.context.workspace, app.stepper.row) == ("data", 2)
    assert app.session.own.unsaved_training and app.window.isWindowModified()
    assert (len(autosaves()), orphans()) == (1, [])

    app.trigger("save")
    app.choose_file(tmp_path / "run.lstm")
    assert load_model(tmp_path / "run.lstm").includes_text
    assert autosaves() == []


def test_a_crashed_run_can_be_discarded(crashed, app):
    offer(app)
    app.answer("Discard")
    assert (autosaves(), app.dialog()) == ([], None)


def test_two_windows_keep_their_own_autosaves(launch):
    one, other = launch(), launch()
    assert autosaves() == []
    one.open_run(text_run(iterations=1))
    other.open_run(text_run(iterations=2))
    other.session.borrow(text_run(iterations=7), "A lesson")
    other.until(lambda: len(autosaves()) == 2)
    assert sorted(load_model(path).run.iteration for path in autosaves()) == [1, 2]
    offer(other)
    assert other.dialog() is None

    one.window.close()
    one.answer("Discard")
    one.until(lambda: not one.window.isVisible())
    assert [load_model(path).run.iteration for path in autosaves()] == [2]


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
    app.window.files.watch_for_crashes()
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
    assert app.window.close()
    assert (sys.excepthook, faulthandler.is_enabled()) == (hook, handling)
