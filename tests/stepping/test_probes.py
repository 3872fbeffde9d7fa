"""Gradient flow, the gradient check and what-if."""

import numpy as np
import pytest

from lstmgui.equations.cells import CELLS
from lstmgui.nn.cells import BUILT_IN_CELLS
from lstmgui.nn.description import Values
from lstmgui.nn.interpreter import Recording, loss_of
from lstmgui.nn.network import Ref
from lstmgui.stepping import flow, summaries
from lstmgui.stepping.arithmetic import explain
from lstmgui.stepping.gradient_check import check_gradients, nudge
from lstmgui.stepping.trace import record
from lstmgui.stepping.what_if import CutGradient, EditWeight, HoldGate, SwapToken, with_change
from tests.stepping.traces import CELL
from tests.support import assert_same_run, text_run


def small_run(cell, **settings):
    return text_run(iterations=8, cell=cell, dtype="float64", N=2, E=2, H=3, **settings)


def assert_finite_differences(trace, intervene):
    model = trace.model.copy()
    for name, W in model.weights.items():
        numeric = np.zeros_like(W)
        for index in np.ndindex(W.shape) if name.startswith("cell") else [(0,) * W.ndim]:
            original = W[index]
            for sign in (1, -1):
                W[index] = original + sign * 1e-5
                numeric[index] += sign * loss_of(model, trace.batch, trace.state, intervene) / 2e-5
            W[index] = original
            assert trace.gradients[name][index] == pytest.approx(numeric[index], rel=1e-6, abs=1e-9), name


@pytest.mark.parametrize(
    ("cell", "gate"), [(name, gate.name) for name, cell in BUILT_IN_CELLS.items() for gate in cell.gates]
)
@pytest.mark.parametrize(("unit", "t"), [(None, None), (1, 2)])
def test_gradients_with_a_held_gate_pass_finite_differences(cell, gate, unit, t):
    trace = record(small_run(cell), [HoldGate(gate, 0.3, unit, t)])
    held = trace.series(Ref(CELL, gate)) == 0.3
    assert held.all() if unit is None else (held[:, t, unit].all() and held.sum() == trace.N)
    assert explain(trace, Ref(CELL, gate, 2, (0, 1))) is None
    assert_finite_differences(trace, trace.intervene)


@pytest.mark.parametrize("cell", BUILT_IN_CELLS)
def test_gradients_with_a_swapped_token_and_an_edited_weight_pass_finite_differences(cell):
    run = small_run(cell)
    trace = record(run, [SwapToken(1, 2, 9), EditWeight("cell.0.Wh", (0, 1), 2.5)])
    assert (trace.batch.xs[1, 2], trace.model.weights["cell.0.Wh"][0, 1]) == (9, 2.5)
    assert trace.loss != record(run).loss
    assert_finite_differences(trace, None)


@pytest.mark.parametrize("cell", BUILT_IN_CELLS)
def test_a_cut_gives_the_gradient_of_a_network_whose_state_is_a_constant_there(cell):
    trace = record(small_run(cell), [CutGradient(3)])
    frozen = {f"{state}_prev": trace.steps[CELL][3][f"{state}_prev"] for state in trace.cell.states}
    np.testing.assert_array_equal(trace.steps[CELL][2].dh, trace.steps[CELL][2].dh_out)
    assert_finite_differences(
        trace, lambda block, t, name, value: frozen.get(name, value) if t == 3 else value
    )


def test_a_later_change_to_the_same_thing_replaces_the_earlier():
    changes = [HoldGate("f", 0), SwapToken(0, 1, 5)]
    assert with_change(changes, HoldGate("f", 1)) == [SwapToken(0, 1, 5), HoldGate("f", 1)]
    assert with_change(changes, HoldGate("i", 1)) == [*changes, HoldGate("i", 1)]


@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.parametrize("changes", [(), (CutGradient(2),)])
def test_the_parts_of_the_flow_add_up_to_the_whole(cell, changes):
    trace = record(small_run(cell), changes)
    for t, s in flow.follow(trace, CELL, np.full(trace.T, 1), np.arange(trace.T)):
        for state in trace.cell.states:
            np.testing.assert_allclose(
                s[f"d{state}"].sum(axis=0), trace.steps[CELL][t][f"d{state}"][1], atol=1e-15
            )
    found = flow.flow(trace, CELL, 1)
    assert found.mismatch < 1e-12
    assert np.array_equal(np.isnan(found.sizes["dh"]), np.triu(np.ones((5, 5), bool), 1))


def test_one_losss_gradient_is_that_of_the_loss_alone():
    trace = record(small_run("lstm"))
    followed = next(s.dh_prev[0] for t, s in flow.follow(trace, CELL, np.array([1]), np.array([3])) if t == 0)

    def loss_with(unit, step):
        state = {**trace.state, "cell.0.h": trace.state["cell.0.h"] + step * np.eye(3)[unit]}
        return Recording(trace.model, trace.batch, state).steps["affine"][3].loss[1] / trace.batch.xs.size

    np.testing.assert_allclose(
        followed, [(loss_with(u, 1e-5) - loss_with(u, -1e-5)) / 2e-5 for u in range(3)], rtol=1e-5
    )


def test_without_recurrent_weights_dc_falls_exactly_as_the_product_of_the_forget_gates():
    run = small_run("lstm")
    run.model.weights["cell.0.Wh"][:] = 0
    found = flow.flow(record(run, [HoldGate("f", 0.5)]), CELL, 0)
    np.testing.assert_allclose(found.kept[4, ::-1], 0.5 ** np.arange(5))
    np.testing.assert_allclose(found.sizes["dc"][4] / found.sizes["dc"][4, 4], found.kept[4])


@pytest.mark.parametrize("cell", BUILT_IN_CELLS)
def test_the_jacobians_norm_is_that_of_finite_differences_and_bounds_the_gain(cell):
    trace = record(text_run(iterations=10, cell=cell, layers=2, dtype="float64"))
    states, step = trace.cell.states, trace.steps["cell.0"][2].named()

    def onward(state):
        given = dict(zip((f"{z}_prev" for z in states), np.hsplit(state, len(states)), strict=True))
        s = Values(**step | given | {"x": step["x"][[1]]})
        trace.cell.forward(s)
        return np.hstack([s[z] for z in states])

    state = np.hstack([step[f"{z}_prev"][1] for z in states])
    nudges = 1e-6 * np.eye(len(state))
    measured = np.linalg.norm((onward(state + nudges) - onward(state - nudges)) / 2e-6, 2)
    norms, gains = flow.jacobian_norms(trace, "cell.0", 1), flow.flow(trace, "cell.0", 1).gains
    assert norms[2] == pytest.approx(measured, rel=1e-6)
    assert (gains[-1] <= norms).all()


def test_an_rnns_gains_multiply_up_to_its_gradient_and_its_radius_is_whs():
    run = text_run(cell="rnn", dtype="float64")
    run.model.weights["cell.0.Wh"][:] = np.diag([0.5, -1.5, 0.1, 0.1, 0.1, 0.1]) + np.eye(6, k=1)
    trace = record(run)
    found = flow.flow(trace, CELL, 0)
    assert np.prod(found.gains[4, 1:]) == pytest.approx(found.sizes["dh"][4, 0] / found.sizes["dh"][4, 4])
    assert flow.spectral_radius(trace, CELL) == pytest.approx(1.5)


@pytest.mark.slow(unless={"settings": {"iterations": 20}})
@pytest.mark.parametrize("cell", BUILT_IN_CELLS)
@pytest.mark.parametrize("settings", [{"iterations": 20}, {"init": "book"}, {"weight_scale": 3.0, "T": 20}])
def test_the_gradient_check_passes_a_sound_cell(cell, settings):
    checks = check_gradients(record(text_run(cell=cell, **settings)))
    assert [check.weight for check in checks if not check.agrees] == []
    assert max(check.error for check in checks) < 1e-4


def test_the_gradient_check_finds_the_faulty_cell():
    wrong = {check.weight for check in check_gradients(record(small_run("faulty-lstm"))) if check.wrong}
    assert wrong == {"embedding.W", "cell.0.Wx", "cell.0.Wh", "cell.0.b"}


def test_a_nudge_changes_the_loss_as_predicted():
    result = nudge(record(text_run(iterations=10)), "cell.0.Wx", (1, 2), 1e-5)
    assert result.predicted == result.gradient * 1e-5 != 0
    assert result.measured == pytest.approx(result.predicted, rel=1e-3)


def test_looking_changes_nothing():
    run = text_run(iterations=5)
    untouched = run.copy()
    for changes in (
        (),
        (HoldGate("f", 1), SwapToken(0, 0, 3), EditWeight("affine.b", (0,), 9), CutGradient(1)),
    ):
        trace = record(run, changes)
        (
            flow.flow(trace, CELL, 0),
            check_gradients(trace),
            summaries.outcome(trace),
            summaries.growth(trace, CELL),
        )
        with pytest.raises(ValueError, match="read-only"):
            trace.steps[CELL][0].h[0, 0] = 1
    assert_same_run(run, untouched)
    np.testing.assert_array_equal(run.batch().xs, untouched.batch().xs)


@pytest.mark.slow
@pytest.mark.parametrize("T", [40, 80, 200])
def test_an_exploding_gradient_is_never_called_wrong(T):
    checks = check_gradients(record(text_run(cell="rnn", T=T, H=48, weight_scale=5.0)))
    assert [check.weight for check in checks if check.wrong] == []
    assert T < 200 or not all(check.agrees for check in checks)
