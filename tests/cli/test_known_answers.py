"""The book's and PyTorch's numbers, through the commands."""

import numpy as np
import pytest


def test_chapter_5s_corpus_and_first_batch(cli, data):
    text = data / "ptb.train.txt"
    result = cli("corpus --max-tokens 1000 --json", text).json
    assert (result["tokens"], result["vocabulary"], result["tokenizer"]) == (1000, 418, "space")
    cli("train --preset chapter-5 --iterations 0 -o m.lstm", text)
    loss = cli("trace m.lstm -o t.npz --json", text).json["loss"]
    assert np.exp(loss) == pytest.approx(418, rel=0.02)
    with np.load("t.npz") as trace:
        assert trace["xs"][[0, 1, 9]].tolist() == [
            [0, 1, 2, 3, 4],
            [42, 76, 77, 64, 78],
            [339, 359, 181, 328, 386],
        ]
        assert trace["ts"][1].tolist() == [76, 77, 64, 78, 79]


def test_chapter_5_reaches_a_perplexity_under_7(cli, data):
    result = cli("train --preset chapter-5 -o m.lstm --json", data / "ptb.train.txt").json
    assert result["iterations"] == 1900 and result["perplexity"] < 7


@pytest.mark.slow
def test_shakespeare_reaches_a_held_out_loss_of_1_85(cli, data):
    words = (
        "train -o m.lstm --tokenizer char -N 32 -T 50 -E 32 -H 128 --lr 0.01 --clip 5 --iterations 600 --json"
    )
    assert cli(words, data / "tinyshakespeare.txt").json["valid_loss"] <= 1.85


@pytest.mark.slow
def test_the_books_weights_score_136_08(cli, data):
    cli("import-book -o m.lstm", data / "Rnnlm.pkl", "--corpus", data / "ptb.train.txt")
    result = cli("eval m.lstm -N 10 -T 35 --json", data / "ptb.test.txt").json
    assert result["perplexity"] == pytest.approx(136.08, abs=0.05) and result["unknown_rate"] == 0


@pytest.mark.slow(unless={"name": "airline-passengers"})
@pytest.mark.parametrize(
    ("name", "column", "last_value", "linear", "verdict"),
    [
        ("daily-min-temperatures", "Temp", 2.481, 2.204, "LSTM beats"),
        (
            "seattle-weather",
            "temp_max",
            3.062,
            2.839,
            "A linear model does as well",
        ),  # 4% is too near to call
        ("airline-passengers", "Passengers", 53.36, 15.91, "LSTM beats"),
        ("sp500-2000", "close", 32.05, 32.20, "learnt nothing more"),
    ],
)
def test_forecasts_on_default_settings(cli, data, name, column, last_value, linear, verdict):
    result = cli(f"train -o m.lstm --json --column {column}", data / f"{name}.csv").json
    assert (result["last_value_rmse"], result["linear_rmse"]) == pytest.approx((last_value, linear), rel=3e-4)
    assert verdict in result["verdict"]
    assert result["valid_rmse"] < last_value * (1.05 if name == "sp500-2000" else 1)


@pytest.mark.slow
def test_pollution_trains_with_its_gaps(cli, data):
    result = cli("train -o m.lstm --json --column pm2.5 --iterations 300", data / "pollution.csv").json
    assert (result["rows"], result["missing"]) == (43_824, 2067)
    assert result["valid_rmse"] < result["last_value_rmse"]
