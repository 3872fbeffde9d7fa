"""What the window keeps out of the way, and how each thing comes back."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton

from lstmgui.ui.step.tool_tabs import TOOLS
from lstmgui.ui.widgets.plot import Plot
from tests.lessons.learner import Learner
from tests.support import text_run

LESSON = """
title = "Few controls"
[[step]]
title = "Step"
run = { corpus = "recall-20", cell = "lstm" }
show = { size = "operation", at = "f", t = 1 }
point = "step.cell"
text = "Try **Details**."
task = { en = "Press → once.", show = { at = "g", t = 1 } }
[[step]]
title = "Fading"
show = { at = "dW_embed", t = 0, tool = "plots" }
point = "step.flow.decay"
text = "a"
task = { en = "a", show = { tool = "flow" }, point = "step.tools" }
result = "{row_reach(dc, 0, T - 3):2}"
[[step]]
title = "Lasting"
run = { corpus = "recall-20", cell = "lstm", forget_bias = 3 }
show = { at = "dW_embed", t = 0 }
point = "step.flow.decay"
text = "a"
[[step]]
title = "Writing"
generate.temperature = 0.3
point = "generate.passage"
text = "a"
"""
CONTROLS = [
    *("toolbar.step", "toolbar.play", "toolbar.size", "toolbar.train"),
    *("step.stage.loss", "step.unit", "step.details", "step.listing.code", "step.tools", "step.loss"),
]


def on_show(app):
    return [name for name in CONTROLS if app.find(name).isVisible()]


@pytest.fixture
def learner(app, tmp_path):
    path = tmp_path / "few.toml"
    path.write_text(LESSON, encoding="utf-8")
    made = Learner(app)
    made.tutor.open(path)
    made.wait()
    return made


@pytest.mark.slow
def test_clicks_reach_every_tool_from_five_tabs(app):
    app.open_run(text_run())
    assert app.find("step.tools").count() == 5
    for tool in TOOLS:
        app.open_tool(tool)
        assert app.stepper.tool == tool
    app.open_tool("flow")
    app.click("step.open.plots")
    assert all(app.find(name).isVisible() for name in ("step.loss", "step.gradient", "step.maps"))


def test_the_sizes_stay_and_the_update_is_behind_more(app):
    folded = ["setting.layers", "setting.optimizer", "setting.lr", "setting.clip", "setting.reset"]
    assert all(app.find(f"setting.{size}").isVisible() for size in "NTEH")
    assert not any(app.find(name).isVisible() for name in folded)
    app.click("setting.more")
    assert all(app.find(name).isVisible() for name in folded)


@pytest.mark.slow
def test_a_step_shows_the_controls_that_it_uses_until_all_are_asked_for(app, learner):
    used = ["toolbar.step", "step.stage.loss", "step.details"]
    tabs = app.find("workspaces")
    assert on_show(app) == used and not tabs.isTabVisible(0)
    learner.click("toolbar.everything")
    assert on_show(app) == CONTROLS and tabs.isTabVisible(0)
    learner.click("toolbar.everything")
    assert on_show(app) == used
    learner.click("lesson.list")
    assert on_show(app) == CONTROLS and tabs.isTabVisible(0)
    assert not app.find("toolbar.everything").isVisible()


@pytest.mark.slow
def test_generate_shows_the_option_that_a_step_sets(app, learner):
    learner.tutor.go(3)
    learner.wait()
    assert app.find("generate.temperature").isVisible() and not app.find("generate.top_k").isVisible()
    learner.click("lesson.close")
    app.context.show("generate")
    assert app.find("generate.top_k").isVisible()


@pytest.mark.slow
def test_presenting_folds_the_plots_after_a_lesson(app, learner):
    learner.click("lesson.list")
    learner.press("F5")
    assert app.stepper.folded
    learner.press("F5")
    assert app.find("step.loss").isVisible()


@pytest.mark.slow
def test_the_flow_draws_the_ratio_that_a_lesson_quotes_on_one_scale(app, learner):
    learner.click("lesson.next")
    assert learner.tutor.point == "step.open.flow"
    learner.click(learner.tutor.point)
    plot = app.find("step.flow.decay").findChild(Plot)
    [blank] = learner.tutor.step.result.blanks
    fading = plot.data["dc"][1]
    assert fading[0] == pytest.approx(learner.tutor.findings.values[blank])
    scale = plot.view.targetRange()
    learner.click("lesson.next")
    assert plot.data["dc"][1][0] > 100 * fading[0]
    np.testing.assert_array_equal(plot.view.targetRange(), scale)


@pytest.mark.slow
@pytest.mark.parametrize("workspace", ["step", "train", "cell"])
def test_the_hover_buttons_cover_no_other_button(app, workspace):
    def area(widget):
        return QRect(widget.mapTo(app.window, QPoint()), widget.size())

    app.context.show(workspace)
    app.settle()
    buttons = [each for each in app.window.findChildren(QAbstractButton) if each.isVisible()]
    for panel in app.window.panels.panels():
        app.window.panels.point_at(panel)
        handle = area(app.find("panel.enlarge").parentWidget())
        assert handle.intersects(area(panel))
        assert not [each.objectName() for each in buttons if area(each).intersects(handle)]
