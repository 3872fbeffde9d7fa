"""Step with an encoder, a decoder and attention."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from lstmgui.kinds.pairs.codec import pair_codec
from lstmgui.kinds.pairs.predict import own_answer
from lstmgui.nn.network import Ref
from lstmgui.stepping.questions import question_flow
from lstmgui.ui.state import trace_loader
from lstmgui.ui.step.attention.reach import ReachView
from lstmgui.ui.step.strip import crossings
from lstmgui.ui.step.strip.crossings import HandedOver, Looks
from lstmgui.ui.step.tool_tabs import TOOLS
from lstmgui.ui.widgets.colour_maps import ColourBar
from lstmgui.ui.widgets.plot import Plot
from tests.support import pair_run, text_run, trained
from tests.ui.driver import on_screen
from tests.ui.layout_faults import faults
from tests.ui.painted import painted_text


def shortest_row(app):
    lengths = app.stepper.trace.batch["read"].sum(axis=1)
    app.stepper.pick(row=int(lengths.argmin()))
    assert lengths.min() < lengths.max()
    return app.stepper.row, int(lengths.min())


def click_row(app, kind, t):
    strip = app.find("step.network").body
    strip_row = next(each for each in strip.strip_rows if isinstance(each, kind))
    app.click(
        strip,
        QPoint(round(strip.column_area(t, 1).center().x()), round(strip.bands()[strip_row].center().y())),
    )


def card_columns(app):
    heading, *rows = app.find("step.attention").body.numbers()
    return {name: np.array(column) for name, column in zip(heading, zip(*rows, strict=True), strict=True)}


def test_attention_opens_like_a_cell_and_shows_the_traces_numbers(app):
    app.open_run(pair_run(iterations=5))
    stepper, trace = app.stepper, app.stepper.trace
    row, S = shortest_row(app)
    assert app.find("step.cell").isVisible()
    click_row(app, Looks, 1)
    assert app.find("step.attention").isVisible() and stepper.operation.name == "attention"
    s, shown = trace.steps["attention"][1], card_columns(app)
    np.testing.assert_array_equal(shown["score"], s.score[row, :S])
    np.testing.assert_array_equal(shown["attention"], s.attention[row, :S])
    assert shown["context"].sum() == pytest.approx(s.context[row, 0], rel=1e-5)

    stepper.pick(size="operation")
    stepper.seek_to(Ref("attention", "dattention", 1))
    app.settle()
    assert np.isnan(card_columns(app)["dscore"]).all()
    app.press("Right", 3)
    assert card_columns(app)["dh"].sum() == pytest.approx(s.dh[row, 0], rel=1e-4)
    app.press("Right")
    np.testing.assert_allclose(card_columns(app)["|dhs|"], np.linalg.norm(s.dhs[row, :S], axis=1), rtol=1e-6)
    card = app.find("step.attention").body
    app.click(card, QPoint(card.width() // 2 + 20, card.height() - 10))
    assert (stepper.inspected.block, stepper.inspected.name, stepper.inspected.t) == ("attention", "dhs", 1)

    stepper.pick(size="timestep")
    click_row(app, HandedOver, 1)
    assert app.find("step.cell").isVisible() and stepper.block == "decoder.cell.0"
    app.press("Shift+Up")
    assert app.find("step.attention").isVisible() and stepper.bookmark("step").block == "attention"


def test_arcs_go_to_the_questions_tokens_and_never_to_padding(app, monkeypatch):
    app.open_run(pair_run())
    _, S = shortest_row(app)
    strip, feet, arc = app.find("step.network").body, set(), crossings._arc
    monkeypatch.setattr(crossings, "_arc", lambda foot, *rest: feet.add(foot.x()) or arc(foot, *rest))
    for name in ("context", "dhs"):
        app.stepper.seek_to(Ref("attention", name, 0))
        app.settle()
        feet.clear()
        strip.grab()
        assert feet == {strip.column_area(s, 0).center().x() for s in range(S)}


@pytest.mark.slow(unless={"attention": True})
@pytest.mark.parametrize("attention", [True, False])
def test_gradient_flow_shows_what_reaches_the_question(app, attention):
    app.open_run(pair_run(iterations=5, attention=attention))
    row, S = shortest_row(app)
    app.stepper.pick(tool="flow")
    app.type("step.flow.source", 1)
    found, curves = question_flow(app.stepper.trace, row), app.find("step.flow.question").findChild(Plot).data
    np.testing.assert_array_equal(curves["whole"][1], found.whole[1, :S])
    assert ("hand-over" in curves) == attention
    if attention:
        np.testing.assert_array_equal(curves["hand-over"][1], found.by_hand_over[1, :S])
    app.choose("step.flow.way", "cell")
    assert app.find("step.flow.gain").isVisible() and "steps back" in app.find("step.flow.story").text()


@pytest.mark.slow(unless={"kind": "point"})
@pytest.mark.parametrize("kind", ["point", "hand_over"])
def test_a_what_if_shows_the_answer_before_and_after(app, kind):
    app.open_run(pair_run(iterations=30))
    stepper = app.stepper
    stepper.pick(tool="what_if")
    app.settle()
    app.choose("step.what_if.kind", kind)
    app.click("step.what_if.try")
    steps = stepper.trace.steps
    if kind == "point":
        assert all(s.attention[0, 0] == 1 for s in steps["attention"])
    else:
        assert not steps["decoder.cell.0"][0].h_prev.any()
    text = pair_codec(app.session.run.material).text
    before, after = (text(own_answer(each, 0).tokens) for each in (stepper.original, stepper.trace))
    assert f"Answer: {before} → {after}" in app.find("step.what_if.outcome").text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "settings"), [("en", {}), ("ja", {"peeky": True, "layers": 2, "dropout": 0.2})]
)
def test_nothing_collides_and_the_hand_over_is_named(launch, language, settings):
    app = launch(language)
    app.open_run(pair_run(**settings))
    for name in ("context", "dhs"):
        app.stepper.seek_to(Ref("attention", name, 1))
        app.settle()
        assert faults(app.window) == []
    assert "h" in [each.text for each in painted_text(app.find("step.network").body)]


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{"peeky": True}, {"layers": 2, "dropout": 0.5}])
def test_stepping_repaints_all_that_changes_in_the_strip(app, settings):
    app.open_run(pair_run(**settings))
    shortest_row(app)
    strip = app.find("step.network").body
    while app.stepper.cursor.moment.stage != "clip":
        app.press("Right")
        app.settle()
        stepped = on_screen(strip)
        strip.update()
        app.settle()
        assert not stepped.isNull() and stepped == on_screen(strip), app.stepper.cursor.moment


def run_before_a_batch(longer):
    """One whose batch after next has longer, or shorter, questions and answers than its next."""
    run = pair_run()
    while True:
        after = trained(run, 1)
        if all((b > a) if longer else (b < a) for a, b in zip(run.lengths(), after.lengths(), strict=True)):
            return run
        run = after


@pytest.mark.slow
def test_the_inspector_stays_within_a_batch_that_is_shorter(app):
    app.open_run(run := run_before_a_batch(longer=False))
    S, T = run.lengths()
    app.stepper.inspect(Ref("attention", "score", T - 1, (0, S - 1)))
    app.stepper.inspect(Ref("attention", "attention", T - 1, (0, S - 1)))
    app.stepper.pick(size="iteration")
    app.trigger("last")
    app.trigger("step")
    S, T = app.session.run.lengths()
    assert app.stepper.inspected == Ref("attention", "attention", T - 1, (0, S - 1))
    app.click("step.inspector.back")
    assert app.stepper.inspected == Ref("attention", "score", T - 1, (0, S - 1))


def test_the_last_frame_can_be_drawn_while_a_longer_batch_is_recorded(app, monkeypatch):
    app.open_run(run := run_before_a_batch(longer=True))
    stepper, record, may_record = app.stepper, trace_loader.record, threading.Event()
    monkeypatch.setattr(trace_loader, "record", lambda *a, **k: may_record.wait(60) and record(*a, **k))
    app.session.go_to(run.iteration + 1)
    app.until(lambda: app.session.run.iteration > run.iteration)
    try:
        stepper.seek(stepper.schedule.end_of("loss"))
        assert stepper.t == stepper.trace.T - 1 == run.lengths()[1] - 1
        for tool in TOOLS:
            stepper.pick(tool=tool)
            app.window.grab()
    finally:
        may_record.set()
    app.settle()
    assert stepper.t == app.session.run.lengths()[1] - 1


def test_a_tool_that_was_hidden_does_not_draw_the_question_of_a_model_that_has_none(app):
    for run in (pair_run(), text_run()):
        app.open_run(run)
        app.stepper.pick(tool="flow")
        app.settle()
        assert app.window.findChild(ReachView).isVisible() == (run.material.kind.name == "pairs")
        app.stepper.pick(tool="plots")


@pytest.mark.slow
def test_one_rows_page_of_a_gradient_has_its_own_scale(app):
    app.open_run(pair_run(iterations=5))
    app.trigger("last")
    app.stepper.inspect(ref := Ref("attention", "dhs", 1, (2, 0, 0)))
    app.settle()
    largest = np.abs(app.stepper.trace.tensor(ref)[2]).max()
    assert largest <= app.find("step.inspector.figure").findChild(ColourBar)._scale.high < 1.2 * largest


@pytest.mark.slow(unless={"said": "state was kept"})
@pytest.mark.parametrize(("run", "said"), [(text_run, "state was kept"), (pair_run, "No step comes after")])
def test_the_loop_says_that_the_state_is_kept_only_where_it_is(app, run, said):
    app.open_run(run())
    app.stepper.pick(tool="loop", size="operation")
    app.stepper.seek(app.stepper.schedule.end_of("loss") + 1)
    app.settle()
    assert said in app.find("step.loop.why").text()
