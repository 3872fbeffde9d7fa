import csv
from dataclasses import replace

import numpy as np
import psutil
import pytest
from PySide6.QtWidgets import QMessageBox

from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.data.tasks import task_source
from lstmgui.stepping.flow import by_distance
from lstmgui.stepping.trace import record
from lstmgui.training.run import Run
from lstmgui.ui.state.document import Document
from tests.support import assert_same_run, pair_run, read_as_text, text_run, trained
from tests.ui.driver import is_drawn


@pytest.fixture
def comparison(app):
    app.context.show("compare")
    app.open_run(text_run(iterations=3))
    return app.context.comparison


def compare(app, material, variants):
    app.context.comparison.compare([Document.of(Run.start(each, material), "compare") for each in variants])
    app.settle()


def train(app, iterations):
    app.type("compare.count", iterations)
    app.click("compare.train")
    app.until(lambda: not app.context.comparison.running)
    app.settle()


def save_own_model(app, path):
    app.context.show("data")
    app.save_as(path)
    app.context.show("compare")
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
        times, shares = distance.data[f"run.{index}"]
        sizes = by_distance(record(run), "cell.0")
        assert times.tolist() == [-4, -3, -2, -1, 0]
        np.testing.assert_array_equal(shares, sizes[::-1] / sizes[0])
        assert len(app.find(f"compare.sample.{index}").toPlainText()) > 50
    assert is_drawn(loss) and is_drawn(distance)
    assert not app.find("compare.accuracy").isVisible()

    app.click("compare.open.2")
    assert (app.context.workspace, app.stepper.trace.run) == ("step", comparison.runs[2])
    app.click("documents.back")
    assert app.session.run is own
    assert_same_run(own, before)


@pytest.mark.slow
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
    app.pick("compare.add", "With new weights")
    app.pick("compare.add", "With new weights")
    assert [run.settings.T for run in comparison.runs] == [5, 7, 7, 7]
    assert not app.find("compare.add").isEnabled()


@pytest.mark.slow
def test_trained_runs_are_discarded_only_on_a_yes(app, comparison):
    train(app, 5)
    runs = comparison.runs
    app.choose("compare.0.cell", "gru")
    assert "(RNN; LSTM; GRU) have reached iteration 5" in app.answer("Cancel")
    assert app.find("compare.0.cell").value() == "rnn"
    app.choose("compare.vary", "lr")
    app.type("compare.1.lr", 0.5)
    app.answer("Cancel")
    assert app.find("compare.1.lr").value() == 0.01 and not app.dialog()
    app.open_run(text_run("another text altogether\n" * 20, cell="rnn"))
    assert comparison.runs == runs
    app.pick("compare.set-up", "Forget bias")
    app.answer("Discard")
    assert [(run.settings.cell, run.settings.forget_bias, run.iteration) for run in comparison.runs] == [
        ("lstm", bias, 0) for bias in (0, 1, 3)
    ]
    assert comparison.runs[0].material is app.session.run.material


@pytest.mark.slow
def test_an_overflow_stops_one_run_alone(app, comparison):
    run = app.session.run
    compare(app, run.material, [replace(run.settings, lr=1e30), run.settings])
    for total in (10, 20):
        train(app, 10)
        assert [each.iteration for each in comparison.runs] == [0, total]
    assert "Overflowed" in app.find("compare.status.0").text()


@pytest.mark.slow
def test_the_runs_outlive_their_process_and_the_widgets(app, comparison):
    comparison.train(None)
    app.until(lambda: comparison.runs[0].iteration)
    app.window.appearance.set_language("ja")
    psutil.Process(app.context.trainer.trainings[0].process.pid).kill()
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


@pytest.mark.slow
def test_the_forget_bias_decides_recall_at_distance_20(app, comparison):
    corpus = read_as_text(task_source("recall", 20))
    base = Material.of(corpus).defaults(Settings())
    compare(app, Material.of(corpus), [replace(base, cell="rnn"), base, replace(base, forget_bias=3.0)])
    train(app, 200)
    accuracy = app.find("compare.accuracy").body
    rnn, plain, biased = (accuracy.data[f"held-out.{index}"][1][-1] for index in range(3))
    # Guessing gets 1 in 8. With a bias of 0 the LSTM may have begun to learn, but is far from done.
    assert rnn < 0.25 and plain < 0.5 and biased > 0.95
    assert is_drawn(accuracy)
    assert app.find("compare.sample.2").toPlainText().count("✓") == 4
    assert "✗" in app.find("compare.sample.0").toPlainText()


@pytest.mark.slow
def test_the_default_answer_keeps_trained_runs_open(app, comparison):
    train(app, 5)
    app.click("compare.clear")
    app.answer()
    assert [each.run.iteration for each in app.documents.all] == [3, 5, 5, 5, 0, 0, 0]
    assert app.names()[1:] == ["RNN", "LSTM", "GRU", "RNN (2)", "LSTM (2)", "GRU (2)"]


@pytest.mark.slow
def test_training_added_in_the_stepper_is_the_compared_runs_own(app, comparison):
    train(app, 5)
    app.click("compare.open.0")
    app.train(4)
    app.click("documents.back")
    assert app.dialog() is None and app.context.workspace == "compare"
    assert [run.iteration for run in comparison.runs] == [9, 5, 5]
    assert app.find("compare.loss").body.data["training.0"][0][-1] == 9


@pytest.mark.slow
def test_open_models_join_whatever_their_text_and_leave_unharmed(app, comparison):
    mine = app.session.document
    other = app.open_run(text_run("another text altogether\n" * 20, iterations=2))
    app.pick("compare.add", "typed.txt")
    assert comparison.labels[-1] == "typed.txt" and "texts differ" in app.find("compare.summary").text()
    app.pick("compare.set-up", "Open models")
    assert comparison.documents == (mine, other) and app.documents.all == [mine, other]
    train(app, 4)
    assert_same_run(mine.run, text_run(iterations=7))
    app.pick("compare.set-up", "RNN")
    assert app.dialog() is None and app.documents.all[:2] == [mine, other] and other.run.iteration == 6


@pytest.mark.slow
def test_a_comparison_is_saved_on_closing_and_reopens_with_its_curves(app, comparison, launch, tmp_path):
    save_own_model(app, tmp_path / "own.lstm")
    train(app, 30)
    runs = comparison.runs
    app.close()
    assert "runs in Compare" in app.answer()
    app.choose_file(tmp_path / "night")
    app.until(lambda: not app.window.isVisible())

    app = launch()
    app.open_file(tmp_path / "night.lstms")
    assert app.context.comparison.labels == ["RNN", "LSTM", "GRU"] and not app.window.isWindowModified()
    assert is_drawn(app.find("compare.loss").body) and len(app.find("compare.sample.0").toPlainText()) > 50
    train(app, 5)
    for run, old in zip(app.context.comparison.runs, runs, strict=True):
        assert_same_run(run, trained(old, 5))
    (tmp_path / "cut.lstms").write_bytes((tmp_path / "night.lstms").read_bytes()[:-40])
    app.open_file(tmp_path / "cut.lstms")
    assert "cut.lstms is damaged" in app.answer("OK")


@pytest.mark.slow
def test_the_history_that_is_exported_is_that_of_the_runs_on_show(app, comparison, tmp_path):
    train(app, 4)
    save_own_model(app, tmp_path / "=own.lstm")
    app.pick("compare.add", "=own")
    app.trigger("export-history")
    app.choose_file(tmp_path / "history.csv")
    rows = list(csv.DictReader((tmp_path / "history.csv").read_text().splitlines()))
    for name, run in zip(["RNN", "LSTM", "GRU", "'=own.lstm"], comparison.runs, strict=True):
        assert [float(row["loss"]) for row in rows if row["run"] == name] == run.state.history[
            "loss"
        ].tolist()


def test_a_shortened_name_keeps_what_sets_its_run_apart(app, comparison):
    run = pair_run(attention=False)
    changes = [{"H": 7}, {"layers": 2}, {"lr": 0.1, "peeky": True}, {"clip": 1.0}]
    compare(app, run.material, [replace(run.settings, **each) for each in changes])
    for label, said in zip(comparison.labels, ("H=7", "2 layers", "Peeky", "Clip at 1"), strict=True):
        assert said in label and label.endswith("…")
    assert "Learning rate 0.1" in comparison.labels[2]
    offered = app.find("compare.vary")
    assert offered.findText("Dropout") >= 0 > offered.findText("Stateful")


def test_a_run_without_the_chosen_layer_shows_its_top_one_on_the_same_side(app, comparison):
    run = pair_run()
    compare(app, run.material, [run.settings, replace(run.settings, layers=2)])
    app.choose("compare.layer", "decoder.cell.1")
    plot = app.find("compare.distance").body
    assert len(plot.data["run.0"][0]) == len(plot.data["run.1"][0])
    assert plot.x_axis.labelText == "time (the loss is at 0)"
