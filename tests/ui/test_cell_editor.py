"""Writing a cell in the window, using it, and never losing it."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest

from lstmgui.equations.cell_file import EXAMPLES, as_toml, example, lines_of, load_cell, read_cell
from lstmgui.equations.definition import Definition
from lstmgui.storage.comparison_file import load_comparison
from lstmgui.storage.model_file import load_model
from lstmgui.ui.cell_choice import WRITE
from lstmgui.ui.documents.autosaver import Autosaver
from lstmgui.ui.state.context import WORKSPACES
from tests.support import text_run
from tests.ui.driver import every_screen
from tests.ui.inspection import SCREENS, TIGHTEST

FORWARD, BACKWARD = "cell.forward.lines", "cell.backward.lines"


@pytest.fixture
def editor(app):
    app.trigger("write-cell")
    return app


def retype(app, name, number, text):
    lines = app.find(name)
    lines.setFocus()
    lines.go_to(number)
    lines.moveCursor(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
    QTest.keyClicks(lines, text)


def verdicts(app, name):
    return {
        number: note.verdict
        for number, note in app.find(name).notes.items()
        if note.verdict not in ("", "right")
    }


def test_the_editor_has_no_tab_until_it_is_asked_for(app):
    place = list(WORKSPACES).index("cell")
    assert app.find("workspaces").count() == place
    app.choose("setting.cell", WRITE)
    assert app.find("workspaces").currentIndex() == place and app.find("setting.cell").value() == "lstm"
    assert app.find(FORWARD).text == lines_of("lstm").forward and not app.session.document.unsaved
    app.context.show("step")
    assert app.find("workspaces").count() == place
    app.stepper.seek_operation("c", 1)
    app.click("step.listing.code")
    app.click("step.listing.edit")
    assert app.context.workspace == "cell"


def test_a_wrong_line_gets_a_hint_before_its_answer(editor):
    retype(editor, BACKWARD, 8, "dc_prev = df * f")
    assert verdicts(editor, BACKWARD) == {8: "wrong"} and "wrong as it is" in editor.find("cell.use").text()
    assert not editor.find("cell.backward.advice").isVisible()
    editor.click("cell.backward.hint")
    assert "times the other factor" in editor.find("cell.backward.advice").text()
    assert not editor.find("cell.backward.answer").isVisible()
    editor.click("cell.backward.hint")
    assert editor.find("cell.backward.answer").text() == "dc_prev = dc * f"
    editor.click("cell.backward.hint")
    assert "All 18 lines are right" in editor.find("cell.backward.verdict").text()
    assert not editor.session.document.unsaved


def test_from_a_blank_cell_to_a_trained_and_saved_model(editor, tmp_path):
    editor.pick("cell.start", "A blank cell")
    assert not editor.find("cell.use").isEnabled()
    retype(editor, FORWARD, 1, "h = tanh(x @ Wh + b)")
    assert "Line 1: (N, E) @ (H, H) does not fit" in editor.find("cell.forward.problem").text()
    editor.click("cell.parts.add_state")
    editor.click("cell.parts.add_weight")
    retype(editor, FORWARD, 1, "h = tanh(x @ Wx + h_prev @ Wh + c_prev @ U + b)")
    retype(editor, FORWARD, 2, "c = 0.5 * c_prev + h")
    assert [note.shape for note in editor.find(FORWARD).notes.values()] == ["(N, H)"] * 2
    editor.click("cell.backward.derive")
    assert "dU = c_prev.T @ da_h" in editor.find(BACKWARD).text and not verdicts(editor, BACKWARD)
    editor.click("cell.use")
    assert editor.context.workspace == "step" and editor.session.run.model.cell.states == ("h", "c")
    assert len(editor.documents.all) == 1 and editor.session.document.unsaved
    editor.train(3)
    editor.save_as(tmp_path / "m.lstm")
    assert not editor.session.document.unsaved
    assert load_model(tmp_path / "m.lstm").run.settings.cell == editor.session.document.draft.definition


@pytest.mark.slow
def test_a_cell_with_no_gate_and_odd_widths_shows_everywhere(app):
    lines = "u = relu(hstack((x, h_prev)) @ U)\nk = sigmoid(u @ v)\nh = k * h_prev + u"
    app.open_run(
        text_run(iterations=2, cell=Definition("<b>Odd", ("h",), (("U", "E+H H"), ("v", "H 1")), lines))
    )
    app.stepper.show_details(True)
    app.stepper.seek_operation("dh_prev", 1)
    app.stepper.pick(unit=5)
    title = app.find("step.cell").title
    assert "<b>Odd" in title.text() and title.textFormat() == Qt.TextFormat.PlainText
    assert len(list(every_screen(app))) > len(WORKSPACES)


def test_a_wrong_cell_races_under_its_mark(editor):
    retype(editor, BACKWARD, 8, "dc_prev = dc")
    editor.context.show("compare")
    editor.settle()
    editor.choose("compare.0.cell", editor.session.document.draft.definition)
    assert editor.context.comparison.labels[0] == "My LSTM (wrong backward)"


def test_an_edit_is_asked_about_and_saved_with_its_mistakes(editor, tmp_path):
    retype(editor, FORWARD, 7, "h = o *")
    editor.pick("cell.start", "Coupled")
    assert "“My LSTM” is not saved" in editor.answer("Cancel") and "h = o *\n" in editor.find(FORWARD).text
    editor.close()
    editor.answer("Save")
    editor.choose_file(tmp_path / "mine.toml")
    editor.until(lambda: not editor.window.isVisible())
    assert read_cell(tmp_path / "mine.toml").forward.endswith("h = o *\n")


def test_a_file_opens_and_saves_but_not_over_another_programs_change(app, tmp_path):
    (path := tmp_path / "c.toml").write_text(as_toml(example("coupled")))
    app.open_file(path)
    retype(app, FORWARD, 6, "h = o * c")
    app.press("Ctrl+S")
    assert load_cell(path).forward.endswith("h = o * c\n") and not app.session.document.unsaved
    path.write_text(theirs := as_toml(replace(example("coupled"), title="Theirs")))
    app.click("cell.save")
    assert app.dialog() and path.read_text() == theirs


@pytest.mark.slow
def test_an_edit_outlasts_language_theme_and_a_crash(launch):
    app = launch()
    app.trigger("write-cell")
    retype(app, FORWARD, 7, "h = o * (")
    for action in ("language.ja", "theme.dark", "language.en"):
        app.trigger(action)
        assert verdicts(app, FORWARD) == {7: "mistake"}
    app.context.shared(Autosaver).write_now()
    retype(app, FORWARD, 7, "h = o * (c")
    app.window.close_without_asking()
    app = launch()
    app.window.welcome(None)
    assert "edited cell “My LSTM”" in app.answer("Recover")
    assert app.find(FORWARD).text.endswith("h = o * (c\n") and app.session.document.unsaved_cell


@pytest.mark.slow
@pytest.mark.parametrize(("language", "face"), TIGHTEST)
def test_the_editor_and_the_examples_diagrams_fit(inspect, language, face):
    inspection = inspect(language, face)
    app = inspection.app
    inspection.use_screen(SCREENS[0])
    for name in EXAMPLES:
        app.open_run(text_run(cell=example(name)))
        for operation in ("h", "dh_prev"):
            app.stepper.seek_operation(operation, 1)
            inspection.look(f"{name}-{operation}")
    inspection.present(SCREENS[0])
    app.trigger("write-cell")
    retype(app, BACKWARD, 1, "dh = dh_out")
    app.click("cell.backward.hint")
    app.click("cell.backward.hint")
    inspection.look("answer")
    retype(app, FORWARD, 4, "rh = r * x + h_prev")
    inspection.look("mistake")
    inspection.conclude()


def test_written_cells_race_and_come_back_from_a_comparisons_file(app, tmp_path):
    app.open_run(text_run(cell=example("coupled")))
    app.context.show("compare")
    app.settle()
    app.pick("compare.set-up", "RNN / LSTM / GRU")
    assert app.context.comparison.labels[-1] == "Coupled gates"
    app.trigger("save-comparison")
    app.choose_file(tmp_path / "race.lstms")
    assert load_comparison(tmp_path / "race.lstms")[-1].run.settings.cell == example("coupled")


def test_a_cell_is_not_saved_under_a_models_name(editor, tmp_path):
    editor.save_as(tmp_path / "cell.lstm")
    assert "End the name in .toml" in editor.answer("OK")
    assert not (tmp_path / "cell.lstm").exists()


def test_a_gain_at_0_is_pointed_at_and_its_start_is_typed_saved_and_used(app, tmp_path):
    toml = "# Mine.\n" + as_toml(replace(example("layer-norm"), start=()))
    (path := tmp_path / "c.toml").write_text(toml)
    app.open_file(path)
    assert "gain = H, start 1" in app.find("cell.parts.problem").text()
    retype(app, "cell.parts.weights", 3, "gain = H, start identity")
    assert "Only a square matrix" in app.find("cell.parts.problem").text()
    retype(app, "cell.parts.weights", 3, "gain = (H,), start 1.0  # the gain")
    assert not app.find("cell.parts.problem").isVisible()
    app.click("cell.save")
    app.settle()
    assert load_cell(path).start == (("gain", "1"),)
    assert "# Mine." in path.read_text() and "# the gain" in path.read_text()
    app.click("cell.use")
    app.settle()
    assert set(app.session.run.model.weights["cell.0.gain"].tolist()) == {1}
