"""What a lecturer needs: it fits, it is large, and it works without a mouse."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSlider,
    QTabBar,
    QTextEdit,
    QWidget,
)

from tests.ui.driver import every_screen, pixels

CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QSlider, QTextEdit)


def visible(app, kind):
    return [each for each in app.window.findChildren(QWidget) if isinstance(each, kind) and each.isVisible()]


def controls(app):
    parts_of_others = (QAbstractSpinBox, QComboBox, QLineEdit, QTabBar, QAbstractItemView)
    found = [each for each in visible(app, CONTROLS) if not isinstance(each.parent(), parts_of_others)]
    return [each for each in found if not isinstance(each, QHeaderView)]


@pytest.mark.slow(unless={"language": "en"})
@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_screen_fits_a_small_laptop_and_every_control_has_a_name(launch, language):
    app = launch(language)
    for screen in every_screen(app):
        assert (app.window.width(), app.window.height()) == (1366, 748), screen
        for area in visible(app, QScrollArea):
            assert not area.horizontalScrollBar().isVisible(), screen
        assert not app.find(app.context.workspace).parent().parent().verticalScrollBar().isVisible(), screen
        for each in visible(app, (QLabel, QPushButton)):
            if not (isinstance(each, QLabel) and each.wordWrap()):
                assert each.width() >= each.minimumSizeHint().width(), (screen, each.text())
        for each in controls(app):
            name = QAccessible.queryAccessibleInterface(each).text(QAccessible.Text.Name)
            assert name or each.accessibleName(), (screen, each)


@pytest.mark.slow
def test_tab_reaches_every_control(app):
    for screen in every_screen(app):
        wanted = {each for each in controls(app) if each.isEnabled()}
        for _ in range(3 * len(wanted)):
            QTest.keyClick(app.window.focusWidget() or app.window, Qt.Key.Key_Tab)
            wanted.discard(app.window.focusWidget())
        assert [each.objectName() or each for each in wanted] == [], screen


@pytest.mark.slow
def test_appearance_changes_and_the_place_is_kept(app):
    app.press("Right", 3)
    run, index, light = app.session.run, app.stepper.cursor.index, np.median(pixels(app.window) & 255)
    size = app.find("step.cell").title.fontInfo().pixelSize()
    app.trigger("theme.dark")
    assert np.median(pixels(app.window) & 255) < 80 < light
    app.trigger("language.ja")
    assert app.find("workspaces").tabText(1) == "ステップ"
    app.press("Ctrl++", 2)
    assert app.find("step.cell").title.fontInfo().pixelSize() > size
    app.press("F5")
    assert app.window.isFullScreen() and not app.window.sidebar_shown
    app.press("Right")
    app.press("Esc")
    assert not app.window.isFullScreen() and app.window.appearance.zoom == 1.25
    assert app.session.run is run and app.stepper.cursor.index > index


def test_folding_the_tools_enlarges_the_cell(app):
    before = app.find("step.cell").size()
    plots = app.find("step.loss").height()
    app.press("Ctrl+E")
    after = app.find("step.cell").size()
    assert after.height() >= before.height() + plots
    tabs = app.find("step.tools")
    app.click(tabs, tabs.tabRect(0).center())
    assert app.find("step.cell").size() == before and app.find("step.loss").isVisible()
