import csv
import json

import numpy as np
import pytest
from safetensors import safe_open

from lstmgui.nn.fast import Reader
from lstmgui.nn.functions import cross_entropy
from lstmgui.stepping.trace import record
from lstmgui.storage.exports import export_history, export_trace
from lstmgui.storage.pytorch import export_pytorch
from lstmgui.training.history import CAPACITY
from tests.support import python_snippets, series_run, text_run, trained


def test_the_lstm_is_exported_in_pytorchs_order(tmp_path):
    run = text_run(iterations=3)
    export_pytorch(tmp_path / "out", run)
    with safe_open(tmp_path / "out", "numpy") as file:
        for ours, theirs in {"Wx": "weight_ih", "Wh": "weight_hh", "b": "bias_ih"}.items():
            f, g, i, o = np.split(run.model.weights[f"cell.0.{ours}"], 4, axis=-1)
            np.testing.assert_array_equal(file.get_tensor(f"rnn.{theirs}_l0"), np.hstack((i, f, g, o)).T)
        np.testing.assert_array_equal(file.get_tensor("rnn.bias_hh_l0"), np.zeros(24, "f4"), strict=True)
        np.testing.assert_array_equal(file.get_tensor("output.weight"), run.model.weights["affine.W"].T)
        assert json.loads(file.metadata()["lstmgui"])["vocabulary"] == list(run.material.vocabulary)


@pytest.mark.slow  # it needs PyTorch
@pytest.mark.parametrize(
    "settings", [{}, {"dtype": "float64", "layers": 3, "E": 6, "tie": True, "dropout": 0.2}]
)
@pytest.mark.parametrize("cell", ["lstm", "rnn", "gru"])
def test_the_documented_snippet_gives_the_same_scores(tmp_path, monkeypatch, cell, settings):
    (snippet,) = [code for code in python_snippets("file-format.md") if "torch" in code]
    run = text_run(iterations=30, cell=cell, **settings)
    monkeypatch.chdir(tmp_path)
    export_pytorch(tmp_path / "model.safetensors", run)
    names = {}
    exec(snippet, names)
    reader = Reader(run.model)
    assert names["xs"].shape[1] > 3
    for token, theirs in zip(names["xs"][0].tolist(), names["scores"][0].detach().numpy(), strict=True):
        reader.feed(token)
        np.testing.assert_allclose(reader.prediction(), theirs, rtol=0, atol=1e-5)


@pytest.mark.slow  # it needs PyTorch
@pytest.mark.parametrize(
    "settings", [{}, {"predict": "change"}, {"cell": "gru", "layers": 2, "predict": "level"}]
)
def test_the_documented_snippet_gives_the_same_forecast(tmp_path, monkeypatch, settings):
    run, names = series_run(iterations=30, reading={"inputs": ("wind",)}, **settings), {}
    monkeypatch.chdir(tmp_path)
    export_pytorch(tmp_path / "model.safetensors", run)
    exec(python_snippets("series.md")[0], names)
    ours = run.dataset.one_step(run.model).network[-1]
    assert names["forecast"](run.material.corpus.filled[:-1]) == pytest.approx(ours, abs=1e-4)


def history_rows(path, run):
    export_history(path, run)
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_the_history_holds_both_curves_to_the_last_digit(tmp_path):
    run = text_run(iterations=25)
    rows = history_rows(tmp_path / "history.csv", run)
    assert [row["iteration"] for row in rows] == [str(k) for k in range(1, 26)]
    for column in ("loss", "norm", "norm.cell.0.Wh"):
        assert [float(row[column]) for row in rows] == run.state.history[column].tolist()
    held_out = [[int(row["iteration"]), float(row["valid_loss"])] for row in rows if row["valid_loss"]]
    assert held_out == run.state.held_out.rows[:, [0, 2]].tolist() != []
    assert {row["accuracy"] for row in rows} == {""}


def test_spans_account_for_every_merged_iteration(tmp_path):
    run = text_run()
    assert history_rows(tmp_path / "history.csv", run) == []
    for iteration in range(1, CAPACITY + 11):
        run.state.history.append(iteration, np.ones(9))
    rows = history_rows(tmp_path / "history.csv", run)
    assert len(rows) < CAPACITY and sum(int(row["span"]) for row in rows) == CAPACITY + 10


@pytest.mark.parametrize(("cell", "more"), [("lstm", "c0 c dc f g i o"), ("rnn", ""), ("gru", "r z n")])
def test_the_trace_is_the_next_iteration_before_clipping(tmp_path, cell, more):
    run = text_run(iterations=4, cell=cell, dtype="float64", clip=1e-3)
    export_trace(tmp_path / "trace", record(run))
    after = trained(run, 1).state
    with np.load(tmp_path / "trace") as trace:
        gradients = [f"grad.{name}" for name in run.model.weights]
        own = ["h0", "h", "dh", *more.split()]
        assert set(trace) == {"xs", "ts", "loss", *own, *(f"cell.0.{name}" for name in own), *gradients}
        assert trace["h"].shape == trace["dh"].shape == (3, 5, 6)
        np.testing.assert_array_equal(trace["h0"], run.state.carried["cell.0.h"])
        np.testing.assert_allclose(trace["h"][:, -1], after.carried["cell.0.h"])
        np.testing.assert_allclose(trace["loss"], after.history["loss"][-1])
        for name in run.model.weights:
            np.testing.assert_allclose(
                np.linalg.norm(trace[f"grad.{name}"]), after.history[f"norm.{name}"][-1]
            )


def test_a_stacks_trace_has_every_layer_and_mask(tmp_path):
    run = text_run(iterations=2, layers=2, dropout=0.5, E=6, tie=True, dtype="float64")
    export_trace(tmp_path / "trace", record(run))
    with np.load(tmp_path / "trace") as trace:
        np.testing.assert_array_equal(trace["c"], trace["cell.0.c"])
        np.testing.assert_array_equal(trace["cell.1.c0"], run.state.carried["cell.1.c"])
        assert {name[5:] for name in trace if name.startswith("grad.")} == set(run.model.weights)
        assert "grad.affine.W" not in trace and set(np.unique(trace["dropout.0.mask"])) == {0, 2}
        weights = run.model.weights
        scores = trace["cell.1.h"] * trace["dropout.2.mask"] @ weights["embedding.W"].T + weights["affine.b"]
        assert cross_entropy(scores.reshape(15, -1), trace["ts"].ravel()).mean() == pytest.approx(
            trace["loss"]
        )
