"""A series in each workspace: dates on the time axis, and values in the table's units."""

import csv

import numpy as np
import pytest

from lstmgui.kinds.series.forecasts import continuation, error_by_horizon, forecasts_from
from lstmgui.kinds.series.methods import LastValue, Recurrent
from lstmgui.stepping.notation import amount
from lstmgui.storage.model_file import load_model, save_model
from lstmgui.ui.neurons.probe import Probe
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.plot import Plot
from tests.support import TABLE, series_run
from tests.ui.driver import is_drawn
from tests.ui.layout_faults import faults


def plot_of(app, name):
    return app.find(name).findChild(Plot)


def show(app, workspace):
    app.context.show(workspace)
    app.settle()


@pytest.mark.parametrize("predict", ["level", "change"])
def test_the_strip_has_dates_and_the_tables_units(app, predict):
    app.open_run(run := series_run(iterations=5, predict=predict))
    app.press("End")
    series, rows = run.material.corpus, app.stepper.trace.batch["rows"][0]
    heading, *lines = app.find("step.network").body.numbers()
    shown = dict(zip(heading, zip(*lines, strict=True), strict=True))
    assert list(shown["date"]) == series.labels(rows)
    assert list(shown["input"]) == [amount(value, 3) for value in series.filled[rows, 0]]
    # The last step has read T rows from a zero state, as a forecast does.
    expected = forecasts_from(run.dataset.forecaster(run.model), series, rows[-1:] + 1)[0, 0]
    assert shown["forecast"][-1] == pytest.approx(expected, rel=1e-5)
    assert plot_of(app, "step.loss").numbers()[1][1] == series.labels(rows)[0]


def test_data_shows_a_stretch_as_the_network_gets_it(app):
    app.open_run(run := series_run(reading={"inputs": ("wind",)}))
    show(app, "data")
    app.click("data.next")
    app.type("data.row", 2)
    batch = run.dataset.batch(1)
    heading, *lines = app.find("data.rows.table").numbers()
    assert heading[3:] == ["xs: Δheat", "xs: wind", "xs: heat", "ts"]
    np.testing.assert_array_equal([line[3:6] for line in lines], batch.xs[2])
    assert [line[1] for line in lines] == run.material.corpus.labels(batch["rows"][2])


def test_train_draws_the_forecast_and_never_gives_a_score_alone(app):
    app.open_run(series_run())
    app.train(30)
    run = app.session.run
    found, plot = run.dataset.one_step(run.model), plot_of(app, "train.forecast")
    np.testing.assert_array_equal(plot.data["network"][1], found.network)
    np.testing.assert_array_equal(
        plot_of(app, "train.close_up").data["last_value"][1], found.last_value[-30:]
    )
    said, scores = rich.plain(app.find("train.forecast.scores").text()), found.scores
    assert all(amount(each) in said for each in (scores.network, scores.last_value, scores.linear))
    assert scores.verdict("LSTM") in said and is_drawn(plot)
    # The baselines' lines are on the held-out curve's scale.
    level, held_out = plot_of(app, "train.loss").rules["last_value"], run.dataset.score(run.model).loss
    assert level / held_out == pytest.approx((scores.last_value / scores.network) ** 2, rel=1e-4)


@pytest.mark.slow
def test_generate_continues_the_series_and_exports_it_with_dates(app, tmp_path):
    app.open_run(run := series_run(iterations=20))
    app.press("Ctrl+G")
    app.type("generate.horizon", 4)
    expected = continuation(Recurrent(run.model, run.material.codec, run.settings.T), run.material.codec, 4)
    np.testing.assert_array_equal(plot_of(app, "generate.forecast").data["network"][1], expected.values)
    errors = error_by_horizon(LastValue(), run.material.corpus, run.dataset.held_out_rows()[:-3], 4)
    np.testing.assert_allclose(plot_of(app, "generate.errors").data["last_value"][1], errors)
    app.click("generate.export")
    app.choose_file(tmp_path / "ahead.csv")
    with (tmp_path / "ahead.csv").open(encoding="utf-8-sig") as file:
        assert [row[0] for row in csv.reader(file) if row[-1] == "future"] == expected.labels

    save_model(tmp_path / "bare.lstm", run, include_text=False)
    app.open_run(load_model(tmp_path / "bare.lstm").run)
    np.testing.assert_array_equal(plot_of(app, "generate.forecast").data["network"][1], expected.values)
    for workspace in ("data", "train", "neurons", "compare"):
        show(app, workspace)


def test_generate_goes_on_from_another_table(app, tmp_path):
    app.open_run(run := series_run(iterations=20))
    app.press("Ctrl+G")
    own = plot_of(app, "generate.forecast").data["network"][1]
    newer = "day,heat\n" + "".join(f"{day:02}/05/2024,{day * day % 11}\n" for day in range(1, 11))
    (tmp_path / "newer.csv").write_text(newer)
    app.click("generate.input")
    app.choose_file(tmp_path / "newer.csv")
    app.answer()  # the day comes first
    recent = np.array([[[day * day % 11] for day in range(5, 11)]], float)
    shown = plot_of(app, "generate.forecast").data["network"][1]
    assert shown[0] == run.dataset.forecaster(run.model)(recent)[0]
    assert "newer.csv" in app.find("generate.forecast").title.text() and app.session.run is run

    for name in ("ahead.csv", "newer.csv"):
        app.click("generate.export")
        app.choose_file(tmp_path / name)
    assert "being continued" in app.answer("OK")
    assert (tmp_path / "newer.csv").read_text() == newer
    with (tmp_path / "ahead.csv").open(encoding="utf-8-sig") as file:
        _, *rows = csv.reader(file)
    assert rows[0][0] == "2024-05-11"
    assert [float(value) for _, value in rows] == pytest.approx(shown)

    app.click("generate.input.forget")
    np.testing.assert_array_equal(plot_of(app, "generate.forecast").data["network"][1], own)


def test_neurons_shows_the_state_that_each_forecast_is_made_from(app):
    show(app, "neurons")
    app.open_run(run := series_run(iterations=20, predict="level"))
    probe, weights = app.context.shared(Probe), run.model.weights
    rows = probe.activity.passage.ids
    y = (probe.signals["h"] @ weights["affine.W"] + weights["affine.b"])[:, 0]
    expected = forecasts_from(run.dataset.forecaster(run.model), run.material.corpus, rows + 1)[:, 0]
    np.testing.assert_allclose(run.material.codec.unscaled(y, 0), expected, rtol=1e-5)
    shown = plot_of(app, "neurons.trace").data["values"][1]
    np.testing.assert_array_equal(shown, probe.signals[probe.signal][:, probe.unit])
    app.trigger("builtin.stories-en")
    assert app.find("neurons.text").isVisible() and probe.activity.passage.windows is None


@pytest.mark.slow
def test_every_workspace_fits_and_a_columns_name_stays_text(launch):
    app = launch("ja")
    app.open_run(series_run(TABLE.replace("heat", "<i>h"), 12, {"column": "<i>h"}))
    for workspace in ("data", "step", "train", "generate", "neurons"):
        show(app, workspace)
        assert faults(app.window) == []
    assert plot_of(app, "neurons.series").y_axis.label.toPlainText().strip() == "<i>h"
    show(app, "compare")
    assert app.context.comparison.run_set.count == 300
    app.context.comparison.train(5)
    app.until(lambda: not app.context.comparison.running)
    app.settle()
    assert "RMSE" in app.find("compare.sample.2").toPlainText()
