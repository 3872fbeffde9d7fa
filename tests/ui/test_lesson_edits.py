"""Tasks in the cell editor."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.lessons.learner import Learner
from tests.ui.test_cell_editor import retype

MENDING, FAULTY_LINE = 5, 8


@pytest.fixture
def learner(app):
    learner = Learner(app)
    learner.open("11-bug", MENDING)
    return learner


def mend(learner, line):
    retype(learner.app, "cell.backward.lines", FAULTY_LINE, line)
    learner.wait()


@pytest.mark.slow
def test_the_learners_own_line_is_trained_and_checked(app, learner):
    mend(learner, "dc_prev = dc * i")
    assert learner.says("task") and app.session.document.unsaved
    mend(learner, "dc_prev = f * dc  # mine")
    assert learner.says("result") and not app.session.document.unsaved
    learner.click("lesson.next")
    assert "f * dc  # mine" in app.session.run.settings.cell.backward
    learner.click("step.check.run")
    assert learner.says("result").startswith("All agree")
    learner.click("lesson.back")
    assert "# mine" in app.find("cell.backward.lines").text
    learner.click("lesson.close")
    assert len(app.names()) == 1


def test_do_it_for_me_replaces_a_failed_try(app, learner):
    mend(learner, "dc_prev = (")
    learner.press("Ctrl+D")
    assert "dc_prev = dc * f" in app.find("cell.backward.lines").text and learner.says("result")
    learner.click("lesson.redo")
    assert "dc_prev = df * f" in app.find("cell.backward.lines").text and learner.says("task")
    learner.click("lesson.close")
    assert len(app.names()) == 1


def test_other_lines_are_the_learners_work_and_stay_open(app, learner):
    mend(learner, "dc_prev = dc * o")
    edited = app.session.document
    learner.click("lesson.redo")
    assert "dc_prev = df * f" in app.find("cell.backward.lines").text
    assert edited.owner == "user" and "dc * o" in edited.draft.definition.backward
    assert edited in app.context.documents.all


def test_keys_reach_an_enlarged_editor(app):
    """F, D, Space and the arrows all mean something else to the window."""
    learner = Learner(app)
    learner.open("09-building")
    app.activate()
    editor, window = app.find("cell.forward.lines"), app.window.windowHandle()
    assert app.window.panels.enlarged
    QTest.mouseClick(window, Qt.MouseButton.LeftButton, pos=app.window.rect().center())
    for key in (*"# fd", Qt.Key.Key_Left, "e", Qt.Key.Key_End, "s"):
        QTest.keyClick(window, key)
    assert editor.text.endswith("# feds") and app.window.panels.enlarged
