"""Uses the window from inside a built program. scripts/check-package runs it, and writes its files."""

import os
import sys
import time
import traceback
from importlib import import_module
from pathlib import Path

import psutil
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QWidget

import lstmgui
from lstmgui.data.registry import kind_names
from lstmgui.i18n import tr
from lstmgui.ui.app import open_window
from lstmgui.ui.state.context import WORKSPACES

PATIENCE_SECONDS = 120


def fail(kind, error, stack):
    """In place of the app's dialog, which would wait for someone to answer it."""
    Path("outcome.txt").write_text("".join(traceback.format_exception(error)), encoding="utf-8")
    os._exit(1)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "this took too long"
        QApplication.processEvents()
        time.sleep(0.01)


def settle():
    for _ in range(3):
        QApplication.processEvents()
        wait_until(lambda: context.work.idle)


def shown(name):
    return next(widget for widget in window.findChildren(QWidget, name) if widget.isVisible())


def import_every_module():
    package = Path(lstmgui.__file__).parent
    for path in package.rglob("*.py"):
        parts = path.relative_to(package.parent).with_suffix("").parts
        if "resources" not in parts:
            import_module(".".join(parts).removesuffix(".__init__"))
    assert set(kind_names()) == {path.parent.name for path in package.glob("kinds/*/kind.py")}


def visit_every_workspace():
    for workspace in WORKSPACES:
        context.show(workspace)
        settle()


def open_and_train(name, kind):
    window.opener.open_path(Path(name))
    settle()
    QTest.keyClick(shown("preview"), Qt.Key.Key_Return)
    settle()
    assert context.session.run.material.kind.name == kind
    context.session.train(5)
    wait_until(lambda: not context.session.training)
    assert context.session.run.iteration == 5
    assert any("--multiprocessing-fork" in child.cmdline() for child in psutil.Process().children())
    visit_every_workspace()


def check_a_cell():
    window.trigger("check-cell")
    settle()
    shown("check.choose").click()
    settle()
    chooser = next(each for each in window.findChildren(QFileDialog) if each.isVisible())
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(Path("right.py").resolve()))
    chooser.accept()
    settle()
    headline = shown("check.headline").text()
    assert headline == tr("{cell}: every result is right.", cell="LSTM"), headline


def show_in_another_window():
    process = lstmgui.show(lstmgui.train("builtin:stories-en", H=8, iterations=1))
    handed_over = Path(process.args[-1])
    wait_until(lambda: not handed_over.exists())  # that window removes the file once it is open
    assert process.poll() is None
    process.kill()


sys.excepthook = fail
QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
window = open_window(None, "ja")
context = window.context
settle()
sys.excepthook = fail  # again, since the window has put its own there
try:
    assert sys.frozen
    assert sys.platform != "win32" or sys.stdout is None, "it has a console"
    assert tr("Train") == "学習"
    import_every_module()
    visit_every_workspace()
    open_and_train("table.csv", "series")
    open_and_train("tones", "labels")
    if picture := os.environ.get("LSTMGUI_PICTURE"):
        context.show("step")
        settle()
        window.grab().save(picture)
    check_a_cell()
    show_in_another_window()
except Exception:
    fail(*sys.exc_info())
window.close_without_asking()
Path("outcome.txt").write_text("finished", encoding="utf-8")
