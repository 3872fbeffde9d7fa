"""The Train workspace and the settings, through their widgets."""

import math
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QMessageBox

from lstmgui.data.material import Material
from lstmgui.data.metric import unigram_loss
from lstmgui.data.tasks import task_source
from lstmgui.kinds.text.dataset import streams_of
from lstmgui.nn.network import WHOLE, Ref
from lstmgui.storage.model_file import load_model, save_model
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.plot import Plot
from tests.support import TEXT, assert_same_run, default_run, read_as_text, text_run, trained
from tests.ui.driver import is_drawn


def wait_for_pause(app):
    app.until(lambda: not app.session.training)
    app.settle()


def rewind_to(app, iteration):
    plot = app.find("train.loss").findChild(Plot)
    app.click_once(plot, iteration, 1)


def test_training_in_the_window_is_the_engines_and_the_plots_hold_its_history(app):
    start = text_run()
    app.open_run(start)
    app.train(120)
    run, loss, norms = (
        app.session.run,
        *(app.find(f"train.{name}").findChild(Plot) for name in ("loss", "norms")),
    )
    assert_same_run(run, trained(start, 120))
    np.testing.assert_array_equal(loss.data["training"][1], run.state.history["loss"])
    np.testing.assert_array_equal(loss.data["held-out"][1], run.state.held_out["loss"])
    np.testing.assert_array_equal(norms.data["all"][1], run.state.history["norm"])
    assert loss.rules == {
        "uniform": math.log(len(run.material.vocabulary)),
        "unigram": unigram_loss(run.dataset.targets()),
    }
    assert norms.rules == {"clip": 5}
    gates = app.find("train.gates").findChildren(Plot)
    assert [plot.data["shares"][1].sum() for plot in gates] == pytest.approx([1] * 4)
    assert all(is_drawn(plot) for plot in (loss, norms, *gates))
    app.choose("train.measure", "perplexity")
    np.testing.assert_allclose(loss.data["training"][1], np.exp(run.state.history["loss"]))
    assert app.window.isWindowModified()


@pytest.mark.slow
def test_epochs_are_counted_in_iterations(app):
    app.open_run(text_run())
    app.context.show("train")
    app.choose("train.unit", "epochs")
    app.type("train.count", 2)
    app.click("train.run")
    wait_for_pause(app)
    assert app.session.run.iteration == 2 * app.session.run.iterations_per_epoch


def test_pause_anywhere_and_step_shows_that_very_model(app):
    start = text_run()
    app.open_run(start)
    app.press("Ctrl+T")
    app.until(lambda: app.session.run.iteration)
    assert app.stepper.trace is None
    app.press("Right")
    wait_for_pause(app)
    assert app.context.workspace == "step" and app.stepper.trace.run is app.session.run
    assert_same_run(app.session.run, trained(start, app.session.run.iteration))


def test_a_click_on_the_curve_rewinds_exactly_across_a_change_of_rate(app):
    start = text_run()
    app.open_run(start)
    app.train(30)
    app.type("setting.lr", "3e-3")
    app.train(30)
    slower = trained(start, 30).with_settings(replace(start.settings, lr=0.003))
    rewind_to(app, 12)
    assert_same_run(app.session.run, trained(start, 11))
    rewind_to(app, 45)
    assert_same_run(app.session.run, trained(slower, 14))
    app.click("train.latest")
    assert_same_run(app.session.run, trained(slower, 30))
    rewind_to(app, 12)
    app.press("Ctrl+T")
    assert "discards the training up to iteration 60" in app.answer("Cancel")
    assert not app.session.training and app.session.document.ahead == 49


@pytest.mark.slow
def test_changing_the_rate_while_training_goes_on_and_can_be_replayed(app):
    start = text_run()
    app.open_run(start)
    app.press("Ctrl+T")
    app.until(lambda: app.session.run.iteration)
    app.type("setting.lr", 0.002)
    app.until(lambda: app.session.run.settings.lr == 0.002 and app.session.training)
    app.press("Ctrl+T")
    wait_for_pause(app)
    ((when, settings),) = app.session.document.timeline.changes
    assert_same_run(
        app.session.run,
        trained(trained(start, when).with_settings(settings), app.session.run.iteration - when),
    )


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["norm", "loss"])
def test_a_breakpoint_opens_the_iteration_that_did_it_before_its_update(app, kind):
    start = text_run(iterations=60)
    values = trained(start, 80).state.history[kind][60:]
    limit = round(float(np.sort(values)[-3:-1].mean()), 6)
    first, second = 60 + np.flatnonzero(values > limit)
    app.open_run(start)
    app.context.show("train")
    app.click("train.breakpoints")
    app.type(f"train.break.{kind}.value", limit)
    app.click(f"train.break.{kind}")
    for expected in (first, second):  # Train goes on past the breakpoint that it stopped at
        app.press("Ctrl+T")
        wait_for_pause(app)
        assert_same_run(app.session.run, trained(start, expected - 60))
        assert app.context.workspace == "step" and getattr(app.stepper.trace, kind) > limit
        assert not app.stepper.cursor.has(Ref(WHOLE, "W_new"))


@pytest.mark.slow
def test_a_breakpoint_at_an_iteration(app):
    app.open_run(text_run())
    app.context.show("train")
    app.click("train.breakpoints")
    app.type("train.break.iteration.value", 17)
    app.click("train.break.iteration")
    app.train(100)
    assert app.session.run.iteration == 16 and app.find("step.iteration").text() == "Iteration 17"


@pytest.mark.slow
def test_an_overflow_pauses_on_the_last_good_weights_and_says_what_to_try(app):
    app.open_run(text_run(cell="rnn", lr=0.3, clip=0, T=300, H=256))
    app.train(3000)
    assert "lower learning rate" in app.answer("OK")
    assert app.session.run.iteration < 3000 and math.isfinite(app.stepper.trace.loss)
    assert all(np.isfinite(W).all() for W in app.session.run.model.weights.values())
    for tool in ("plots", "sums", "flow", "inspector"):
        app.stepper.pick(tool=tool)
        app.press("End")
        app.window.grab()


def test_shapes_and_the_weight_count_follow_as_you_type(app):
    run = text_run(iterations=5)
    app.open_run(run)
    app.type("setting.H", 50, enter=False)
    V = len(run.material.vocabulary)
    assert f"{V * 4 + 4 * 200 + 50 * 200 + 200 + 50 * V + V:,} weights" in app.find("setting.totals").text()
    assert ">200<" in app.find("setting.shapes.table").text() and app.session.run is run


@pytest.mark.slow(unless={"setting": "N", "value": 2})
@pytest.mark.parametrize(("setting", "value"), [("N", 2), ("T", 7), ("lr", 0.5), ("clip", 0)])
def test_some_settings_keep_the_weights(app, setting, value):
    run = text_run(iterations=5)
    app.open_run(run)
    app.type(f"setting.{setting}", value)
    assert getattr(app.session.run.settings, setting) == value and app.session.run.model is run.model
    assert app.stepper.trace.batch.xs.shape == (app.session.run.settings.N, app.session.run.settings.T)
    app.press("Right")
    assert app.stepper.cursor.moment.t == 0  # Enter gave the keys back


@pytest.mark.slow
def test_new_weights_wait_for_apply_and_leave_the_trained_model_open(app):
    first = app.open_run(text_run())
    app.train(5)
    run = app.session.run
    app.type("setting.H", 8)
    assert app.session.run is run
    app.click("setting.apply")
    assert (app.session.run.iteration, app.session.run.model.sizes["H"]) == (0, 8)
    assert first in app.documents.all and first.run is run
    app.choose("setting.cell", "gru")  # nothing to lose now
    assert app.session.run.model.cell.name == "gru" and not app.dialog(QMessageBox)


def test_sizes_that_do_not_fit_get_an_offer_and_change_nothing(app):
    run = text_run(iterations=5)
    app.open_run(run)
    app.type("setting.N", 900)
    assert "too few" in app.find("setting.problem").text() and app.session.run is run
    app.click("setting.apply")
    settings = app.session.run.settings
    assert settings.N > 3 and len(streams_of(run)[0]) > settings.N * settings.T


@pytest.mark.slow
def test_a_task_is_shown_by_its_accuracy_and_its_answers(app):
    app.train(1)
    corpus = read_as_text(task_source("recall", 3))
    app.open_run(default_run(Material.of(corpus)))
    app.train(120)
    assert app.find("train.measure").value() == "accuracy"
    answers = app.find("train.samples").body.toPlainText()
    assert answers.count("✓") == 4 and "✗" not in answers


@pytest.mark.slow
def test_a_large_models_process_ends_at_the_pause_and_starts_again(app):
    start = text_run(H=400)
    app.open_run(start)
    app.session.train()
    app.until(lambda: app.session.run.iteration)
    app.context.show("train")
    app.session.pause()
    assert "Pausing" in app.find("train.state").text()
    wait_for_pause(app)
    assert app.context.trainer.idle_process is None
    app.train(2)
    assert_same_run(app.session.run, trained(start, app.session.run.iteration))


def test_imported_weights_are_not_replaced_by_a_click_on_a_size(app):
    app.open_run(text_run())
    run, app.session.document.saving.iteration = app.session.run, None  # as an import leaves it
    app.type("setting.H", 7)
    assert app.session.run is run and app.find("setting.apply").isVisible()


@pytest.mark.slow
def test_a_change_that_waits_is_not_shown_as_if_training_used_it(app):
    app.open_run(text_run())
    app.train(20)
    app.type("setting.H", 7)
    app.train(30)
    assert app.find("setting.H").value() == app.session.run.settings.H == 6
    assert not app.find("setting.apply").isVisible()


@pytest.mark.slow
def test_a_breakpoint_on_the_very_next_iteration_stops_once(app):
    app.open_run(text_run())
    app.session.set_breakpoints(app.session.document.stops.breakpoints, 1)
    app.train(5)
    assert (app.session.run.iteration, app.context.workspace) == (0, "step")
    app.train(5)
    assert app.session.run.iteration == 5


@pytest.mark.slow
def test_scores_on_the_old_text_are_not_shown_as_the_new_ones(app, tmp_path):
    app.open_run(text_run())
    app.train(60)
    assert "held-out" in app.find("train.numbers").text()
    app.session.change_material(text_run(TEXT + TEXT[::-1]).material)
    app.settle()
    assert app.find("train.numbers").text() == "" and "perplexity" not in app.find("toolbar.status").text()
    app.train(3)
    run = app.session.run
    assert run.recent("loss") == run.state.history["loss"][-3:].mean()
    save_model(tmp_path / "run.lstm", run, include_text=True)
    assert load_model(tmp_path / "run.lstm").run.recent("loss") == run.recent("loss")


@pytest.mark.slow
def test_choices_outlast_a_change_of_theme_and_the_keys_outlast_a_click(app):
    app.open_run(text_run())
    app.train(7)
    app.choose("train.measure", "perplexity")
    app.trigger("theme.dark")
    assert (app.find("train.count").value(), app.find("train.measure").value()) == (7, "perplexity")
    app.activate()
    app.find("train.run").setFocus()
    app.click("train.run")
    wait_for_pause(app)
    app.press("Right")
    assert app.context.workspace == "step"


@pytest.mark.slow
def test_training_with_the_settings_hidden_says_nothing_of_them(app):
    app.trigger("sidebar")
    app.trigger("theme.dark")
    app.train(2)
    assert app.window.statusBar().currentMessage() == ""


@pytest.mark.slow
def test_a_rate_typed_after_a_rewind_is_used_when_training_goes_on(app):
    app.open_run(text_run())
    app.train(6)
    app.go_to(3)
    app.type("setting.lr", 0.05)
    app.click("train.run")
    assert "discards the training" in app.answer("Go on from here")
    app.until(lambda: not app.session.training)
    start = text_run(iterations=3)
    assert_same_run(app.session.run, trained(start.with_settings(replace(start.settings, lr=0.05)), 6))


def test_a_held_out_value_from_an_earlier_iteration_says_so(app):
    app.open_run(text_run(iterations=47))
    app.context.show("train")
    app.settle()
    last = int(app.session.run.state.held_out["iteration"][-1])
    assert last < 47 and f"held-out sample (iteration {last})" in rich.plain(
        app.find("train.numbers").text()
    ).replace("\xa0", " ")
