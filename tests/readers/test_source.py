import hashlib
import json
import os
import sys

import pytest

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.kinds.text.kind import TextReading
from lstmgui.readers.source import open_source, typed_source
from tests.support import read_as_text, zipped


def test_a_source_has_its_name_bytes_and_hash(tmp_path):
    path = tmp_path / "猫 {1}.txt"
    path.write_bytes(b"a cat\r\n")
    source = open_source(path)
    assert (source.name, source.data, source.origin, source.path) == (path.name, b"a cat\r\n", "file", path)
    assert source.sha256 == hashlib.sha256(b"a cat\r\n").hexdigest()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode names")
def test_an_undecodable_name_is_safe_for_json(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.txt")
    path.write_text("coffee")
    assert json.dumps(open_source(path).name, ensure_ascii=False).encode() == '"caf�.txt"'.encode()


def test_missing_files_and_folders_are_named(tmp_path):
    with pytest.raises(UserError, match=r"gone\.txt was not found"):
        open_source(tmp_path / "gone.txt")
    with pytest.raises(UserError, match="holds no text files"):
        open_source(tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="needs pipes and links")
def test_what_cannot_be_read_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(UserError, match="not an ordinary file"):
        open_source(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to(tmp_path / "loop")
    with pytest.raises(UserError, match="cannot be read"):
        open_source(tmp_path / "loop")


@pytest.mark.parametrize(
    "content", [b"a" * (2**20 + 1), zipped({"a.txt": b"a" * 2**21})], ids=["text", "zip"]
)
def test_the_size_limit_holds(read, monkeypatch, content):
    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 2**20)
    with pytest.raises(UserError, match="holds 2 MB of text, and the limit is 1 MB"):
        read(content)


def test_a_zip_gives_its_one_text(read):
    members = {"work.TXT": "a story", "figure.png": b"\x89PNG", "__MACOSX/._work.txt": b"\0"}
    assert read(zipped(members)).source.data == b"a story"


REFUSED = {
    "pdf": (b"%PDF-1.7\n1 0 obj", "is a PDF"),
    "pdf in a zip": (zipped({"a.pdf": b"%PDF-1.7\n"}), "is a PDF"),
    "doc": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(100), "is a Word"),
    "docx": (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "is a Word"),
    "rtf": (rb"{\rtf1\ansi Hello}", "is a Word"),
    "png": (b"\x89PNG\r\n\x1a\n" + bytes(100), "binary file"),
    "noise": (hashlib.shake_128().digest(5000), "binary file"),
    "cut-off zip": (zipped({"a.txt": "a story"})[:-30], "damaged or locked"),
}


@pytest.mark.parametrize(("content", "cause"), REFUSED.values(), ids=REFUSED)
def test_other_formats_are_refused_by_name_whatever_the_suffix(tmp_path, content, cause):
    (tmp_path / "essay.txt").write_bytes(content)
    with pytest.raises(UserError, match=rf"essay\.txt .*{cause}"):
        read_as_text(open_source(tmp_path / "essay.txt"))


@pytest.mark.parametrize("text", ["a~{bc~}d", "GIF89a is old", "%PDF-1.7", "é!", "a\0b"])
@pytest.mark.parametrize("encoding", ["auto", "cp932"])
def test_typed_text_is_never_taken_for_something_else(tokens, text, encoding):
    assert tokens(read_as_text(typed_source(text), TextReading(encoding=encoding))) == list(text)
