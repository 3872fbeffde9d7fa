"""The commands on a table's column."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from lstmgui.storage.model_file import load_model
from tests.support import TABLE, TEXT_FIXTURES, assert_same_run

SMALL = "heat.csv --column heat --inputs wind -N 3 -T 5 -H 6"


@pytest.fixture
def forecaster(cli):
    Path("heat.csv").write_text(TABLE)
    return cli(f"train {SMALL} -o f.lstm --iterations 20 --json").json


def rows_of(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(
    ("name", "column", "head"),
    [
        ("plain", "temperature", [8.0, 9.2, 10.3]),
        ("german", "Temperatur", [8.0, 9.2, 10.3]),
        ("weather-office", "平均気温(℃)", [8.0, 9.2, 10.3]),
        ("newest-first", "Close", [8000, 9200, 10300]),
    ],
)
def test_a_table_is_a_series(cli, name, column, head):
    read = cli("corpus --json", TEXT_FIXTURES / f"series-{name}.csv").json
    assert (read["column"], read["rows"], read["missing"], read["head"][:3]) == (column, 120, 0, head)
    assert (read["first"], read["last"]) == ("2023-01-01", "2023-04-30")


def test_a_column_of_prose_and_a_raw_table_are_texts(cli):
    assert "tokens" in cli("corpus --json", TEXT_FIXTURES / "posts.csv").json
    assert cli("corpus --json --column likes", TEXT_FIXTURES / "posts.csv").json["missing"] == 0
    assert cli("corpus --json --raw", TEXT_FIXTURES / "series-plain.csv").json["head"][:2] == ["d", "a"]


def test_missing_values_are_counted_and_told(cli, forecaster):
    result = cli("corpus heat.csv --column heat --json")
    assert (result.json["missing"], result.json["head"][7]) == (9, None)
    assert "9 values of heat are missing" in result.err


def test_filters(cli):
    rows = (f"2024-01-{d:02},{s},{k},{d * d + 100 * k}\n" for d in range(1, 20) for s in "AB" for k in (1, 2))
    Path("shops.csv").write_text("date,shop,till,sales\n" + "".join(rows))
    assert "--where: all, shop=A, shop=B" in cli("corpus shops.csv --column sales", status=2).err
    assert cli("corpus shops.csv --column sales --where shop=B --where till=2 --json").json["head"][0] == 201


def test_train_and_eval_score_the_end_beside_the_baselines(cli, forecaster):
    scored = cli("eval f.lstm heat.csv --json -o one.csv").json
    assert (forecaster["valid_rows"], forecaster["valid_rmse"]) == (18, scored["rmse"])
    assert "same as the last value" in forecaster["verdict"]
    headings, *rows = rows_of("one.csv")
    assert (headings[:3], len(rows), rows[0][0], rows[4][1]) == (
        ["date", "heat", "forecast"],
        20,
        "2024-03-21",
        "",
    )
    numbers = np.array([row[1:5] for row in rows if row[1]], float)
    errors = np.sqrt(np.square(numbers[:, 1:] - numbers[:, :1]).mean(axis=0))
    assert errors == pytest.approx([forecaster[f"{name}_rmse"] for name in ("valid", "last_value", "linear")])
    assert "flatters" in cli("eval f.lstm heat.csv --valid-fraction 0.5").err


def test_without_a_count_it_finds_when_to_stop(cli):
    result = cli("train task:walk-100 -o w.lstm -H 4 --json")
    assert f"stops at iteration {result.json['iterations']}," in result.err
    assert result.json["predict"] == "change"


def test_sgd_gets_a_rate_that_suits_a_squared_error(cli):
    result = cli("train task:seasons -o s.lstm --optimizer sgd --iterations 150 --json").json
    assert result["valid_rmse"] < result["last_value_rmse"]


def test_resuming_is_exact(cli, forecaster):
    cli("train heat.csv --resume f.lstm -o f.lstm --iterations 15")
    cli(f"train {SMALL} -o whole.lstm --iterations 35")
    assert_same_run(load_model("f.lstm").run, load_model("whole.lstm").run)


def test_on_another_table_a_model_keeps_its_scales_and_goes_on_from_the_new_end(cli, forecaster):
    Path("more.csv").write_text(TABLE + "".join(f"2024-04-{day},{day * 9},1\n" for day in range(10, 31)))
    cli("train more.csv --resume f.lstm -o g.lstm --iterations 1")
    assert load_model("g.lstm").run.material.codec.scales == load_model("f.lstm").run.material.codec.scales
    assert cli("generate g.lstm --length 1 --json").json["dates"] == ["2024-05-01"]


def test_generating_needs_no_table_and_the_file_keeps_only_its_end(cli, forecaster):
    Path("heat.csv").unlink()
    found = cli("generate f.lstm --length 3 --json -o next.csv").json
    assert found["dates"] == ["2024-04-10", "2024-04-11", "2024-04-12"]
    headings, *rows = rows_of("next.csv")
    assert (headings, [row[0] for row in rows]) == (["date", "heat"], found["dates"])
    assert [float(row[1]) for row in rows] == pytest.approx(found["values"])
    assert len(load_model("f.lstm").run.material.codec.ending) == 6
    assert "--force" in cli("generate f.lstm -o next.csv", status=2).err


def test_a_columns_name_stays_text(cli):
    Path("t.csv").write_text("=1+1\n" + "".join(f"{-k * k % 7}\n" for k in range(30)))
    cli("train t.csv -o t.lstm --iterations 1")
    cli("generate t.lstm --length 1 -o next.csv")
    assert [row[0] for row in rows_of("next.csv")] == ["row", "31"]
    assert rows_of("next.csv")[0][1] == "'=1+1"


def test_a_trace(cli, forecaster):
    cli("trace f.lstm heat.csv -o t.npz")
    with np.load("t.npz") as t:
        assert (t["xs"].shape, t["ts"].shape, t["grad.affine.W"].shape) == ((3, 5, 3), (3, 5, 1), (6, 1))
        assert t["loss"] == pytest.approx(np.square(t["y"] - t["ts"])[t["scored"]].mean())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("train heat.csv -o x.lstm", "--column: heat, wind"),
        (f"train {SMALL} -o x.lstm --lr-decay 4", "--lr-decay is only for"),
        (f"train {SMALL} -o x.lstm --valid heat.csv", "holds out its own end"),
        (f"train {SMALL} -o x.lstm --tokenizer char", "--tokenizer is for text"),
        ("train text.txt -o x.lstm --inputs a", "--inputs is for a series"),
        ("train text.txt -o x.lstm --predict level", "--predict is only for"),
        ("train heat.csv --resume f.lstm -o x.lstm --valid-fraction 0.5", "cannot change"),
        ("eval f.lstm heat.csv --inputs=", "needs as many columns"),
        ("eval f.lstm text.txt", "no column heat"),
        ("generate f.lstm --prompt the", "--prompt is for text"),
        ("generate f.lstm --length 10001", "10,000 steps at most"),
        ("generate f.lstm -o f.lstm --force", "overwrite the input"),
    ],
)
def test_refusals(cli, forecaster, words, message):
    assert message in cli(words, status=2).err


@pytest.mark.parametrize(
    "damage",
    [
        lambda series: series["scales"][0].update(spread=0),
        lambda series: series["scales"].pop(),
        lambda series: series.update(ending=[]),
        lambda series: series["calendar"].update(step=0),
        lambda series: series["calendar"].update(counts="moons"),
    ],
)
def test_a_damaged_entry_is_named(cli, forecaster, damage):
    with safe_open("f.lstm", "np") as file:
        description = json.loads(file.metadata()["lstmgui"])
    damage(description["series"])
    save_file(load_file("f.lstm"), "bad.lstm", {"lstmgui": json.dumps(description)})
    assert "its entry series" in cli("generate bad.lstm", status=2).err


def test_a_column_of_numbers_never_becomes_a_text_unasked(cli):
    Path("years").mkdir()
    for year in (2023, 2024):
        Path(f"years/{year}.csv").write_text(TABLE.replace("2024", str(year)))
    assert "a table is read from one" in cli("corpus years --column heat", status=2).err
    Path("sums.csv").write_text("day,volume\n" + "".join(f"2024-01-{k:02},{k}.5M\n" for k in range(1, 29)))
    assert "line 2 has “1.5M”" in cli("corpus sums.csv --column volume", status=2).err
    assert "no column of numbers" in cli("corpus sums.csv", status=2).err


def test_empty_rows_at_the_end_are_pointed_out(cli):
    Path("year.csv").write_text(TABLE + "".join(f"2024-05-{k:02},,\n" for k in range(1, 31)))
    assert any(
        "30 rows at the end" in each for each in cli("corpus year.csv --column heat --json").json["notes"]
    )
