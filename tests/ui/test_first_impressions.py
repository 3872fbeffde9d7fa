"""What a newcomer sees on first opening each workspace."""

import numpy as np
import pytest

from lstmgui.analysis.overfitting import overfitting_since
from lstmgui.data.settings import Settings
from tests.support import text_run

RANDOM = "".join(np.random.default_rng(0).choice(list("abcdefgh"), 400))


def speak(app, language):
    app.window.appearance.set_language(language)
    app.settle()


def test_the_starter_follows_the_language_until_it_is_touched(launch):
    app = launch("ja")
    assert app.names() == ["tales-kana.txt"]
    app.context.show("generate")
    speak(app, "en")
    assert (app.names(), app.context.workspace) == (["tales-en.txt"], "generate")
    app.type("setting.lr", 0.3)
    touched = app.session.document
    speak(app, "ja")
    assert app.documents.all == [touched] and not app.dialog()


def test_the_starters_small_sizes_do_not_go_on_to_the_next_text(app):
    speak(app, "ja")
    app.type("setting.T", 9)
    app.trigger("builtin.stories-en")
    assert app.session.run.settings == Settings(T=9)


def update_rule(run):
    return run.settings.optimizer, run.settings.lr


def test_new_weights_do_not_inherit_the_starters_gentle_rate(app):
    assert update_rule(app.session.run) == ("sgd", 0.05)
    app.trigger("show.compare")
    assert [update_rule(run) for run in app.context.comparison.runs] == [("adam", 0.01)] * 3
    app.trigger("reset")
    assert (app.session.run.iteration, update_rule(app.session.run)) == (0, ("adam", 0.01))


def test_new_weights_keep_a_rate_that_was_chosen(app):
    app.type("setting.lr", 0.3)
    app.trigger("reset")
    assert (app.session.run.iteration, update_rule(app.session.run)) == (0, ("sgd", 0.3))


@pytest.mark.slow
def test_train_says_when_a_run_overfits_and_goes_back_to_its_best(app):
    app.open_run(text_run(RANDOM, H=32, N=8, valid_fraction=0.25))
    app.train(20)
    assert not app.find("train.overfitting").isVisible()
    app.train(580)
    best, held_out = overfitting_since(app.session.run), app.session.run.state.held_out
    assert best.iteration == held_out["iteration"][held_out["loss"].argmin()]
    words = app.find("train.overfitting")
    assert words.isVisible() and f"since iteration {best.iteration} " in words.text()
    app.click("train.best")
    assert (app.session.run.iteration, app.session.document.latest.iteration) == (best.iteration, 600)
    assert words.isVisible() and not app.find("train.best").isVisible()


def test_an_rnn_has_a_hidden_state_where_others_have_gates(app):
    app.context.show("train")
    for cell, title in (("rnn", "Hidden state"), ("gru", "Gate values")):
        app.open_run(text_run(cell=cell))
        assert app.find("train.gates").title.text() == title


def test_neurons_opens_on_what_the_unit_in_step_tracks(app):
    unit = app.stepper.unit
    app.context.show("neurons")
    app.settle()
    table = app.find("neurons.ranking.table")
    assert (app.find("neurons.feature").value(), app.find("neurons.unit").value()) == ("quotes", unit)
    assert table.text(0, 0) == f"▸ {unit}" and float(table.text(0, 1)[1:]) > 0.5

    app.open_run(text_run(iterations=50))  # here nobody has picked a unit
    assert table.text(0, 0) == f"▸ {app.stepper.unit}"
    app.choose("neurons.feature", "brackets")
    app.type("neurons.unit", 0)
    app.click("neurons.another")
    assert (app.find("neurons.feature").value(), app.stepper.unit) == ("brackets", 0)


@pytest.mark.slow
def test_compare_counts_weights_and_explains_its_first_gradients(app):
    app.context.show("compare")
    app.settle()
    for index, run in enumerate(app.context.comparison.runs):
        count = sum(W.size for W in run.model.weights.values())
        assert app.find(f"compare.weights.{index}").text() == f"{count:,}"
    curves, why = app.find("compare.distance").body.data, app.find("compare.why")
    assert curves["run.1"][1][0] < curves["run.0"][1][0]
    assert why.isVisible() and why.text().startswith("LSTM's gradient fades") and "50%" in why.text()
    app.pick("compare.set-up", "Forget bias")
    assert not why.isVisible()
    speak(app, "ja")
    assert "忘却バイアス 3" in app.names()


def test_the_sidebar_folds_what_is_rare_and_remembers_what_was_opened(app, launch):
    shown = ("setting.shapes.table", "setting.seed", "setting.forget_bias")
    assert not any(app.find(name).isVisible() for name in shown)
    app.open_run(text_run(forget_bias=3.0))
    assert [app.find(name).isVisible() for name in shown] == [False, False, True]
    app.click("setting.totals")
    app.click("setting.more")
    later = launch()
    assert all(later.find(name).isVisible() for name in shown)
