"""Stored passes, replayed without PyTorch."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import safetensors.numpy

from lstmgui.cli import main
from lstmgui.errors import UserError
from lstmgui.kinds.watched.agreement import largest_difference, matches
from lstmgui.kinds.watched.calls import from_bytes
from lstmgui.kinds.watched.corpus import recording_of
from lstmgui.nn.network import Ref
from lstmgui.readers.source import open_source
from lstmgui.stepping.flow import flow
from lstmgui.stepping.gradient_check import check_gradients
from lstmgui.stepping.trace import record
from lstmgui.stepping.what_if import CutGradient, EditWeight, HoldGate
from lstmgui.storage.exports import trace_arrays
from lstmgui.storage.model_file import load_model, save_model
from tests.stepping.traces import assert_shown_as_computed
from tests.watch.recordings import FIXTURES, watched_run

EXACT = [("lstm", 0), ("lstm", 1), ("rnn", 0), ("relu", 0)]


@pytest.mark.parametrize(("name", "call"), EXACT)
def test_it_agrees_with_pytorch(name, call):
    found = matches(record(watched_run(name, call)))
    assert {"output", "h_n", "grad.input", "grad.h_0", "grad.cell.0.Wh"} <= {match.name for match in found}
    for match in found:
        assert match.theirs.any()
        np.testing.assert_allclose(match.ours, match.theirs, rtol=1e-9, atol=1e-14)


def test_the_difference_is_measured():
    run = watched_run("gru")
    assert 0 < largest_difference(record(run)) < 1e-5  # in float32
    assert largest_difference(record(run, [EditWeight("cell.0.bh", (0,), 2.0)])) > 0.01
    assert largest_difference(record(run, [CutGradient(2)])) > 0.01


@pytest.mark.slow(unless={"name": "relu"})
@pytest.mark.parametrize("name", ["lstm", "rnn", "relu"])
def test_every_number_is_explained_and_the_stand_in_has_the_same_gradient(name):
    trace = record(watched_run(name))
    assert_shown_as_computed(trace)
    assert all(check.agrees for check in check_gradients(trace))
    assert trace.schedule.moments[-1].stage == "backward"


@pytest.mark.parametrize(("name", "call"), EXACT)
def test_the_gradients_of_all_steps_add_up_in_each_direction_and_layer(name, call):
    trace = record(watched_run(name, call))
    for cell in trace.network.cells:
        assert flow(trace, cell.name, 0).mismatch < 1e-12


def test_the_gradient_of_c_n_enters_at_a_rows_own_end():
    run = watched_run()
    trace = record(run)
    dc_n = recording_of(run).call.arriving["c_n"]
    for place, cell, t in ((0, "cell.0", 2), (3, "cell.1.reverse", 0)):  # row 0 has three timesteps
        entering = Ref(cell, "dc_future", t, (0, 1))
        assert trace.origin(entering) == entering
        assert trace.tensor(entering)[0, 1] == dc_n[place, 0, 1]
    assert trace.origin(Ref("cell.0", "dc_future", 2, (1, 1))) == Ref("cell.0", "dc_prev", 3, (1, 1))


def test_a_what_if_keeps_the_gradient_that_arrived():
    held = record(watched_run(call=1), [HoldGate("f", 0.0)])
    assert not held.series(Ref("cell.0", "dc_prev")).any()
    np.testing.assert_array_equal(held.series(Ref("rest", "dh_out")), record(held.run).batch.ts)


def test_its_arrays_are_zero_at_padding_and_hold_only_what_the_pass_had():
    arrays = trace_arrays(record(watched_run()))
    assert arrays["read"].sum(axis=1).tolist() == [3, 5, 1] and "loss" not in arrays
    for name in ("cell.0.f", "cell.1.reverse.h", "cell.0.dh", "cell.1.reverse.dc"):
        assert (arrays[name].any(axis=2) == arrays["read"]).all()
    forward_only = trace_arrays(record(watched_run(call=2)))
    assert "cell.0.f" in forward_only and not {"cell.0.dh", "grad.cell.0.Wh", "ts"} & set(forward_only)
    assert "grad.cell.0.b" not in trace_arrays(record(watched_run("relu")))


def test_a_damaged_recording_is_refused(tmp_path):
    run = watched_run()
    data = run.material.corpus.source.data
    tensors = safetensors.numpy.load(data)
    for broken in (
        data[:-9],
        safetensors.numpy.save(tensors | {"0.lengths": np.array([3, 9, 1])}),
        safetensors.numpy.save(tensors | {"1.outputs.h_n": np.zeros(3)}),
        safetensors.numpy.save({name: array for name, array in tensors.items() if "bias" not in name}),
    ):
        with pytest.raises(UserError, match="recording in this file is damaged"):
            from_bytes(broken)
    save_model(tmp_path / "odd.lstm", replace(run, settings=replace(run.settings, T=9)), True)
    assert "damaged" in load_model(tmp_path / "odd.lstm").text_problem


def test_a_checkpoint_says_to_use_watch_and_a_portuguese_text_does_not(tmp_path, capsys):
    for command in (["corpus"], ["generate"], ["train", "-o", str(tmp_path / "m.lstm")]):
        assert main([*command, str(FIXTURES / "weights.pt")]) == 2
        assert "lstmgui.watch" in capsys.readouterr().err
    (tmp_path / "train.pt").write_text("A garça espera.", "utf-8")
    assert open_source(tmp_path / "train.pt").data.decode() == "A garça espera."


@pytest.mark.slow
def test_without_pytorch_watch_says_to_install_it():
    code = "import sys; sys.modules['torch'] = None; import lstmgui; lstmgui.watch(None)"
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "pip install torch" in said.stderr.splitlines()[-1]
