import numpy as np
import pytest
from PySide6.QtGui import QTextCursor

from lstmgui.tokens.generator import Generator
from lstmgui.tokens.sampling import Sampling
from lstmgui.training.sample import generator_of
from lstmgui.ui.state.writer import Writer
from lstmgui.ui.widgets.plot import Plot
from tests.support import text_run
from tests.ui.driver import is_drawn


@pytest.fixture
def run(app):
    run = text_run(iterations=60)
    app.open_run(run)
    app.context.show("generate")
    app.type("generate.length", 40)
    return run


def test_the_streamed_text_is_the_engines_and_is_tinted_by_probability(app, run):
    vocabulary = run.material.vocabulary
    for name, value in (("prompt", "The "), ("temperature", 0.9), ("top_k", 5), ("seed", 7), ("skip", "e")):
        app.type(f"generate.{name}", value, enter=False)
    generator = Generator(run.model, vocabulary, [vocabulary.id_of(each) for each in "The "], 7)
    drawn = [generator.draw(Sampling(0.9, 5, skip=(vocabulary.id_of("e"),))) for _ in range(40)]
    assert app.generate() == "The " + "".join(vocabulary[each.token] for each in drawn)
    cursor, darkness = QTextCursor(app.find("generate.text").document()), {}
    for place, each in enumerate(drawn, 5):
        cursor.setPosition(place)
        if vocabulary[each.token] != "\n":
            darkness[each.probability] = -cursor.charFormat().background().color().red()
    shades = [darkness[chance] for chance in sorted(darkness)]
    assert shades == sorted(shades) and shades[0] < shades[-1]


def test_one_token_at_a_time_beside_the_distribution(app, run):
    plot, generator = (
        app.find("generate.next").findChild(Plot),
        generator_of(run, [], 0),
    )
    app.type("generate.temperature", 0)
    for _ in range(3):
        np.testing.assert_allclose(plot.data["model"][1], np.sort(generator.probabilities)[::-1][:14])
        assert list(plot.data["drawn"][1]) == [1] + [0] * 13 and is_drawn(plot)
        generator.draw(Sampling(0))
        app.click("generate.one")
    second = run.material.vocabulary[np.argsort(-generator.probabilities)[1]]
    app.click_once(plot, 0.5, 1)
    assert app.find("generate.text").toPlainText()[3:] == second


def test_unknown_prompt_tokens_are_named_and_it_carries_on(app, run):
    app.type("generate.prompt", "The Z#", enter=False)
    assert len(app.generate()) == len("The ") + 40
    assert app.find("generate.notes").text().endswith("Z #")


@pytest.mark.slow
def test_another_takes_the_next_seed(app, run):
    first = app.generate()
    assert app.generate() == first
    app.click("generate.another")
    app.until(lambda: not app.context.shared(Writer).streaming)
    assert app.find("generate.seed").value() == 1 and app.find("generate.text").toPlainText() != first


@pytest.mark.slow
def test_markup_tokens_stay_text(app):
    app.open_run(text_run("<b> =1+1 &amp; </b> " * 30, iterations=80, tokenizer="space", lr=0.05))
    app.context.show("generate")
    app.type("generate.temperature", 0)
    assert "<b> =1+1 &amp; </b>" in app.generate()
    app.context.show("train")
    app.settle()
    assert "<b> =1+1 &amp; </b>" in app.find("train.samples").body.toPlainText()


@pytest.mark.slow
def test_an_older_models_passage_is_marked(app, run):
    app.generate()
    app.train(5)
    app.context.show("generate")
    assert "as it was at iteration 60" in app.find("generate.notes").text()
    app.generate()
    assert not app.find("generate.notes").isVisible()
