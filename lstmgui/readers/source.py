"""The bytes of a text, and where they came from."""

import hashlib
import os
import re
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.progress import Report, unwatched
from lstmgui.readers import archives
from lstmgui.readers.archives import File, Unpacker, check_size
from lstmgui.readers.checkpoints import refuse_checkpoint
from lstmgui.readers.detection import Detection, detect
from lstmgui.readers.reading import EDITION, MENDING_EDITION

TYPED_NAME = "typed.txt"
# A terminal's colours and cursor moves, and its titles and links.
TERMINAL_CODES = r"\x1b(?:(?:\(B\x1b)?\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\))"

_PDF = mark("{name} is a PDF, not plain text. Copy its text and paste it, or export it as a .txt file.")
_WORD = mark("{name} is a Word or Office document, not plain text. Save it as a .txt file and open that.")
_DOCUMENTS = {b"%PDF-": _PDF, b"\xd0\xcf\x11\xe0": _WORD, b"{\\rtf": _WORD, b"PK\x03\x04": _WORD}


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes = field(repr=False)
    origin: Literal["file", "typed", "builtin", "task"]
    path: Path | None = None
    answers: "Source | None" = None  # where this holds questions, the file with an answer to each line
    inner_name: str = field(default="", compare=False)  # of the one file in an archive
    edition: int = field(default=EDITION, compare=False)  # of the rules that turn it into text

    def in_edition(self, edition: int) -> "Source":
        if edition == self.edition:
            return self
        answers = self.answers.in_edition(edition) if self.answers else None
        return replace(self, edition=edition, answers=answers)

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @property
    def hashes(self) -> tuple[str, ...]:
        return (self.sha256, self.answers.sha256) if self.answers else (self.sha256,)

    @property
    def suffix(self) -> str:
        """Of the text itself, whatever it was packed in."""
        return archives.suffix_of(self.inner_name or self.name)

    @property
    def parts(self) -> tuple["Source", ...]:
        """Its files in reading order: several, if it is a folder, an archive or a book."""
        return self._bundled if self.origin != "typed" and archives.is_bundle(self.data) else (self,)

    @cached_property
    def _bundled(self) -> tuple["Source", ...]:
        files = archives.unbundled(File(self.name, self.data))
        return tuple(Source(name, data, "file", edition=self.edition) for name, data in files)

    @property
    def encoding(self) -> str | None:
        """The encoding that the bytes appear to have; None where none fits."""
        return self.detected.encoding if self.origin == "file" else "utf-8"

    @property
    def looks_binary(self) -> bool:
        """Rather than like text that no encoding fits."""
        return self.encoding is None and self.detected.problem in ("binary", "other format")

    @cached_property
    def detected(self) -> Detection:
        data = self.data
        if b"\x1b" in data:
            data = re.sub(TERMINAL_CODES.encode(), b"", data)
        return detect(data, self.edition)


def typed_source(text: str) -> Source:
    data = text.encode("utf-8", "replace")
    check_size(TYPED_NAME, len(data))
    return Source(TYPED_NAME, data, "typed")


def open_source(path: str | os.PathLike[str], report: Report = unwatched, edition: int = EDITION) -> Source:
    """Read a file, the texts in an archive or those in a folder. The source keeps the name on disk."""
    path = Path(path).absolute()
    refuse_checkpoint(path)
    name = _legible(path.name)
    files = _unpacked(_files_at(path), name, report, edition)
    if len(files) != 1 or path.is_dir():
        return Source(name, archives.bundled([*map(_no_document, files)]), "file", path)
    data = _no_document(File(name, files[0].data)).data
    source = Source(name, data, "file", path, inner_name="" if files[0].name == name else files[0].name)
    if archives.is_workbook(data) or source.suffix in archives.RECORDINGS:
        return source
    if source.detected.problem == "other format":
        raise not_text(name)  # a picture or the like, which no choice of encoding would help
    return source


def as_packed_by(source: Source, edition: int) -> Source:
    """The same archive or folder, as an older edition read it. The names in a zip are part of its hash."""
    if edition >= MENDING_EDITION or source.path is None or source.origin != "file":
        return source
    if not archives.is_bundle(source.data) or all(part.name.isascii() for part in source.parts):
        return source
    with suppress(UserError):
        return replace(open_source(source.path, edition=edition), answers=source.answers)
    return source


def open_sources(paths: Sequence[Path], report: Report = unwatched) -> Source:
    """Several files as one text. It has no path to be found at, so a model includes it."""
    paths = sorted(paths, key=lambda path: archives.natural(str(path)))
    name = f"{_legible(paths[0].name)} +{len(paths) - 1}"
    files = _unpacked([file for path in paths for file in _files_at(path)], name, report, EDITION)
    return Source(name, archives.bundled([*map(_no_document, files)]), "file")


def not_text(name: str) -> UserError:
    message = tr(
        "{name} looks like a binary file, not text. Choose a plain text file, or save this one as UTF-8.",
        name=name,
    )
    return UserError(message)


def _no_document(file: File) -> File:
    for signature, message in _DOCUMENTS.items():
        if file.data.startswith(signature) and not archives.is_workbook(file.data):
            raise UserError(tr(message, name=file.name))
    return file


def _legible(name: str) -> str:
    return os.fsencode(name).decode("utf-8", "replace")


def _files_at(path: Path) -> list[tuple[str, Path]]:
    """The file itself or a folder's texts, each with the name that it goes by."""
    name = _legible(path.name)
    with _refusals(name):
        if not stat.S_ISDIR(path.stat().st_mode):
            return [(name, path)]
    found: dict[str, Path] = {}
    for visited, (folder, folders, files) in enumerate(os.walk(path)):
        folders[:] = [each for each in folders if not archives.is_hidden(each)]
        found |= {
            _legible(Path(folder, each).relative_to(path).as_posix()): Path(folder, each) for each in files
        }
        # Pictures and the like are passed over, but a whole disk is not searched for texts.
        archives.check_count(name, (visited + len(found)) // limits.ENTRIES_PER_TEXT)
    return [(each, found[each]) for each in archives.texts_among(found, name)]


def _unpacked(files: Sequence[tuple[str, Path]], whole: str, report: Report, edition: int) -> list[File]:
    check_size(whole, sum(_size(name, path) for name, path in files))
    unpacker = Unpacker(whole, edition)
    texts = []
    for done, (name, path) in enumerate(files):
        report(done / len(files))
        with _refusals(name):
            data = path.read_bytes()
        texts += unpacker.files(File(name, data))
    return texts


def _size(name: str, path: Path) -> int:
    with _refusals(name):
        status = path.stat()
    if not stat.S_ISREG(status.st_mode):  # a pipe or a device may never end
        raise UserError(tr("{name} is not an ordinary file. Save the text in a file first.", name=name))
    return status.st_size


@contextmanager
def _refusals(name: str) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise UserError(tr("The text {name} was not found. Check its name and folder.", name=name)) from None
    except OSError as error:
        message = tr(
            "The text {name} cannot be read ({reason}). Check its permissions, or open a copy.",
            name=name,
            reason=error.strerror,
        )
        raise UserError(message) from error
