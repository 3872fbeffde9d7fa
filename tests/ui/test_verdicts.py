"""The window gives a verdict only from all the held-out rows."""

import numpy as np
import pytest

from lstmgui.stepping.notation import amount
from lstmgui.ui.kinds.series import sample_card
from lstmgui.ui.widgets import rich
from tests.support import series_run, text_run


@pytest.fixture
def long_series(app):
    """1,100 rows are held out, more than a sample has."""
    days = np.datetime64("2001-01-01") + np.arange(5500).astype("m8[D]")
    values = np.random.default_rng(0).normal(size=5500)
    app.open_run(series_run("date,heat\n" + "".join(map("{},{:.3f}\n".format, days, values))))


def assert_says_it_of_all_rows(said, run):
    scores = run.dataset.one_step(run.model).scores
    assert "RMSE on 1,100 held-out rows" in said
    assert scores.verdict(run.model.cell.title) in said
    assert amount(scores.network) in said and amount(scores.seasonal) in said


@pytest.mark.slow
def test_train_scores_all_rows_even_when_they_are_too_many_to_draw(app, long_series, monkeypatch):
    monkeypatch.setattr(sample_card, "MOST_DRAWN", 1050)
    app.context.show("train")
    scores = app.find("train.forecast.scores")
    app.session.train()
    app.until(lambda: "a sample of 1,000" in scores.text())
    assert "same as the last value" not in scores.text()
    app.session.pause()
    app.until(lambda: not app.session.training)
    app.settle()
    assert_says_it_of_all_rows(rich.plain(scores.text()), app.session.run)


@pytest.mark.slow
def test_compare_gives_its_verdicts_once_training_stops(app, long_series):
    comparison = app.context.comparison
    app.context.show("compare")
    app.settle()
    comparison.run_set.count = 0
    app.click("compare.train")
    app.until(lambda: "a sample of 1,000" in app.find("compare.sample.0").toPlainText())
    assert "same as the last value" not in app.find("compare.sample.0").toPlainText()
    app.click("compare.train")
    app.until(lambda: not comparison.running)
    app.settle()
    for index, run in enumerate(comparison.runs):
        assert_says_it_of_all_rows(app.find(f"compare.sample.{index}").toPlainText(), run)


def test_holding_out_more_of_a_text_needs_new_weights(app):
    app.open_run(text_run(iterations=5, valid_fraction=0.2))
    app.type("setting.valid_fraction", 0.1)
    assert (app.session.run.settings.valid_fraction, app.session.run.iteration) == (0.1, 5)
    app.type("setting.valid_fraction", 0.5)
    assert app.session.run.settings.valid_fraction == 0.1
    app.click("setting.apply")
    assert (app.session.run.settings.valid_fraction, app.session.run.iteration) == (0.5, 0)
