"""Layers, dropout and tied weights in the window."""

import numpy as np
import pytest

from lstmgui.analysis.features import feature_values
from lstmgui.analysis.units import ranking, read, saturation
from lstmgui.kinds.language.passages import LanguagePassages
from lstmgui.nn.network import Ref
from lstmgui.stepping.flow import by_distance
from lstmgui.stepping.trace import record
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


@pytest.mark.slow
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


def test_neurons_and_step_show_the_same_layer(app):
    app.context.show("neurons")
    assert not app.find("neurons.layer").isVisible()
    run = text_run(iterations=20, **BETTER)
    app.open_run(run)
    layers = read(run.model, LanguagePassages().from_corpus(run)).layers
    dots = app.find("neurons.saturation").body.data
    for block in ("cell.1", "cell.0"):
        app.choose("neurons.layer", block)
        assert app.stepper.block == block
        np.testing.assert_array_equal(dots["o"], saturation(layers[block]["o"], run.model.cell.gate("o")))
        app.choose("neurons.feature", "quotes")
        app.choose("neurons.signal", "h")
        _, r = ranking(layers[block]["h"], feature_values("quotes", LanguagePassages().from_corpus(run)))[0]
        assert app.find("neurons.ranking.table").text(0, 1)[1:] == f"{abs(r):.2f}"
    app.stepper.pick(block="cell.1")
    assert app.find("neurons.layer").value() == "cell.1"


@pytest.mark.slow
def test_compare_varies_the_stack_and_follows_the_gradient_in_any_layer(app):
    app.context.show("compare")
    app.open_run(text_run())
    comparison = app.context.comparison
    assert not app.find("compare.layer").isVisible()
    for title, name, values in (
        ("Tied", "tie", [False, True]),
        ("Dropout", "dropout", [0, 0.2, 0.5]),
        ("Layers", "layers", [1, 2, 3]),
    ):
        app.pick("compare.set-up", title)
        assert [getattr(run.settings, name) for run in comparison.runs] == values
    app.choose("compare.layer", "cell.1")
    curves = app.find("compare.distance").body.data
    for index, block in enumerate(("cell.0", "cell.1", "cell.1")):
        sizes = by_distance(record(comparison.runs[index]), block)
        np.testing.assert_array_equal(curves[f"run.{index}"][1], sizes[::-1] / sizes[0])
    app.click("compare.open.2")
    assert app.stepper.block == "cell.1"


@pytest.mark.slow
def test_train_marks_where_the_rate_fell(app):
    run = text_run(iterations=500, N=12, lr=0.3, lr_decay=4.0)
    app.open_run(run)
    app.context.show("train")
    assert len(run.state.decays) > 1
    for name in ("train.loss", "train.norms"):
        figure = app.find(name)
        assert [at for key, at in figure.body.rules.items() if "decay" in key] == list(run.state.decays[:12])
        assert f"rate fell {len(run.state.decays)} times" in figure.legend.text()
