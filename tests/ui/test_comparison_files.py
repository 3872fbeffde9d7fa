"""A comparison and its file: what Save writes, what then counts as saved, and starting again."""

import pytest

from lstmgui.storage.comparison_file import load_comparison, save_comparison
from lstmgui.training.run import Run
from tests.support import TEXT, assert_same_run, series_run, text_run
from tests.ui.test_compare import train


def two_texts():
    return [text_run(iterations=2, H=5), text_run(TEXT[40:], iterations=2, H=7)]


def two_forecasters():
    return [series_run(iterations=2, valid_fraction=share) for share in (0.2, 0.4)]


def reopen(app, path, runs):
    save_comparison(path, runs, include_text=True)
    app.open_file(path)
    return app.context.comparison


@pytest.mark.parametrize("make", [two_texts, two_forecasters])
def test_start_again_keeps_each_reopened_runs_text_and_settings(app, tmp_path, make):
    runs = make()
    comparison = reopen(app, tmp_path / "c.lstms", runs)
    app.click("compare.clear")
    assert [run.iteration for run in comparison.runs] == [0, 0]
    train(app, 2)
    for again, run in zip(comparison.runs, runs, strict=True):
        assert_same_run(again, run)


def test_a_change_in_the_table_keeps_the_rest(app, tmp_path):
    comparison = reopen(app, tmp_path / "c.lstms", two_texts())
    app.type("compare.1.H", 9)
    for run, wanted in zip(comparison.runs, (text_run(H=5), text_run(TEXT[40:], H=9)), strict=True):
        assert_same_run(run, wanted)


def test_trained_runs_start_again_on_their_own_text_whatever_is_on_show(app):
    material = app.open_run(text_run()).run.material
    app.context.show("compare")
    train(app, 2)
    comparison, variants = app.context.comparison, app.context.comparison.variants
    app.open_run(text_run(TEXT[40:], H=9))
    app.click("compare.clear")
    app.answer("Discard")
    for run, settings in zip(comparison.runs, variants, strict=True):
        assert_same_run(run, Run.start(settings, material))


def test_save_in_compare_saves_the_comparison_and_then_asks_for_no_name(app, tmp_path):
    app.open_run(text_run())
    app.context.show("compare")
    train(app, 2)
    app.press("Ctrl+S")
    app.choose_file(tmp_path / "c.lstms")
    train(app, 1)
    app.press("Ctrl+S")
    assert app.dialog() is None
    assert [each.run.iteration for each in load_comparison(tmp_path / "c.lstms")] == [3, 3, 3]


@pytest.mark.slow
@pytest.mark.parametrize(("second_name", "unsaved"), [("c.lstms", True), ("other.lstms", False)])
def test_a_model_that_is_saved_over_is_unsaved_again(app, tmp_path, second_name, unsaved):
    mine = app.open_run(text_run())
    app.train(3)
    app.context.show("compare")
    app.settle()
    app.pick("compare.add", "typed.txt")
    app.save_as(tmp_path / "c.lstms")
    assert not mine.unsaved
    app.click("compare.remove.3")
    app.save_as(tmp_path / second_name)
    assert mine.unsaved == app.window.isWindowModified() == unsaved
