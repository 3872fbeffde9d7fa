import re
import shutil
import subprocess

import numpy as np
import pytest

from lstmgui.nn.cells import SOUND_CELLS
from lstmgui.stepping.exercise import by_hand_run, exercise
from lstmgui.ui.worksheet import sheets
from lstmgui.ui.worksheet.blocks import MARGIN, WIDTH, Item
from lstmgui.ui.worksheet.pages import BOTTOM, set_pages
from tests.support import assert_same_run, text_run

TINY_TEXT = "abc <b>&\nde" * 12


def grids(blocks):
    return [block.grid.cells for block in blocks if isinstance(block, Item)]


def numbers(cells):
    return np.array([[float(text.replace("−", "-")) for text in row] for row in cells])


def test_a_student_gets_the_printed_answers_from_the_printed_givens(qapp):
    made = exercise(by_hand_run("lstm"), 0, 1)
    embedding, Wx, Wh, Wo, b, bo, h0, c0, dh1, dc1 = map(numbers, grids(sheets.questions(made))[:10])
    token, target, count = (made.whole(name) for name in ("token", "target", "count"))

    def through(Wh, c0):
        """This step's loss, and what the future adds to it."""
        f, g, i, o = np.hsplit(embedding[token] @ Wx + h0 @ Wh + b, 4)
        c = c0 / (1 + np.exp(-f)) + np.tanh(g) / (1 + np.exp(-i))
        h = np.tanh(c) / (1 + np.exp(-o))
        scores = (h @ Wo + bo)[0]
        loss = np.log(np.exp(scores).sum()) - scores[target]
        return h, loss, loss / count + (h * dh1 + c * dc1).sum()

    def slope(function, at):
        nudges = np.eye(at.size).reshape(-1, *at.shape) * 1e-6
        return np.reshape([(function(at + n)[2] - function(at - n)[2]) / 2e-6 for n in nudges], at.shape)

    printed = dict(zip((op.name for op in made.operations), grids(sheets.answers(made)), strict=True))
    h, loss, _ = through(Wh, c0)
    dWh, dc_prev = slope(lambda W: through(W, c0), Wh), slope(lambda c: through(Wh, c), c0)
    for name, worked in {"h": h, "loss": loss, "dWh": dWh, "dc_prev": dc_prev}.items():
        np.testing.assert_allclose(numbers(printed[name]), worked, atol=5.001e-5, rtol=0, err_msg=name)


@pytest.mark.parametrize("cell", SOUND_CELLS)
def test_the_blanks_match_the_answers_and_everything_stays_on_the_page(qapp, cell):
    example = exercise(by_hand_run(cell), 0, 1)
    assert all(example.matrix(given.name).all() for given in example.givens if "_future" in given.name)
    for made in (example, exercise(text_run(TINY_TEXT, 5, cell=cell, E=4, H=4), 2, 3)):
        blanks, answers = grids(sheets.questions(made))[len(made.givens) :], grids(sheets.answers(made))
        assert [np.shape(cells) for cells in blanks] == [np.shape(cells) for cells in answers]
        assert {text for cells in blanks for row in cells for text in row} == {""}
        for corner, block in (placed for page in set_pages(made) for placed in page.placed):
            assert corner.x() + block.width <= MARGIN + WIDTH + 1 and corner.y() + block.height <= BOTTOM + 1


def test_a_row_of_a_batch_is_worked_as_a_batch_of_one():
    made = exercise(text_run(TINY_TEXT, 5, E=2, H=3), 2, 3)
    step = made.trace.steps["cell.0"][3]
    assert made.whole("token") == made.trace.batch.xs[2, 3] and made.whole("count") == made.trace.T
    np.testing.assert_allclose(made.matrix("dh")[0], step.dh[2] * made.trace.N, atol=0.01)


@pytest.mark.parametrize(("language", "title"), [("en", "Answer sheet"), ("ja", "解答")])
def test_a_large_run_gets_the_example_and_is_left_alone(launch, tmp_path, language, title):
    app = launch(language)
    run, before, path = app.session.run, app.session.run.copy(), tmp_path / "sheet.pdf"
    app.trigger("worksheet")
    assert app.find("worksheet.source").value() == "lstm"
    app.choose("worksheet.source", "gru")
    app.click("worksheet.save")
    app.choose_file(path)
    assert app.dialog() is None and app.session.run is run
    assert_same_run(run, before)
    assert re.search(rb"/MediaBox \[0 0 595\.0* 842\.0*\]", path.read_bytes())
    if shutil.which("pdftotext"):
        pages = subprocess.check_output(["pdftotext", path, "-"], encoding="utf-8").split("\f")[:-1]
        assert [title in page for page in pages] == [False, False, True] and "GRU" in pages[0]


def test_a_small_run_gives_its_own_row_and_timestep(app):
    app.open_run(text_run(TINY_TEXT, 5, E=2, H=3))
    app.stepper.pick(row=2)
    app.stepper.seek_operation("dc", 3)
    app.trigger("worksheet")
    assert app.find("worksheet.preview").pages[0].footer.endswith("iteration 6 · row 2 · t = 3")
    app.type("worksheet.t", 1, enter=False)
    assert app.find("worksheet.preview").pages[0].footer.endswith("t = 1")


def test_overflowed_numbers_are_refused(app):
    run = text_run(TINY_TEXT, E=2, H=3)
    run.model.weights["affine.b"][0] = 1e30
    app.open_run(run)
    app.trigger("worksheet")
    assert not app.find("worksheet.save").isEnabled()
    app.choose("worksheet.source", "rnn")
    assert app.find("worksheet.save").isEnabled()
