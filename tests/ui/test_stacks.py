"""Layers, dropout and tied weights in the window."""

import numpy as np

from lstmgui.nn.network import Ref
from lstmgui.ui.step.tool_tabs import TOOLS
from lstmgui.ui.widgets.plot import Plot
from tests.support import assert_same_run, text_run, trained

BETTER = {"E": 6, "layers": 2, "dropout": 0.5, "tie": True}


def test_the_sidebar_builds_the_better_model_and_it_trains(app):
    app.open_run(text_run())
    assert not app.find("setting.dropout").isVisible()
    app.click("setting.more")
    app.type("setting.layers", 2)
    app.find("setting.tie").click()
    assert "E = H" in app.find("setting.problem").text() and "E=6" in app.find("setting.apply").text()
    app.click("setting.apply")
    app.type("setting.dropout", 1)
    assert "below 1" in app.find("setting.problem").text()
    app.type("setting.dropout", 0.5)
    app.train(12)
    assert_same_run(app.session.run, text_run(iterations=12, **BETTER))
    run, curves = app.session.run, app.find("train.norms").findChild(Plot).data
    parts = [curves[block][1] for block in ("embedding", "cell.0", "cell.1", "affine")]
    np.testing.assert_allclose(np.linalg.norm(parts, axis=0), run.state.history["norm"])


def test_every_operation_of_a_stack_can_be_stepped_to_and_inspected(app):
    run = text_run(iterations=3, cell="rnn", T=2, **BETTER)
    app.open_run(run)
    stepper, tools = app.stepper, list(TOOLS)
    stepper.pick(size="operation")
    for index in range(stepper.schedule.last):
        stepper.pick(tool="inspector" if index % 3 else tools[index // 3 % len(tools)])
        app.press("Right")
        at = stepper.cursor.moment.ref
        assert stepper.cursor.index == index + 1 and (stepper.block == at.block or "cell" not in at.block)
    app.press("Right")
    assert_same_run(app.session.run, trained(run, 1))


def test_a_bookmark_keeps_the_layer(app):
    app.open_run(text_run(**BETTER))
    stepper = app.stepper
    for place in (Ref("cell.1", "dx", 2), Ref("dropout.1", "dx", 3)):
        stepper.seek_to(place)
        bookmark = stepper.bookmark("step")
        stepper.seek_to(Ref("cell.0", "h", 0))
        stepper.restore(bookmark)
        assert (stepper.cursor.moment.ref, stepper.block) == (place, bookmark.block)
