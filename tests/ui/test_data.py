"""The Data workspace shows the very batch that the next iteration reads."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QTextDocumentFragment

from lstmgui.tokens.vocabulary import visible
from lstmgui.ui.theme import colours
from tests.support import TEXT, random_run, text_run, trained
from tests.ui.driver import pixels


@pytest.fixture
def app(app):
    app.context.show("data")
    app.settle()
    return app


def shown(html):
    return QTextDocumentFragment.fromHtml(html).toPlainText().replace("\xa0", " ")


def assert_grids_hold(app, run):
    batch, vocabulary = run.batch(), run.material.vocabulary
    for name, ids in (("xs", batch.xs), ("ts", batch.ts)):
        grid = app.find(f"data.{name}.grid")
        assert (grid.model().rowCount(), grid.model().columnCount()) == ids.shape
        for place, token_id in np.ndenumerate(ids):
            assert grid.text(*place) == f"{visible(vocabulary[token_id])} {token_id}"


def click_cell(app, name, row, t):
    grid = app.find(name)
    app.click(grid.viewport(), at=grid.visualRect(grid.model().index(row, t)).center())


def test_following_batches_are_those_that_training_will_read(app):
    run = text_run(iterations=2)
    app.open_run(run)
    assert_grids_hold(app, run)
    for ahead in (1, 2):
        app.click("data.next")
        assert_grids_hold(app, trained(run, ahead))
    assert app.session.run is run and "iteration 5" in app.find("data.batch").text()
    app.click("data.previous")
    assert_grids_hold(app, trained(run, 1))
    app.session.go_to(6)
    app.settle()
    assert_grids_hold(app, trained(run, 4))


def test_the_formula_gives_the_position_of_the_rows_first_input(app):
    app.open_run(text_run(TEXT[:101], iterations=9, valid_fraction=0))
    app.type("data.row", 2)
    assert app.stepper.row == 2
    said = shown(app.find("data.formula").text())
    assert "⌊100 / 3⌋ = 33" in said and "(2 × 33 + 45) mod 100 = 11" in said
    assert app.find("data.text.tokens").inputs == set(range(11, 16))
    assert app.find("data.xs.grid").text(2, 0).startswith(TEXT[11])


def test_the_row_is_shared_with_the_stepper_and_picked_by_clicking(app):
    app.open_run(text_run())
    app.stepper.pick(row=1)
    assert app.find("data.row").value() == 1
    strip = app.find("data.positions").body.children()[1]
    app.click(strip, at=strip.span(*strip.windows(2)[0]).center().toPoint())
    assert app.stepper.row == 2
    click_cell(app, "data.ts.grid", 0, 1)
    assert app.stepper.row == 0
    assert "e is first the target ts[0, 1], then the input xs[0, 2]" in shown(app.find("data.shift").text())


def test_the_windows_and_the_shift_are_drawn(app):
    def columns_of(name, colour):
        return np.flatnonzero((pixels(app.find(name)) == QColor(colour).rgb()).any(axis=0))

    app.open_run(text_run())
    app.stepper.pick(row=0)
    app.settle()
    windows = columns_of("data.positions", colours().forward)
    assert (np.diff(windows) > 1).sum() + 1 >= app.session.run.settings.N
    inputs, targets = (columns_of("data.text.tokens", each) for each in (colours().forward, colours().good))
    second_token = app.find("data.text.tokens").boxes()[1][1]
    assert (inputs[0], targets[0]) == (0, second_token.left()) and targets[-1] > inputs[-1]


def test_the_vocabulary_counts_sorts_and_searches(app):
    app.open_run(text_run())
    table = app.find("data.vocabulary.table")
    app.choose("data.order", "count")
    assert [table.text(0, 1), table.text(0, 2)] == ["␣", str(TEXT.count(" "))]
    app.type("data.search", "w")
    assert [table.text(row, 1) for row in range(table.model().rowCount())] == ["W", "w"]


def test_tokens_appear_as_themselves(app):
    app.open_run(text_run("<b> =1+1 &amp;\n" * 20, tokenizer="space"))
    grid, table = app.find("data.xs.grid"), app.find("data.vocabulary.table")
    for t, token in enumerate(["<b>", "=1+1", "&amp;", "<eos>"]):
        assert (grid.text(0, t), table.text(t, 1)) == (f"{token} {t}", token)
        assert shown(grid.model().index(0, t).data(Qt.ItemDataRole.ToolTipRole)).startswith(token)
        click_cell(app, "data.xs.grid", 0, t)
        assert f" {token} is " in shown(app.find("data.shift").text())


def test_a_huge_text_lays_out_only_what_is_on_screen_and_scrolls_to_its_end(app):
    app.open_run(random_run(5000, tokens=5_000_000, N=4, T=5, E=2, H=2))
    app.stepper.pick(row=3)
    text = app.find("data.text.tokens")
    assert text.inputs <= dict(text.boxes()).keys() and len(text.boxes()) < 200
    text.verticalScrollBar().setValue(text.verticalScrollBar().maximum())
    assert text.boxes()[-1][0] == 4_999_999


def test_a_model_without_its_text_says_what_to_do(app):
    run = text_run()
    app.open_run(replace(run, material=replace(run.material, corpus=None)))
    assert "typed.txt" in app.find("data.missing").text() and app.find("data.find").isVisible()
    assert app.find("data.vocabulary.table").text(0, 1) == "T" and not app.find("data.xs").isVisible()


@pytest.mark.parametrize("language", ["en", "ja"])
def test_it_shrinks_to_a_small_window(launch, language):
    app = launch(language)
    app.context.show("data")
    app.click("data.next")
    least = app.find("data").minimumSizeHint()
    assert least.width() <= 800 and least.height() <= 540
