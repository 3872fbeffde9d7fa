"""Every lesson, from its first step to its last, through the real widgets."""

import re

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton, QLabel, QScrollArea

from lstmgui.i18n import tr
from lstmgui.lessons import places
from lstmgui.lessons.loading import TOUR, builtin_lessons
from lstmgui.ui.state.context import WORKSPACES
from lstmgui.ui.step.tool_tabs import TOOLS
from tests.lessons.learner import Learner
from tests.lessons.rehearsal import SharedRuns
from tests.ui.inspection import SCREENS, TIGHTEST


def check_screen(learner, inspection):
    app, tutor = learner.app, learner.tutor
    where = f"step {tutor.index + 1}"
    assert learner.says("text") and not learner.says("note") and not learner.says("status"), where
    assert not app.find("lesson.show").isVisible(), where
    target, highlight = app.find(tutor.point), app.find("lesson.highlight")
    assert target.isVisible() and not app.window.panels.covers(target), where
    if enlarged := app.window.panels.enlarged:
        assert tutor.step.enlarge and app.find(tutor.step.point).isAncestorOf(enlarged), where
    else:
        assert not tutor.step.enlarge or tutor.waiting, where

        def area():
            return QRect(target.mapTo(app.window, QPoint()), target.size())

        app.until(lambda: highlight.geometry().contains(area().topLeft()))
        assert highlight.isVisible() and app.window.rect().contains(area()), where
    assert app.find("sidebar").isVisible() == places.in_sidebar(tutor.step.task_point), where
    inspection.look(f"{tutor.key}-{tutor.index + 1}{'-waiting' * tutor.waiting}")
    panel = app.find("lesson")
    assert not any(each.horizontalScrollBar().isVisible() for each in panel.findChildren(QScrollArea)), where
    assert all(each.accessibleName() for each in panel.findChildren(QAbstractButton) if each.isVisible())


def check_quoted_answers(learner):
    """An answer that the result quotes must be on show outside the lesson's panel too."""
    app, tutor = learner.app, learner.tutor
    quoted = [value for formula, value in tutor.findings.values.items() if is_own_answer(formula)]
    for answer in quoted:
        labels = app.page().findChildren(QLabel)
        assert any(each.isVisible() and answer in each.text() for each in labels), answer


def is_own_answer(formula):
    return re.fullmatch(r"own_answer\(\w+\)|reply", formula.source)


@pytest.mark.slow(unless={"key": TOUR, "language": "ja"})
@pytest.mark.parametrize(("language", "face"), TIGHTEST)
@pytest.mark.parametrize("key", builtin_lessons())
def test_a_lesson_plays_to_its_end(inspect, monkeypatch, key, language, face):
    """At the tightest there is: large type on the smallest projector."""
    monkeypatch.setattr("lstmgui.ui.lessons.tutor.RunCache", SharedRuns)
    inspection = inspect(language, face)
    inspection.present(SCREENS[0])
    app = inspection.app
    learner, own = Learner(app), app.session.document
    tutor = learner.tutor
    learner.click("toolbar.lessons")
    learner.choose(key)
    for index, step in enumerate(tutor.lesson.steps):
        assert tutor.index == index and step.text.parts is step.text.versions[language]
        check_screen(learner, inspection)
        if step.choices:
            assert not learner.says("result") and not learner.says("task")
            learner.click("lesson.choice.0")
            check_screen(learner, inspection)
        if step.task:
            assert learner.says("task") and not learner.says("result")
            learner.do_task()
            check_screen(learner, inspection)
        findings = tutor.findings
        assert findings.done and not tutor.waiting
        for words in filter(None, (step.text, step.result)):
            assert all(findings.values[claim] for claim in words.claims)
        assert bool(learner.says("result")) == bool(step.result)
        check_quoted_answers(learner)
        if step.choices:
            [right] = findings.right_choices
            assert app.find(f"lesson.choice.{right}").accessibleName().startswith("✓")
            verdict = tr("The model says otherwise.") if right else tr("You were right.")
            assert learner.says("result").startswith(verdict)
        learner.click("lesson.next")
    assert app.session.document is own and app.dialog() is None
    assert app.find(f"lessons.{key}").accessibleName().endswith("✓")
    inspection.conclude()


@pytest.mark.slow
def test_compare_does_not_give_away_which_run_will_learn(app):
    learner = Learner(app)
    learner.open("10-gates", 6)
    plot = app.find("compare.distance")

    def is_withheld():
        return any(each.isVisible() and "Hidden until" in each.text() for each in plot.findChildren(QLabel))

    assert is_withheld()
    learner.click("lesson.choice.0")
    assert is_withheld()
    learner.click("lesson.do")
    assert not is_withheld()


@pytest.mark.slow
def test_every_place_that_a_lesson_may_name_can_be_seen(app, tmp_path):
    assert (list(places.WORKSPACES), list(places.TOOLS)) == (list(WORKSPACES), list(TOOLS))
    assert set(places.BUTTONS) <= set(places.PLACES)
    learner, path = Learner(app), tmp_path / "places.toml"
    of_pairs = (".attention", ".question", ".answers", ".asking", ".steps", ".tree")
    of_series = (".series", ".stretch", ".rows", ".forecast", ".close_up", ".errors", ".horizon", ".trace")
    for group in (places.PLACES[start : start + 40] for start in range(0, len(places.PLACES), 40)):
        lines = ['title = "Places"']
        for place in group:
            at = 'at = "grad"' if place == "step.weights" else 'at = "dh", t = 0'
            at = 'at = "score", t = 0' if place == "step.attention" else at
            lines += ["[[step]]", 'title = "a"', 'text = "a"', f'point = "{place}"', f"show = {{ {at} }}"]
            corpus = "sums-2" if place.endswith(of_pairs) else "recall-2"
            corpus = "seasons-8" if place.endswith(of_series) else corpus
            lines += [f'run.corpus = "{corpus}"', "compare = [{ H = 4 }, { H = 5 }]"]
            lines += ['generate.decoding = "beam"'] * (place == "generate.tree")
        path.write_text("\n".join(lines))
        learner.tutor.open(path)
        learner.wait()
        for place in group:
            assert app.find(place).isVisible() and app.find("lesson.highlight").isVisible(), place
            learner.click("lesson.next")


@pytest.mark.slow
def test_the_lessons_button_leaves_the_toolbars_status_whole(app):
    assert app.find("toolbar.status").text().count("·") == 1
    for _ in range(5):
        app.trigger("zoom-in")
    status = app.find("toolbar.status")
    assert "training perplexity" in status.text() and "·" not in status.text()
    assert status.sizeHint().width() <= status.width() and app.find("toolbar.lessons").isVisible()
