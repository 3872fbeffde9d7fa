"""The bytes of a text, and where they came from."""

import hashlib
import io
import os
import stat
import zipfile
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr

TYPED_NAME = "typed.txt"

_PDF = mark("{name} is a PDF, not plain text. Copy its text and paste it, or export it as a .txt file.")
_WORD = mark("{name} is a Word or Office document, not plain text. Save it as a .txt file and open that.")
_DOCUMENTS = {b"%PDF-": _PDF, b"\xd0\xcf\x11\xe0": _WORD, b"{\\rtf": _WORD}
_OFFICE_MEMBERS = {"[Content_Types].xml", "content.xml"}


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes = field(repr=False)
    origin: Literal["file", "typed", "builtin", "task"]
    path: Path | None = None
    answers: "Source | None" = None  # where this holds questions, the file with an answer to each line

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @property
    def hashes(self) -> tuple[str, ...]:
        return (self.sha256, self.answers.sha256) if self.answers else (self.sha256,)

    @cached_property
    def encoding(self) -> str | None:
        """The encoding that the bytes appear to have; None where they are not text."""
        if self.origin != "file":
            return "utf-8"
        import chardet

        return chardet.detect(self.data, max_bytes=len(self.data) or 1, prefer_superset=True)["encoding"]


def typed_source(text: str) -> Source:
    data = text.encode("utf-8", "replace")
    _check_size(TYPED_NAME, len(data))
    return Source(TYPED_NAME, data, "typed")


def open_source(path: str | os.PathLike[str]) -> Source:
    """Read a text file, or the one text inside a zip. The source keeps the name of the file on disk."""
    path = Path(path).absolute()
    name = os.fsencode(path.name).decode("utf-8", "replace")
    data = _read(path, name)
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        data = _unzip(data, name)
    for signature, message in _DOCUMENTS.items():
        if data.startswith(signature):
            raise UserError(tr(message, name=name))
    source = Source(name, data, "file", path)
    if source.encoding is None:
        raise not_text(name)
    return source


def not_text(name: str) -> UserError:
    message = tr(
        "{name} looks like a binary file, not text. Choose a plain text file, or save this one as UTF-8.",
        name=name,
    )
    return UserError(message)


def _check_size(name: str, size: int) -> None:
    if size > limits.MAX_TEXT_BYTES:
        message = tr(
            "{name} holds {size} MB of text, and the limit is {limit} MB. Use a part of it.",
            name=name,
            size=-(-size // 2**20),
            limit=limits.MAX_TEXT_BYTES // 2**20,
        )
        raise UserError(message)


def _read(path: Path, name: str) -> bytes:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise UserError(tr("{name} is a folder. Choose a text file inside it.", name=name))
        if not stat.S_ISREG(status.st_mode):  # a pipe or a device may never end
            raise UserError(tr("{name} is not an ordinary file. Save the text in a file first.", name=name))
        _check_size(name, status.st_size)
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise UserError(tr("The text {name} was not found. Check its name and folder.", name=name)) from None
    except OSError as error:
        message = tr(
            "The text {name} cannot be read ({reason}). Check its permissions, or open a copy.",
            name=name,
            reason=error.strerror,
        )
        raise UserError(message) from error


def _unzip(data: bytes, name: str) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            member = _only_text(archive, name)
            _check_size(name, member.file_size)
            with archive.open(member) as stream:
                return stream.read(member.file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        message = tr(
            "{name} is a damaged or locked zip. Download it again, or unpack it and open the text.", name=name
        )
        raise UserError(message) from error


def _only_text(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo:
    if _OFFICE_MEMBERS.intersection(archive.namelist()):
        raise UserError(tr(_WORD, name=name))
    files = [m for m in archive.infolist() if not m.filename.endswith("/") and "__MACOSX/" not in m.filename]
    texts = files if len(files) == 1 else [m for m in files if m.filename.lower().endswith(".txt")]
    if len(texts) != 1:
        message = tr(
            "{name} is an archive with {count} .txt files. Unpack it and open one plain text file.",
            name=name,
            count=len(texts),
        )
        raise UserError(message)
    return texts[0]
