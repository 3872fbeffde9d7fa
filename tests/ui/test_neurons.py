from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from lstmgui.analysis.dependence import dependence
from lstmgui.analysis.features import feature_values
from lstmgui.ui.neurons.probe import Probe
from tests.support import assert_same_run, random_run, text_run
from tests.ui.driver import is_drawn, pixels


@pytest.fixture
def probe(app):
    app.context.show("neurons")
    app.settle()
    return app.context.shared(Probe)


def words_in(app, name):
    return " ".join(each.text() for each in app.find(name).findChildren(QLabel) if each.isVisible())


def click_token(app, place):
    tokens = app.find("neurons.tokens")
    app.click(tokens.viewport(), at=tokens.boxes(place)[0].center())


def type_text(app, text):
    app.choose("neurons.source", "typed")
    app.find("neurons.typed").setPlainText(text)
    app.settle()


@pytest.mark.slow(unless={"tokenizer": "char", "cell": "lstm"})
@pytest.mark.parametrize("cell", ["lstm", "rnn", "gru"])
@pytest.mark.parametrize("tokenizer", ["char", "word"])
def test_every_panel_shows_the_model_and_leaves_it_alone(app, probe, cell, tokenizer):
    run = text_run(iterations=30, cell=cell, tokenizer=tokenizer)
    before = run.copy()
    app.open_run(run)
    tokens = app.find("neurons.tokens")
    for signal in run.model.cell.signals:
        picture = pixels(tokens)
        app.choose("neurons.signal", signal)
        assert cell == "rnn" or (pixels(tokens) != picture).any()
    click_token(app, 7)
    assert probe.picked == 7
    bars = app.find("neurons.dependence").body
    np.testing.assert_array_equal(bars.data["sizes"][1], dependence(probe.activity, 7).sizes)
    assert is_drawn(bars) and is_drawn(app.find("neurons.saturation").body)
    assert -1 <= float(app.find("neurons.neighbours").body.text(0, 1).replace("−", "-")) <= 1
    assert_same_run(app.session.run, before)


def test_the_ranking_picks_the_steppers_unit(app, probe):
    app.choose("neurons.feature", "quotes")
    app.choose("neurons.signal", "c")
    table = app.find("neurons.ranking").body
    app.click(table.viewport(), at=table.visualRect(table.model().index(0, 0)).center())
    inside = feature_values("quotes", probe.activity.passage)
    r = np.corrcoef(probe.signals["c"].T, inside)[-1, :-1]
    assert app.stepper.unit == app.find("neurons.unit").value() == np.abs(r).argmax()
    assert float(table.text(0, 1).replace("−", "-")) == pytest.approx(r[app.stepper.unit], abs=0.005)
    app.type("neurons.unit", 5)
    assert app.stepper.unit == 5
    shown = app.find("neurons.tokens").describe(3).split("c[5] = ")[1]
    assert float(shown.replace("−", "-")) == pytest.approx(probe.signals["c"][3, 5], rel=1e-3)
    app.choose("neurons.feature", "brackets")
    assert "no brackets" in words_in(app, "neurons.ranking")


@pytest.mark.slow
def test_spans_are_marked_by_mouse_or_keys_and_outlast_the_widgets(app, probe):
    type_text(app, "the bell rang")
    app.choose("neurons.feature", "marked")
    assert "Drag over" in words_in(app, "neurons.ranking")
    tokens = app.find("neurons.tokens")
    start, end = (tokens.boxes(place)[0].topLeft() for place in (4, 8))
    QTest.mousePress(tokens.viewport(), Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(tokens.viewport(), end)
    QTest.mouseRelease(tokens.viewport(), Qt.MouseButton.LeftButton, pos=end)
    assert probe.marked == {4, 5, 6, 7}
    tokens.setFocus()
    app.press("Right", 2)
    assert (probe.picked, app.context.workspace) == (9, "neurons")
    app.press("Shift+Right", 2)
    app.press("Return")
    type_text(app, "the bell rang again")
    app.window.appearance.set_theme("dark")
    app.settle()
    assert probe.marked == {4, 5, 6, 7, 9, 10}
    assert app.find("neurons.typed").toPlainText() == "the bell rang again"
    assert app.find("neurons.ranking").body.isVisible()


def test_typed_text_stays_text_and_its_problems_are_named(app, probe):
    text = "<b>😀「猫」\tが</b>\n鳴く"
    app.open_run(text_run(text * 20))
    type_text(app, text + "犬")
    assert app.find("neurons.tokens").toPlainText() == "<b>😀「猫」⇥が</b>↵\n鳴く"
    assert "犬" in app.find("neurons.unknown").text()
    for place in (3, 5, 13, 14):
        click_token(app, place)
        assert probe.picked == place
    type_text(app, "猫" * 2001)
    assert "2,000" in words_in(app, "neurons.text")


@pytest.mark.slow
def test_a_large_vocabulary_without_its_text(app, probe):
    run = random_run(10_000, E=8, H=8)
    run.model.weights["embedding.W"] **= 3  # as if every row had been trained
    app.open_run(replace(run, material=replace(run.material, corpus=None)))
    assert app.find("neurons.source").value() == "generated"
    first = app.find("neurons.tokens").toPlainText()
    app.click("neurons.another")
    assert len(first.split()) == 400 and app.find("neurons.tokens").toPlainText() != first
    assert app.find("neurons.neighbours").body.text(0, 0).startswith("w")


@pytest.mark.slow
def test_it_follows_training_only_while_on_show(app, probe):
    app.open_run(text_run())
    app.context.show("compare")
    old = probe.activity
    app.session.train(5)
    app.until(lambda: not app.session.training)
    app.settle()
    assert probe.activity is old
    app.context.show("neurons")
    app.settle()
    assert probe.activity.model is app.session.run.model and probe.activity.passage is old.passage
