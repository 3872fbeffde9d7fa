import numpy as np
import pytest

from lstmgui.data.writing import Writing
from lstmgui.errors import UserError
from lstmgui.lessons.facts import Facts
from lstmgui.lessons.formula import read_formula
from tests.lessons.test_folder import run_of
from tests.support import TABLE, assert_same_run, series_run, text_run

SMALL = "N = 3, T = 5, E = 4, H = 6"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.csv").write_text(TABLE)
    return tmp_path


@pytest.mark.parametrize("source", ["file = 'a.csv'", f"text = '''{TABLE}'''"], ids=["file", "text"])
def test_a_table_is_a_series(folder, source):
    run = run_of(folder, f"{source}, column = 'heat', inputs = ['wind'], {SMALL}, lr = 0.01, trained = 3")
    expected = series_run(iterations=3, reading={"inputs": ("wind",)}, **vars(run.settings))
    assert_same_run(run, expected)


def test_what_a_table_leaves_open_is_asked_in_the_lessons_terms(folder):
    with pytest.raises(UserError, match=r"step 1: .*Give column in run: heat, wind"):
        run_of(folder, "file = 'a.csv'")


def test_a_table_can_still_be_characters(folder):
    for source in ("file = 'a.csv', raw = true", f"text = '''{TABLE}''', tokenizer = 'char'"):
        assert "," in run_of(folder, f"{source}, {SMALL}").material.vocabulary.tokens


def test_the_measures_of_a_forecast_that_always_adds_the_mean_change():
    values = np.arange(50.0) + 3 * (np.arange(50) % 2)  # +4, −2, +4, …
    cells = [*map(str, values[:-1]), "NA"]
    rows = (
        f"{np.datetime64('2024-01-01') + np.timedelta64(k, 'D')},{cell}\n" for k, cell in enumerate(cells)
    )
    run = series_run("day,heat\n" + "".join(rows), predict="change")
    run.model.weights[run.model.network.weight_names["W_out"]][:] = 0
    drift, moves = (values[39] - values[0]) / 39, np.diff(values[39:49])
    expected = {
        "training_rows": 40,
        "held_out_rows": 9,
        "training_peak": 42,
        "held_out_peak": 50,
        "held_out_mean": values[40:49].mean(),
        "scale_mean": drift,
        "from_last_value": drift,
        "right_direction": 4 / 9,
        "bias": drift - moves.mean(),
        "rmse": np.sqrt(np.mean((drift - moves) ** 2)),
        "training_rmse": np.diff(values[:40]).std(),
        "last_value_rmse": np.sqrt(np.mean(moves**2)),
        "last_value_rmse(2)": 2,
        "rmse(2)": 2 * drift - 2,
        "linear_rmse(horizon)": 0,
    }
    facts = Facts(run, writing=Writing(horizon=4))
    assert {source: read_formula(source)(facts) for source in expected} == pytest.approx(expected, abs=1e-6)
    assert [read_formula(f"rmse({ahead})")(facts) for ahead in (0, 5)] == [None, None]


@pytest.mark.parametrize("source", ["rmse", "rmse(1)", "bias", "right_direction", "held_out_peak"])
def test_there_is_no_score_without_held_out_rows(source):
    assert {read_formula(source)(Facts(run)) for run in (series_run(valid_fraction=0), text_run())} == {None}
