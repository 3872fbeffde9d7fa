"""What Step shows at first, what it shows on demand, and that all of it can be read."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from lstmgui.nn.cells import BUILT_IN_CELLS
from lstmgui.nn.network import Ref
from lstmgui.stepping.notation import number, percent
from lstmgui.stepping.what_if import HoldGate
from lstmgui.ui.widgets.plot import Plot
from tests.support import text_run
from tests.ui.layout_faults import faults
from tests.ui.painted import painted_text

NUMBER = r"(?<![\w.])−?\d[\d.]*(?:e−?\d+)?%?"


def texts(app, name):
    return [each.text.strip() for each in painted_text(app.find(name))]


def wire_numbers(app):
    return [text for text in texts(app, "step.cell") if re.fullmatch(NUMBER, text)]


def numbers_on_show(app):
    """Beside the axes: the plots' ticks and colour bars, the cell's key, and the strip's own t."""
    shown = [text for name in ("network", "cell", "operation") for text in texts(app, f"step.{name}")]
    return re.findall(NUMBER, " ".join(text for text in shown if not re.fullmatch(r"t=\d+|.*[≤≥].+", text)))


def test_step_opens_calm_and_one_remembered_switch_brings_the_rest(launch):
    app = launch()
    assert 15 <= len(numbers_on_show(app)) <= 30
    assert {"Forget gate", "Candidate", "Input gate", "Output gate"} <= set(texts(app, "step.cell"))
    assert app.stepper.operation.name == "dc_prev"
    step = app.stepper.trace.steps["cell.0"][app.stepper.t]
    written = {
        name: number(step[name][app.stepper.row, app.stepper.unit], 3) for name in ("dc_prev", "dc", "f")
    }
    assert sorted(wire_numbers(app)) == sorted(written.values())
    assert f"f={written['f']}" in "".join(texts(app, "step.cell"))
    app.click("step.details")
    assert len(wire_numbers(app)) == 30  # every named value and gradient of an LSTM's wires
    assert len(numbers_on_show(app)) > 80 and app.find("step.equations").isVisible()
    again = launch()
    assert again.find("step.details").isChecked() and len(wire_numbers(again)) == 30
    again.press("D")
    assert len(wire_numbers(again)) == 3 and not again.find("step.equations").isVisible()


def test_hovering_gives_the_numbers_that_are_left_out(app):
    cell, strip, trace = app.find("step.cell").body, app.find("step.network").body, app.stepper.trace
    row, unit, step = app.stepper.row, app.stepper.unit, trace.steps["cell.0"][app.stepper.t]
    gate = next(node for node in trace.cell.diagram.nodes if node.operations[0] == "i")
    tip = cell.tip(trace, QPointF(cell.position_of(gate.at)))
    assert f"i = {number(step.i[row, unit], 7)}" in tip and f"di = {number(step.di[row, unit], 7)}" in tip
    assert f"loss: {number(trace.steps['affine'][2].loss[row])}" in strip.tip(
        trace, strip.column_area(2).center()
    )


def test_the_strip_gives_the_targets_probability_however_unlikely(app):
    app.open_run(text_run())
    app.press("Right", 3)
    trace, (headings, *rows) = app.stepper.trace, app.find("step.network").body.numbers()
    chances = [trace.steps["affine"][t].p[0, trace.batch.ts[0, t]] for t in range(3)]
    assert [text for text in texts(app, "step.network") if text.endswith("%")] == list(map(percent, chances))
    np.testing.assert_array_equal(
        [row[headings.index("its probability")] for row in rows], [*chances, np.nan, np.nan]
    )
    wires = dict(app.find("step.cell").body.numbers())
    assert wires["c"] == trace.steps["cell.0"][2].c[0, 0] and np.isnan(wires["dc"])


@pytest.mark.parametrize("cell", BUILT_IN_CELLS)
def test_each_operation_numbers_its_own_wire_and_nothing_collides(app, cell):
    app.open_run(text_run(iterations=10, cell=cell, T=2))
    app.stepper.pick(size="operation")
    trace = app.stepper.trace
    on_wires = {each for wire in trace.cell.diagram.wires for each in (wire.value, wire.gradient)}
    for name in (*trace.cell.forward.names, *trace.cell.backward.names):
        app.stepper.seek_operation(name, 0)
        assert faults(app.find("step.cell")) == [], name
        if name in on_wires:
            assert number(trace.steps["cell.0"][0][name][0, 0], 3) in wire_numbers(app), name


def test_an_rnn_has_no_gates(app):
    app.open_run(text_run(cell="rnn"))
    for tool in ("plots", "gates", "what_if"):
        app.stepper.pick(tool=tool)
        app.settle()
        assert not [text for text in texts(app, "step") if "gate" in text.lower()]


def test_the_flow_runs_left_to_right_with_its_gains_and_the_product_starts_at_dc(app):
    app.open_run(text_run(iterations=20))
    app.stepper.pick(tool="flow")
    app.settle()
    app.type("step.flow.source", 3)
    decay, gain = (app.find(f"step.flow.{name}").findChild(Plot) for name in ("decay", "gain"))
    (times, dh), (_, dc), (_, kept) = (decay.data[name] for name in ("dh", "dc", "kept"))
    assert list(times) == [0, 1, 2, 3, 4] and np.isnan(dh[4]) and kept[3] == dc[3] == dh[3] == 1
    lengths = app.find("step.flow.map").findChild(Plot).maps["dh"][3]  # their logarithms
    at_loss = np.linalg.norm(app.stepper.trace.tensor(Ref("cell.0", "dh_out", 3))[0])
    assert dh[:4] * at_loss == pytest.approx(10 ** lengths[:4])
    assert (gain.data["gain"][1][:4] <= gain.data["norm"][1][:4]).all() and gain.rules["radius"] > 0


def test_a_gradient_too_small_to_measure_gets_no_tick(app):
    app.open_run(text_run(iterations=5))
    app.stepper.what_if([HoldGate("o", 1e-12)])
    app.stepper.pick(tool="check")
    app.settle()
    for name in ("check", "nudge"):
        app.click(f"step.{name}.run")
    verdicts = {row[0]: row[-1] for row in app.find("step.check.table").numbers()}
    assert verdicts["Wh"] == "not measurable" and verdicts["b_out"].endswith("✓")
    assert "too small" in app.find("step.check.verdict").text()
    assert "Not measurable" in app.find("step.nudge.result").text()
