"""Texts that come packed or in several files, as one run of bytes.

Several files become a bundle: a zip without compression, dates or folders of its own. The same texts
always give the same bundle, so it is hashed, included in a model and autosaved like any one file.
"""

import gzip
import io
import posixpath
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.readers.detection import names_encoding
from lstmgui.readers.reading import EDITION, MENDING_EDITION

ZIP = (b"PK\x03\x04", b"PK\x05\x06")
GZIP = b"\x1f\x8b\x08"
PAGES = (".html", ".htm", ".xhtml")
JSON = (".jsonl", ".ndjson", ".json")
TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods")
RECORDINGS = (".wav", ".flac", ".ogg", ".mp3")
_SOURCE_CODE = (".py", ".c", ".h", ".cpp", ".java", ".rs", ".go")
_PROSE = (".txt", ".text", ".md", ".rst", ".tex", ".log", ".srt", ".epub", ".zip", *PAGES, *_SOURCE_CODE)
_PREFERENCE = ((*_PROSE, ".jsonl", ".ndjson"), (*TABLES, ".json"), ("",))
_RECORDINGS_TO_A_TEXT = 10  # with more than this, the texts only describe the recordings
_ABOUT = r"(?i)(^|/)(readme|licen[cs]e|copying)(\.\w+)?$"
_BUNDLE = b"lstmgui: texts in reading order"
_EPUB = "META-INF/container.xml"
_UTF8_FLAG = 0x800  # a member of a zip sets it to say that its name is UTF-8
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class File(NamedTuple):
    name: str
    data: bytes


def is_workbook(data: bytes) -> bool:
    if data.startswith(b"\xd0\xcf\x11\xe0"):  # an old Office file, which lists its streams by name
        streams = [
            name for name in ("Workbook", "Book", "WordDocument") if f"{name}\0".encode("utf-16-le") in data
        ]
        return bool(streams) and "WordDocument" not in streams  # Excel 95 calls its stream Book
    is_ods = b"opendocument.spreadsheet" in data[:100]
    return data.startswith(ZIP) and (is_ods or b"xl/workbook.xml" in data) and not is_bundle(data)


def has_text_suffix(name: str) -> bool:
    return suffix_of(name) in (*_PROSE, *JSON, *TABLES)


def suffix_of(name: str) -> str:
    """.log for Ferry.LOG.gz, and for ferry.log.2."""
    return PurePosixPath(re.sub(r"(\.\d+)?(\.gz)?$", "", name.lower())).suffix


def natural(name: str) -> tuple[list[str | tuple[int, str]], str]:
    """A key that sorts chapter2 before chapter10."""
    runs = re.split(r"(\d+)", unicodedata.normalize("NFKC", name).casefold())
    return [_by_value(run) if place % 2 else run for place, run in enumerate(runs)], name


def _by_value(digits: str) -> tuple[int, str]:
    """A key that sorts numbers of any length."""
    digits = digits.lstrip("0")
    return len(digits), digits


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "__pycache__")


def texts_among(names: Iterable[str], whole: str) -> list[str]:
    """In natural order. Data files count only where there is no prose, which they often just describe."""
    shown = [name for name in names if not any(map(is_hidden, PurePosixPath(name).parts))]
    if recordings := _recordings_among(shown):
        check_count(whole, len(recordings))
        return sorted(recordings, key=natural)
    plain = {name.rpartition(".")[0] for name in shown if name.lower().endswith(".txt")}
    # A work that comes as both text and HTML is read once, or its held-out end would be learnt.
    shown = [name for name in shown if suffix_of(name) == ".txt" or name.rpartition(".")[0] not in plain]
    works = [name for name in shown if not re.search(_ABOUT, name)]
    for among, suffixes in product((works, shown), _PREFERENCE):
        if texts := [name for name in among if suffix_of(name) in suffixes]:
            check_count(whole, len(texts))
            return sorted(texts, key=natural)
    message = tr("{name} holds no text files, such as .txt, .md or .html. Choose another.", name=whole)
    raise UserError(message)


def _recordings_among(names: list[str]) -> list[str]:
    """None, if they are only a few beside the texts."""
    recordings = [name for name in names if suffix_of(name) in RECORDINGS]
    texts = [name for name in names if suffix_of(name) in _PROSE and not re.search(_ABOUT, name)]
    return recordings if len(recordings) > _RECORDINGS_TO_A_TEXT * len(texts) else []


def check_count(name: str, count: int) -> None:
    if count > limits.MAX_TEXT_FILES:
        message = tr(
            "{name} holds more than {limit} files, which is the limit. Use a part of it.",
            name=name,
            limit=f"{limits.MAX_TEXT_FILES:,}",
        )
        raise UserError(message)


def check_size(name: str, size: int) -> None:
    if size > limits.MAX_TEXT_BYTES:
        message = tr(
            "{name} holds {size} MB of text, and the limit is {limit} MB. Use a part of it.",
            name=name,
            size=-(-size // 2**20),
            limit=limits.MAX_TEXT_BYTES // 2**20,
        )
        raise UserError(message)


def bundled(files: Sequence[File]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = _BUNDLE
        for place, file in enumerate(files):
            entry = zipfile.ZipInfo(f"{place}/{unicodedata.normalize('NFC', file.name)}")
            entry.create_system = 3  # or the bytes would differ on Windows
            archive.writestr(entry, file.data)
    return buffer.getvalue()


def is_bundle(data: bytes) -> bool:
    return data.startswith(ZIP) and data.endswith(_BUNDLE)


def unbundled(bundle: File) -> list[File]:
    unpacker = Unpacker(bundle.name)
    return [File(name.partition("/")[2], data) for name, data in unpacker.unzipped(bundle)]


class Unpacker:
    """Holds all that it unpacks to the limits: by the sizes that archives declare, then by the true ones."""

    def __init__(self, name: str, edition: int = EDITION) -> None:
        self._name = name
        self._edition = edition
        self._size = self._count = 0

    def files(self, file: File, depth: int = 2) -> list[File]:
        """The texts in it; itself, if it is no archive. An office document stays whole."""
        inner = None
        if depth and file.data.startswith(GZIP):
            inner = [self._gunzipped(file)]
        elif depth and file.data.startswith(ZIP):
            inner = self.unzipped(file)
        if inner is None or inner == [file]:
            self._size += len(file.data)
            self._count += 1
            check_size(self._name, self._size)
            check_count(self._name, self._count)
            return [file]
        return [text for each in inner for text in self.files(each, depth - 1)]

    def _gunzipped(self, file: File) -> File:
        room = limits.MAX_TEXT_BYTES - self._size
        try:
            with gzip.GzipFile(fileobj=io.BytesIO(file.data)) as stream:
                data = stream.read(room + 1)
        except _DAMAGE as error:
            message = tr("{name} is a damaged .gz file. Download it again.", name=file.name)
            raise UserError(message) from error
        if len(data) > room:
            message = tr(
                "{name} unpacks to more than the limit of {limit} MB. Use a part of it.",
                name=self._name,
                limit=limits.MAX_TEXT_BYTES // 2**20,
            )
            raise UserError(message)
        return File(re.sub(r"(?i)\.gz$", "", file.name), data)

    def unzipped(self, file: File) -> list[File]:
        try:
            with self._opened(file) as archive:
                members = {name: archive.getinfo(name) for name in archive.namelist() if name[-1:] != "/"}
                if "[Content_Types].xml" in members or "content.xml" in members:
                    return [file]
                if _EPUB in members:
                    names = _spine(archive, file.name)
                elif is_bundle(file.data):
                    names = list(members)
                else:
                    members = {self._with_slashes(name): member for name, member in members.items()}
                    names = [name for name in members if "__MACOSX/" not in name]
                    if len(names) != 1:
                        names = texts_among(names, file.name)
                check_size(self._name, self._size + sum(members[name].file_size for name in names))
                files = [File(name, _member(archive, members[name])) for name in names]
        except (*_DAMAGE, LookupError, SyntaxError) as error:
            message = tr(
                "{name} is a damaged or locked zip. Download it again, or unpack it and open the text.",
                name=file.name,
            )
            raise UserError(message) from error
        if _EPUB in members:  # its pages may have any suffix
            return [File(str(PurePosixPath(name).with_suffix(".xhtml")), data) for name, data in files]
        return files

    def _opened(self, file: File) -> zipfile.ZipFile:
        """With its names decoded. Many zips do not say how they are spelt."""
        archive = zipfile.ZipFile(io.BytesIO(file.data))
        unflagged = [member for member in archive.infolist() if not member.flag_bits & _UTF8_FLAG]
        names = [member.orig_filename.encode("cp437") for member in unflagged]
        names = [name for name in names if not name.isascii()]
        if not names or self._edition < MENDING_EDITION:
            return archive
        return zipfile.ZipFile(io.BytesIO(file.data), metadata_encoding=names_encoding(names))

    def _with_slashes(self, name: str) -> str:
        """Some zips from Windows put a backslash after a folder."""
        if self._edition < MENDING_EDITION:
            return name.replace("\\", "/")
        # Where the encoding was guessed wrongly, the one in 表.txt is half a character, and no folder.
        return re.sub(r"\\(?!\.\w+$)", "/", name)


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    check_size(member.filename, member.file_size)
    with archive.open(member) as stream:
        return stream.read(member.file_size)


def _spine(archive: zipfile.ZipFile, name: str) -> list[str]:
    """An EPUB's pages in reading order, without its table of contents."""
    from xml.etree import ElementTree

    def elements(member: str, tag: str) -> list[dict[str, str]]:
        tree = ElementTree.fromstring(_member(archive, archive.getinfo(member)))
        return [element.attrib for element in tree.iterfind(f".//{{*}}{tag}")]

    package = elements(_EPUB, "rootfile")[0]["full-path"]
    items = {item["id"]: item for item in elements(package, "item")}
    pages = [
        posixpath.normpath(posixpath.join(posixpath.dirname(package), unquote(item["href"])))
        for item in (items[entry["idref"]] for entry in elements(package, "itemref"))
        if "html" in item["media-type"] and "nav" not in item.get("properties", "").split()
    ]
    if "META-INF/encryption.xml" in archive.namelist():  # which often covers only the fonts
        locked = {unquote(each["URI"]) for each in elements("META-INF/encryption.xml", "CipherReference")}
        if locked.intersection(pages):
            raise UserError(tr("{name} is copy-protected, so its text cannot be read.", name=name))
    return pages
