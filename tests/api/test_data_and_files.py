import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lstmgui
from tests.support import NAMES, PAIRS, TABLE, TEXT

QUICK = {"N": 3, "H": 4, "iterations": 3}


@pytest.fixture
def frame():
    Path("heat.csv").write_text(TABLE)
    return pd.read_csv(io.StringIO(TABLE), parse_dates=["day"])


@pytest.mark.parametrize("form", ["frame", "indexed", "series", "unnamed", "periods"])
def test_a_frame_or_a_series_trains_as_its_file_does(frame, form):
    heat = frame.set_index("day")["heat"]
    data, options = {
        "frame": (frame, {"column": "heat"}),
        "indexed": (frame.set_index("day"), {"column": "heat"}),
        "series": (heat, {}),
        "unnamed": (heat.rename(None).rename_axis(None), {}),
        "periods": (heat.to_period("D"), {}),
    }[form]
    run = lstmgui.train(data, **options, **QUICK)
    expected = lstmgui.train("heat.csv", column="heat", **QUICK)
    np.testing.assert_equal(run.weights, expected.weights)
    for key in ("values", "dates"):
        assert run.generate(input=data)[key] == expected.generate()[key]
    assert run.evaluate(data)["rmse"] == expected.evaluate("heat.csv")["rmse"]


@pytest.mark.parametrize("wrap", [pd.Series, pd.DataFrame])
def test_bare_numbers_keep_every_value_and_gap(wrap):
    values = [1.125 + k for k in range(60)]
    values[7] = None
    assert lstmgui.describe(wrap(values))["head"][:60] == pytest.approx(values)


def test_frames_of_text():
    names = lstmgui.train(pd.Series(NAMES), lines=True, **QUICK)
    assert len(names.generate(count=2)["lines"]) == 2 and "," not in names.vocabulary
    pairs = pd.DataFrame([line.split("\t") for line in PAIRS.splitlines()], columns=["word", "back"])
    assert lstmgui.describe(pairs, question_column="word", answer_column="back")["pairs"] == len(pairs)


def test_data_that_no_file_holds_is_saved_with_the_model(frame, run):
    lstmgui.train(frame, column="heat", **QUICK).save("frame.lstm")
    Path("text.txt").write_text("edited since")
    run.save("text.lstm")
    Path("heat.csv").unlink()
    assert lstmgui.load("frame.lstm").train(iterations=1)["iterations"] == 4
    assert lstmgui.load("text.lstm").train(iterations=1)["iterations"] == 8


def test_a_model_without_its_text_generates_and_can_be_given_it(run):
    run.save("m.lstm")
    Path("away").mkdir()
    Path("text.txt").rename("away/text.txt")
    bare = lstmgui.load("m.lstm")
    assert bare.generate(seed=1) == run.generate(seed=1)
    with pytest.raises(lstmgui.UserError, match="came without its text"):
        bare.train()
    bare.train("away/text.txt", iterations=2)
    found = lstmgui.load("m.lstm", "away/text.txt")
    found.train(iterations=2)
    np.testing.assert_equal(bare.weights, found.weights)


def test_save_replaces_only_its_own_file(run):
    run.save("m.lstm")
    run.save("copy.lstm")
    run.train(iterations=1)
    run.save("m.lstm")
    other = lstmgui.load("m.lstm")
    other.train(iterations=1)
    other.save("./m.lstm")
    Path("notes").write_text("mine")
    for saver, name in ((run, "m.lstm"), (other, "copy.lstm"), (run, "notes")):
        before = Path(name).read_bytes()
        with pytest.raises(lstmgui.UserError, match="force=True"):
            saver.save(name)
        assert Path(name).read_bytes() == before
        saver.save(name, force=True)
        assert lstmgui.load(name).iteration == saver.iteration
    with pytest.raises(lstmgui.UserError, match="overwrite the input"):
        run.save("text.txt", force=True)


def test_a_file_written_by_training_is_the_runs_own():
    run = lstmgui.train("text.txt", output="m.lstm", **QUICK)
    assert lstmgui.load("m.lstm").iteration == 3
    run.train(iterations=1)
    run.save("m.lstm")


def test_save_keeps_the_only_copy_of_a_text(run):
    run.save("m.lstm", include_text=True)
    Path("text.txt").write_text(TEXT[::-1], "utf-8")
    run.train("text.txt", iterations=1)
    with pytest.raises(lstmgui.UserError, match="only copy"):
        run.save("m.lstm")
