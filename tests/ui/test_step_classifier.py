"""Step on a network that reads a sequence both ways and names it."""

from itertools import cycle

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from lstmgui.nn.network import Ref
from lstmgui.stepping.notation import number
from lstmgui.stepping.what_if import CutGradient
from lstmgui.ui.step.strip.predictions import Chances
from lstmgui.ui.step.tool_tabs import TOOLS
from lstmgui.ui.widgets.plot import Plot
from tests.kinds.labelled import mood_run
from tests.support import trained
from tests.ui.driver import on_screen

FORWARD, REVERSE = "cell.0", "cell.0.reverse"


def opened(app, **settings):
    """The strip, on a row with padding, and that row's last real timestep."""
    app.open_run(trained(mood_run(bidirectional=True, **settings), 5))
    app.context.show("step")
    app.settle()
    lengths = app.stepper.trace.batch["read"].sum(axis=1)
    assert 2 < lengths.min() < lengths.max()
    app.stepper.pick(row=int(lengths.argmin()), size="timestep")
    app.settle()
    return app.find("step.network").body, int(lengths.min()) - 1


def place(strip, strip_row, t, phase=0):
    return QPoint(
        round(strip.column_area(t, phase).center().x()), round(strip.bands()[strip_row].center().y())
    )


def row_of(strip, block):
    return next(each for each in strip.strip_rows if each.opens and each.blocks[0].name == block)


def test_the_open_cell_is_the_one_that_runs(app):
    strip, last = opened(app)
    stepper = app.stepper
    app.click(strip, place(strip, row_of(strip, REVERSE), 1))
    assert (stepper.block, stepper.t, stepper.weight) == (REVERSE, 1, f"{REVERSE}.Wh")
    assert "right to left" in app.find("step.cell").title.text()
    app.press("Right")
    assert (stepper.block, stepper.t) == (REVERSE, 0)
    app.trigger("layer-down")
    assert (stepper.block, stepper.t) == (FORWARD, 0)
    chances = next(each for each in strip.strip_rows if isinstance(each, Chances))
    app.click(strip, place(strip, chances, 0, phase=1))
    assert (stepper.cursor.moment.phase, stepper.block, stepper.t) == (1, FORWARD, last)
    app.click(strip, place(strip, chances, 0, phase=1))
    assert stepper.inspected == Ref("affine", "p", 0, (stepper.row, stepper.trace.batch.ts[stepper.row, 0]))
    stepper.open_cell(REVERSE, last + 1)
    app.settle()
    assert "padding" in app.find("step.cell").title.text()


def test_the_plots_follow_the_reverse_cell_and_leave_its_padding_blank(app):
    _, last = opened(app)
    stepper = app.stepper
    trace = stepper.trace
    stepper.seek(trace.schedule.end_of_step("forward", REVERSE, 1))
    app.settle()
    shown = app.find("step.maps").findChild(Plot).maps["f"]
    f = trace.series(Ref(REVERSE, "f"))[stepper.row].T
    np.testing.assert_array_equal(shown[:, 1 : last + 1], f[:, 1 : last + 1])
    assert np.isnan(shown[:, 0]).all() and np.isnan(shown[:, last + 1 :]).all()
    stepper.seek(trace.schedule.end_of_step("backward", REVERSE, last))
    app.settle()
    losses = app.find("step.loss").findChild(Plot).data["row"][1]
    assert losses.mean() == pytest.approx(trace.loss, rel=1e-6)
    app.open_tool("flow")
    dh = np.linalg.norm(trace.series(Ref(REVERSE, "dh"))[stepper.row], axis=1)
    assert (
        f"After {last} steps back, its |dh| is {number(dh[last] / dh[0], 3)} "
        in app.find("step.flow.story").text()
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings", [{}, {"pool": "mean", "layers": 2, "dropout": 0.3, "cell": "gru"}], ids=str
)
def test_each_step_repaints_all_that_it_changes_and_every_tool_follows(app, settings):
    strip, _ = opened(app, **settings)
    stepper = app.stepper
    stepper.what_if([CutGradient(2)])
    app.settle()
    stops = stepper.schedule.stops["timestep"]

    for stop in stops[: stops.index(stepper.schedule.end_of("backward")) + 1]:  # after that it is resized
        stepper.seek(stop)
        app.settle()
        stepped = on_screen(strip)
        strip.repaint()
        app.settle()
        assert stepped == on_screen(strip), stepper.cursor.moment
    for stop, tool in zip(stops, cycle(TOOLS)):
        stepper.seek(stop)
        stepper.pick(tool=tool)
        app.settle()
