"""Hundreds of random actions. An exception in any slot fails the test; `launch` checks for leaks."""

import random

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QWidget,
)

from lstmgui.training.presets import PRESETS
from lstmgui.ui.actions import ACTIONS
from lstmgui.ui.widgets.figure import Figure
from tests.support import PAIRS, TABLE, TEXT, pair_run, series_run, text_run

# Quitting would end the walk, and the others would reach for the network.
LEFT_OUT = {"quit", "catalogue", *(f"preset.{key}" for key, each in PRESETS.items() if each.download)}
NAMES = sorted(set(ACTIONS) - LEFT_OUT)
COMMON = ["step", "step", "back", "train", "train", "last", *(name for name in NAMES if "show." in name)]
TYPED = ["", "0", "1", "2", "7", "30", "0.5", "-3", "1e9", "the <b>heron</b>", "=1+1"]
CONTROLS = (QAbstractButton, QComboBox, QAbstractSpinBox, QLineEdit, QPlainTextEdit, QSlider, QTabBar)


class Walker:
    def __init__(self, app, seed, folder):
        self.app, self.random, self.folder = app, random.Random(seed), folder
        (folder / "heron.txt").write_text(TEXT + "<b>bold</b> =1+1 猫\n")
        (folder / "pairs.tsv").write_text(PAIRS)
        (folder / "table.csv").write_text(TABLE)
        (folder / "empty.txt").touch()
        (folder / "broken.lstm").write_bytes(b"\x10" + bytes(7) + b"{")

    def move(self):
        pick, dialog = self.random.choice, self.app.dialog(QDialog)
        if isinstance(dialog, QFileDialog):
            self.choose_file(dialog)
        elif dialog:
            buttons = [each for each in dialog.findChildren(QAbstractButton) if usable(each)]
            pick([dialog.reject, lambda: self.use(pick(buttons)), *[lambda: self.touch(dialog)] * 2])()
        elif self.random.random() < 0.4:
            self.app.window.trigger(pick(pick([NAMES, COMMON])))
        else:
            self.touch(self.app.window.centralWidget())
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def choose_file(self, dialog):
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            self.app.choose_file(self.folder / f"saved.{dialog.defaultSuffix()}")
        else:
            self.app.choose_file(self.random.choice(sorted(self.folder.iterdir())))

    def touch(self, parent):
        widgets = [each for each in parent.findChildren(QWidget) if usable(each)]
        targets = [each for each in widgets if isinstance(each, (*CONTROLS, QAbstractItemView))]
        targets += [each.body for each in widgets if isinstance(each, Figure) and each.body.isVisible()]
        self.use(self.random.choice(targets))

    def use(self, widget):
        chance = self.random
        if isinstance(widget, QAbstractButton):
            if not (hasattr(widget, "menu") and widget.menu()):
                widget.click()
        elif isinstance(widget, QComboBox):
            widget.setCurrentIndex(chance.randrange(max(widget.count(), 1)))
            widget.activated.emit(widget.currentIndex())
        elif isinstance(widget, QAbstractSpinBox | QLineEdit | QPlainTextEdit):
            widget.setFocus()
            widget.selectAll()
            QTest.keyClicks(widget, chance.choice(TYPED))
            QTest.keyClick(widget, Qt.Key.Key_Return)
        else:
            surface = widget.viewport() if hasattr(widget, "viewport") else widget
            place = QPoint(chance.randint(1, surface.width() + 1), chance.randint(1, surface.height() + 1))
            QTest.mouseClick(surface, Qt.MouseButton.LeftButton, pos=place)


def usable(widget):
    return widget.isVisible() and widget.isEnabled()


@pytest.mark.parametrize(("seed", "first_run"), [(0, text_run), (1, pair_run), (2, series_run)])
def test_no_sequence_of_actions_raises_or_leaks(app, seed, first_run, tmp_path, monkeypatch):
    monkeypatch.setattr("PySide6.QtGui.QDesktopServices.openUrl", lambda url: True)
    app.open_run(first_run(iterations=3))
    walker, while_training = Walker(app, seed, tmp_path), 0
    for move in range(300):
        if move % 60 == 0 and not (app.dialog() or app.session.training):
            app.window.trigger("train")
        while_training += app.session.training
        walker.move()
    app.session.pause()
    app.until(lambda: not app.session.training)
    assert while_training > 10
    assert all(np.isfinite(W).all() for W in app.session.run.model.weights.values())
