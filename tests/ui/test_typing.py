"""What a person types is still there when they come back to it."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lstmgui.equations.cell_file import as_toml, example
from lstmgui.locations import user_folder
from tests.lessons.learner import Learner
from tests.support import TEXT
from tests.ui.test_cell_editor import BACKWARD, FORWARD, retype

WEIGHTS = "cell.parts.weights"


def type_more(app, words):
    app.trigger("type-text")
    app.find("typing.text").appendPlainText(words)


def escape(app):
    QTest.keyClick(app.dialog(), Qt.Key.Key_Escape)
    app.settle()


def go_on(app, button="preview.ok"):
    app.click("typing.ok")
    app.click(button)


def waiting_text(app):
    app.trigger("type-text")
    text = app.find("typing.text").toPlainText()
    escape(app)
    return text


@pytest.mark.parametrize("leave", [escape, lambda app: go_on(app, "preview.cancel")])
def test_an_edit_of_a_typed_text_waits_in_the_dialog(app, leave):
    type_more(app, "one two")
    go_on(app)
    type_more(app, "three")
    leave(app)
    assert waiting_text(app) == waiting_text(app) == "one two\nthree"
    app.trigger("type-text")
    go_on(app)
    assert app.session.run.material.corpus.source.data == b"one two\nthree"
    assert app.names() == ["typed.txt"]


@pytest.mark.slow
def test_an_unopened_text_outlasts_the_window_and_replaces_no_other_text(launch):
    first = launch()
    type_more(first, "one two")
    first.window.close_without_asking()

    app = launch()
    QApplication.clipboard().setText(TEXT)
    app.trigger("paste-text")
    app.click("preview.ok")
    app.trigger("type-text")
    go_on(app)
    texts = [each.run.material.corpus.source.data for each in app.documents.all if each.unsaved]
    assert texts == [TEXT.encode(), b"one two"]
    app.documents.show(app.documents.all[0])
    assert waiting_text(app) == TEXT


def test_an_unopened_text_stays_in_the_window_if_the_disk_will_not_take_it(app, qtbot):
    user_folder("typed.json").mkdir()
    type_more(app, "one two")
    with qtbot.waitSignal(app.session.notice) as notice:
        escape(app)
    assert "could not be kept" in notice.args[0]
    assert waiting_text(app) == "one two"


def press_undo(app):
    """Through the window, wherever the keys are."""
    app.activate()
    QTest.keyClick(app.window.windowHandle(), Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    app.settle()


@pytest.mark.slow
def test_comments_outlast_a_theme_a_saved_model_a_crash_and_a_save(launch, tmp_path):
    (path := tmp_path / "c.toml").write_text("# By a reader.\n" + as_toml(example("coupled")))
    app = launch()
    app.open_file(path)
    app.find(WEIGHTS).write_line("# three gates")
    app.type("cell.parts.states", "h, c  # two")
    app.trigger("theme.dark")
    app.click("cell.use")
    app.save_as(tmp_path / "m.lstm")
    assert app.session.document.unsaved
    app.window.close_without_asking()

    app = launch()
    app.window.welcome(None)
    app.answer("Recover")
    app.trigger("write-cell")
    app.save_as(tmp_path / "d.toml")
    assert (tmp_path / "d.toml").read_text().startswith("# By a reader.\n")

    app = launch()
    app.open_file(tmp_path / "d.toml")
    assert app.find(WEIGHTS).text.endswith("b = 3H\n# three gates")
    assert app.find("cell.parts.states").text() == "h, c  # two" and not app.session.document.unsaved


@pytest.mark.parametrize("then", [(), ("zoom-in",), ("present", "theme.dark", "language.ja")])
@pytest.mark.parametrize("button", ["cell.backward.derive", "cell.backward.clear"])
def test_undo_brings_back_replaced_lines(app, button, then):
    app.trigger("write-cell")
    retype(app, BACKWARD, 1, "dh = mine")
    mine = app.find(BACKWARD).text
    app.click(button)
    for action in then:
        app.trigger(action)
    assert "mine" not in app.find(BACKWARD).text
    press_undo(app)
    assert app.find(BACKWARD).text == app.session.document.draft.definition.backward == mine


@pytest.mark.parametrize("keys", [["PgDown"], ["PgDown", "PgDown", "PgUp"]])
def test_undo_brings_back_a_try_that_the_lesson_replaced(app, keys):
    learner = Learner(app)
    learner.open("09-building")
    retype(app, FORWARD, 1, "a = mine")
    mine = app.find(FORWARD).text
    app.find(FORWARD).clearFocus()
    for key in keys:
        learner.press(key)
    assert "mine" not in app.find(FORWARD).text
    press_undo(app)
    assert app.find(FORWARD).text == mine
