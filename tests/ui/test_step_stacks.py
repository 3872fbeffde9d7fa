"""Step with layers, dropout and a tied weight, and the loop over time."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF

from lstmgui.nn.network import Ref
from lstmgui.stepping.flow import flow
from lstmgui.stepping.notation import number
from lstmgui.ui.step.strip.rows import CellRow, Dropouts
from lstmgui.ui.widgets.plot import Plot
from tests.support import text_run
from tests.ui.layout_faults import faults

BETTER = {"layers": 2, "dropout": 0.5, "tie": True, "E": 6, "iterations": 10}


def place(strip, kind, block, t):
    strip_row = next(
        each for each in strip.strip_rows if isinstance(each, kind) and each.blocks[0].name == block
    )
    return QPoint(round(strip.column_area(t).center().x()), round(strip.bands()[strip_row].center().y()))


def plot_of(app, name):
    return app.find(name).findChild(Plot)


@pytest.mark.slow
def test_a_click_opens_a_layer_and_every_tool_follows(app):
    app.open_run(text_run(**BETTER))
    app.press("End")
    strip, stepper, trace = app.find("step.network").body, app.stepper, app.stepper.trace
    stepper.inspect(Ref("cell.0", "f", 1, (0, 2)))
    stepper.pick(tool="plots")
    app.click(strip, place(strip, CellRow, "cell.1", 0))
    assert (stepper.block, stepper.t, stepper.weight) == ("cell.1", 0, "cell.1.Wh")
    assert (
        stepper.inspected == Ref("cell.1", "f", 1, (0, 2)) and "layer 1" in app.find("step.cell").title.text()
    )
    f, dh = (trace.series(Ref("cell.1", name))[0] for name in ("f", "dh"))
    np.testing.assert_array_equal(plot_of(app, "step.maps").maps["f"], f.T)
    np.testing.assert_allclose(
        plot_of(app, "step.gradient").data["dh"][1], np.linalg.norm(dh, axis=1), rtol=1e-6
    )
    reach = flow(trace, "cell.1", 0).sizes["dh"][4]
    expected = {
        "sums": ("step.sums.dh", "sum", 2, dh[2, 0]),
        "flow": ("step.flow.decay", "dh", 3, reach[3] / reach[4]),
    }
    for tool, (figure, curve, t, value) in expected.items():
        stepper.pick(tool=tool)
        app.settle()
        assert plot_of(app, figure).data[curve][1][t] == pytest.approx(value, rel=1e-5)
        assert faults(app.find("step")) == []
    stepper.pick(tool="what_if")
    app.click("step.what_if.try")
    held = [(stepper.trace.series(Ref(block, "f")) == 1).all() for block in ("cell.0", "cell.1")]
    assert held == [False, True]
    app.press("Shift+Down", 2)
    assert stepper.block == "cell.0"


def test_a_dropped_unit_is_marked_and_passes_no_gradient(app):
    app.open_run(text_run(**BETTER))
    strip, cell, trace = app.find("step.network").body, app.find("step.cell").body, app.stepper.trace
    mask = trace.steps["dropout.1"][2].mask[0]
    app.press("End")
    app.click(strip, place(strip, CellRow, "cell.0", 2))
    upward = next(wire for wire in trace.cell.diagram.wires if wire.gradient == "dh_out")
    for unit in (np.argmax(mask), np.argmin(mask)):
        app.stepper.pick(unit=int(unit))
        app.settle()
        tip = cell.tip(trace, QPointF(cell.position_of((upward.points[-1][0], 8))))
        assert ("drops this unit" in tip) == (mask[unit] == 0) == (dict(cell.numbers())["dh_out"] == 0)
    headings, *rows = strip.numbers()
    assert rows[2][headings.index("units dropped by dropout.1")] == (mask == 0).sum() > 0
    app.click(strip, place(strip, Dropouts, "dropout.1", 2) + QPoint(4, 0))
    assert app.stepper.inspected == Ref("dropout.1", "dx", 2, (0, 3))


def test_a_tied_weights_gradient_is_the_sum_of_its_two_uses(app):
    app.open_run(text_run(**BETTER, dtype="float64"))
    stepper, trace = app.stepper, app.stepper.trace
    stepper.pick(weight="embedding.W")
    stepper.seek_operation("grad")
    app.settle()
    uses = [
        sum(trace.tensor(Ref(block, "dW_embed", t)) for t in range(5)) for block in ("embedding", "affine")
    ]
    token, shown = trace.batch.xs[0, 0], app.find("step.working").toPlainText()
    assert re.findall(r"\((\S+)\)\s(?:embedding|affine)", shown) == [number(use[token, 0]) for use in uses]
    assert number(trace.gradients["embedding.W"][token, 0]) in shown
    stepper.pick(tool="sums")
    app.settle()
    _, (name, *lengths), *_ = app.find("step.sums.rows").numbers()
    token = trace.vocabulary.tokens.index(name.replace("␣", " "))
    parts = (*uses, trace.gradients["embedding.W"])
    assert list(map(float, lengths)) == pytest.approx(
        [np.linalg.norm(each[token]) for each in parts], rel=0.01
    )


def test_the_loop_lights_its_line_beside_the_cells_and_its_totals_fill_up(app):
    app.open_run(text_run(iterations=10, dtype="float64"))
    app.stepper.pick(tool="loop", size="operation")
    app.stepper.seek_operation("dWh", 3)
    app.settle()
    assert app.find("step.loop.source").marked_line().strip() == "dWh += layer.grads[1]"
    assert app.find("step.loop.cell.source").marked_line().strip() == "s.dWh = s.h_prev.T @ s.da"
    headings, *rows = app.find("step.loop.variables").numbers()
    shares = [app.stepper.trace.tensor(Ref("cell.0", "dWh", t))[0, 0] for t in (3, 4)]
    totals = {heading: column for heading, *column in zip(headings, *rows, strict=True)}
    np.testing.assert_allclose(totals["dWh[0, 0]"], [np.nan] * 3 + [sum(shares), shares[1]])
    assert np.isnan(totals["db[0]"][3]) and not np.isnan(totals["db[0]"][4])
