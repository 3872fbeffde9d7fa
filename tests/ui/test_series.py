"""A table in the window, from the drop to the saved model."""

from lstmgui.training.stopping import stopping_point
from tests.support import series_run
from tests.ui.driver import every_screen


def test_every_screen_shows_a_forecaster(app):
    app.open_run(series_run(iterations=12, reading={"inputs": ("wind",)}, layers=2, dropout=0.2))
    assert app.find("setting.predict").isVisible()
    assert not app.find("setting.E").isVisible()
    assert "9 missing" in app.find("corpus.facts").text()
    assert len(list(every_screen(app))) > 6
    app.context.show("step")
    for stop in range(0, app.context.stepper.schedule.last, 23):
        app.context.stepper.seek(stop)
        app.settle()
    app.window.grab()


def test_train_stops_where_the_trial_says_and_goes_on_if_asked(app):
    run = series_run()
    app.open_run(run)
    app.trigger("train")
    app.until(lambda: not app.session.training)
    stop = stopping_point(run)
    assert app.session.run.iteration == stop
    assert app.context.workspace == "train"
    app.trigger("train")
    app.until(lambda: app.session.run.iteration > stop)
