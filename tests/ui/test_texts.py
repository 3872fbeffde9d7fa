"""Texts as they come, through the window."""

import shutil

import pytest
from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtWidgets import QApplication

from lstmgui.storage.model_file import load_model
from tests.support import TEXT, TEXT_FIXTURES


@pytest.fixture
def app(app):
    app.context.show("data")
    return app


def opened(app):
    app.click("preview.ok")
    corpus = app.session.run.material.corpus
    return "".join(corpus.vocabulary[each] for each in corpus.ids)


def paste(app, *, files=(), text=""):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(each)) for each in files]) if files else mime.setText(text)
    QApplication.clipboard().setMimeData(mime)
    app.trigger("paste-text")
    QApplication.clipboard().clear()


def test_a_damaged_file_opens_once_its_encoding_is_chosen(app):
    app.open_file(TEXT_FIXTURES / "stray-byte-ja.txt")
    assert "damaged" in app.find("preview.problem").text() and not app.find("preview.ok").isEnabled()
    app.choose("preview.encoding", "utf-8")
    assert "dropped, on line 31" in app.find("preview.notes").text()
    assert opened(app) == (TEXT_FIXTURES / "stray-byte-ja.txt").read_text("utf-8", "ignore")


def test_pasted_records_ask_for_their_field(app):
    records = '{"question": "Is it far?", "answer": "Far enough."}\n' * 40
    paste(app, text=records)
    assert (
        "several columns" in app.find("preview.problem").text()
        and app.find("preview.text_column").isVisible()
    )
    app.choose("preview.text_column", "answer")
    assert opened(app) == "Far enough.\n" * 40
    app.trigger("reading")
    app.choose("preview.text_column", ("raw",))
    assert opened(app) == records


def test_several_files_and_a_folder_are_one_text_that_a_model_keeps(app, tmp_path):
    (book := tmp_path / "book").mkdir()
    for number in (10, 2):
        (book / f"part{number}.txt").write_text(f"{number}\n{TEXT}\n")
    app.trigger("open-folder")
    app.choose_file(book)
    assert app.find("preview.notes").text() == "2 files, in this order: part2.txt, part10.txt"
    assert not app.find("preview.text_column").isVisible()
    text = opened(app)
    paste(app, files=sorted(book.iterdir()))
    assert opened(app) == text == f"2\n{TEXT}\n10\n{TEXT}\n"
    app.save_as(tmp_path / "m.lstm")
    shutil.rmtree(book)
    assert len(load_model(tmp_path / "m.lstm").run.material.corpus.ids) == len(text)


@pytest.mark.parametrize("name", ["aozora-brackets.txt", "posts.csv"])
def test_looking_at_how_a_released_model_reads_changes_nothing(app, tmp_path, name):
    shutil.copy(TEXT_FIXTURES / name, tmp_path)
    app.open_file(shutil.copy(TEXT_FIXTURES / "released" / f"{name}.lstm", tmp_path))
    run = app.session.run
    app.trigger("reading")
    app.click("preview.ok")
    assert app.session.run is run and run.iteration == 2
