"""The Step workspace, through its keys and widgets."""

import re
import weakref
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, QUrl
from PySide6.QtWidgets import QApplication

from lstmgui.nn.cells import BUILT_IN_CELLS
from lstmgui.nn.network import Ref
from lstmgui.ui.state.lookahead import Lookahead
from lstmgui.ui.step.tool_tabs import TOOLS
from lstmgui.ui.widgets.plot import Plot
from tests.displayed import calculate
from tests.support import assert_same_run, text_run, trained
from tests.ui.driver import is_drawn


def plot_of(app, figure):
    return app.find(figure).findChild(Plot)


def where(app):
    moment = app.stepper.cursor.moment
    return app.session.run.iteration, moment.stage, moment.t


def test_first_launch_shows_a_trained_model_and_right_works_at_once(app):
    iteration, stage, t = where(app)
    assert app.context.workspace == "step" and iteration > 0 and not app.window.isWindowModified()
    assert all(is_drawn(plot_of(app, name)) for name in ("step.loss", "step.gradient", "step.maps"))
    app.press("Right")
    assert where(app) == (iteration, stage, t - 1)


def test_keys_scrubber_and_clicks_move_the_cursor(app):
    app.open_run(text_run())
    app.press("Right", 2)
    assert where(app) == (0, "forward", 1)
    network = app.find("step.network").body
    app.click(network, network.column_area(3).center().toPoint())
    assert where(app) == (0, "forward", 3)
    app.find("step.scrubber").setValue(7)
    assert where(app) == (0, "backward", 4)
    app.click(plot_of(app, "step.loss").viewport(), plot_of(app, "step.loss").position_of(1, 1))
    assert where(app) == (0, "backward", 1)
    app.press("End")
    app.click("toolbar.step")
    assert where(app) == (1, "batch", None)
    app.press("Left")
    assert where(app) == (0, "update", None)
    app.press("Home")
    app.press("Left")
    assert where(app) == (0, "batch", None)


def test_space_plays_and_pauses(app):
    app.open_run(text_run())
    app.press("Space")
    app.until(lambda: where(app)[1] == "forward")
    app.press("Space")
    assert not app.stepper.playing


def test_plots_fill_in_with_the_traces_numbers(app):
    app.open_run(text_run(iterations=20))
    app.type("step.row", 2)
    trace, loss, gradient, maps = (
        app.stepper.trace,
        *(plot_of(app, f"step.{n}") for n in ("loss", "gradient", "maps")),
    )
    assert np.isnan(maps.maps["f"]).all() and not is_drawn(gradient)
    app.press("Right", 3)
    np.testing.assert_array_equal(
        loss.data["row"][1], [*trace.series(Ref("affine", "loss"))[2, :3], np.nan, np.nan]
    )
    for name in "fgio":
        np.testing.assert_array_equal(maps.maps[name][:, :3], trace.series(Ref("cell.0", name))[2, :3].T)
        assert np.isnan(maps.maps[name][:, 3:]).all()
    app.press("Right", 5)
    for name in ("dh", "dc"):
        lengths = np.linalg.norm(trace.series(Ref("cell.0", name))[2], axis=1)
        np.testing.assert_allclose(gradient.data[name][1], [np.nan] * 3 + [*lengths[3:]], rtol=1e-6)
    assert is_drawn(loss) and is_drawn(gradient) and is_drawn(maps)


@pytest.mark.slow(unless={"cell": "lstm"})
@pytest.mark.parametrize("cell", BUILT_IN_CELLS)
def test_every_operation_shows_its_own_numbers_and_line(app, cell):
    app.open_run(text_run(iterations=10, cell=cell, T=2, dtype="float64"))
    app.choose("toolbar.size", "operation")
    app.type("step.unit", 3)
    app.stepper.show_listing("code")
    trace, seen = app.stepper.trace, set()
    for _ in range(trace.schedule.last):
        app.press("Right")
        name = app.stepper.cursor.moment.ref.name
        assert re.search(rf"s\.{name} \+?= ", app.find("step.source").marked_line())
        working = (
            app.find("step.working")
            .html.split("</div>")[1]
            .replace("=&nbsp;", "= ")
            .replace("&nbsp;×&nbsp;", " × ")
        )
        _, middle, result = re.sub(r"<a [^>]*>|</a>|<div[^>]*>| at t=\d", "", working).split(" = ")
        if "[" not in middle:  # else it names the element that is copied
            (value, slack), (shown, rounding) = calculate(middle), calculate(result)
            assert abs(value - shown) <= slack + rounding, name
        seen.add(name)
    assert seen == {name for _, name in trace.program.operations}


@pytest.mark.slow
def test_stepping_with_any_amount_of_looking_gives_the_weights_of_training(app):
    start = text_run()
    app.open_run(start)
    app.choose("toolbar.size", "pass")
    app.press("Right", 6 * 2 + 3)
    app.press("Left", 8)
    for tool in ("sums", "flow", "inspector", "what_if", "check"):
        app.stepper.pick(tool=tool)
        app.settle()
    app.click("step.check.run")
    app.press("Ctrl+G")
    app.context.show("train")
    app.click("train.score")
    app.context.show("step")
    app.press("Right", 5 + 6 * 2)
    assert_same_run(app.session.run, trained(start, 4))


def test_the_iteration_that_is_made_ahead_is_entered_unless_the_run_has_changed(app):
    start = text_run(layers=2, dropout=0.3)
    app.open_run(start)
    app.press("End")
    made = weakref.ref(app.stepper.findChild(Lookahead).trace)
    app.press("Right")
    assert app.stepper.trace is made()
    assert_same_run(app.session.run, trained(start, 1))
    app.press("End")
    slower = replace(start.settings, lr=0.001)
    app.session.change_settings(slower)
    app.settle()
    app.press("Right")
    assert_same_run(app.session.run, trained(trained(start, 1).with_settings(slower), 1))


def test_the_sums_and_the_next_iteration_are_made_during_the_backward_pass(app):
    app.open_run(text_run())
    app.click("step.stage.backward")
    ahead = app.stepper.findChild(Lookahead)
    app.until(lambda: ahead.trace)
    assert app.stepper.trace.summed and ahead.trace.run.iteration == 1


def test_a_click_on_a_gate_inspects_it_and_its_inputs_are_links(app):
    app.open_run(text_run(iterations=10))
    app.press("Right", 3)
    cell, trace = app.find("step.cell").body, app.stepper.trace
    app.click(cell, cell.position_of(next(n.at for n in trace.cell.diagram.nodes if n.operations[0] == "i")))
    assert app.stepper.inspected == Ref("cell.0", "i", 2, (0, 0))
    assert float(app.find("step.inspector.digits").text(1, 4)) == pytest.approx(
        trace.steps["cell.0"][2].i[1, 4], rel=1e-3
    )
    arithmetic = app.find("step.inspector.arithmetic")
    link = next(k for k, (_, tip) in enumerate(arithmetic.links) if tip.startswith("a["))
    arithmetic.anchorClicked.emit(QUrl(str(link)))
    assert app.stepper.inspected == Ref("cell.0", "a", 2, (0, 12))
    app.click("step.inspector.back")
    app.click("step.inspector.copy")
    copied = eval(QApplication.clipboard().text(), {"np": np})
    np.testing.assert_array_equal(copied, trace.steps["cell.0"][2].i, strict=True)


@pytest.mark.slow
@pytest.mark.parametrize("cell", BUILT_IN_CELLS)
def test_the_inspector_opens_every_tensor_and_every_link(app, cell):
    app.open_run(text_run(iterations=3, cell=cell, H=9))
    app.press("End")
    app.stepper.pick(tool="inspector")
    chooser, arithmetic, reached = (
        app.find("step.inspector.tensor"),
        app.find("step.inspector.arithmetic"),
        set(),
    )
    for index in range(chooser.count()):
        chooser.setCurrentIndex(index)
        chooser.activated.emit(index)
        for follow, tip in list(arithmetic.links)[:8]:
            if tip:
                follow()
                reached.add(app.stepper.inspected.name)
                assert " = " in arithmetic.toPlainText()
    assert {"W_embed", "token", "target", "dloss", "lr", "count", "m_prev", "size", "loss"} <= reached


@pytest.mark.slow
def test_the_inspector_leaves_blank_what_is_not_computed(app):
    app.open_run(text_run())
    app.stepper.inspect(Ref("cell.0", "dh", 1, (0, 0)))
    assert not app.find("step.inspector.arithmetic").isVisible()
    app.click("step.inspector.reach")
    assert where(app) == (0, "backward", 1) and app.find("step.inspector.arithmetic").isVisible()


def test_the_sums_and_the_flow_hold_the_traces_numbers(app):
    app.open_run(text_run(iterations=20))
    app.press("End")
    trace = app.stepper.trace
    app.stepper.pick(tool="sums", unit=2)
    app.settle()
    for name, here in (("dh", "dh_out"), ("dc", "dc_h")):
        data = plot_of(app, f"step.sums.{name}").data
        np.testing.assert_array_equal(data["here"][1], trace.series(Ref("cell.0", here))[0, :, 2])
        np.testing.assert_allclose(data["here"][1] + data["future"][1], data["sum"][1], rtol=1e-5)
    totals = plot_of(app, "step.sums.weights").data["dWh"][1]
    assert totals[0] == pytest.approx(np.linalg.norm(trace.gradients["cell.0.Wh"]), rel=1e-5)
    assert app.find("step.sums.rows").model().rowCount() == len(np.unique(trace.batch.xs))
    assert f"{trace.loss:.4f} before" in app.find("step.weights.verdict").text()
    app.stepper.pick(tool="flow")
    app.settle()
    assert is_drawn(plot_of(app, "step.flow.decay")) and is_drawn(plot_of(app, "step.flow.map"))


@pytest.mark.slow
@pytest.mark.parametrize(("cell", "verdict"), [("lstm", "All agree"), ("faulty-lstm", "disagrees")])
def test_is_it_right(app, cell, verdict):
    app.open_run(text_run(iterations=20, cell=cell))
    app.stepper.pick(tool="check")
    app.click("step.check.run")
    assert verdict in app.find("step.check.verdict").text()
    app.click("step.nudge.run")
    _, predicted, measured = (
        calculate(n)[0] for n in re.findall("<b>(.*?)</b>", app.find("step.nudge.result").text())
    )
    assert (measured == pytest.approx(predicted, rel=0.01)) == (cell == "lstm")


def test_a_what_if_is_marked_shown_over_the_original_and_left_in_one_click(app):
    run = text_run(iterations=20)
    app.open_run(run)
    original = app.stepper.trace
    app.stepper.pick(tool="what_if")
    app.type("step.what_if.level", 0)
    app.click("step.what_if.try")
    assert (app.stepper.trace.series(Ref("cell.0", "f")) == 0).all() and app.find(
        "step.what_if.banner"
    ).isVisible()
    shown = plot_of(app, "step.what_if.loss").data
    np.testing.assert_array_equal(shown["beside"][1], original.series(Ref("affine", "loss"))[0])
    np.testing.assert_array_equal(shown["row"][1], app.stepper.trace.series(Ref("affine", "loss"))[0])
    app.choose("step.what_if.kind", "swap")
    app.type("step.what_if.token", "zebra")
    assert "zebra" in app.find("step.what_if.problem").text() and len(app.stepper.changes) == 1
    app.type("step.what_if.token", "w")
    assert run.material.vocabulary[app.stepper.trace.batch.xs[0, 0]] == "w"
    app.press("End")
    app.click("toolbar.step")
    app.click("step.what_if.leave")
    assert app.stepper.trace is original and app.session.run is run
    assert not app.find("step.what_if.banner").isVisible()


def test_an_iteration_that_is_left_is_freed_without_the_garbage_collector(app):
    app.open_run(text_run())
    for tool in TOOLS:
        app.stepper.pick(tool=tool)
        app.press("End")
        left = weakref.ref(app.stepper.trace)
        app.press("Right")
        assert left() is None, tool


@pytest.mark.slow
def test_repainting_only_what_changed_leaves_nothing_stale(app):
    app.open_run(text_run(iterations=5, T=8, layers=2, dropout=0.3))
    network = app.find("step.network").body
    area = QRect(network.mapTo(app.window, QPoint()), network.size())
    for key in ["Right"] * 20 + ["Left"] * 12 + ["Home", "End"]:
        app.press(key)
        on_screen = app.window.screen().grabWindow(app.window.winId()).copy(area).toImage()
        afresh = app.window.grab(area).toImage()
        on_screen = on_screen.convertToFormat(afresh.format())
        stepped, whole = (
            np.frombuffer(each.constBits(), np.uint8).astype(int) for each in (on_screen, afresh)
        )
        # Within a clip of several rectangles, Qt may round a smooth edge's colour the other way.
        assert np.abs(stepped - whole).max() <= 1, where(app)


def test_a_loss_or_a_prediction_in_the_strip_opens_the_inspector(app):
    network, row = app.find("step.network").body, app.stepper.row
    x = round(network.column_area(2).center().x())
    app.click("step.details")
    app.click(network, QPoint(x, round(network.bands()[network.strip_rows[0]].center().y())))
    assert app.stepper.inspected == Ref("affine", "loss", 2, (row,))
    chances, guesses = (round(network.bands()[strip_row].top()) + 6 for strip_row in network.strip_rows[2:4])
    step = app.stepper.trace.steps["affine"][2]
    for y, token in ((chances, step.target[row]), (guesses, step.p[row].argmax())):
        app.click(network, QPoint(x, y))
        assert app.stepper.inspected == Ref("affine", "p", 2, (row, token))
