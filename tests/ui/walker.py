"""Uses the window at random."""

import random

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
from tests.support import PAIRS, TABLE, TEXT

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
