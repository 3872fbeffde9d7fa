import psutil

from lstmgui.nn.network import Ref
from lstmgui.stepping.cursor import Moment
from tests.cellcheck.cells import filled, line_of


def choose(app, path, source):
    path.write_text(source, encoding="utf-8")
    app.trigger("check-cell")
    app.click("check.choose")
    app.choose_file(path)


def test_from_the_starter_file_to_a_right_cell(app, tmp_path):
    path = tmp_path / "mine.py"
    app.trigger("check-cell")
    assert "runs your Python file" in app.find("check.warning").text()
    assert not app.find("check.again").isEnabled()
    app.click("check.starter.lstm")
    app.choose_file(path)
    app.click("check.again")
    assert f"line {line_of(path.read_text('utf-8'), 'a = ...')}:" in app.find("check.failure").text()
    path.write_text(filled(), encoding="utf-8")
    app.click("check.again")
    assert app.find("check.headline").text() == "LSTM: every result is right."


def test_a_mistake_shows_both_values_and_links_to_its_operation(app, tmp_path):
    run = app.session.run
    app.context.show("data")
    choose(app, tmp_path / "mine.py", filled(dc_prev="-dc * f"))
    assert "dc_prev" in app.find("check.headline").text()
    yours, right = (
        float(app.find(f"check.{side}").text(1, 2).replace("−", "-")) for side in ("yours", "right")
    )
    assert yours == -right != 0
    app.click("check.link")
    assert app.dialog() is None and app.session.run is run
    assert (app.context.workspace, app.stepper.size) == ("step", "operation")
    assert app.stepper.cursor.moment == Moment("backward", Ref("cell.0", "dc_prev", run.settings.T - 2), 0)
    app.trigger("check-cell")
    assert "dc_prev" in app.find("check.headline").text()


def test_another_cell_is_shown_on_an_example(app, tmp_path):
    run = app.session.run
    choose(app, tmp_path / "mine.py", filled("rnn", da="dh_next"))
    assert "derivative of tanh is missing" in app.find("check.diagnosis").text()
    app.click("check.link")
    assert app.stepper.trace.cell.name == "rnn" and app.stepper.cursor.moment.ref.name == "da"
    assert app.documents.own.run is run


def test_bad_files_are_explained(app, tmp_path):
    choose(app, tmp_path / "mine.py", "print('<b>hello')\nx = 1 / 0\n")
    assert "line 2: ZeroDivisionError" in app.find("check.failure").text()
    assert app.find("check.printed").toPlainText() == "<b>hello\n"
    (tmp_path / "mine.py").unlink()
    app.click("check.again")
    assert "There is no file" in app.find("check.message").text()


def test_an_endless_file_can_be_stopped(app, tmp_path):
    path = tmp_path / "mine.py"
    choose(app, path, filled())
    path.write_text("import os\nwith open('id', 'w') as f: f.write(str(os.getpid()))\nwhile True: pass\n")
    app.find("check.again").click()
    app.until(lambda: (tmp_path / "id").exists() and (tmp_path / "id").read_text())
    app.click("check.stop")
    assert app.find("check.message").text() == "The check was stopped."
    assert not psutil.pid_exists(int((tmp_path / "id").read_text()))
