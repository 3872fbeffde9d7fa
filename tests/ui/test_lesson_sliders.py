"""A lesson's sliders set real weights, or replay real training."""

import numpy as np
import pytest

from lstmgui.errors import UserError
from lstmgui.lessons.loading import builtin_lessons, load_lesson
from lstmgui.stepping.trace import record, typed_input
from tests.lessons.learner import Learner
from tests.lessons.rehearsal import SharedRuns
from tests.support import trained

KEY = "08-remembering"
HOLD, OWN_TEXT, FOUND, BREAK = 1, 4, 7, 8
LINE = ".A....?.B...?"
STEP = 'title = "T"\n[[step]]\ntitle = "One"\ntext = "Text"\nrun = { corpus = "latest", E = 2, H = 1 }\n'


def slider(**changed):
    keys = {"en": '"Keep"', "weight": '"b"', "at": "[[0]]", "range": "[-1, 1]"} | changed
    return "sliders = [{ " + ", ".join(f"{key} = {value}" for key, value in keys.items()) + " }]\n"


def over_time(trace, name):
    return np.array([step[name][0, 0] for step in trace.steps["cell.0"]])


def said(trace):
    steps = trace.steps[trace.network.output.name]
    return "".join(trace.vocabulary[int(step["p"].argmax())] for step in steps)


def trace_of(index, text):
    run = SharedRuns().make(load_lesson(builtin_lessons()[KEY]).steps[index].scene.run)
    return record(run, own=typed_input(run, text))


@pytest.fixture
def learner(app):
    return Learner(app)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("weights.Wy = 0", "weights.Wy: “Wy” is not known"),
        ("weights.b = [1, 2]", "weights.b: This weight is 4."),
        ("weights.Wx = [[1, 2, 3, 4], [1]]", "This weight is 2×4"),
        ("weights.b = nan", "must be a number"),
        ('weights.b = [1, 2, 3, "4"]', "must be a number"),
        ('weights.b = 0\ntask = { en = "Go", train = 5 }', "needs new weights"),
        (slider(at="[[4]]"), r"sliders\[1\].at: This weight is 4, and has no place \[4\]"),
        (slider(at="[[0, 0]]"), "has no place"),
        (slider(range="[1, 1]"), "lower end first"),
        (slider(range="[0, inf]"), "must be a number"),
        (slider(goal=2), "within the slider's range"),
        (slider(gate='"z"'), "“z” is not known"),
        (slider() + 'task = { en = "Go", until = "loss < 1" }', "a slider with a goal"),
        (slider() + 'task = { en = "Go", train = 5 }', "cannot ask for training"),
        ("replay = true", "replay: This needs a run that the lesson has trained"),
    ],
)
def test_a_mistake_is_named(tmp_path, keys, message):
    (tmp_path / "a.toml").write_text(STEP + keys, encoding="utf-8")
    with pytest.raises(UserError, match=message):
        load_lesson(tmp_path / "a.toml")


def test_the_unit_set_by_hand_speaks_only_when_asked():
    trace = trace_of(OWN_TEXT, "?" + LINE)
    assert said(trace) == ".......A.....B"
    assert np.flatnonzero(trace.batch.scored).tolist() == [7, 13]  # the first ? has no letter to ask for
    assert trace.loss < 0.02


def test_training_finds_the_gates_that_the_lesson_describes():
    trace = trace_of(FOUND, LINE)
    letters = np.array([token in "AB" for token in LINE])
    assert ((over_time(trace, "i") > 0.5) == letters).all()
    assert ((over_time(trace, "f") < 0.5) == letters).all()
    assert "." not in said(trace)


@pytest.mark.slow
def test_a_slider_sets_the_weight_and_all_follows(app, learner):
    learner.open(KEY, HOLD)
    first = app.session.run
    app.type("step.input", "B...")
    learner.slide("slider.0", 0.75)
    weight = app.session.run.model.weights["cell.0.Wx"][0, 0]
    keep = 1 / (1 + np.exp(-weight))
    memory = over_time(app.stepper.trace, "c")
    assert weight == pytest.approx(3, abs=0.3) and memory[0] < -0.99
    assert memory[1:] == pytest.approx(keep * memory[:-1])
    assert f"{keep:.1%}" in learner.says("slider.0.caption")
    assert first.model.weights["cell.0.Wx"][0, 0] == 0
    assert learner.says("task") and not learner.says("result")
    learner.slide("slider.0", 1)
    assert learner.says("result") and app.stepper.typed == "B..."
    learner.slide("slider.0", 0)
    assert learner.says("task") and not learner.says("result")
    learner.click("lesson.do")
    assert learner.says("result") and app.session.run.model.weights["cell.0.Wx"][0, 0] == 6


@pytest.mark.slow
def test_the_learners_own_training_puts_the_sliders_away(app, learner):
    learner.open(KEY, HOLD)
    app.session.train(3)
    learner.wait()
    assert not app.find("lesson.slider.0").isVisible() and app.find("lesson.restore").isVisible()


@pytest.mark.slow
def test_the_replay_shows_the_very_run_and_leaves_nothing_behind(app, learner):
    own = list(app.documents.all)
    learner.open(KEY, FOUND)
    learner.slide("replay", 0.3)
    run = app.stepper.trace.run
    assert 25 < run.iteration < 35 and str(run.iteration) in learner.says("replay.caption")
    start = SharedRuns().make(learner.tutor.lesson.steps[FOUND - 1].scene.run)
    again = trained(start, run.iteration)
    assert np.array_equal(run.model.weights["cell.0.Wx"], again.model.weights["cell.0.Wx"])
    learner.click("lesson.next")
    assert learner.tutor.index == BREAK
    for end in (0, 1):
        learner.slide("slider.0", end)
        assert learner.says("result")
    learner.click("lesson.next")
    assert list(app.documents.all) == own


@pytest.mark.slow
def test_all_controls_brings_the_arithmetic_back(app, learner):
    learner.open(KEY)
    assert not app.find("step.operation").isVisible()
    learner.click("toolbar.everything")
    assert app.find("step.operation").isVisible()


def test_a_tick_stays_on_its_lesson_when_the_numbers_move(app, learner):
    app.context.preferences.set("lessons_finished", "08-gates 18-building")
    assert list(filter(learner.tutor.has_finished, builtin_lessons())) == ["09-building", "10-gates"]
