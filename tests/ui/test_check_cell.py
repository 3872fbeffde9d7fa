import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from lstmgui.nn.network import Ref
from lstmgui.stepping.cursor import Moment
from tests.cellcheck.cells import FIXTURES, book_style, edited, filled, line_of


def endless(id_file):
    return f"import os\nwith open({str(id_file)!r}, 'w') as LSTM: LSTM.write(str(os.getpid()))\nwhile 1: 0"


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
    app.pick("check.starter", "LSTM")
    app.choose_file(path)
    app.click("check.again")
    assert f"line {line_of(path.read_text('utf-8'), 'a = ...')}:" in app.find("check.failure").text()
    path.write_text(filled(), encoding="utf-8")
    app.click("check.again")
    assert app.find("check.headline").text() == "LSTM: every result is right."


@pytest.mark.slow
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


@pytest.mark.slow
def test_an_endless_file_can_be_stopped(app, tmp_path):
    path = tmp_path / "work" / "mine.py"
    path.parent.mkdir()
    choose(app, path, filled())
    path.write_text(endless(tmp_path / "id"))
    app.find("check.again").click()
    app.until(lambda: (tmp_path / "id").exists() and (tmp_path / "id").read_text())
    app.click("check.stop")
    assert app.find("check.message").text() == "The check was stopped."
    assert not psutil.pid_exists(int((tmp_path / "id").read_text()))


@pytest.mark.slow
def test_a_slip_in_a_time_layer_links_to_the_loop(app, tmp_path):
    choose(app, tmp_path / "mine.py", edited(book_style("LSTM", "TimeLSTM"), "+ dh, dc)", "+ dh, 0)"))
    assert "dc that comes back" in app.find("check.diagnosis").text()
    assert app.find("check.situation").text().startswith("TimeLSTM: N=2, T=7")
    assert app.find("check.yours").text(0, 0) != app.find("check.right").text(0, 0)
    app.click("check.link")
    assert (app.stepper.tool, app.stepper.cursor.moment.ref.name) == ("loop", "dc")


@pytest.mark.slow
def test_a_folder_is_listed_saved_and_stopped(app, tmp_path):
    work = tmp_path / "work"
    work.mkdir()
    (work / "=a.py").write_text(filled())
    (work / "b.py").write_text(filled(dc_prev="df * f"))
    app.trigger("check-cell")
    app.click("check.folder")
    app.choose_file(work)
    table = app.find("check.files")
    assert [row[:3] for row in table.numbers()[1:]] == [["=a.py", "right", "✓"], ["b.py", "wrong", "✗"]]
    table.selectRow(1)
    QTest.keyClick(table, Qt.Key.Key_Return)
    assert app.find("check.file").text() == "b.py" and "dc_prev" in app.find("check.headline").text()
    app.click("check.back")
    app.click("check.save")
    app.choose_file(tmp_path / "marks.csv")
    assert (tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()[1].startswith("'=a.py,right,right")

    (work / "=a.py").write_text("")
    (work / "b.py").write_text(endless(tmp_path / "id"))
    app.find("check.again").click()
    app.until(lambda: (tmp_path / "id").exists() and (tmp_path / "id").read_text())
    app.until(lambda: app.find("check.progress").value() == 500)
    app.click("check.stop")
    assert app.find("check.message").text() == "The check was stopped."
    assert not psutil.pid_exists(int((tmp_path / "id").read_text()))


@pytest.mark.slow
def test_a_slip_in_a_pair_of_functions_links_to_its_gate(app, tmp_path):
    source = (FIXTURES / "as_functions.py").read_text("utf-8")
    choose(app, tmp_path / "mine.py", edited(source, "(1 - new**2)", "(1 + new**2)"))
    assert "wrong for c̃, and right for f, i, o" in app.find("check.diagnosis").text()
    app.click("check.link")
    assert app.stepper.cursor.moment == Moment(
        "backward", Ref("cell.0", "da_g", app.session.run.settings.T - 2), 0
    )
