"""The box above the strip: Step follows what the learner types, and nothing trains."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from lstmgui.kinds.language.own_input import next_chances
from lstmgui.limits import MAX_OWN_TOKENS
from lstmgui.nn.network import Ref
from lstmgui.progress import Cancelled
from lstmgui.stepping.notation import percent
from lstmgui.stepping.trace import Depth, record, typed_input
from lstmgui.stepping.what_if import CutGradient, HoldGate
from lstmgui.storage.starters import STARTERS
from lstmgui.tokens.tokenizers import encode_prompt
from lstmgui.tokens.vocabulary import visible
from lstmgui.training.run import Run
from lstmgui.training.sample import generator_of
from lstmgui.ui.widgets import rich
from tests.kinds.examples import EXAMPLES, example_run
from tests.support import assert_same_run, text_run, trained
from tests.ui.driver import on_screen


def said(app):
    return rich.plain(app.find("step.input.outcome").text())


def read(app):
    return "".join(app.stepper.trace.labels("cell.0", 0))


def levels(image):
    return np.frombuffer(image.constBits(), np.uint8).astype(int)


def type_on(app, text):
    QTest.keyClicks(app.find("step.input"), text)
    app.settle()


def test_step_follows_the_text_and_ends_with_the_next_guess(app):
    run = trained(text_run(dropout=0.5), 30)
    app.open_run(run)
    app.type("step.input", "The her", enter=False)
    assert read(app) == "The␣he"
    assert (app.stepper.cursor.moment.stage, app.stepper.t) == ("forward", 5)
    prompt, _ = encode_prompt("The her", "char", run.material.vocabulary)
    chances = generator_of(run, prompt, 0).probabilities
    assert f"{visible(run.material.vocabulary[chances.argmax()])} {percent(chances.max())}" in said(app)

    type_on(app, "on")
    assert app.stepper.t == 7  # at the end, the cursor moves along
    app.press("Return")
    app.press("Right", 4)
    assert (app.stepper.cursor.moment.stage, app.stepper.t) == ("backward", 5)
    type_on(app, " st")
    assert (app.stepper.cursor.moment.stage, app.stepper.t) == ("backward", 5)
    assert read(app) == "The␣heron␣s"


def test_the_backward_pass_of_a_typed_text_waits_until_it_is_wanted(app):
    run = trained(text_run(layers=2), 5)
    app.open_run(run)
    app.type("step.input", "The heron", enter=False)
    app.press("Return")
    app.press("Right")
    trace = app.stepper.trace
    assert (app.stepper.cursor.moment.stage, trace.depth) == ("loss", Depth.FORWARD)
    app.click("step.stage.clip")
    assert app.stepper.trace is trace
    for name, gradient in record(run, own=trace.own).gradients.items():
        np.testing.assert_array_equal(trace.gradients[name], gradient)


def test_a_cancelled_backward_pass_starts_afresh():
    run = text_run(iterations=3)
    own = typed_input(run, "The heron")
    trace = record(run, own=own, depth=Depth.FORWARD)

    def cancel_halfway(share):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        trace.deepen(Depth.BACKWARD, cancel_halfway)
    for name, gradient in record(run, own=own).gradients.items():
        np.testing.assert_array_equal(trace.gradients[name], gradient)


@pytest.mark.parametrize("t", [None, 7])
def test_the_next_guess_reads_on_under_a_what_if(t):
    run = text_run(layers=2, iterations=10)
    changes = [HoldGate("f", 0, t=t)]
    longer = record(run, changes, own=typed_input(run, "The heron "))
    guess = next_chances(record(run, changes, own=typed_input(run, "The heron")))
    np.testing.assert_array_equal(guess, longer.tensor(Ref(longer.network.output.name, "p", 8))[0])


def test_the_plots_leave_no_stale_pixels(app):
    """They ask for their own repaints, and only of what has changed."""
    app.open_run(text_run(iterations=3))
    plots = [app.find(name) for name in ("step.loss", "step.gradient", "step.maps")]

    def assert_fresh():
        for plot in plots:
            shown = on_screen(plot)
            plot.update()
            app.settle()
            assert not shown.isNull() and shown == on_screen(plot), app.stepper.cursor.moment

    for _ in app.stepper.schedule.stops["timestep"]:
        app.press("Right")
        assert_fresh()
    for text in ("The", " her", "on"):
        type_on(app, text)
        assert_fresh()


@pytest.mark.slow
@pytest.mark.parametrize("place", ["forward", "loss", "backward", "details"])
def test_typing_keeps_the_columns_in_place_and_leaves_no_stale_pixels(app, place):
    app.open_run(text_run(iterations=20))
    app.type("step.input", "The heron", enter=False)
    app.click("step.details" if place == "details" else f"step.stage.{place}")
    box, strip = app.find("step.input"), app.find("step.network").body
    right, back, left = Qt.Key.Key_End, Qt.Key.Key_Backspace, Qt.Key.Key_Left
    more = "" if place == "forward" else " and sat still in the heron's old stone nest"
    widths = set()
    for key in (right, *" stood in the", back, back, left, left, left, "a", back, right, *more):
        QTest.keyClick(box, key)
        app.settle()
        shown = on_screen(strip)
        strip.update()
        app.settle()
        # An edge that a repaint cuts through may round the other way.
        assert np.abs(levels(shown) - levels(on_screen(strip))).max() <= 1, box.text()
        widths.add(round(strip.column_area(0).width(), 3))
    assert more or len(widths) <= 3


def test_it_never_trains_and_one_click_returns_to_the_batch(app):
    run = trained(text_run(), 3)
    app.open_run(run.copy())
    app.stepper.pick(row=1)
    app.type("step.input", "The heron", enter=False)
    app.press("Esc")
    notices = []
    app.session.notice.connect(notices.append)
    for keys in ("End", "Right", "Home", "Left"):
        app.press(keys)
    assert len(notices) == 2 and "never trains" in notices[0]
    assert_same_run(app.session.run, run)

    app.click("step.input.leave")
    assert app.stepper.row == 1 and app.find("step.input").text() == ""
    np.testing.assert_array_equal(app.stepper.trace.batch.xs, run.batch().xs)


def test_unknown_tokens_get_a_note_and_a_refused_text_leaves_the_last_frame_up(app):
    app.open_run(text_run())
    app.type("step.input", "The#", enter=False)
    assert "Unknown" in said(app) and "#" in said(app)
    shown = app.stepper.trace
    app.find("step.input").insert("e" * MAX_OWN_TOKENS)
    app.settle()
    assert str(MAX_OWN_TOKENS) in said(app) and app.stepper.trace is shown


@pytest.mark.slow
def test_a_refused_text_with_no_frame_to_keep_shows_the_batch(app):
    app.open_run(text_run())
    app.type("step.input", "The heron")
    app.type("step.input", "T")
    app.type("setting.lr", 0.02)
    assert "two known tokens" in said(app) and app.find("step.input").text() == "T"
    assert app.find("step.network").isVisible() and not app.stepper.trace.own
    assert len(read(app)) == app.stepper.trace.run.settings.T
    app.press("Right")
    app.type("step.input", "The heron")
    assert read(app) == "The␣hero"


def test_a_what_if_stays_unless_it_names_a_timestep(app):
    app.open_run(trained(text_run(), 30))
    app.type("step.input", "The heron", enter=False)
    plain = said(app)
    app.stepper.what_if([HoldGate("o", 0), CutGradient(6)])
    app.settle()
    assert said(app) != plain
    type_on(app, "s")
    assert app.stepper.trace.changes == (HoldGate("o", 0),)


@pytest.mark.slow
def test_the_text_outlives_the_widgets(app):
    app.open_run(text_run())
    app.type("step.input", "The heron")
    for action in ("theme.dark", "zoom-in", "language.ja"):
        app.trigger(action)
        assert app.find("step.input").text() == "The heron" and read(app) == "The␣hero"


@pytest.mark.slow
@pytest.mark.parametrize("name", EXAMPLES)
def test_every_tool_draws_the_own_input_of_every_kind(app, tmp_path, name):
    from lstmgui.ui.step.tool_tabs import TOOLS

    run = example_run(name, tmp_path)
    typed = EXAMPLES[name].own_input["text"]
    if not run.material.kind.example_needs_data:
        run = Run(run.settings, replace(run.material, corpus=None), run.state)
    app.open_run(run)
    app.type("step.input", typed)
    assert app.stepper.trace.own.text == typed and said(app)
    for tool in TOOLS:
        app.stepper.pick(tool=tool)
        for key in ("Home", "Right", "End"):
            app.press(key)
            app.page().grab()
    assert app.stepper.cursor.moment.stage == "update"


@pytest.mark.parametrize(("language", "guess"), [("en", "e"), ("ja", "た")])
def test_the_app_opens_on_a_sentence_and_the_next_step_starts_the_gradient_back(launch, language, guess):
    app, starter = launch(language, on_sentence=True), STARTERS[language]
    assert app.find("step.input").text() == starter.sentence
    assert (app.stepper.cursor.moment.stage, app.stepper.unit) == ("loss", starter.unit)
    assert f" {guess} " in said(app)
    assert not app.find("step.network.scroll").isVisible()
    app.press("Right")
    assert (app.stepper.cursor.moment.stage, app.stepper.t) == ("backward", len(starter.sentence) - 2)


@pytest.mark.slow
def test_the_opening_sentence_follows_the_language_until_the_learner_types(launch):
    app = launch("en", on_sentence=True)
    app.trigger("language.ja")
    assert app.find("step.input").text() == STARTERS["ja"].sentence
    app.stepper.type_input("くまが")
    app.trigger("language.en")
    assert app.find("step.input").text() == "くまが"


def test_setting_the_batchs_length_shows_the_batch(launch):
    app = launch(on_sentence=True)
    assert app.stepper.typed
    app.type("setting.T", 7)
    if app.find("setting.apply").isVisible():
        app.click("setting.apply")
    assert (app.stepper.typed, app.stepper.trace.T) == ("", 7)


def test_the_text_carries_over_to_new_weights(app):
    app.open_run(text_run(H=8))
    app.stepper.pick(unit=7)
    app.type("step.input", "The heron")
    app.type("setting.H", 5)
    app.choose("setting.cell", "rnn")
    assert (app.stepper.trace.sizes["H"], app.stepper.trace.cell.states) == (5, ("h",))
    assert app.find("step.input").text() == "The heron" and read(app) == "The␣hero"
    assert app.stepper.cursor.moment.stage == "loss" and "next guess" in said(app)


@pytest.mark.slow
@pytest.mark.parametrize("name", EXAMPLES)
def test_every_kinds_input_carries_over_to_new_weights(app, tmp_path, name):
    run = example_run(name, tmp_path)
    typed = EXAMPLES[name].own_input["text"]
    app.open_run(run)
    app.type("step.input", typed)
    app.type("setting.H", run.settings.H + 1)
    if app.find("setting.apply").isVisible():
        app.click("setting.apply")
    assert app.stepper.trace.sizes["H"] == run.settings.H + 1
    assert app.stepper.trace.own.text == typed and app.stepper.cursor.moment.stage == "loss"


def test_undo_brings_back_a_text_that_a_new_length_took_away(app):
    app.open_run(text_run())
    app.type("step.input", "The heron")
    app.type("setting.T", 7)
    assert not app.stepper.typed
    app.find("step.input").setFocus()
    app.press("Ctrl+Z")
    assert read(app) == "The␣hero"
