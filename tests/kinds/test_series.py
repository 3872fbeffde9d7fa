"""A forecaster is honest: the held-out rows and the future decide nothing."""

import hashlib
from dataclasses import replace

import numpy as np
import pytest

from lstmgui.data.dataset import TooShort
from lstmgui.data.tasks import task_source
from lstmgui.errors import UserError
from lstmgui.kinds.series.calendar import Calendar
from lstmgui.kinds.series.forecasts import continuation, error_by_horizon, forecasts_from
from lstmgui.kinds.series.methods import LastValue, Linear
from lstmgui.kinds.series.scores import Scores
from lstmgui.stepping.trace import record
from lstmgui.training.run import Run
from lstmgui.training.stopping import stopping_point
from lstmgui.training.timeline import Timeline
from tests.conftest import SHARED_DATA
from tests.support import TABLE, assert_same_run, default_run, series_run, trained

AIRLINE = SHARED_DATA / "airline-passengers.csv"
BOTH = {"inputs": ("wind",)}


def table_of(values):
    return "heat\n" + "".join(f"{value}\n" for value in values)


def with_defaults(table, column):
    material = series_run(table, reading={"column": column}).material
    run = default_run(material)
    return trained(run, stopping_point(run))


@pytest.mark.slow(unless={"settings": {"predict": "change", "lr_decay": 4.0, "dropout": 0.2}})
@pytest.mark.parametrize("settings", [{}, {"predict": "change", "lr_decay": 4.0, "dropout": 0.2}])
def test_the_held_out_rows_never_change_the_weights(settings):
    lines = TABLE.splitlines(True)
    wild = [f"{line[:10]},{1000 * k if k % 2 else ''},{-(k**3)}\n" for k, line in enumerate(lines[81:])]
    runs = [series_run(text, 45, BOTH, **settings) for text in (TABLE, "".join(lines[:81] + wild))]
    assert runs[0].held_out_now("loss") != runs[1].held_out_now("loss")
    assert runs[0].material.codec.inputs == runs[1].material.codec.inputs
    assert stopping_point(runs[0]) == stopping_point(runs[1])
    for name, W in runs[0].model.weights.items():
        assert W.tobytes() == runs[1].model.weights[name].tobytes()


def test_holding_out_another_share_needs_new_weights_and_new_scales():
    run = series_run()
    settings = replace(run.settings, valid_fraction=0.5)
    assert not settings.keeps_weights_of(run.settings)
    mean = Run.start(settings, run.material).material.codec.level.mean
    assert mean == pytest.approx(np.nanmean(run.material.corpus.values[:50, 0]))


def test_a_forecast_sees_nothing_of_its_own_row_or_later():
    run = series_run(iterations=5, reading=BOTH, predict="change")
    series, rows = run.material.corpus, np.array([85])  # the row before it is missing
    values = series.values.copy()
    values[85:] = 1000
    for method in (run.dataset.forecaster(run.model), run.dataset.linear, LastValue()):
        assert forecasts_from(method, series, rows) == forecasts_from(
            method, replace(series, values=values), rows
        )


def test_a_missing_value_reads_as_the_last_and_is_never_scored():
    run = series_run(predict="level", dtype="float64")
    dataset, heat = run.dataset, run.material.corpus.values[:, 0]
    assert (dataset.series.missing, dataset.held_out_targets) == (9, 18)
    batch = dataset.batch_from(np.array([5]))
    assert dataset.codec.unscaled(batch.xs[0, :, 0], 0) == pytest.approx(heat[[5, 6, 6, 8, 9]])
    assert batch.scored.tolist() == [[True, False, True, True, True]]
    assert dataset.labels(batch, "ts", 0)[0] == "2024-01-07"
    assert dataset.one_step(run.model).scores.rows == dataset.score(run.model).tokens == 18


def test_nothing_is_read_before_every_column_has_begun():
    dataset = series_run(table_of(["NA"] * 30 + [k * k % 7 for k in range(70)])).dataset
    assert min(dataset.chosen(position).min() for position in range(30)) == 31


@pytest.mark.parametrize("predict", ["level", "change"])
def test_scores_are_what_the_stepper_computes_in_the_tables_units(predict):
    run = series_run(iterations=5, predict=predict, dtype="float64")
    dataset, trace = run.dataset, record(run)
    rows = trace.batch["rows"][:, -1]
    shown = dataset.codec.unscaled(trace.steps["affine"][-1].y[:, 0], dataset.series.filled[rows, 0])
    assert dataset.one_step(run.model, rows + 1).network == pytest.approx(shown)
    rmse = dataset.one_step(run.model).scores.network
    assert rmse == pytest.approx(dataset.score(run.model).loss ** 0.5 * dataset.codec.scales[0].spread)


def test_the_linear_model_is_least_squares():
    values = np.random.default_rng(0).normal(size=300).cumsum()
    series = series_run(table_of(values)).material.corpus
    windows = np.column_stack((np.lib.stride_tricks.sliding_window_view(values[:-1], 24), np.ones(276)))
    weights = np.linalg.lstsq(windows[:216], values[24:240])[0]
    found = forecasts_from(Linear(series, 240), series, np.arange(240, 300))
    assert found[:, 0] == pytest.approx(windows[216:] @ weights)


def test_going_on_reads_each_forecast_back():
    run = series_run(iterations=5, predict="change", dtype="float64")
    method, series = run.dataset.forecaster(run.model), run.material.corpus
    found = continuation(method, run.material.codec, 3)
    longer = replace(series, values=np.vstack((series.values, found.values[:, None])))
    assert forecasts_from(method, longer, np.arange(100, 103))[:, 0] == pytest.approx(found.values)
    assert found.labels == ["2024-04-10", "2024-04-11", "2024-04-12"]


def test_the_error_grows_with_the_horizon():
    series = series_run(table_of(2.5 * np.arange(50))).material.corpus
    errors = error_by_horizon(LastValue(), series, np.arange(47, 50), 4)
    np.testing.assert_allclose(errors, [2.5, 5, 7.5, np.nan])


@pytest.mark.parametrize(
    ("dates", "following"),
    [
        ("1958 1959 1960", "1961 1962"),
        ("1960-07 1960-10 1961-01", "1961-04 1961-07"),
        ("2023-10-31 2023-11-30 2023-12-29", "2024-01-31 2024-02-29"),
        ("2023-11-15 2023-12-15 2024-01-15", "2024-02-15 2024-03-15"),
        ("2024-01-01 2024-01-08 2024-01-22 2024-01-29", "2024-02-05 2024-02-12"),
        (" ".join(f"2024-01-{day:02}" for day in (2, 3, 4, 5, 8, 9, 10, 11)), "2024-01-12 2024-01-15"),
        ("2024-01-01T22:30 2024-01-01T23:00 2024-01-01T23:30", "2024-01-02T00:00 2024-01-02T00:30"),
    ],
)
def test_the_next_dates(dates, following):
    labels = Calendar.of(np.array(dates.split(), "M8[ms]"), 0).following_labels(2)
    assert labels == [date.replace("T", " ") for date in following.split()]


@pytest.mark.parametrize(
    ("error", "rows", "words"),
    [(0.5, 99, "beats “same"), (0.5, 3, "may be chance"), (1.01, 99, "nothing more"), (2, 99, "100% higher")],
)
def test_the_verdict(error, rows, words):
    zeros = np.zeros(rows)
    forecasts = {"network": zeros + error, "last_value": zeros + 1, "linear": zeros + 0.1}
    verdict = Scores.of(zeros, forecasts, None, judged=True).verdict("LSTM")
    assert words in verdict
    assert verdict.endswith("A linear model does better.")


def test_the_defaults_cope_with_a_trend_and_a_hundred_rows():
    run = with_defaults(task_source("seasons", 8).data.decode(), "sales")
    scores = run.dataset.one_step(run.model).scores
    assert (run.material.codec.predicts, scores.beside_last_value) == ("change", "better")
    assert scores.network < scores.last_value / 2


def test_the_defaults_beat_the_last_value_on_a_cycle_whose_held_out_peak_is_the_highest():
    t, noise = np.arange(1500), np.random.default_rng(1).normal(size=1500)
    peaks = np.array([100, 130, 80, 110, 70, 120, 90, 100, 125, 95, 190, 170])[t // 130]
    cycle = peaks * np.sin(np.pi * t / 130) ** 2
    run = with_defaults(table_of(np.maximum(cycle + noise * (2 + np.sqrt(cycle)), 0).round(2)), "heat")
    scores = run.dataset.one_step(run.model).scores
    assert scores.network < scores.last_value


@pytest.mark.skipif(not AIRLINE.is_file(), reason="it needs the airline's passengers")
def test_the_defaults_nearly_halve_the_last_values_error_on_the_airlines_passengers():
    run = with_defaults(AIRLINE.read_text(), "Passengers")
    scores = run.dataset.one_step(run.model).scores
    assert scores.network < 0.55 * scores.last_value


def test_by_default_it_reads_change_and_level_and_scores_the_second_half():
    dataset = series_run(T=4, dtype="float64").dataset
    heat, training = dataset.series.values[9:15, 0], dataset.series.values[:80, 0]
    changes = np.diff(training[~np.isnan(training)])
    batch = dataset.batch_from(np.array([10]))
    scaled = (np.diff(heat) - changes.mean()) / changes.std()
    assert batch.xs[0, :, 0] == pytest.approx(scaled[:-1])
    assert batch.xs[0, :, 1] == pytest.approx((heat[1:-1] - np.nanmean(training)) / (6 * np.nanstd(training)))
    assert batch.ts[0, :, 0] == pytest.approx(scaled[1:])
    assert batch.scored.tolist() == [[False, False, True, True]]


@pytest.mark.parametrize(("task", "column"), [(("walk", 1000), "price"), (("seasons", 20), "sales")])
def test_the_level_is_left_out_where_it_wanders_and_says_nothing(task, column):
    run = series_run(task_source(*task).data.decode(), reading={"column": column})
    assert (run.material.codec.predicts, run.material.sizes) == ("change", {"D": 1})


def test_the_level_is_read_where_the_swings_grow_with_it():
    t = np.arange(120)
    assert series_run(table_of((50 + 3 * t) * (1 + 0.2 * np.sin(t)))).material.sizes == {"D": 2}


def test_every_stretch_has_a_target_to_score():
    dataset = series_run(table_of(["NA" if 20 < k < 40 else k * k % 7 for k in range(100)])).dataset
    assert all(dataset.batch(position).scored.any(axis=1).all() for position in range(30))


def test_blank_rows_at_the_end_change_nothing_that_is_learnt():
    to_come = "".join(f"2024-05-{day:02},,\n" for day in range(1, 31))
    runs = [series_run(table, 10) for table in (TABLE, TABLE + to_come)]
    assert runs[0].model.weights["affine.W"].tobytes() == runs[1].model.weights["affine.W"].tobytes()
    assert runs[0].dataset.one_step(runs[0].model).scores == runs[1].dataset.one_step(runs[1].model).scores


def test_neurons_reads_no_blank_row_at_the_end():
    to_come = "".join(f"2024-05-{day:02},,\n" for day in range(1, 31))
    runs = [series_run(table) for table in (TABLE, TABLE + to_come)]
    plain, longer = (run.material.kind.passages().from_corpus(run) for run in runs)
    assert longer.pieces == plain.pieces
    assert longer.features["value"].tolist() == plain.features["value"].tolist()


@pytest.mark.parametrize("predict", ["auto", "level", "change"])
def test_a_column_stays_above_zero_until_it_shows_that_it_can_go_below(predict):
    run = series_run(table_of([k % 3 for k in range(90)] + [-1] * 10), predict=predict)
    run.model.weights["affine.b"][:] = -50
    forecasts = run.dataset.one_step(run.model).network
    assert forecasts[:11].tolist() == [0] * 11
    assert (forecasts[11:] < 0).all()


def test_nothing_is_learnt_from_a_random_walk():
    run = with_defaults(task_source("walk", 1000).data.decode(), "price")
    assert "nothing more" in run.dataset.one_step(run.model).scores.verdict("LSTM")


@pytest.mark.parametrize("values", [[3.5] * 40, [0.1 * k for k in range(40)], [0] * 40, [1e90, -1e90] * 20])
def test_steady_and_extreme_columns_train(values):
    run = series_run(table_of(values), 10)
    assert np.isfinite(run.dataset.one_step(run.model).network).all()


def test_too_few_rows():
    with pytest.raises(TooShort) as short:
        series_run(table_of(range(15)), N=16, T=24)
    assert series_run(table_of(range(15)), 1, N=short.value.N, T=short.value.T).iteration == 1
    with pytest.raises(UserError, match="needs 8 rows"):
        series_run(table_of(range(6)))


def test_rewinding_is_exact():
    start = series_run(dropout=0.2)
    assert_same_run(Timeline((start,)).run_at(30), trained(trained(start, 11), 19))


def test_generated_series_keep_their_bytes():
    data = b"".join(task_source(*task).data for task in (("waves", 24), ("seasons", 20), ("walk", 1000)))
    assert hashlib.sha256(data).hexdigest()[:16] == "f1454e27743012d9"
