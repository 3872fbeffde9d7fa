"""What a model trained on is never called held-out."""

import csv
from collections import Counter
from pathlib import Path

import pytest

from tests.support import TABLE

LINES = TABLE.splitlines(True)
LATER = [f"2024-05-{day:02},{day % 5},1\n" for day in range(1, 21)]


@pytest.fixture
def forecaster(cli):
    Path("heat.csv").write_text(TABLE)
    return cli("train heat.csv --column heat -N 3 -T 5 -H 6 -o f.lstm --iterations 5 --json").json


@pytest.mark.parametrize(
    ("lines", "share", "parts", "judged"),
    [
        (LINES, 0.2, {"held-out": 20}, True),
        (LINES, 0.7, {"training": 50, "held-out": 20}, False),
        (LINES, 0.1, {"held-out": 10}, False),
        (LINES + LATER, 0.5, {"training": 20, "held-out": 40}, False),
        (LINES + LATER, 0.1, {"held-out": 12}, True),
        (LINES[:61], 0.2, {"unknown": 12}, True),
        (LINES[:1] + LATER, 0.2, {"held-out": 4}, True),
    ],
)
def test_eval_names_each_row_by_the_models_own_split(cli, forecaster, lines, share, parts, judged):
    Path("other.csv").write_text("".join(lines))
    result = cli(f"eval f.lstm other.csv --valid-fraction {share} -o rows.csv --json")
    with Path("rows.csv").open(encoding="utf-8-sig") as file:
        assert Counter(row["part"] for row in csv.DictReader(file)) == parts
    assert ("last value" in result.json["verdict"]) == judged
    assert ("flatters" in result.err) == ("training" in parts)
    assert ("not the model's table" in result.err) == ("unknown" in parts)


def test_the_commands_score_one_period_ago(cli, forecaster):
    scored = cli("eval f.lstm heat.csv -o rows.csv --json").json
    with Path("rows.csv").open(encoding="utf-8-sig") as file:
        misses = [float(row["seasonal"]) - float(row["heat"]) for row in csv.DictReader(file) if row["heat"]]
    rmse = (sum(miss**2 for miss in misses) / len(misses)) ** 0.5
    assert scored["seasonal_rmse"] == forecaster["seasonal_rmse"] == pytest.approx(rmse)
    assert scored["period"] == "a week ago"
    Path("undated.csv").write_text("heat\n" + "".join(f"{k * k % 11}\n" for k in range(60)))
    assert cli("train undated.csv -o u.lstm --iterations 1 --json").json["seasonal_rmse"] is None


@pytest.mark.parametrize("kind", ["", "--lines", "--network seq2seq"])
def test_resuming_cannot_hold_out_what_was_trained_on(cli, kind):
    Path("sums.txt").write_text("".join(f"{k}+{k}\t{2 * k}\n" for k in range(60)))
    cli(f"train sums.txt {kind} -N 2 -H 4 --valid-fraction 0.2 --iterations 2 -o m.lstm")
    resume = "train sums.txt --resume m.lstm -o n.lstm --iterations 1 --valid-fraction"
    assert "has trained on" in cli(f"{resume} 0.7", status=2).err
    assert not Path("n.lstm").exists()
    cli(f"{resume} 0.1")
