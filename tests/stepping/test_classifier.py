"""Stepping through a network that reads a sequence, one way or both, and names it."""

import numpy as np
import pytest

from lstmgui.nn.network import Ref
from lstmgui.stepping import flow, summaries, time_loop
from lstmgui.stepping.arithmetic import explain
from lstmgui.stepping.gradient_check import check_gradients
from lstmgui.stepping.trace import record
from lstmgui.stepping.what_if import CutGradient, HoldGate
from lstmgui.storage.exports import export_trace
from tests.kinds.labelled import glide_run, mood_run
from tests.stepping.test_pictures import near, pictures, worked_out
from tests.stepping.traces import assert_shown_as_computed
from tests.support import trained

FORWARD, REVERSE = "cell.0", "cell.0.reverse"
WIRINGS = pytest.mark.parametrize(
    "wiring",
    [
        {"bidirectional": False, "cell": "rnn"},
        {"pool": "mean", "cell": "gru", "start": glide_run},
        {"layers": 2, "dropout": 0.3},
    ],
    ids=["one way", "mean of sound", "stack"],
)


def run_of(start=mood_run, **settings):
    return trained(start(**{"dtype": "float64", "bidirectional": True, "H": 3} | settings), 3)


def short_row(trace):
    """A row with padding, and its last real timestep."""
    lengths = trace.batch["read"].sum(axis=1)
    assert 1 < lengths.min() < trace.sizes["T"]
    return int(lengths.argmin()), int(lengths.min()) - 1


@WIRINGS
def test_it_trains_as_it_steps_and_every_number_is_explained(wiring):
    run = run_of(**wiring)
    trace = record(run)
    after = trained(run, 1)
    for name, W in trace.updated_model().weights.items():
        np.testing.assert_allclose(W, after.model.weights[name], atol=1e-12)
    assert_shown_as_computed(trace)
    for block in trace.network.cells:
        assert flow.flow(trace, block.name, 1).mismatch < 1e-12


@WIRINGS
def test_every_operation_has_a_picture_that_comes_to_its_result(wiring):
    trace = record(run_of(**wiring))
    for ref, picture in pictures(trace, short_row(trace)[0], 2):
        scale = trace.norm if ref.name == "scale" else 1
        assert worked_out(picture) == near(trace.tensor(ref)[ref.index] * scale), ref


def test_the_cursor_goes_right_then_left_then_to_the_label_and_all_the_way_back():
    schedule = record(run_of()).schedule
    times = list(range(schedule.lengths[0]))
    stops = [schedule.moments[index] for index in schedule.stops["timestep"]]
    onward = [(each.phase, each.t) for each in stops if each.stage == "forward"]
    back = [(each.phase, each.t) for each in stops if each.stage == "backward" and each.t is not None]
    assert onward == [(0, t) for t in times + times[::-1]] + [(1, 0)]
    assert back == onward[::-1]


def test_a_reverse_state_comes_from_the_right_unless_its_row_starts_there():
    trace = record(run_of())
    row, last = short_row(trace)
    assert trace.origin(Ref(REVERSE, "h_prev", last - 1, (row, 0))) == Ref(REVERSE, "h", last, (row, 0))
    start = Ref(REVERSE, "h_prev", last, (row, 0))
    assert trace.origin(start) == start and explain(trace, start) is None
    assert not trace.tensor(start)[row].any()
    assert trace.schedule.known_from(start) == trace.schedule.index(Ref(REVERSE, "h", last + 1))
    assert not trace.series(Ref(REVERSE, "dh"))[row, last + 1 :].any()


def test_a_cut_stops_the_gradient_of_both_directions_at_the_same_place():
    trace = record(run_of(), [CutGradient(2)])
    row = int(trace.batch["read"].sum(axis=1).argmax())
    reached = {block: summaries.lengths(trace, Ref(block, "dh"), row) > 0 for block in (FORWARD, REVERSE)}
    times = np.arange(trace.sizes["T"])
    np.testing.assert_array_equal(reached[FORWARD], times >= 2)
    np.testing.assert_array_equal(reached[REVERSE], times < 2)


@pytest.mark.slow
def test_the_gradient_check_agrees_under_a_held_gate():
    trace = record(run_of(H=2, E=2), [HoldGate("f", 0.9, unit=0, block=REVERSE)])
    assert all(check.agrees for check in check_gradients(trace))


@pytest.mark.parametrize("block", [FORWARD, REVERSE])
def test_sums_and_distances_follow_the_cells_own_direction(block):
    trace = record(run_of(cell="rnn"))
    far_end = -1 if block == REVERSE else 0
    gradient = trace.gradients[f"{block}.Wh"]
    assert summaries.growth(trace, block)["dWh"].totals[far_end] == near(np.linalg.norm(gradient))
    total = next(each for each in time_loop.variables(trace, block, False, 0, 1) if each.role == "dWh")
    assert total.values[far_end] == near(gradient[1, 1])
    pool = trace.steps["pool.reverse" if block == REVERSE else "pool"][0]
    assert flow.by_distance(trace, block)[0] == near(np.linalg.norm(pool.dpooled))


def test_the_file_of_a_trace_has_both_directions_in_reading_order(tmp_path):
    trace = record(run_of())
    row, last = short_row(trace)
    export_trace(tmp_path / "trace.npz", trace)
    with np.load(tmp_path / "trace.npz") as arrays:
        assert arrays["ts"].shape == (trace.N,) and arrays["read"].shape == arrays["xs"].shape
        assert not arrays[f"{REVERSE}.h0"].any() and f"grad.{REVERSE}.Wx" in arrays
        summary = np.hstack((arrays[f"{FORWARD}.h"][row, last], arrays[f"{REVERSE}.h"][row, 0]))
    scores = summary @ trace.model.weights["affine.W"] + trace.model.weights["affine.b"]
    np.testing.assert_allclose(scores, trace.tensor(Ref("affine", "scores", 0))[row], 1e-12)
