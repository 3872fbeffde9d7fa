"""Work stays safe when saving meets a rewind, a borrowed run or a missing text."""

from dataclasses import replace

from PySide6.QtWidgets import QFileDialog, QMessageBox

from lstmgui.locations import user_folder
from lstmgui.storage.model_file import load_model
from lstmgui.ui.files import autosaver
from tests.lessons.learner import Learner
from tests.support import TEXT, assert_same_run, text_run, trained


def go_to(app, iteration):
    app.session.go_to(iteration)
    app.settle()


def test_opening_the_file_that_the_question_saves_shows_what_was_saved(app, tmp_path):
    app.session.borrow(text_run(), "Borrowed")
    app.save_as(tmp_path / "run.lstm")
    go_to(app, 4)
    assert app.window.isWindowModified()
    app.trigger("open")
    app.choose_file(tmp_path / "run.lstm")
    app.answer("Save")
    app.until(lambda: app.session.set_aside is None)
    assert_same_run(app.session.run, text_run(iterations=4))


def test_a_lessons_model_that_was_saved_is_asked_about(app, tmp_path):
    app.session.borrow(text_run(), "A lesson", scratch=True)
    app.save_as(tmp_path / "run.lstm")
    go_to(app, 2)
    app.window.close()
    assert "A lesson" in app.answer("Cancel")


def test_a_lesson_begins_after_the_run_on_show_is_saved(app, tmp_path):
    app.session.borrow(text_run(), "Borrowed")
    go_to(app, 2)
    app.trigger("tour")
    app.until(lambda: app.dialog(QMessageBox))
    app.answer("Save")
    app.choose_file(tmp_path / "run.lstm")
    Learner(app).wait()
    assert app.window.tutor.on_scene and load_model(tmp_path / "run.lstm").run.iteration == 2


def test_training_added_to_a_borrowed_run_is_autosaved(app, monkeypatch):
    monkeypatch.setattr(autosaver, "AFTER_CHANGE_MILLISECONDS", 0)
    app.session.borrow(text_run(), "Borrowed")
    go_to(app, 2)

    def copies():
        return list(user_folder("autosave").glob("*/run.lstm"))

    app.until(copies)
    assert_same_run(load_model(copies()[0]).run, text_run(iterations=2))
    app.session.give_back()
    app.until(lambda: not copies())


def test_save_keeps_the_typed_text_that_the_question_is_about(app, tmp_path):
    app.open_run(text_run())
    app.session.own.include_text = False
    app.save_as(tmp_path / "run.lstm")
    app.window.close()
    assert "text that you typed" in app.answer("Save")
    app.dialog(QFileDialog).reject()
    app.trigger("save")
    assert not load_model(tmp_path / "run.lstm").includes_text  # the offer was not taken
    app.window.close()
    app.answer("Save")
    app.choose_file(tmp_path / "run.lstm")
    assert load_model(tmp_path / "run.lstm").includes_text


def test_finding_a_text_again_keeps_the_later_iterations_and_so_does_the_export(app, tmp_path):
    start = text_run()
    app.open_run(start)
    go_to(app, 9)
    go_to(app, 2)
    app.session.change_material(text_run(TEXT).material)
    assert app.session.document.ahead == 7 and not app.session.document.edited
    app.trigger("export-history")
    app.choose_file(tmp_path / "history.csv")
    assert len((tmp_path / "history.csv").read_text().splitlines()) == 1 + 9
    go_to(app, 6)
    assert_same_run(app.session.run, trained(start, 6))


def test_leaving_a_saved_runs_later_iterations_asks(app, tmp_path):
    app.open_run(text_run())
    go_to(app, 4)
    app.type("setting.lr", 0.02)
    go_to(app, 8)
    app.save_as(tmp_path / "run.lstm")
    go_to(app, 2)
    app.trigger("train")
    assert "up to iteration 8" in app.answer("Cancel") and not app.session.training


def test_no_held_out_score_is_shown_once_nothing_is_held_out(app):
    app.open_run(text_run())
    app.train(60)
    app.session.change_settings(replace(app.session.run.settings, valid_fraction=0))
    app.train(5)
    assert "held-out" not in app.find("train.numbers").text()
