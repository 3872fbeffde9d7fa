"""Every run is a document: switching replaces nothing, and closing is the only thing that asks."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QFileDialog

from lstmgui.storage.model_file import load_model, save_model
from lstmgui.training.run import Breakpoints
from tests.lessons.learner import Learner
from tests.support import TEXT, assert_same_run, text_run, trained


@pytest.fixture
def app(app):
    app.context.show("data")
    return app


@pytest.fixture
def heron(app, tmp_path):
    """The text of an open model with two unsaved iterations."""
    (path := tmp_path / "heron.txt").write_text(TEXT)
    app.open_file(path)
    app.click("preview.ok")
    app.go_to(2)
    return path


def test_opening_replaces_nothing_and_each_model_keeps_its_place(app, heron, tmp_path):
    mine = app.session.run
    app.session.set_breakpoints(Breakpoints(loss=9.0))
    app.stepper.pick(row=3)
    save_model(tmp_path / "a&b.lstm", text_run(iterations=1), True)
    app.open_file(tmp_path / "a&b.lstm")
    assert app.dialog() is None and app.names() == ["heron.txt", "a&b.lstm"]  # the starter has gone quietly
    assert app.find("documents.current").text() == "a&&b.lstm   +1 ●" and app.window.isWindowModified()
    assert (app.context.workspace, app.stepper.row, app.session.document.stops.has_breakpoints) == (
        "step",
        0,
        False,
    )

    app.pick("documents.current", "heron.txt ●")
    assert app.session.run is mine and app.window.windowTitle().startswith("heron.txt")
    assert (app.context.workspace, app.stepper.row, app.session.document.stops.has_breakpoints) == (
        "data",
        3,
        True,
    )
    app.open_file(tmp_path / "a&b.lstm")
    assert app.names() == ["heron.txt", "a&b.lstm"] and app.session.run.iteration == 1
    app.press("Ctrl+Tab")
    assert app.session.run is mine


def test_closing_one_model_asks_by_name(app, heron, tmp_path):
    mine = app.session.run
    app.press("Ctrl+W")
    assert "“heron.txt” has reached iteration 2" in app.answer("Cancel")
    app.pick("documents.current", "Close")
    app.answer("Save")
    app.dialog(QFileDialog).reject()
    assert app.session.run is mine
    app.press("Ctrl+W")
    app.answer()
    app.choose_file(tmp_path / "mine.lstm")
    assert_same_run(load_model(tmp_path / "mine.lstm").run, mine)
    assert app.names() == ["tales-en.txt"] and not app.window.isWindowModified()


def test_quitting_goes_through_every_unsaved_model_and_cancel_keeps_all(app, heron):
    app.trigger("reset")
    app.go_to(5)
    app.close()
    assert "Also not saved: heron.txt (2)." in app.answer("Discard")
    assert "iteration 5" in app.answer("Cancel")
    assert [each.run.iteration for each in app.documents.all] == [2, 5]
    app.close()
    app.answer("Discard all")
    app.until(lambda: not app.window.isVisible())


def test_untrained_tries_do_not_pile_up_and_typed_text_goes_with_them(app):
    app.open_run(text_run())
    for H in (7, 8):
        app.type("setting.H", H)
    assert app.names() == ["typed.txt"] and app.session.run.settings.H == 8 and app.session.document.unsaved
    app.go_to(1)
    app.trigger("reset")
    assert app.dialog() is None and [each.run.iteration for each in app.documents.all] == [1, 0]


def test_reopening_a_file_keeps_the_training_that_it_lacks(app, heron, tmp_path):
    app.save_as(tmp_path / "run.lstm")
    app.go_to(4)
    app.open_file(tmp_path / "run.lstm")
    assert [each.run.iteration for each in app.documents.all] == [4, 2]


@pytest.mark.slow
def test_switching_pauses_training_and_keeps_all_of_it(app):
    first = app.open_run(text_run())
    app.session.train()
    app.until(lambda: first.run.iteration)
    app.trigger("builtin.stories-ja")
    app.until(lambda: not app.context.trainer.trainings)
    assert app.session.run.iteration == 0
    assert_same_run(first.run, text_run(iterations=first.run.iteration))


def test_save_keeps_both_when_the_file_has_changed(app, heron, tmp_path):
    path, theirs = tmp_path / "run.lstm", text_run(iterations=9)
    app.save_as(path)
    save_model(path, theirs, True)
    app.go_to(3)
    app.trigger("save")
    assert "run.lstm has been changed" in app.answer()
    assert_same_run(load_model(path).run, theirs)
    assert load_model(tmp_path / "run-2.lstm").run.iteration == 3 and app.names() == ["run-2.lstm"]

    save_model(tmp_path / "run-2.lstm", theirs, True)
    app.trigger("save")
    app.answer("Replace it")
    assert load_model(tmp_path / "run-2.lstm").run.iteration == 3


def test_closing_notices_that_the_saved_file_has_gone(app, heron, tmp_path):
    app.save_as(tmp_path / "run.lstm")
    (tmp_path / "run.lstm").unlink()
    app.close()
    app.answer()
    assert load_model(tmp_path / "run.lstm").run.iteration == 2


@pytest.mark.slow
@pytest.mark.parametrize("way_out", ["Ctrl+L", "lesson.close", "lesson.next"])
def test_a_lessons_model_stays_open_only_if_trained_beyond_the_lesson(app, way_out):
    learner, own = Learner(app), app.session.document
    for further in (0, 3):
        learner.open("12-overfitting", 1)
        learner.click("lesson.do")
        assert not app.window.isWindowModified()
        app.go_to(reached := app.session.run.iteration + further)
        if way_out == "lesson.next":
            learner.tutor.index = len(learner.tutor.lesson.steps) - 1
        (learner.press if way_out == "Ctrl+L" else learner.click)(way_out)
        assert app.dialog() is None and app.session.document is own
        assert [each.run.iteration for each in app.documents.all[1:]] == [reached] * bool(further)
    assert "Lesson's model" in app.window.statusBar().currentMessage()


def test_keeping_the_weights_for_another_text_leaves_the_file_with_the_typed_one(app, tmp_path):
    app.open_run(text_run(iterations=2))
    app.save_as(tmp_path / "typed.lstm")
    (tmp_path / "other.txt").write_text(TEXT[::-1])
    app.open_file(tmp_path / "other.txt")
    app.choose("preview.model", "keep")
    app.click("preview.ok")
    app.press("Ctrl+S")
    app.choose_file(tmp_path / "typed.lstm")
    assert "Choose another name" in app.answer("OK") and app.session.document.unsaved
    assert load_model(tmp_path / "typed.lstm").run.material.corpus.source.data == TEXT.encode()


@pytest.mark.parametrize("when", ["before saving", "after saving"])
def test_a_text_that_was_edited_on_disk_goes_into_the_model(app, heron, tmp_path, when):
    if when == "after saving":
        app.save_as(tmp_path / "run.lstm")
    heron.write_text("Something else.")
    if when == "after saving":
        app.close()
        assert "is in no file" in app.answer()
        app.choose_file(tmp_path / "run.lstm")
    else:
        app.save_as(tmp_path / "run.lstm")
        assert "heron.txt has been changed" in app.answer()
    assert load_model(tmp_path / "run.lstm").run.material.corpus.source.data == TEXT.encode()


def test_a_changed_text_can_be_left_out_and_is_not_asked_about_again(app, heron, tmp_path):
    heron.unlink()
    app.save_as(tmp_path / "run.lstm")
    app.answer("Save without it")
    app.close()
    assert not app.window.isVisible() and not load_model(tmp_path / "run.lstm").includes_text


def test_the_next_launch_offers_the_files_that_were_open(app, launch, tmp_path):
    for k in (1, 2):
        save_model(tmp_path / f"{k}.lstm", text_run(iterations=k), True)
        app.open_file(tmp_path / f"{k}.lstm")
    app.close()
    again = launch()
    again.window.welcome(None)
    again.click("reopen.all")
    assert again.names() == ["1.lstm", "2.lstm"] and not again.find("reopen.all").isVisible()


def test_save_keeps_the_typed_text_that_the_question_is_about(app, tmp_path):
    app.open_run(text_run())
    app.session.document.saving.include_text = False
    app.save_as(tmp_path / "run.lstm")
    app.window.close()
    assert "is in no file" in app.answer("Save")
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
    app.go_to(9)
    app.go_to(2)
    app.session.change_material(text_run(TEXT).material)
    assert app.session.document.ahead == 7 and not app.session.document.saving.edited
    app.trigger("export-history")
    app.choose_file(tmp_path / "history.csv")
    assert len((tmp_path / "history.csv").read_text().splitlines()) == 1 + 9
    app.go_to(6)
    assert_same_run(app.session.run, trained(start, 6))


def test_leaving_a_saved_runs_later_iterations_asks(app, tmp_path):
    app.open_run(text_run())
    app.go_to(4)
    app.type("setting.lr", 0.02)
    app.go_to(8)
    app.save_as(tmp_path / "run.lstm")
    app.go_to(2)
    app.trigger("train")
    assert "up to iteration 8" in app.answer("Cancel") and not app.session.training


@pytest.mark.slow
def test_no_held_out_score_is_shown_once_nothing_is_held_out(app):
    app.open_run(text_run())
    app.train(60)
    app.session.change_settings(replace(app.session.run.settings, valid_fraction=0))
    app.train(5)
    assert "held-out" not in app.find("train.numbers").text()
