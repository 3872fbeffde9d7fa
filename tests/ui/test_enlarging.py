"""Any panel fills the window, and a clicker moves things on."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from lstmgui.errors import UserError
from lstmgui.lessons.loading import load_lesson
from lstmgui.ui.panels.cards import name_of
from lstmgui.ui.widgets.plot import Plot
from tests.ui.driver import every_screen, pixels

LESSON = """
title = "Large"
[[step]]
title = "One"
text = "Look."
point = "step.gradient"
enlarge = true
[[step]]
title = "Two"
text = "Guess."
point = "step.cell"
enlarge = true
question = "Is T positive?"
choices = [{ en = "Yes", if = "T > 0" }, { en = "No", if = "T < 0" }]
task = { en = "Pick row 1.", show = { row = 1 }, point = "step.row" }
result = "It is."
[[step]]
title = "Three"
text = "Small again."
"""


def enlarged(app):
    panel = app.window.panels.enlarged
    return panel and name_of(panel)


def width_on_screen(widget):
    return widget.mapToGlobal(QPoint(widget.width(), 0)).x() - widget.mapToGlobal(QPoint()).x()


@pytest.mark.slow
def test_every_panel_fills_the_window_and_goes_back_to_its_place(app):
    seen = set()
    for screen in every_screen(app):
        for panel in app.window.panels.panels():
            if name_of(panel) not in seen:
                seen.add(name_of(panel))
                corner, size = panel.mapToGlobal(QPoint()), panel.size()
                app.double_click(panel, QPoint(3, 12))
                assert app.window.panels.enlarged is panel, (screen, name_of(panel))
                assert width_on_screen(panel) > max(0.95 * app.window.width(), 1.4 * panel.width()), name_of(
                    panel
                )
                app.press("Esc")
                assert (panel.mapToGlobal(QPoint()), panel.size()) == (corner, size), name_of(panel)
    assert {"step.cell", "step.operation", "data.xs", "train.loss", "neurons.text"} <= seen


def test_stepping_goes_on_and_the_weights_follow_the_cell(app):
    app.press("Home")
    QTest.mouseMove(app.window.windowHandle(), app.find("step.cell").mapTo(app.window, QPoint(9, 30)))
    app.press("F")
    assert enlarged(app) == "step.cell"
    before = pixels(app.window.panels)
    app.press("PgDown", 2)
    assert app.stepper.t == 1 and np.mean(pixels(app.window.panels) != before) > 0.01
    app.press("End")
    assert enlarged(app) == "step.weights"
    app.press("Home")
    assert enlarged(app) == "step.cell"
    app.press("Shift+F")
    assert enlarged(app) == "step.operation"
    app.press("F")
    assert (
        app.find("step.cell").isVisible() and not app.find("step.weights").isVisible() and not enlarged(app)
    )


@pytest.mark.slow
def test_a_double_click_does_not_do_what_a_click_does(app):
    place = app.stepper.bookmark("step")
    for name in ("step.loss", "step.network"):
        for wanted in (name, None):
            app.double_click(app.find(name), QPoint(app.find(name).width() - 60, 40))
            assert (enlarged(app), app.stepper.bookmark("step")) == (wanted, place)
    app.context.show("train")
    run = app.session.run
    plot = app.find("train.loss").findChild(Plot)
    wait_for_second_click = plot.findChild(QTimer)
    with app.qtbot.assertNotEmitted(plot.clicked_once):
        app.double_click(app.find("train.loss"))
        app.until(lambda: not wait_for_second_click.isActive())
    app.settle()
    assert app.session.run is run
    app.press("Ctrl+T")
    app.until(lambda: app.session.run.iteration > run.iteration)
    app.press("Ctrl+T")
    app.until(lambda: not app.session.training)
    assert enlarged(app) == "train.loss"


def test_clicks_and_the_buttons_on_hover_reach_an_enlarged_panel(app):
    figure, window = app.find("step.loss"), app.window
    QTest.mouseMove(window.windowHandle(), figure.mapTo(window, figure.rect().center()))
    app.click("panel.enlarge")
    point = window.mapFromGlobal(figure.body.mapToGlobal(figure.body.position_of(9, 1)))
    QTest.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=point)
    assert (enlarged(app), app.stepper.t) == ("step.loss", 9)
    for _ in range(30):
        QTest.keyClick(window.windowHandle(), Qt.Key.Key_Tab)
        assert not window.panels.covers(window.focusWidget())
    app.click("panel.enlarge")
    assert not enlarged(app)


@pytest.mark.slow
def test_it_outlasts_a_rebuild_and_a_second_escape_leaves_presentation(app):
    app.double_click(app.find("step.gradient"), QPoint(3, 12))
    app.press("F5")
    assert enlarged(app) == "step.gradient"
    app.press("Esc")
    assert app.window.isFullScreen() and not enlarged(app)
    sizes = [each.fontInfo().pixelSize() for each in app.window.findChildren(QLabel) if each.isVisible()]
    assert min(sizes) >= 14 and app.find("step.gradient").body.x_axis.style["tickFont"].pixelSize() >= 14
    app.press("Esc")
    assert not app.window.isFullScreen()


@pytest.mark.slow
def test_a_lesson_enlarges_its_point_and_a_clicker_takes_it(app, tmp_path):
    (path := tmp_path / "large.toml").write_text(LESSON, encoding="utf-8")
    tutor = app.window.tutor

    def press(key):
        app.press(key)
        app.until(lambda: not tutor.busy)
        app.settle()

    tutor.open(path)
    app.until(lambda: tutor.lesson and not tutor.busy)
    text = app.find("lesson.text")
    assert enlarged(app) == "step.gradient"
    assert text.isVisible() and text.mapTo(app.window, QPoint()).x() > app.window.panels.width()
    press("Esc")
    press("Right")
    assert not enlarged(app)
    press("PgDown")
    assert tutor.asking and enlarged(app) == "step.cell"
    app.click("lesson.choice.0")
    assert not enlarged(app), "the task's control must be seen"
    press("PgDown")
    assert (tutor.index, app.stepper.row, enlarged(app)) == (1, 1, "step.cell")
    app.click("lesson.redo")
    app.until(lambda: not tutor.busy)
    press("PgDown")
    assert (
        "It is." in app.find("lesson.result").text() and "otherwise" not in app.find("lesson.result").text()
    )
    press("PgDown")
    assert (tutor.index, enlarged(app)) == (2, None)
    press("PgUp")
    assert tutor.index == 1


def test_a_lesson_can_enlarge_only_a_panel(tmp_path):
    (path := tmp_path / "large.toml").write_text(LESSON.replace("step.gradient", "sidebar"), encoding="utf-8")
    with pytest.raises(UserError, match="step 1: enlarge: This needs a point that is a panel"):
        load_lesson(path)
