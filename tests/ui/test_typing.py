"""What a person types is still there when they come back to it."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lstmgui.locations import user_folder
from tests.support import TEXT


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
