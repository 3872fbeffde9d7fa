"""Starting the window."""

import gc
import signal
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from lstmgui.endings import ending_signals
from lstmgui.locations import resource
from lstmgui.ui.crash.survival import surviving_errors
from lstmgui.ui.desktop import NoDisplay, start_application

if TYPE_CHECKING:
    from lstmgui.ui.window import MainWindow


def _collect_garbage() -> None:
    young, middle, old = gc.get_count()
    if young > 2000:
        if middle < 10:
            gc.collect(0)
        elif old < 10:
            gc.collect(1)
        else:
            gc.collect(2)


def open_window(path: Path | None, language: str | None, no_display: NoDisplay | None = None) -> "MainWindow":
    # Left to itself the collector may run on any thread, and Qt objects must die on the window's.
    gc.disable()
    # Only now, or the collector would run all through these imports.
    from lstmgui.nn.fast.strips import BLAS
    from lstmgui.ui.window import MainWindow

    # One BLAS thread gives the same bits as the training process, and leaves it a core.
    BLAS.limit(limits=1)
    app = start_application(no_display)
    app.setApplicationName("lstmgui")
    app.setWindowIcon(QIcon(str(resource("icons", "lstmgui.svg"))))
    window = MainWindow(language)
    app.commitDataRequest.connect(window.autosaver.write_now)  # the user is logging out
    window.show()
    gc.freeze()
    collector = QTimer(app, interval=300)  # also gives Python the chance to notice a signal
    collector.timeout.connect(_collect_garbage)
    collector.start()
    QTimer.singleShot(0, window, lambda: window.welcome(path))
    return window


def _end(window: "MainWindow") -> None:
    window.close_without_asking()
    QApplication.exit(0)  # even with a dialog open


def run_window(path: Path | None, language: str | None, no_display: NoDisplay | None = None) -> int:
    window = surviving_errors(lambda: open_window(path, language, no_display))
    # A handler may run in the middle of any slot, so it only asks for the next turn of the event loop.
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window, window.close))
    for number in ending_signals():
        signal.signal(number, lambda *_: QTimer.singleShot(0, window, lambda: _end(window)))
    return surviving_errors(QApplication.exec)
