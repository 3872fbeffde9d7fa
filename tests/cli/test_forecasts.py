"""Where a forecast starts, and what it may say."""

import csv
from pathlib import Path

import numpy as np
import pytest

from lstmgui.storage.model_file import load_model, save_model
from tests.support import TEXT_FIXTURES

CYCLE = {"2023-07-19": 46.48, "2023-07-20": 43.61, "2023-07-21": 41.44, "2023-07-22": 40.22}


def train(cli, name, more="--iterations 200"):
    cli(f"train -o f.lstm {more}", TEXT_FIXTURES / f"series-{name}.csv")


def forecast(cli, words="", *paths):
    found = cli(f"generate f.lstm --json {words}", *paths).json
    return dict(zip(found["dates"], found["values"], strict=True))


def write_table(name, days, blank=0, heading="date,value"):
    cells = [*(k * k % 7 for k in range(len(days) - blank)), *[""] * blank]
    Path(name).write_text(heading + "\n" + "".join(f"{d},{x}\n" for d, x in zip(days, cells, strict=True)))


def test_a_blank_last_row_is_forecast_from_the_last_real_value(cli):
    train(cli, "last-row-blank")
    assert forecast(cli, "--length 4") == pytest.approx(CYCLE, abs=0.3)


def test_blank_future_rows_are_filled(cli):
    train(cli, "future-rows-blank")
    assert forecast(cli, "--length 3") == pytest.approx(dict(list(CYCLE.items())[1:]), abs=0.3)


def test_blank_rows_keep_their_own_dates_and_all_are_forecast(cli):
    planned = ["2024-03-04", "2024-03-05", "2024-03-09", "2024-03-20", "2024-03-21"]
    write_table("t.csv", [*np.arange("2024-01-01", "2024-03-01", dtype="M8[D]"), *planned], blank=5)
    cli("train t.csv -o f.lstm -T 3 --iterations 1")
    assert list(forecast(cli)) == planned
    assert list(forecast(cli, "--length 6")) == [*planned, "2024-03-22"]


def test_without_dates_the_first_blank_row_gives_its_number(cli):
    Path("t.csv").write_text("value\n" + "".join(f"{k * k % 7}\n" for k in range(60)) + "NA\nNA\n")
    cli("train t.csv -o f.lstm -T 3 --iterations 1")
    assert cli("generate f.lstm --length 1").out.startswith("61\t")


def test_rain_is_never_negative(cli):
    train(cli, "rain-never-negative")
    assert min(forecast(cli, "--length 100").values()) == 0
    cli("eval f.lstm -o one.csv", TEXT_FIXTURES / "series-rain-never-negative.csv")
    with Path("one.csv").open(encoding="utf-8-sig") as file:
        assert min(float(row[name]) for row in csv.DictReader(file) for name in ("forecast", "linear")) == 0


def test_it_goes_on_from_a_newer_table_without_training(cli):
    train(cli, "week1")
    saved = Path("f.lstm").read_bytes()
    found = forecast(cli, "--length 2 --input", TEXT_FIXTURES / "series-week2.csv")
    assert found == pytest.approx({"2023-07-25": 42.96, "2023-07-26": 45.68}, abs=0.3)
    assert forecast(cli, "--input", TEXT_FIXTURES / "series-week1.csv") == forecast(cli)
    assert Path("f.lstm").read_bytes() == saved


def test_the_other_table_is_checked_and_what_it_leaves_open_is_asked(cli):
    train(cli, "week1", "-T 5 --iterations 1")
    days = [f"{day:02}/05/2024" for day in range(1, 11)]
    write_table("t.csv", days, heading="date,sales")
    write_table("short.csv", days[:5])
    for words, message in {
        "--input t.csv": "no column value",
        "--input t.csv --column sales": "--dates",
        "--input short.csv --dates day-first": "the last 6 rows",
        "--input t.csv -o t.csv --force": "overwrite the input",
        "--dates day-first": "--dates needs a table",
    }.items():
        assert message in cli(f"generate f.lstm {words}", status=2).err
    assert list(forecast(cli, "--input t.csv --column sales --dates day-first --length 1")) == ["2024-05-11"]


def test_a_model_of_text_takes_no_table(cli):
    cli("train text.txt -o text.lstm --iterations 1")
    refusal = cli("generate text.lstm --input text.txt", status=2).err
    assert "--input is for labelled examples or a series" in refusal


def test_a_format_2_forecaster_keeps_its_rule_when_saved_again(cli):
    """The numbers are those that a382704 gave. Its table ends in blank rows, which it filled in."""
    released = Path(__file__).parents[1] / "storage" / "fixtures" / "released-2" / "blank-end.lstm"
    run = load_model(released).run
    assert run.dataset.split == 84
    save_model(Path("f.lstm"), run, include_text=True)
    assert load_model("f.lstm").run.dataset.split == 84
    expected = {"2024-04-15": 0.10066318781563971, "2024-04-16": 0.17622763343279263}
    assert forecast(cli, "--length 2") == pytest.approx(expected, rel=1e-9)
