from dataclasses import replace

import numpy as np
import psutil
import pytest
from PySide6.QtWidgets import QMessageBox

from lstmgui.errors import UserError
from lstmgui.stepping.flow import by_distance
from lstmgui.stepping.trace import record
from lstmgui.text.corpus import read_corpus
from lstmgui.text.tasks import task_source
from lstmgui.training.material import Material
from lstmgui.training.presets import task_settings
from lstmgui.training.run import Run
from lstmgui.training.settings import Settings
from lstmgui.ui.compare.comparison import Comparison
from tests.support import assert_same_run, text_run, trained
from tests.ui.driver import is_drawn


@pytest.fixture
def comparison(app):
    app.context.show("compare")
    app.open_run(text_run(iterations=3))
    return app.context.shared(Comparison)


def train(app, iterations):
    app.type("compare.count", iterations)
    app.click("compare.train")
    app.until(lambda: not app.context.shared(Comparison).running)
    app.settle()


def test_runs_train_together_as_each_would_alone_and_open_in_the_stepper(app, comparison):
    own, before = app.session.run, app.session.run.copy()
    assert comparison.labels == ["RNN", "LSTM", "GRU"]
    train(app, 30)
    loss, distance = app.find("compare.loss").body, app.find("compare.distance").body
    for index, run in enumerate(comparison.runs):
        assert_same_run(run, trained(Run.start(run.settings, own.material), 30))
        np.testing.assert_array_equal(loss.data[f"training.{index}"][1], run.state.history["loss"])
        np.testing.assert_array_equal(loss.data[f"held-out.{index}"][1], run.state.held_out["loss"])
        np.testing.assert_array_equal(distance.data[f"run.{index}"][1], by_distance(record(run)))
        assert len(app.find(f"compare.sample.{index}").toPlainText()) > 50
    assert is_drawn(loss) and is_drawn(distance)
    assert not app.find("compare.accuracy").isVisible()

    app.click("compare.open.2")
    assert (app.context.workspace, app.stepper.trace.run) == ("step", comparison.runs[2])
    app.click("borrowed.back")
    assert app.session.run is own
    assert_same_run(own, before)


def test_any_setting_can_differ_and_other_batches_are_pointed_out(app, comparison):
    app.click("compare.share.cell")
    assert comparison.labels == ["Run 1", "Run 2", "Run 3"]
    app.click("compare.remove.2")
    assert "Same batches" in app.find("compare.summary").text()
    app.choose("compare.vary", "T")
    app.type("compare.1.T", 9)
    assert comparison.labels == ["T=5", "T=9"]
    assert "batches differ" in app.find("compare.summary").text()
    app.type("compare.1.T", 1000)
    assert "too few" in app.find("compare.problem").text()
    assert not app.find("compare.train").isEnabled()
    app.type("compare.1.T", 7)
    app.click("compare.add")
    app.click("compare.add")
    assert [run.settings.T for run in comparison.runs] == [5, 7, 7, 7]
    assert not app.find("compare.add").isEnabled()


def test_trained_runs_are_discarded_only_on_a_yes(app, comparison):
    train(app, 5)
    runs = comparison.runs
    app.choose("compare.0.cell", "gru")
    assert "5 iterations" in app.answer("Cancel")
    assert app.find("compare.0.cell").value() == "rnn"
    app.choose("compare.vary", "lr")
    app.type("compare.1.lr", 0.5)
    app.answer("Cancel")
    assert app.find("compare.1.lr").value() == 0.01 and not app.dialog()
    app.open_run(text_run("another text altogether\n" * 20, cell="rnn"))
    assert comparison.runs is runs
    app.click("compare.set-up.forget-bias")
    app.answer("Discard them")
    assert [(run.settings.cell, run.settings.forget_bias, run.iteration) for run in comparison.runs] == [
        ("lstm", bias, 0) for bias in (0, 1, 3)
    ]
    assert comparison.runs[0].material is app.session.run.material


def test_a_lesson_borrows_the_workspace_and_an_overflow_stops_one_run_alone(app, comparison):
    train(app, 5)
    own, run = comparison.runs, app.session.run
    comparison.set_aside()
    with pytest.raises(UserError, match="two to four"):
        comparison.set_up(run.material, [run.settings])
    comparison.set_up(run.material, [replace(run.settings, lr=1e30), run.settings])
    for total in (10, 20):
        train(app, 10)
        assert [each.iteration for each in comparison.runs] == [0, total]
    assert "Overflowed" in app.find("compare.status.0").text()
    comparison.train(None)
    comparison.give_back()
    assert comparison.runs is own and comparison.at_risk and not comparison.running


def test_the_runs_outlive_their_process_and_the_widgets(app, comparison):
    comparison.train(None)
    app.until(lambda: comparison.runs[0].iteration)
    app.window.appearance.set_language("ja")
    psutil.Process(comparison.trainer.process.pid).kill()
    app.until(lambda: app.dialog(QMessageBox))
    app.dialog(QMessageBox).accept()
    reached = comparison.runs[0].iteration
    train(app, 3)
    assert [run.iteration for run in comparison.runs] == [reached + 3] * 3


def test_without_the_text_it_says_what_to_do(app, comparison):
    run = text_run()
    app.open_run(replace(run, material=replace(run.material, corpus=None)))
    assert "Open that text" in app.find("compare.problem").text()
    assert not app.find("compare.train").isEnabled()


def test_the_forget_bias_decides_recall_at_distance_20(app, comparison):
    corpus = read_corpus(task_source("recall", 20))
    base = task_settings(corpus, Settings())
    comparison.set_up(Material.of(corpus), [replace(base, cell="rnn"), base, replace(base, forget_bias=3.0)])
    train(app, 200)
    accuracy = app.find("compare.accuracy").body
    rnn, plain, biased = (accuracy.data[f"held-out.{index}"][1][-1] for index in range(3))
    # Guessing gets 1 in 8. With a bias of 0 the LSTM may have begun to learn, but is far from done.
    assert rnn < 0.25 and plain < 0.5 and biased > 0.95
    assert is_drawn(accuracy)
    assert app.find("compare.sample.2").toPlainText().count("✓") == 4
    assert "✗" in app.find("compare.sample.0").toPlainText()


def test_closing_asks_before_it_discards_trained_runs(app, comparison):
    train(app, 5)
    app.window.close()
    assert "runs in Compare" in app.answer("Cancel")
    assert app.window.isVisible() and comparison.runs[0].iteration == 5
    app.window.close()
    app.answer("Discard")
    assert "text that you typed" in app.answer("Discard")
    app.until(lambda: not app.window.isVisible())


@pytest.mark.parametrize("leave", ["back", "another", "lesson", "reset", "preset", "close"])
def test_training_added_to_an_opened_run_is_asked_about(app, comparison, leave):
    app.train(2)
    samples = app.session.samples
    comparison.open_in_stepper(0)
    app.train(4)
    added = app.session.run
    {
        "back": lambda: app.click("borrowed.back"),
        "another": lambda: comparison.open_in_stepper(1),
        "lesson": lambda: app.trigger("tour"),
        "reset": lambda: app.trigger("reset"),
        "preset": lambda: app.trigger("preset.by-hand"),
        "close": app.window.close,
    }[leave]()
    app.until(lambda: app.dialog(QMessageBox))
    assert "From Compare: RNN" in app.answer("Cancel") and "From Compare: RNN" in app.window.windowTitle()
    assert app.session.run is added
    app.click("borrowed.back")
    app.answer("Discard")
    assert app.session.run.iteration == 5 and app.session.samples == samples
