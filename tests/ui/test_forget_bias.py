from lstmgui.equations.cell_file import example
from lstmgui.ui.state.draft import Draft
from tests.support import text_run


def test_the_sidebar_drops_a_forget_bias_only_when_told_to(app):
    app.open_run(text_run(forget_bias=3.0))
    app.choose("setting.cell", "rnn")
    assert "RNN has no forget gate" in app.find("setting.problem").text()
    assert app.session.run.settings.cell == "lstm"
    app.click("setting.apply")
    assert (app.session.run.settings.cell, app.session.run.settings.forget_bias) == ("rnn", 0)


def test_the_books_gru_takes_one_from_the_sidebar(app):
    app.open_run(text_run(cell=example("book-gru"), forget_bias=1.0))
    app.type("setting.forget_bias", 3)
    assert app.session.run.model.weights["cell.0.b"][0] == -3


def test_the_editor_asks_before_it_drops_a_forget_bias(app):
    document = app.open_run(text_run(forget_bias=3.0))
    document.draft = Draft.of(example("no-forget"))
    app.context.show("cell")
    app.settle()
    app.click("cell.use")
    assert "has no forget gate" in app.answer("Cancel")
    assert app.session.document is document
    app.click("cell.use")
    app.answer("Use a forget bias of 0")
    assert (app.session.run.settings.cell, app.session.run.settings.forget_bias) == (example("no-forget"), 0)
