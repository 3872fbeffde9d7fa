"""The baselines are fair, and only all the held-out rows give a verdict."""

import math

import numpy as np
import pytest

from lstmgui.training.sample import take_sample
from tests.support import series_run


def scores_of(table, **reading):
    run = series_run(table, reading=reading)
    return run.dataset.one_step(run.model).scores


def table_of(**columns):
    rows = (",".join(map(str, row)) for row in zip(*columns.values(), strict=True))
    return "\n".join((",".join(columns), *rows)) + "\n"


def dates(unit, count, step=1):
    return np.datetime64("2001-01-01T00", "h").astype(f"M8[{unit}]") + step * np.arange(count)


def noise(count, seed=0):
    return np.random.default_rng(seed).normal(size=count).round(4)


@pytest.mark.parametrize(("rows", "delay"), [(100, 1), (100, 5), (600, 20)])
def test_the_linear_model_reads_the_networks_columns(rows, delay):
    wind = noise(rows)
    table = table_of(heat=(3 * np.roll(wind, delay) + 1).round(4), wind=wind, rain=noise(rows, 1))
    assert scores_of(table).linear > 2
    assert scores_of(table, inputs=("rain", "wind")).linear == pytest.approx(0, abs=1e-9)


def test_useless_columns_do_not_cost_the_linear_model_its_season():
    heat = (10 * np.resize(noise(12), 120) + noise(120, 1)).round(4)
    others = {name: noise(120, seed) for seed, name in enumerate("abc", 2)}
    others["steady"] = [0.1] * 110 + [0.2] * 10
    table = table_of(heat=heat, **others)
    assert scores_of(table, inputs=tuple(others)).linear < 1.25 * scores_of(table).linear


@pytest.mark.parametrize(
    ("times", "lag", "title"),
    [
        (dates("M", 60).astype("M8[D]"), 12, "a year ago"),
        ((dates("M", 60) + 1).astype("M8[D]") - 1, 12, "a year ago"),
        (dates("M", 60, 3).astype("M8[D]"), 4, "a year ago"),
        (dates("D", 200, 7), 52, "a year ago"),
        (dates("D", 1000), 7, "a week ago"),
        (dates("D", 1000), 364, "a year ago"),
        (np.busday_offset("2001-01-01", np.arange(100)), 5, "a week ago"),
        (dates("m", 100, 60), 24, "a day ago"),
        (dates("m", 500, 60), 168, "a week ago"),
    ],
)
def test_same_as_one_period_ago(times, lag, title):
    rows = len(times)
    heat = (np.resize(noise(lag), rows) + np.arange(rows) / 1000).round(4)
    scores = scores_of(table_of(date=times, heat=heat))
    assert (scores.period.title, scores.seasonal) == (title, pytest.approx(lag / 1000))
    assert scores.verdict("LSTM").endswith(f"“Same as {title}” does better.")


def test_a_skipped_date_does_not_shift_the_period():
    kept = np.arange(100) != 95
    scores = scores_of(table_of(date=dates("D", 100)[kept], heat=np.resize(noise(7), 100)[kept]))
    assert scores.seasonal == 0


@pytest.mark.parametrize("times", [{}, {"date": dates("Y", 50).astype("M8[D]")}, {"date": dates("D", 50, 7)}])
def test_no_period(times):
    scores = scores_of(table_of(**times, heat=noise(50)))
    assert scores.period is None and math.isnan(scores.seasonal)


def test_a_sample_gives_no_verdict():
    run = series_run(table_of(heat=noise(5010)))
    sample, whole = (take_sample(run, quick=quick).output.scores for quick in (True, False))
    assert (sample.rows, sample.beside_last_value, sample.beside_linear) == (1000, None, None)
    assert "no verdict" in sample.verdict("LSTM")
    assert whole.rows == 1002 and "last value" in whole.verdict("LSTM")
