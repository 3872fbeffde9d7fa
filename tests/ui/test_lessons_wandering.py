"""What a lesson does when the learner does something else, and what it leaves as it was."""

import re
import subprocess
import sys
import threading

import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QMessageBox

from lstmgui.kinds.language.measures import written_text
from lstmgui.lessons.loading import builtin_lessons
from lstmgui.stepping.what_if import CutGradient
from lstmgui.storage.model_file import save_model
from lstmgui.training.run import Breakpoints
from lstmgui.ui.state.writer import Writer
from lstmgui.ui.step.tools import check
from lstmgui.ui.theme import colours
from tests.lessons.learner import Learner
from tests.support import assert_same_run, text_run, trained
from tests.ui.driver import pixels

HEAD = 'title = "Mine"\n[[step]]\ntitle = "One"\n'


@pytest.fixture
def learner(app):
    return Learner(app)


def open_file(learner, path, text):
    path.write_text(text, encoding="utf-8")
    learner.app.trigger("open-lesson")
    learner.app.choose_file(path)
    learner.wait()


@pytest.mark.slow
@pytest.mark.parametrize("way_out", ["lesson.close", "documents.back"])
def test_all_that_is_the_users_comes_back(app, learner, way_out):
    app.open_run(text_run())
    app.train(6)
    comparison, writer = app.context.comparison, app.context.shared(Writer)
    app.context.show("compare")
    app.type("compare.count", 3)
    learner.click("compare.train")
    app.session.set_breakpoints(Breakpoints(norm=0.001), 9)
    writer.set_options(prompt="The", temperature=1.5, length=20)
    learner.press("Ctrl+G")
    learner.press("Right")
    learner.press("Right")

    def state():
        document = app.session.document
        return (
            *(
                document,
                document.run,
                document.stops.breakpoints,
                document.stops.break_iteration,
                document.stops.pause_at,
            ),
            *(comparison.runs, comparison.run_set.count, writer.options, writer.passage, document.samples),
            app.stepper.bookmark(app.context.workspace),
        )

    before = state()
    learner.open("06-exploding", 3)
    learner.click("lesson.do")
    assert app.session.run.iteration == 300  # the user's breakpoints did not stop it
    learner.click("lesson.next")
    learner.click("lesson.choice.0")
    learner.click("lesson.do")
    learner.open("14-generating", 2)
    learner.click("lesson.do")
    learner.click(way_out)
    assert state() == before
    assert_same_run(app.session.run, trained(text_run(), 6))
    assert app.find("sidebar").isVisible() == (way_out == "lesson.close")
    assert not app.find("lesson.highlight").isVisible()


@pytest.mark.slow
def test_a_lesson_pauses_the_users_training_and_closing_still_asks(app, learner):
    app.open_run(text_run())
    app.trigger("train")
    app.until(lambda: app.session.run.iteration)
    learner.open("01-batches")
    app.until(lambda: not app.context.trainer.trainings)
    own = app.documents.own.run
    assert learner.says("text")
    assert_same_run(own, trained(text_run(), own.iteration))
    assert not app.window.close()
    assert "not saved" in app.answer("Cancel")


def test_the_lesson_waits_while_the_user_is_at_their_own_run(app, learner, tmp_path):
    learner.open("02-rnn-step", 2)
    text = learner.says("text")
    learner.click("documents.back")
    assert "waits" in learner.says("status") and not learner.says("text")
    learner.click("lesson.resume")
    assert learner.says("text") == text
    save_model(tmp_path / "m.lstm", text_run(iterations=4), include_text=True)
    app.window.opener.open_path(tmp_path / "m.lstm")
    learner.wait()
    assert "waits" in learner.says("status")
    learner.click("lesson.next")
    assert app.session.run.settings.H == 2
    learner.click("lesson.close")
    assert_same_run(app.session.run, text_run(iterations=4))


def test_a_claim_that_no_longer_holds_is_withheld(app, learner):
    learner.open("02-rnn-step", 2)
    text = learner.says("text")
    learner.press("End")
    learner.press("Right")  # into the next iteration, whose state is not zero
    assert not learner.says("text") and not learner.says("result")
    assert "h_prev" not in learner.says("note")
    assert "length(h_prev, 0) == 0" in app.find("lesson.note").toolTip()
    learner.click("lesson.redo")
    assert learner.says("text") == text and learner.says("task")

    learner.press("Ctrl+B")
    app.choose("setting.cell", "gru")
    learner.wait()
    assert "not the one" in learner.says("note") and not learner.says("text")
    learner.click("lesson.restore")
    assert learner.says("text") == text and not app.find("sidebar").isVisible()


def test_no_code_gives_away_what_is_to_be_predicted(app, learner):
    learner.open("04-backward", 3)
    assert not app.find("step.source").isVisible()
    learner.click("lesson.choice.2")
    assert app.stepper.predicting and not app.find("step.source").isVisible()
    learner.press("Right")
    assert not app.stepper.predicting
    learner.click("lesson.redo")
    learner.click("lesson.close")
    assert not app.stepper.predicting


@pytest.mark.slow
def test_a_result_waits_for_the_check_that_it_reports(app, learner, monkeypatch):
    learner.open("11-bug", 2)
    over, real = threading.Event(), check.check_gradients
    monkeypatch.setattr(check, "check_gradients", lambda *given: over.wait() and real(*given))
    try:
        app.find("step.check.run").click()
        app.until(lambda: learner.says("status"))
        assert not learner.says("result")
    finally:
        over.set()
    learner.wait()
    assert "gradients are wrong" in learner.says("result")


@pytest.mark.slow
def test_the_numbers_follow_the_live_model(app, learner):
    learner.open("03-loss", 5)
    assert f"{app.session.run.state.history.recent('loss'):.2f}" in learner.says("text")
    learner.click("toolbar.everything")
    app.train(300)
    learner.wait()
    assert app.session.run.iteration == 1200
    assert f"{app.session.run.state.history.recent('loss'):.2f}" in learner.says("text")


@pytest.mark.slow
def test_measures_of_generated_text_are_of_the_text_on_show(app, learner):
    learner.open("14-generating", 2)
    foreseen = written_text(learner.tutor.stage.facts)
    learner.press("Ctrl+G")
    assert learner.says("result")
    assert learner.tutor.stage.facts.drawn and written_text(learner.tutor.stage.facts) == foreseen


@pytest.mark.slow
def test_skipping_and_going_back_give_the_model_that_training_gives(app, learner):
    learner.open("12-overfitting", 1)
    learner.click("lesson.next")
    skipped = app.session.run
    learner.click("lesson.back")
    assert app.session.run.iteration == 0
    learner.click("toolbar.everything")
    learner.click("train.run")  # asks for 200, but the step's goal comes first
    assert_same_run(app.session.run, skipped)
    result = learner.says("result")
    learner.click("lesson.back")
    learner.click("lesson.next")
    assert learner.says("result") == result


@pytest.mark.slow
def test_a_step_survives_changes_of_theme_language_and_zoom(app, learner):
    learner.open("01-batches", 4)
    learner.click("lesson.choice.1")
    for action in ("theme.dark", "zoom-in", "language.ja"):
        app.trigger(action)
        learner.wait()
    assert "次のバッチ" in learner.says("task")
    assert app.session.run.material.vocabulary[0] == "ねこ"
    assert len(app.window.findChildren(type(app.find("lesson.highlight")))) == 1
    learner.click("data.next")
    assert learner.says("result").startswith("予想どおり")


def test_after_a_look_elsewhere_the_panel_leads_back(app, learner):
    learner.open("00-tour", 1)
    learner.press("Ctrl+1")
    assert not app.find("lesson.highlight").isVisible()
    learner.click("lesson.show")
    assert app.find("step.cell").isVisible() and app.find("lesson.highlight").isVisible()


@pytest.mark.slow
@pytest.mark.parametrize("key", ["01-batches", "04-backward", "14-generating"])
def test_a_lesson_can_be_taken_from_the_keyboard(app, learner, key):
    learner.press("Ctrl+L")
    entry = app.find(f"lessons.{key}")
    for each in [entry] if entry.isVisible() else [app.find("lessons.chapter.7"), entry]:
        while not each.hasFocus():
            app.press("Shift+Tab")
        learner.press("Space")
    for step in learner.tutor.lesson.steps:
        if step.choices:
            learner.press("Alt+2")
        if step.task and "operation" in step.task.shows and not step.task_point.startswith("step.stage"):
            learner.do_task()
        elif step.task:
            learner.press("Ctrl+D")
        assert bool(learner.says("result")) == bool(step.result)
        learner.press("Alt+Right")
    assert learner.tutor.finished == [key]


def test_a_lecturers_file_stays_plain_text_and_its_false_claims_unsaid(app, learner, tmp_path):
    text = "<img src='x.png'> <a href='y'>link</a> {input(0, 0)} {{ok}}"
    run = 'run = { text = "<b> **a** `c` d e", tokenizer = "space", N = 1, T = 2, valid_fraction = 0 }'
    result = 'result = { en = "Perfect.", claims = ["loss < 0"] }'
    open_file(learner, tmp_path / "a.toml", f'{HEAD}text = "{text}"\n{run}\n{result}')
    assert learner.says("text") == "<img src='x.png'> <a href='y'>link</a> <b> {ok}"
    assert "would not be true" in learner.says("note") and not learner.says("result")

    open_file(learner, tmp_path / "b.toml", f'{HEAD}text = "{{lss}}"')
    assert app.answer("OK").startswith("b.toml, step 1: text: “lss” is not known")
    assert learner.says("text").startswith("<img")


@pytest.mark.slow
def test_training_that_overflows_ends_the_task(app, learner, tmp_path):
    run = 'run = { corpus = "stories-en", cell = "rnn", H = 8, optimizer = "sgd", lr = 1e30, clip = 0 }'
    task = 'task = { en = "Train.", train = 50 }\nresult = "Stopped after {iteration}."'
    open_file(learner, tmp_path / "a.toml", f'{HEAD}text = "a"\n{run}\n{task}')
    learner.click("lesson.do")
    assert "overflowed" in app.answer("OK")
    assert learner.says("result") == "Stopped after 0."


@pytest.mark.slow
@pytest.mark.parametrize("answer", ["tour.take", "tour.decline"])
def test_the_tour_is_offered_until_answered_and_takes_no_keys(launch, answer):
    for _ in range(2):
        app = launch()
        app.window.welcome(None)
        start = app.stepper.cursor.index
        app.press("Right")
        assert app.find("tour.take").isVisible() and app.stepper.cursor.index > start
    app.click(answer)
    assert app.window.learning == (answer == "tour.take") and not app.find("tour.take").isVisible()
    app = launch()
    app.window.welcome(None)
    assert not app.find("tour.take").isVisible() and app.dialog(QMessageBox) is None


def test_the_glossary_is_searchable(app):
    app.press("F1")
    terms = app.find("glossary.terms")
    assert "Memory cell" in terms.toPlainText()
    app.type("glossary.search", "weight_hh")
    assert "再帰の重み" in terms.toPlainText() and "Memory cell" not in terms.toPlainText()
    app.type("glossary.search", "<zebra>")
    assert terms.toPlainText().startswith("Nothing")


def test_the_launch_does_not_import_the_lessons():
    code = "import sys, lstmgui.ui.window; sys.exit('lstmgui.lessons' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.slow
def test_the_list_opens_at_the_chapter_of_the_next_lesson(app, learner):
    def listed():
        return [key[:2] for key in builtin_lessons() if app.find(f"lessons.{key}").isVisible()]

    learner.click("toolbar.lessons")
    assert listed() == ["00", "01", "02", "03", "04", "05"]
    learner.click("lessons.chapter.8")
    assert listed() == ["00", "16", "17"]
    learner.open("17-attention-backward", 7)
    learner.click("lesson.next")
    assert listed() == ["00", "18", "19", "20"]


def test_the_strip_marks_a_cut_before_the_gradient_gets_there(app):
    app.open_run(text_run())
    strip, mark = app.find("step.network"), QColor(colours().what_if).rgb()
    assert mark not in pixels(strip)
    app.stepper.what_if([CutGradient(2)])
    app.settle()
    assert mark in pixels(strip)


def test_a_lesson_nudges_the_weight_that_it_names_whatever_was_nudged_before(app, learner):
    app.stepper.pick(tool="check")
    app.choose("step.nudge.weight", "embedding.W")
    app.type("step.nudge.i", 1)
    app.type("step.nudge.amount", 0.1)
    learner.open("04-backward", 7)
    learner.click("lesson.do")
    measured = re.search(r"a change of (\S+)\.", learner.says("result"))[1]
    assert measured in app.find("step.nudge.result").text()
