import re
import shutil
import subprocess

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from lstmgui.nn.cells import BUILT_IN_CELLS
from lstmgui.nn.network import Ref
from lstmgui.stepping.exercise import example, excerpt, written
from lstmgui.stepping.trace import record
from lstmgui.storage.model_file import load_model
from lstmgui.ui.worksheet import sheets
from lstmgui.ui.worksheet.blocks import MARGIN, WIDTH, Item
from lstmgui.ui.worksheet.drawing import CellDrawing
from lstmgui.ui.worksheet.pages import BOTTOM, set_pages
from lstmgui.ui.worksheet.sheets import Scope
from tests.support import assert_same_run, text_run

TINY_TEXT = "abc <b>&\nde" * 12
WHOLE = Scope(whole_network=True)


def grids(blocks):
    return [block.grid.cells for block in blocks if isinstance(block, Item)]


def numbers(cells):
    return np.array([[float(text.replace("−", "-")) for text in row] for row in cells])


def pdf_pages(path):
    assert re.search(rb"/MediaBox \[0 0 595\.0* 842\.0*\]", path.read_bytes())
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    return subprocess.check_output(["pdftotext", path, "-"], encoding="utf-8").split("\f")[:-1]


def save(app, button, path):
    app.click(button)
    app.choose_file(path)
    app.until(path.exists)
    app.settle()


@pytest.mark.parametrize("steps", [1, 3])
def test_a_student_gets_the_printed_answers_from_the_printed_givens(qapp, steps):
    made = example("lstm", 4, steps)
    embedding, Wx, Wh, Wo, b, bo, h0, c0 = map(numbers, grids(sheets.questions(made, WHOLE))[:8])
    weights = [embedding, Wx, Wh, b, Wo, bo]

    def loss():
        h, c, total = h0, c0, 0
        for token, target in zip(made.trace.batch.xs[0], made.trace.batch.ts[0], strict=True):
            f, g, i, o = np.hsplit(embedding[token] @ Wx + h @ Wh + b, 4)
            c = c / (1 + np.exp(-f)) + np.tanh(g) / (1 + np.exp(-i))
            h = np.tanh(c) / (1 + np.exp(-o))
            scores = (h @ Wo + bo)[0]
            total += np.log(np.exp(scores).sum()) - scores[target]
        return total / steps

    def slope(W, index):
        before = loss()
        W[index] += 1e-7
        after = loss()
        W[index] -= 1e-7
        return (after - before) / 1e-7

    for W, printed in zip(weights, grids(sheets.answers(made, WHOLE))[-6:], strict=True):
        worked = np.reshape([slope(W, index) for index in np.ndindex(W.shape)], W.shape)
        np.testing.assert_allclose(numbers(printed), worked, atol=5.1e-5, rtol=0)
    assert [[written(loss(), 4)]] in grids(sheets.answers(made, WHOLE))


def test_the_cell_alone_can_be_worked_from_its_own_givens(qapp):
    made = example("lstm", 2, 1)
    Wx, Wh, b, h_prev, c_prev, x, dh = map(numbers, grids(sheets.questions(made, Scope()))[:7])
    a = x @ Wx + h_prev @ Wh + b
    f, _, i, o = np.hsplit(1 / (1 + np.exp(-a)), 4)
    g = np.tanh(a[:, 2:4])
    tanh_c = np.tanh(f * c_prev + g * i)
    dc = dh * o * (1 - tanh_c**2)
    da = np.hstack(
        [dc * c_prev * f * (1 - f), dc * i * (1 - g**2), dc * g * i * (1 - i), dh * tanh_c * o * (1 - o)]
    )
    key = [numbers(cells) for cells in grids(sheets.answers(made, Scope()))]
    np.testing.assert_allclose(key[-2:], [da @ Wx.T, da @ Wh.T], atol=1e-4)
    forward_key = grids(sheets.answers(made, Scope(backward=False)))
    np.testing.assert_allclose(numbers(forward_key[-1]), o * tanh_c, atol=5.1e-5)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_usual_sheet_is_one_page_with_the_cell_on_it(launch, language):
    app = launch(language)
    app.trigger("worksheet")
    for cell in BUILT_IN_CELLS:
        app.choose("worksheet.source", cell)
        (page,) = app.find("worksheet.preview").pages
        blocks = [block for _, block in page.placed]
        assert any(isinstance(block, CellDrawing) for block in blocks)
        assert 0 < sum(row.count("") for cells in grids(blocks) for row in cells) <= 60


def test_a_sheet_may_go_forward_only_and_leave_its_formulas_to_the_student(app, tmp_path):
    def printed(button):
        path = tmp_path / f"{len(list(tmp_path.glob('*.pdf')))}.pdf"
        save(app, button, path)
        return "".join("".join(pdf_pages(path)).split())

    app.trigger("worksheet")
    usual = printed("worksheet.save")
    assert "Backward" in usual and "f=σ(" in usual and "x·W" in usual
    app.click("worksheet.forward", QPoint(6, 8))
    app.click("worksheet.blank", QPoint(6, 8))
    sheet, key = printed("worksheet.save"), printed("worksheet.save_key")
    assert "Backward" not in sheet + key
    assert "f=___" in sheet and "x·W" not in sheet and "f=σ(" in key


@pytest.mark.parametrize("scope", [WHOLE, Scope(formulas=False), Scope(whole_network=True, backward=False)])
@pytest.mark.parametrize("cell", BUILT_IN_CELLS)
def test_the_blanks_match_the_answers_and_everything_stays_on_the_page(qapp, cell, scope):
    for made in (
        example(cell, 1, 2),
        excerpt(text_run(TINY_TEXT, 5, cell=cell, E=4, H=4, tie=cell == "gru"), 2, 3, 2),
    ):
        blanks = grids(sheets.questions(made, scope))[len(sheets.givens(made, scope)) :]
        answers = grids(sheets.answers(made, scope))
        assert [np.shape(cells) for cells in blanks] == [np.shape(cells) for cells in answers]
        assert {text for cells in blanks for row in cells for text in row} == {""}
        pages = set_pages(made, scope, key=False) + set_pages(made, scope, key=True)
        for corner, block in (placed for page in pages for placed in page.placed):
            assert corner.x() + block.width <= MARGIN + WIDTH + 1 and corner.y() + block.height <= BOTTOM + 1


def test_a_stretch_of_a_row_is_worked_as_a_batch_of_one():
    run = text_run(TINY_TEXT, 5, E=2, H=3)
    whole, paper = record(run), excerpt(run, 2, 3, 2).trace
    assert paper.batch.xs.tolist() == whole.batch.xs[2:3, 3:5].tolist()
    h = paper.tensor(Ref("cell.0", "h", 1))[0]
    np.testing.assert_allclose(h, whole.tensor(Ref("cell.0", "h", 4))[2], atol=0.01)


@pytest.mark.parametrize(("language", "key", "variant"), [("en", "Key", "Variant"), ("ja", "解答", "問題")])
@pytest.mark.slow
def test_a_class_gets_numbered_variants_and_the_key_is_apart(launch, tmp_path, language, key, variant):
    app = launch(language)
    run, before = app.session.run, app.session.run.copy()
    app.trigger("worksheet")
    assert app.find("worksheet.source").value() == "lstm"
    app.choose("worksheet.source", "rnn")
    app.click("worksheet.whole", QPoint(6, 8))
    app.type("worksheet.steps", 2, enter=False)
    app.type("worksheet.variants", 3, enter=False)
    save(app, "worksheet.save", tmp_path / "sheet.pdf")
    save(app, "worksheet.save_key", tmp_path / "key.pdf")
    assert app.session.run is run
    assert_same_run(run, before)
    sheet, answers = pdf_pages(tmp_path / "sheet.pdf"), pdf_pages(tmp_path / "key.pdf")
    assert all(key in page for page in answers) and not any(key in page for page in sheet)
    assert not re.search(r"\d\.\d{4}", "".join(sheet))
    losses = [written(example("rnn", number, 2).trace.loss, 4) for number in (1, 2, 3)]
    assert len(set(losses)) == 3
    for number, loss in enumerate(losses, 1):
        assert any(f"{variant} {number}" in page for page in sheet)
        assert any(f"{variant} {number}" in page and loss in page for page in answers)


def test_closing_the_dialog_stops_a_long_print(app, tmp_path):
    app.trigger("worksheet")
    app.type("worksheet.variants", 99, enter=False)
    app.click("worksheet.save")
    app.choose_file(tmp_path / "sheet.pdf")
    app.click("worksheet.close")
    assert app.dialog() is None and not list(tmp_path.glob("*.pdf"))


def test_the_window_opens_exactly_a_sheets_numbers_and_saves_them(app, tmp_path):
    own = app.session.document
    app.trigger("worksheet")
    app.type("worksheet.variant", 7, enter=False)
    app.click("worksheet.open")
    printed = example("lstm", 7, 1).trace
    assert own in app.documents.all and app.context.workspace == "step"
    app.save_as(tmp_path / "sheet.lstm")
    for trace in (app.stepper.trace, record(load_model(tmp_path / "sheet.lstm").run)):
        assert trace.loss == printed.loss
        np.testing.assert_equal(trace.gradients, printed.gradients)
    assert all((W.round(2) == W).all() for W in app.session.run.model.weights.values())


def test_a_small_run_gives_its_own_row_and_timestep(app):
    app.open_run(text_run(TINY_TEXT, 5, E=2, H=3))
    app.stepper.pick(row=2)
    app.stepper.seek_operation("dc", 3)
    app.trigger("worksheet")
    assert app.find("worksheet.preview").pages[0].footer.endswith("iteration 6 · row 2 · from t = 3")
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
