"""Texts as they come, through the window."""

import shutil

import pytest
from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtWidgets import QApplication, QTextBrowser

from lstmgui.storage.model_file import load_model
from lstmgui.ui.widgets.rich import plain
from tests.support import NAMES, TEXT, TEXT_FIXTURES, text_run
from tests.ui.driver import every_screen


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


@pytest.mark.slow(unless={"name": "aozora-brackets.txt"})
@pytest.mark.parametrize("name", ["aozora-brackets.txt", "posts.csv"])
def test_looking_at_how_a_released_model_reads_changes_nothing(app, tmp_path, name):
    shutil.copy(TEXT_FIXTURES / name, tmp_path)
    app.open_file(shutil.copy(TEXT_FIXTURES / "released" / f"{name}.lstm", tmp_path))
    run = app.session.run
    app.trigger("reading")
    app.click("preview.ok")
    assert app.session.run is run and run.iteration == 2


@pytest.mark.slow
def test_a_list_is_offered_by_lines_and_every_screen_works_with_it(app):
    paste(app, text="\n".join(NAMES))
    app.click("preview.as_better")
    assert plain(app.find("preview.counts").text()).startswith("36 lines")
    assert not app.find("preview.as_better").isVisible()
    app.click("preview.ok")
    run = app.session.run
    assert not app.find("setting.T").isVisible()
    name, grid = NAMES[run.dataset.chosen(0)[0]], app.find("data.ts.grid")
    shown = "".join(grid.text(0, t)[0] for t in range(run.batch().ts.shape[1]))
    assert shown.rstrip("·") == f"{name}↵"
    app.train(40)
    assert "*" in app.find("train.samples").findChild(QTextBrowser).toPlainText()
    assert list(every_screen(app))

    app.context.show("generate")
    app.find("generate.prompt").setPlainText("m")
    app.type("generate.length", 60, enter=False)
    app.type("generate.temperature", 1.5, enter=False)
    *lines, rest = app.generate().split("\n")
    learnt = {NAMES[line] for line in run.dataset.training}
    names = [line.removesuffix("  * copied") for line in lines]
    assert rest == "" and all(name.startswith("m") for name in names)
    assert [line != name for line, name in zip(lines, names, strict=True)] == [
        name in learnt for name in names
    ]
    assert learnt.intersection(names)
    app.click("generate.copy")
    assert QApplication.clipboard().text().splitlines() == names


def test_generate_stops_at_a_token_and_hints_at_case(app):
    app.open_run(text_run())
    app.context.show("generate")
    app.type("generate.prompt", "herOn")
    app.type("generate.stop", ".")
    text = app.generate()
    assert text.startswith("hern\n") and text.index(".") == len(text) - 1
    assert "O → o" in app.find("generate.notes").text()
