"""Pages, archives and records as other programs write them lose no text."""

import io
import json
import shutil
import zipfile

import pytest

from lstmgui.readers.source import open_source
from lstmgui.storage.model_file import load_model
from tests.support import TEXT_FIXTURES, read_as_text

RELEASED = TEXT_FIXTURES / "released-2"
RELEASED_TEXTS = json.loads((RELEASED / "texts.json").read_text("utf-8"))


def text_of(corpus):
    return "".join(corpus.vocabulary[token] for token in corpus.ids)


def text_at(path):
    return text_of(read_as_text(open_source(path)))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("cp932-names.zip", ["ONE intro", "TWO talk", "THREE function", "FOUR end"]),
        ("no-body.html", ["Top\n", "Body text is here.\n", "last\n"]),
        ("control-codes.html", ["Hello there tail more text\n"]),
        ("chat-export-double-encoded.json", ["Le café est déjà fermé\n", "À bientôt"]),
    ],
)
def test_all_of_the_text_is_read(name, words):
    text = text_at(TEXT_FIXTURES / name)
    assert [each for each in words if each not in text] == []


def test_the_names_in_an_epub_are_utf8():
    assert open_source(TEXT_FIXTURES / "unflagged-names.epub").inner_name == "第1章.xhtml"


def zip_of_unflagged(names):
    """zipfile would flag them, so the names are put in afterwards."""
    stand_ins = [bytes([ord("A") + place]) * len(name) for place, name in enumerate(names)]
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for stand_in in stand_ins:
            archive.writestr(zipfile.ZipInfo(stand_in.decode()), "text")
    data = buffer.getvalue()
    for stand_in, name in zip(stand_ins, names, strict=True):
        data = data.replace(stand_in, name)
    return data


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["原稿/予定表.txt", "原稿/機能.txt"], "cp932"),
        (["能.txt", "表.txt"], "cp932"),
        (["café.txt", "日記.txt"], "utf-8"),
        (["Größe.txt", "Übung.txt"], "cp437"),
        (["вторая глава.txt", "первая глава.txt"], "cp866"),
    ],
)
def test_the_names_in_a_zip_are_decoded(tmp_path, names, encoding):
    (tmp_path / "texts.zip").write_bytes(zip_of_unflagged([name.encode(encoding) for name in names]))
    assert [part.name for part in open_source(tmp_path / "texts.zip").parts] == names


@pytest.mark.parametrize(
    "page",
    [
        "<html><body><p>one</p></body>two</html><p>three</p>",
        "<html><body><p>one</p></body></html><html><head><title>no</title></head><body>two<p>three</p>",
        "<title>no</title><main>one</main><article>two</article><my-part>three</my-part>",
    ],
)
def test_a_page_has_the_text_that_a_browser_shows(tmp_path, page):
    (tmp_path / "page.html").write_text(page)
    assert text_at(tmp_path / "page.html").split() == ["one", "two", "three"]


@pytest.mark.parametrize(
    ("charset", "text"),
    [("koi8-r", "Да"), ("iso-8859-2", "środa"), ("iso-8859-15", "5 €"), ("shift_jis", "年")],
)
def test_a_page_is_read_in_the_charset_that_it_declares(tmp_path, charset, text):
    (tmp_path / "page.html").write_bytes(f'<html><meta charset="{charset}"><p>{text}'.encode(charset))
    assert text_at(tmp_path / "page.html") == text + "\n"


@pytest.mark.parametrize("name", RELEASED_TEXTS)
def test_a_model_of_format_2_finds_its_text_and_reads_it_as_it_did(tmp_path, name):
    shutil.copy(TEXT_FIXTURES / name, tmp_path)
    shutil.copy(RELEASED / f"{name}.lstm", tmp_path)
    assert text_of(load_model(tmp_path / f"{name}.lstm").run.material.corpus) == RELEASED_TEXTS[name]
    assert text_at(tmp_path / name) != RELEASED_TEXTS[name]
