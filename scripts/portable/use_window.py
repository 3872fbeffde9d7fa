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


def settle(window):
    for _ in range(3):
        QApplication.processEvents()
        wait_until(lambda: window.context.work.idle)


def shown(window, name):
    return next(widget for widget in window.findChildren(QWidget, name) if widget.isVisible())


def import_every_module():
    package = Path(lstmgui.__file__).parent
    for path in package.rglob("*.py"):
        parts = path.relative_to(package.parent).with_suffix("").parts
        if "resources" in parts:
            continue
        try:
            import_module(".".join(parts).removesuffix(".__init__"))
        except ModuleNotFoundError as error:
            if error.name != "torch":  # watching a PyTorch model runs in the user's own Python
                raise
    assert set(kind_names()) == {path.parent.name for path in package.glob("kinds/*/kind.py")}


def visit_every_workspace(window):
    for workspace in WORKSPACES:
        window.context.show(workspace)
        settle(window)


def zoom_in(window):
    """Windows has fonts of its own for these, which would stay small."""
    window.trigger("zoom-in")
    settle(window)
    for kind in ("QMenu", "QMessageBox", "QTipLabel"):
        assert QApplication.font(kind) == QApplication.font(), kind
    assert window.menuBar().font().pixelSize() == QApplication.font().pixelSize()


def open_and_train(window, name, kind):
    session = window.context.session
    window.opener.open_path(Path(name))
    settle(window)
    QTest.keyClick(shown(window, "preview"), Qt.Key.Key_Return)
    settle(window)
    assert session.run.material.kind.name == kind
    session.train(5)
    wait_until(lambda: not session.training)
    assert session.run.iteration == 5
    assert any("--multiprocessing-fork" in child.cmdline() for child in psutil.Process().children())
    visit_every_workspace(window)


def check_a_cell(window):
    window.trigger("check-cell")
    settle(window)
    shown(window, "check.choose").click()
    settle(window)
    chooser = next(each for each in window.findChildren(QFileDialog) if each.isVisible())
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(Path("right.py").resolve()))
    chooser.accept()
    settle(window)
    headline = shown(window, "check.headline").text()
    assert headline == tr("{cell}: every result is right.", cell="RNN"), headline


def show_in_another_window():
    process = lstmgui.show(lstmgui.train("builtin:stories-en", H=8, iterations=1))
    handed_over = Path(process.args[-1])
    wait_until(lambda: not handed_over.exists())  # that window removes the file once it is open
    assert process.poll() is None
    process.kill()


def main():
    sys.excepthook = fail
    assert sys.frozen
    assert sys.platform != "win32" or sys.stdout is None, "it has a console"
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    window = open_window(None, "ja")
    settle(window)
    sys.excepthook = fail  # again, since the window has put its own there
    assert tr("Train") == "学習"
    import_every_module()
    visit_every_workspace(window)
    open_and_train(window, "table.csv", "series")
    open_and_train(window, "tones", "labels")
    check_a_cell(window)
    zoom_in(window)
    show_in_another_window()
    window.close_without_asking()
    Path("outcome.txt").write_text("finished", encoding="utf-8")


if __name__ == "__main__":  # the training process imports this file too
    try:
        main()
    except Exception:
        fail(*sys.exc_info())
