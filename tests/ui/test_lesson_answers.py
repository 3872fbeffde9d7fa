"""A task that asks for a number judges what is typed."""

import math
import re

import pytest

from lstmgui.errors import UserError
from lstmgui.lessons.loading import builtin_lessons, load_lesson
from lstmgui.lessons.marking import judge
from tests.lessons.learner import Learner

LESSON = """
title = "Sums"
[[step]]
title = "A third"
text = "Add {1 / 3:2} and {1 / 3:2}."
task = { en = "Type the sum.", %s }
result = "Two thirds."
"""


@pytest.mark.parametrize(
    ("typed", "mark"),
    [
        *((typed, "right") for typed in ("-0.4567", "−.457", " -0,46 ", "ー０。４６", "-4.57e-1", "-0.4568")),
        *((typed, "rough") for typed in ("-0.5", "-0.45", "-0.4575")),
        ("0.457", "sign"),
        ("-4.57", "point"),
        ("0", "high"),
        ("0e9999", "high"),
        ("-0.6", "low"),
        *((typed, "unreadable") for typed in ("", "half", "nan", "1e999", "1+1", "<b>")),
    ],
)
def test_an_answer_is_judged_to_the_digits_that_were_typed(typed, mark):
    assert judge(typed, -0.45671, slack=1e-4) == mark


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("rnn-step", "Multiply and add"),
        ("rnn-step", "Squeeze it with tanh"),
        ("rnn-step", "Now the past joins in"),
        ("backward", "Weights get a sum too"),
    ],
)
def test_working_from_the_numbers_shown_is_right(app, name, title):
    learner = at_step(app, name, title)
    text = learner.says("text") + learner.says("task")
    shown = [float(each.replace("−", "-")) for each in re.findall(r"−?\d\.\d+", text)]
    if "same column" in text:
        *_, x0, x1, w0, w1 = shown
        worked = x0 * w0 + x1 * w1
    elif "tanh(" in text:
        worked = math.tanh(shown[0])
    else:
        worked = sum(shown)
    app.type("lesson.answer", f"{worked:.9f}")
    learner.wait()
    assert learner.says("result").startswith(f"{worked:.9f} is right.")
    assert app.stepper.cursor.index == learner.tutor.step.after.view.index_in(app.stepper.schedule)


def at_step(app, name, title):
    key, path = next(each for each in builtin_lessons().items() if each[0].partition("-")[2] == name)
    learner = Learner(app)
    learner.open(key, [str(step.title) for step in load_lesson(path).steps].index(title))
    return learner


@pytest.mark.slow
def test_a_wrong_answer_gets_a_hint_and_outlasts_the_widgets(app):
    learner = at_step(app, "rnn-step", "Squeeze it with tanh")
    app.type("lesson.answer", "99", enter=False)
    for action in ("theme.dark", "zoom-in"):
        app.trigger(action)
        learner.wait()
        assert app.find("lesson.answer").text() == "99" and not learner.says("hint")
    learner.click("lesson.check")
    assert "too high" in learner.says("hint") and not learner.says("result")
    learner.click("toolbar.step")
    assert learner.says("result").startswith("You had 99.")
    learner.click("lesson.redo")
    assert app.find("lesson.answer").text() == "" and not learner.says("hint")


def test_an_answer_may_be_the_whole_task(app, tmp_path):
    path = tmp_path / "sums.toml"
    path.write_text(LESSON % 'answer = "2 / 3"', encoding="utf-8")
    learner = Learner(app)
    learner.tutor.open(path)
    learner.wait()
    app.type("lesson.answer", "0.650")
    assert learner.says("hint") and not learner.says("result")
    app.type("lesson.answer", "0.660")
    learner.wait()
    assert "Two thirds." in learner.says("result")


@pytest.mark.parametrize("keys", ['answer = "token(0)"', 'answer = "loss", train = 5', 'answer = "1 +"'])
def test_an_answer_that_cannot_be_judged_is_a_mistake(tmp_path, keys):
    path = tmp_path / "sums.toml"
    path.write_text(LESSON % keys, encoding="utf-8")
    with pytest.raises(UserError, match=r"task\.answer"):
        load_lesson(path)
