"""Saving, opening and closing, through the window."""

import csv
import threading
from itertools import product

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtWidgets import QMessageBox
from safetensors.numpy import load_file

from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.readers.source import open_source
from lstmgui.storage.model_file import load_model, save_model
from lstmgui.training.run import Run
from lstmgui.ui.documents import saver
from tests.support import SMALL, TEXT, assert_same_run, read_as_text, text_run, trained


def advance(app, iterations):
    app.session.go_to(app.session.run.iteration + iterations)
    app.settle()


@pytest.fixture
def text(tmp_path):
    (tmp_path / "texts").mkdir()
    path = tmp_path / "texts" / "heron.txt"
    path.write_text(TEXT)
    return path


@pytest.fixture
def working(app, text):
    """A window with three unsaved iterations on a text from a file."""
    app.context.show("data")
    app.open_run(Run.start(Settings(**SMALL), Material.of(read_as_text(open_source(text)))))
    advance(app, 3)
    return app


def test_save_reopen_and_go_on_is_never_having_stopped(working, launch, tmp_path):
    unbroken = trained(working.session.run, 6)
    working.stepper.seek_operation("dW_embed", 2)
    working.stepper.pick(row=2, unit=4, size="operation")
    assert working.window.isWindowModified()
    working.save_as(tmp_path / "heron.lstm")
    assert not working.window.isWindowModified()
    working.close()
    assert not working.window.isVisible()

    again = launch()
    again.open_file(tmp_path / "heron.lstm")
    assert again.context.preferences.recent_files()[0] == tmp_path / "heron.lstm"
    assert again.stepper.bookmark(again.context.workspace) == working.stepper.bookmark("data")
    assert again.session.run.material.corpus is None

    again.click("data.find")
    again.choose_file(tmp_path / "texts" / "heron.txt")
    assert not again.window.isWindowModified()
    again.session.train(6)
    again.until(lambda: not again.session.training)
    assert_same_run(again.session.run, unbroken)


def test_the_text_is_included_if_typed_or_ticked(working, tmp_path):
    working.save_as(tmp_path / "bare.lstm")
    working.trigger("save-as")
    working.click("save.include_text")
    working.choose_file(tmp_path / "ticked.lstm")
    working.open_run(text_run())
    working.trigger("save")
    working.choose_file(tmp_path / "typed")
    included = [load_model(tmp_path / f"{name}.lstm").includes_text for name in ("bare", "ticked", "typed")]
    assert included == [False, True, True]


def test_bad_input_names_its_cause_and_asks_nothing(working, tmp_path):
    before = working.session.run
    for name, content, cause in (
        ("empty.txt", b"", "no text"),
        ("picture.png", bytes(range(256)) * 40, "binary"),
        ("paper.pdf", b"%PDF-1.7 words", "PDF"),
        ("cut.lstm", b"\x10\0\0", "cut.lstm"),
    ):
        (tmp_path / name).write_bytes(content)
        working.open_file(tmp_path / name)
        assert cause in working.answer("OK")
        assert working.dialog() is None and working.session.run is before


def test_saving_a_rewound_run_asks_which_iteration_and_closing_keeps_the_latest(working, tmp_path):
    working.save_as(tmp_path / "run.lstm")
    latest = working.session.run
    advance(working, -2)
    working.trigger("save")
    working.answer("Save iteration 3")
    assert_same_run(load_model(tmp_path / "run.lstm").run, latest)
    assert not working.window.isWindowModified()
    working.trigger("save")
    working.answer("Save iteration 1")
    assert load_model(tmp_path / "run.lstm").run.iteration == 1 and working.window.isWindowModified()
    working.window.close()
    assert "keeps the latest iteration, 3" in working.answer("Save")
    working.until(lambda: not working.window.isVisible())
    assert_same_run(load_model(tmp_path / "run.lstm").run, latest)


def test_a_failed_save_keeps_the_window_open_and_offers_another_place(working, tmp_path):
    (tmp_path / "stick").mkdir()
    working.save_as(tmp_path / "stick" / "run.lstm")
    (tmp_path / "stick").rename(tmp_path / "unplugged")
    advance(working, 1)
    working.window.close()
    working.answer("Save")
    assert "was not saved" in working.answer("Save as…")
    assert working.window.isVisible()
    working.choose_file(tmp_path / "run.lstm")
    working.until(lambda: not working.window.isVisible())
    assert load_model(tmp_path / "run.lstm").run.iteration == 4


@pytest.mark.slow
def test_saving_and_closing_while_training(working, tmp_path):
    start, session = working.session.run, working.session
    session.train()
    working.until(lambda: session.run.iteration > 3)
    working.save_as(tmp_path / "run.lstm")
    saved = load_model(tmp_path / "run.lstm").run
    assert session.training
    assert_same_run(saved, trained(start, saved.iteration - 3))

    working.until(lambda: session.run.iteration > saved.iteration)
    working.window.close()
    working.window.close()
    working.until(lambda: working.dialog(QMessageBox))
    working.settle()
    assert len(working.window.findChildren(QMessageBox)) == 1
    working.answer("Save")
    working.until(lambda: not working.window.isVisible())
    assert_same_run(load_model(tmp_path / "run.lstm").run, session.run)


def test_closing_waits_for_a_save_in_flight(working, tmp_path, monkeypatch):
    working.save_as(tmp_path / "run.lstm")
    advance(working, 1)
    slow_disk = threading.Event()
    monkeypatch.setattr(saver, "save_model", lambda *given: (slow_disk.wait(30), save_model(*given)))
    working.window.trigger("save")
    assert not working.window.close() and working.dialog() is None
    slow_disk.set()
    working.until(lambda: not working.window.isVisible())
    assert load_model(tmp_path / "run.lstm").run.iteration == 4


def test_exports_hold_the_run(working, tmp_path):
    run = working.session.run
    for action, name in (("pytorch", "w.safetensors"), ("history", "h.csv"), ("trace", "t.npz")):
        working.trigger(f"export-{action}")
        working.choose_file(tmp_path / name)
    weights = load_file(tmp_path / "w.safetensors")
    np.testing.assert_array_equal(weights["embedding.weight"], run.model.weights["embedding.W"])
    rows = list(csv.DictReader((tmp_path / "h.csv").read_text().splitlines()))
    assert [float(row["loss"]) for row in rows] == run.state.history["loss"].tolist()
    with np.load(tmp_path / "t.npz") as trace:
        np.testing.assert_array_equal(trace["xs"], run.batch().xs)


def test_nothing_is_written_over_the_open_text_or_model(working, text, tmp_path):
    model = tmp_path / "run.lstm"
    working.save_as(model)
    exports = ("export-pytorch", "export-history", "export-trace")
    for action, path in [("save-as", text), *product(exports, (text, model))]:
        before = path.read_bytes()
        working.trigger(action)
        working.choose_file(path)
        assert ("Choose another name" if path == text else "End the name in") in working.answer("OK")
        assert path.read_bytes() == before


def test_a_dropped_file_or_text_opens(app, text):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(text)])
    app.window.opener.open_dropped(dropped)
    app.settle()
    app.click("preview.ok")
    assert app.session.run.material.corpus.source.path == text

    dropped = QMimeData()
    dropped.setText(TEXT)
    app.window.opener.open_dropped(dropped)
    app.settle()
    app.click("preview.ok")
    assert app.session.run.material.corpus.source.origin == "typed"


@pytest.mark.slow
def test_the_books_weights_import(app, data):
    app.context.show("data")
    before = app.session.run
    app.trigger("import-book")
    app.choose_file(data / "Rnnlm.pkl")
    app.choose_file(data / "ptb.test.txt")
    assert "ptb.train.txt" in app.answer("OK")
    assert app.session.run is before

    app.open_file(data / "Rnnlm.pkl")
    app.choose_file(data / "ptb.train.txt")
    assert app.session.run.model.sizes["V"] == 10_000 and app.session.document.unsaved


def test_closing_asks_about_changed_settings_of_a_saved_model(app, tmp_path):
    app.trigger("save")
    app.choose_file(tmp_path / "run.lstm")
    app.type("setting.lr", 0.003)
    app.window.close()
    assert "changed the settings" in app.answer("Save")
    app.until(lambda: not app.window.isVisible())
    assert load_model(tmp_path / "run.lstm").run.settings.lr == 0.003
