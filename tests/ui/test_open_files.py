"""Whatever is being written, it replaces no file that the window has open."""

import pytest
from PySide6.QtWidgets import QMenu

from lstmgui.equations.cell_file import as_toml, example
from lstmgui.lessons.loading import builtin_lessons
from lstmgui.ui.panels.menu import add_exports
from tests.support import TEXT


def worksheet(app):
    app.trigger("worksheet")
    app.click("worksheet.save")


def picture(app):
    app.context.show("data")
    app.settle()
    menu = QMenu(app.window)
    add_exports(menu, app.find("data.vocabulary"), app.context)
    next(each for each in menu.actions() if "SVG" in each.text()).trigger()


def cell(app):
    app.trigger("write-cell")
    app.trigger("save-as")


def trace(app):
    app.trigger("export-trace")


def assert_refused(app, write, path):
    before = path.read_bytes()
    write(app)
    app.choose_file(path)
    assert f"{path.name} is open in this window" in app.answer("OK")
    assert path.read_bytes() == before


@pytest.mark.parametrize("write", [worksheet, picture, cell])
def test_the_open_text_is_not_replaced(app, tmp_path, write):
    (path := tmp_path / "heron.txt").write_text(TEXT)
    app.open_file(path)
    app.click("preview.ok")
    assert_refused(app, write, path)


def test_nor_is_a_text_of_an_open_folder_though_an_earlier_export_there_is(app, tmp_path):
    (path := tmp_path / "heron.txt").write_text(TEXT)
    app.window.opener.open_path(tmp_path)
    app.settle()
    app.click("preview.ok")
    assert_refused(app, trace, path)
    (earlier := tmp_path / "t.npz").touch()
    trace(app)
    app.choose_file(earlier)
    assert earlier.read_bytes()


def test_nor_is_the_open_cell_or_lesson(app, tmp_path):
    (path := tmp_path / "cell.toml").write_text(as_toml(example("coupled")))
    app.open_file(path)
    assert_refused(app, trace, path)
    (path := tmp_path / "lesson.toml").write_bytes(builtin_lessons()["02-rnn-step"].read_bytes())
    app.window.tutor.open(path)
    app.settle()
    assert_refused(app, cell, path)
