"""What every kind of data must do in the window."""

import pytest

from lstmgui.ui.kind_views import views_of
from tests.kinds.examples import EXAMPLES, REPLAYED, example_run
from tests.support import assert_same_run, trained
from tests.ui.driver import every_screen, is_drawn, pixels


@pytest.mark.slow(unless={"name": "text"})
@pytest.mark.parametrize("name", EXAMPLES)
def test_it_trains_rewinds_and_fills_each_workspace(app, tmp_path, name):
    run = example_run(name, tmp_path)
    app.open_run(run)
    app.train(12)
    assert_same_run(app.session.run, trained(run, 12))
    assert is_drawn(app.find("train.loss").body)
    app.go_to(5)
    assert_same_run(app.session.run, trained(run, 5))
    for screen in every_screen(app):
        assert len(set(pixels(app.page())[::3, ::3].ravel())) > 20, screen

    app.trigger("reading")
    assert app.find("preview.kind").value() == views_of(run).choice_for(run.material.text.reading)
    app.click("preview.ok")
    assert_same_run(app.session.run, trained(run, 5))  # a look costs nothing


@pytest.mark.parametrize("name", REPLAYED)
def test_one_that_does_not_learn_fills_data_and_step_and_elsewhere_says_why_not(app, tmp_path, name):
    run = example_run(name, tmp_path)
    refusal = run.material.kind.refusal
    app.open_run(run)
    app.trigger("last")
    for screen in every_screen(app):
        if screen.split()[0] in ("data", "step"):
            assert len(set(pixels(app.page())[::3, ::3].ravel())) > 20, screen
        else:
            assert app.page().isVisible() and app.find("refusal.words").text() == refusal, screen
    for workspace, action in (("step", "train"), ("compare", "train"), ("step", "reset")):
        app.context.show(workspace)
        app.trigger(action)
        assert app.answer("OK") == refusal
    app.trigger("generate")
    assert app.find("refusal.words").isVisible() and app.session.run is run
