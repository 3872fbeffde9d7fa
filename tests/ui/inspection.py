"""Gathers the faults of layout on one screen after another.

LSTMGUI_SHOTS=FOLDER keeps a picture of each.
"""

import os
from pathlib import Path

import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QScreen

from tests.ui.layout_faults import faults, scrolling

SCREENS = ((1280, 720), (1366, 768), (1920, 1080))
NETBOOK = (1024, 600)  # here a workspace may scroll
FRAME = 56  # a title bar and a task bar
SMALLEST_PRESENTED = 14
FACES = ("DejaVu Sans", "Noto Sans")
TIGHTEST = (("en", "DejaVu Sans"), ("ja", "Noto Sans"))  # the widest lines, and the tallest


class Inspection:
    def __init__(self, app, name):
        self.app, self._name, self.found = app, name, {}
        self._screen = SCREENS[0]

    def use_screen(self, screen):
        self._screen = width, height = screen
        self.app.window.resize(width, height - (0 if self.app.window.appearance.presenting else FRAME))
        self.app.settle()

    def present(self, screen):
        """Off screen there is no screen to fill, so one of this size is feigned."""
        window = self.app.window
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(QScreen, "size", lambda _: QSize(*screen))
            window.present(True)
        window.showNormal()
        self.use_screen(screen)

    def look(self, what):
        app, (width, height) = self.app, self._screen
        app.settle()
        presenting = app.window.appearance.presenting
        found = faults(app.window, SMALLEST_PRESENTED if presenting else 0)
        if app.window.width() > width or app.window.height() > height:
            found.append(f"window: needs {app.window.width()}×{app.window.height()}")
            self.use_screen(self._screen)
        if self._screen != NETBOOK and not app.window.panels.enlarged:
            found += scrolling(app.page())
        place = f"{what}-{width}{'-presenting' * presenting}"
        for fault in found:
            self.found.setdefault(fault, []).append(place)
        if folder := os.environ.get("LSTMGUI_SHOTS"):
            app.window.grab().save(str(Path(folder, f"{self._name}-{place}.png")))

    def conclude(self):
        if self.found:
            lines = (f"{fault}  ({', '.join(places[:3])})" for fault, places in self.found.items())
            pytest.fail("\n".join(lines), pytrace=False)
