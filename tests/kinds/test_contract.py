"""What every kind of data must do, without a window."""

import json
import math
import pickle
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open

import lstmgui
from lstmgui.analysis.units import read
from lstmgui.cli import main
from lstmgui.data.registry import all_kinds, kind_names
from lstmgui.errors import UserError
from lstmgui.progress import unwatched
from lstmgui.stepping.trace import record
from lstmgui.storage.exports import export_history, export_trace, trace_arrays
from lstmgui.storage.model_file import load_model, read_description, save_model
from lstmgui.storage.pytorch import export_pytorch
from lstmgui.training.sample import take_sample
from lstmgui.training.timeline import Timeline
from tests.kinds.examples import EXAMPLES, REPLAYED, example_input, example_prediction, example_run
from tests.support import assert_same_run, trained


@pytest.fixture(params=EXAMPLES)
def run(request, tmp_path):
    return example_run(request.param, tmp_path)


@pytest.fixture(params=[*EXAMPLES, *REPLAYED])
def any_run(request, tmp_path):
    return example_run(request.param, tmp_path)


@pytest.fixture(params=REPLAYED)
def replayed(request, tmp_path):
    return example_run(request.param, tmp_path)


def test_every_kind_has_an_example():
    learning = {kind.name for kind in all_kinds()}
    assert learning <= set(EXAMPLES) and set(kind_names()) - learning == set(REPLAYED)


def test_it_describes_what_it_read(any_run):
    run = any_run
    kind = run.material.kind
    assert json.loads(json.dumps(kind.describe(run.material.corpus).values))["notes"] is not None
    assert kind.reading.kind == kind.name
    assert run.material.sizes.items() >= run.material.codec.sizes.items()


def test_its_file_gives_the_same_trace(any_run, tmp_path):
    save_model(tmp_path / "model.lstm", any_run, include_text=False)
    loaded = load_model(tmp_path / "model.lstm").run
    assert loaded.material.kind is any_run.material.kind
    arrays = trace_arrays(record(loaded))
    np.testing.assert_equal(arrays, trace_arrays(record(any_run)))
    assert {f"grad.{name}" for name in any_run.model.weights} <= set(arrays)


def test_one_that_does_not_learn_says_so_and_can_still_be_traced(replayed, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("text.txt").write_text("abc " * 500)
    save_model(Path("m.lstm"), replayed, include_text=False)
    refusal = replayed.material.kind.refusal
    for command in (
        "train text.txt --resume m.lstm -o new.lstm",
        "eval m.lstm text.txt",
        "generate m.lstm",
        "export m.lstm -o new.safetensors",
        "trace m.lstm text.txt -o new.npz",
        "trace m.lstm --text abc -o new.npz",
    ):
        assert main(command.split()) == 2, command
        assert refusal in capsys.readouterr().err, command
    assert not list(tmp_path.glob("new.*"))
    loaded = lstmgui.load("m.lstm")
    for attempt in (loaded.train, loaded.generate, replayed.step):
        with pytest.raises(UserError, match=re.escape(refusal)):
            attempt()
    assert main(["trace", "m.lstm", "-o", "new.npz"]) == 0
    with np.load("new.npz") as arrays:
        np.testing.assert_equal(dict(arrays), loaded.trace())


def test_training_lowers_its_loss(run):
    losses = trained(run, 150).state.history["loss"]
    assert np.nanmean(losses[-20:]) < 0.9 * np.nanmean(losses[:20])


def test_a_rewind_finds_the_same_run(run):
    timeline = Timeline((run, trained(run, 20)))
    assert_same_run(timeline.run_at(7), trained(run, 7))


def test_the_trace_is_the_iteration_that_trains(run, tmp_path):
    export_trace(tmp_path / "trace.npz", record(run))
    with np.load(tmp_path / "trace.npz") as arrays:
        assert arrays["loss"] == pytest.approx(trained(run, 1).state.history["loss"][0], rel=1e-5)
        assert {f"grad.{name}" for name in run.model.weights} <= set(arrays)


def test_it_goes_on_from_its_file_bit_for_bit(run, tmp_path):
    save_model(tmp_path / "model.lstm", trained(run, 5), include_text=False)
    assert read_description(tmp_path / "model.lstm")["kind"] == run.material.kind.name
    loaded = load_model(tmp_path / "model.lstm").run  # which finds the data beside it
    assert_same_run(trained(loaded, 5), trained(run, 10))


def test_it_predicts_without_its_data(run, tmp_path):
    run = trained(run, 5)
    save_model(tmp_path / "model.lstm", run, include_text=False)
    run.material.corpus.source.path.unlink()
    alone = load_model(tmp_path / "model.lstm").run
    assert alone.material.corpus is None
    with_data, without = example_prediction(run), example_prediction(alone)
    with_data.pop("lines", None)  # only the data can tell which lines are copies
    assert with_data.items() <= without.items()
    assert take_sample(alone).iteration == 5


def test_an_own_input_is_one_row_from_a_zero_state_without_dropout(run):
    run = trained(run.with_settings(replace(run.settings, dropout=0.5)), 5)
    before = run.copy()
    trace = record(run, own=example_input(run))
    assert trace.N == 1 and not any(state.any() for state in trace.state.values())
    plain = run.dataset.evaluation(run.model, iter([trace.batch]))
    assert trace.loss == pytest.approx(plain.loss, rel=1e-5)
    assert trace.norm > 0
    assert_same_run(run, before)


def test_an_own_input_needs_the_data_only_if_the_kind_says_so(run, tmp_path):
    save_model(tmp_path / "model.lstm", run, include_text=False)
    run.material.corpus.source.path.unlink()
    alone = load_model(tmp_path / "model.lstm").run
    if run.material.kind.example_needs_data:
        with pytest.raises(UserError, match="without its text"):
            record(alone, own=example_input(run))
    else:
        export_trace(tmp_path / "trace.npz", record(alone, own=example_input(run)))
        with np.load(tmp_path / "trace.npz") as arrays:
            assert arrays["loss"] == record(run, own=example_input(run)).loss


def test_it_exports(run, tmp_path):
    run = trained(run, 3)
    export_pytorch(tmp_path / "weights.safetensors", run)
    with safe_open(tmp_path / "weights.safetensors", "numpy") as file:
        np.testing.assert_array_equal(file.get_tensor("output.bias"), run.model.weights["affine.b"])
    export_history(tmp_path / "history.csv", run)
    assert len((tmp_path / "history.csv").read_text().splitlines()) == 4


def test_it_is_measured_beside_baselines(run):
    kind = run.material.kind
    sample = pickle.loads(pickle.dumps(take_sample(run)))  # as the training process sends it
    assert all(math.isfinite(baseline.loss) for baseline in kind.baselines(run, sample.output))
    assert math.isfinite(kind.evaluate(run, run.material, run.settings).values["loss"])
    assert kind.summary(run, run.dataset.score(run.model), unwatched)


def test_neurons_has_something_to_read(run):
    passage = run.material.kind.passages().from_corpus(run)
    for signals in read(run.model, passage).layers.values():
        assert signals["h"].shape == (len(passage), run.settings.H)


@pytest.mark.parametrize("name", kind_names())
def test_its_views_import_no_other_kind(name):
    folder = Path(lstmgui.__file__).parent / "ui" / "kinds" / name
    source = "".join(path.read_text("utf-8") for path in folder.rglob("*.py"))
    assert set(re.findall(r"lstmgui\.kinds\.(\w+)", source)) & set(kind_names()) <= {name}


def test_the_opening_model_imports_only_its_own_kind():
    code = "import sys, lstmgui.storage.starters as s; s.load_starter('en'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert set(re.findall(r"lstmgui\.kinds\.(\w+)\.", modules)) & set(kind_names()) == {"text"}
