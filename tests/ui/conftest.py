import gc
import threading
from dataclasses import replace
from functools import partial, wraps

import psutil
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QFontDatabase

from lstmgui.storage.starters import load_starter
from lstmgui.ui import theme
from lstmgui.ui.crash.survival import surviving_errors
from tests.ui.driver import Driver
from tests.ui.inspection import Inspection


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """As in the app, or an error in a widget's event would end the whole run, with no traceback."""
    test = pyfuncitem.obj
    pyfuncitem.obj = wraps(test)(lambda **fixtures: surviving_errors(partial(test, **fixtures)))


def starter_in_batch(language):
    """Part of the way back, so that both passes are on show."""
    starter = load_starter(language)
    return replace(starter, bookmark=replace(starter.bookmark, operation="dW_embed", t=5, row=12, input=""))


@pytest.fixture
def launch(qtbot, qapp, monkeypatch):
    """Opens real windows, and afterwards checks that none left a thread or a process behind."""
    from lstmgui.ui.window import MainWindow

    windows, threads = [], set(threading.enumerate())
    gc.disable()  # as in the app: Qt objects must not be collected on a worker thread

    def open_window(language="en", on_sentence=False):
        """Most tests are about a batch, so the starter opens on its sentence only when asked."""
        monkeypatch.setattr(
            "lstmgui.ui.state.starter.load_starter", load_starter if on_sentence else starter_in_batch
        )
        windows.append(MainWindow(language))
        return Driver(qtbot, windows[-1])

    yield open_window
    for window in windows:
        window.close_without_asking()
        window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.freeze()  # what is left is modules and caches, which the next collection need not go through
    gc.enable()
    assert set(threading.enumerate()) <= threads
    alive = [child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE]
    assert [child for child in alive if "spawn_main" in " ".join(child.cmdline())] == []


@pytest.fixture
def app(launch):
    return launch()


@pytest.fixture
def inspect(launch, monkeypatch):
    """Opens a window in the given language and typeface, to look for faults of layout."""

    def start(language, face):
        if face not in QFontDatabase.families():
            pytest.skip(f"{face} is not installed")
        monkeypatch.setattr(theme, "FACE", face)
        theme._font.cache_clear()
        return Inspection(launch(language), f"{language}-{face.split()[0]}")

    yield start
    theme._font.cache_clear()
