"""What a lesson's scene must show, whole and in its own words, in a window of 1280×720."""

from collections import defaultdict
from itertools import pairwise

import pytest

from tests.lessons.learner import Learner
from tests.lessons.rehearsal import SharedRuns
from tests.ui.painted import painted_text


@pytest.fixture
def open_scene(launch, monkeypatch):
    """Opens a lesson's step, counted from 1, and does its task."""
    monkeypatch.setattr("lstmgui.ui.lessons.tutor.RunCache", SharedRuns)

    def open_step(key, number, language="en"):
        app = launch(language)
        app.window.resize(1280, 720)
        learner = Learner(app)
        learner.open(key, number - 1)
        if learner.tutor.step.choices:
            learner.click("lesson.choice.0")
        if learner.tutor.step.task:
            learner.do_task()
        return app

    return open_step


def lines_on_show(app):
    """Without spaces, since a line may be painted in pieces."""
    lines = defaultdict(str)
    for each in painted_text(app.window):
        lines[each.widget, each.baseline] += "".join(each.text.split())
    return lines.values()


@pytest.mark.slow
def test_compare_shows_japanese_verdicts_whole_beside_a_lesson(open_scene):
    app = open_scene("20-labels", 7, "ja")
    app.press("Esc")
    boxes = [app.find(f"compare.sample.{index}") for index in range(3)]
    assert all("線形モデル" in box.toPlainText().splitlines()[-1] for box in boxes)
    assert [box.verticalScrollBar().maximum() for box in boxes] == [0, 0, 0]


@pytest.mark.slow
def test_a_confusion_matrixs_column_names_stand_apart_however_narrow_it_is(open_scene):
    app = open_scene("20-labels", 8)
    matrix = app.find("train.confusion.cells")
    for width in range(300, 440, 20):
        matrix.setFixedWidth(width)
        app.settle()
        cell = matrix.cell_area((0, 0))
        names = [each.ink for each in painted_text(matrix) if 0 < cell.top() - each.ink.center().y() < 14]
        assert len(names) == 6
        assert min(right.left() - left.right() for left, right in pairwise(names)) > cell.width() / 7


@pytest.mark.slow
@pytest.mark.parametrize(
    ("key", "number", "phrase"),
    [
        ("00-tour", 5, "on another text"),  # keys are not split between two lines
        ("09-building", 9, "RNN + c, i, o, f, Forget bias 3"),
        ("02-rnn-step", 4, "→"),  # "tanh h" would read as tanh(h)
        ("16-attention", 2, "how well it matches h"),
    ],
)
def test_a_scene_shows_this_phrase_on_one_line(open_scene, key, number, phrase):
    assert any(phrase.replace(" ", "") in line for line in lines_on_show(open_scene(key, number)))


@pytest.mark.slow
def test_the_what_if_form_names_the_lessons_what_if(open_scene):
    assert open_scene("05-truncation", 4).find("step.what_if.kind").value() == "cut"


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "ja"])
def test_beam_search_finds_a_likelier_answer_than_the_likeliest_letters(open_scene, language):
    app = open_scene("15-bottleneck", 3, language)
    app.press("Esc")
    searched = app.page().reply.answer
    app.choose("generate.decoding", "greedy")
    greedy = app.page().reply.answer
    assert searched.tokens != greedy.tokens and searched.log_probability > greedy.log_probability + 0.1


@pytest.mark.slow
def test_compare_keeps_only_its_train_button_until_all_controls_are_asked_for(app):
    learner = Learner(app)
    learner.open("10-gates", 6)
    names = ("set-up", "count", "clear", "add", "vary", "remove.0", "open.0", "share.cell")
    others = [f"compare.{name}" for name in names]
    assert app.find("compare.train").isVisible() and not any(app.find(name).isVisible() for name in others)
    learner.click("toolbar.everything")
    assert all(app.find(name).isVisible() for name in others)


@pytest.mark.slow
def test_a_batch_of_one_row_has_no_rows_to_add_up(app):
    Learner(app).open("04-backward", 5)
    said = [each.text for each in painted_text(app.find("step.operation")) if "outer product" in each.text]
    assert said == ["The outer product of row 0."]
