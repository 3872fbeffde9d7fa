"""From bytes to normalised text, a block at a time."""

import codecs
import io
import re
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property

from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr, tr_count
from lstmgui.readers.archives import is_workbook
from lstmgui.readers.detection import RARE_ENCODINGS
from lstmgui.readers.mending import browser_codec, mended
from lstmgui.readers.reading import MENDING_EDITION
from lstmgui.readers.source import Source

# The choices to offer beside "auto". Any text codec of Python's is accepted.
ENCODINGS = (
    *("utf-8", "utf-16", "utf-16-le", "CP932", "EUC-JP", "ISO-2022-JP", "GB18030", "Big5", "CP949"),
    *("Windows-1252", "Windows-1250", "Windows-1251", "Windows-1256", "KOI8-R"),
    *RARE_ENCODINGS,
)
BLOCK = 2**17  # characters: a few milliseconds of work, so other threads get their turn

_REPLACEMENTS = {
    "\r\n": "\n",
    **dict.fromkeys("\r\x85\u2028\u2029", "\n"),
    "\xa0": " ",  # no-break spaces come along with text copied from the web
    "\ufeff": "",  # byte order marks, also those inside files that were joined
    "\x1a": "",  # the end-of-file mark of DOS
    # Windows and the JIS standard give the same Japanese bytes different code points.
    **dict(zip("\uff5e\uff0d\u2225\uffe0\uffe1\uffe2", "\u301c\u2212\u2016\xa2\xa3\xac", strict=True)),
}
_LAST_BREAK = re.compile(r".*[\s。]", re.DOTALL)
_UNFIT = "\udc80"  # stands for a byte until it has been counted; no text decodes to half a surrogate pair
_EXCERPT = 60
_BINARY = mark(
    "{name} looks like a binary file, not text. If it is text with control codes in it, choose "
    "its encoding, such as utf-8 (the option is --encoding)."
)
_PROBLEMS = {
    "binary": _BINARY,
    "other format": _BINARY,
    "damaged": mark(
        "No encoding fits all of {name}: some bytes are damaged, or it mixes encodings. Choose its "
        "encoding, such as utf-8 (the option is --encoding), and the bytes that do not fit are dropped."
    ),
    "uncertain": mark(
        "{name} is not UTF-8, and its encoding cannot be told from its bytes. Choose its encoding, such as "
        "Windows-1252 for Western Europe or CP932 for Japanese (the option is --encoding)."
    ),
    "rare": mark(
        "{name} is not UTF-8. It may be {encoding}, which is too rare to be taken unasked. "
        "Choose its encoding (the option is --encoding)."
    ),
}


def _mark_unfit(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return _UNFIT * (error.end - error.start), error.end


codecs.register_error("lstmgui.unfit", _mark_unfit)


def normalise(text: str) -> str:
    """One spelling for text that reads the same. Corpora and prompts both pass through here."""
    for old, new in _REPLACEMENTS.items():
        if old[0] in text:  # much quicker than a replace that finds nothing
            text = text.replace(old, new)
    return unicodedata.normalize("NFC", text)


class Decoder:
    """Iterates over a source's text in blocks that end with a line, or at least with a word."""

    def __init__(self, source: Source, encoding: str, by_lines: bool = False, mends: bool = False) -> None:
        """With `by_lines`, where each line is a record, Unicode's other line breaks are only spaces.

        Text in a given encoding is mended only with `mends`, which is for one that was detected earlier.
        """
        self._source = source
        self._asked = encoding
        self._by_lines = by_lines
        self._mends = mends or encoding == "auto"
        self._characters = 0
        self._bytes = 0
        self._first_mended = ""  # a note
        self._guesses: dict[str, str] = {}  # a note for each encoding that was guessed
        self._dropped = 0
        self._first_dropped: dict[str, str] = {}

    @cached_property
    def encoding(self) -> str:
        """Stays "auto" where several files each have their own."""
        found = {
            "utf-8" if is_workbook(each.data) else self._encoding_of(each) for each in self._source.parts
        }
        return found.pop() if len(found) == 1 else "auto"

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should know of the text that has been read so far."""
        notes = tuple(self._guesses.values())
        if self._first_mended:
            notes += (self._first_mended,)
        if not self._dropped:
            return notes
        dropped = tr_count(
            "{count} byte that is not valid {encoding} was dropped, on line {line} of {name}.",
            "{count} bytes that are not valid {encoding} were dropped, the first on line {line} of {name}.",
            self._dropped,
            **self._first_dropped,
        )
        return (*notes, dropped)

    def __iter__(self) -> Iterator[str]:
        return joined(map(self.blocks, self._source.parts))

    def blocks(self, part: Source) -> Iterator[str]:
        """Of one of the source's files."""
        rest = ""
        for read in self._decoded(part):
            block = rest + read
            end = len(block) if len(block) < BLOCK or block.endswith("\n") else _safe_end(block)
            rest = block[end:]
            block = self._normalised(block[:end], part)
            self._characters += len(block)
            yield block
        if rest:
            yield self._normalised(rest, part)

    def lines(self, part: Source) -> Iterator[str]:
        """Of one of the source's files, each with its line end."""
        pieces: list[str] = []  # of a line that is longer than a block
        for block in self.blocks(part):
            *lines, last = block.split("\n")
            if lines:
                lines[0], pieces = "".join(pieces) + lines[0], []
            pieces.append(last)
            yield from [line + "\n" for line in lines]
        yield "".join(pieces)

    def mends(self, part: Source) -> bool:
        """Typed and built-in texts stay as they are, and so does a text that an older edition read."""
        return self._mends and part.origin == "file" and part.edition >= MENDING_EDITION

    def _normalised(self, block: str, part: Source) -> str:
        if self.mends(part) and (right := mended(block)) != block:
            self._first_mended = self._first_mended or _mending_note(part, block, right)
            block = right
        if self._by_lines:
            block = re.sub("[\x85\u2028\u2029]", " ", block)
        return normalise(block)

    def share(self, characters: int) -> float:
        """Roughly which share of the whole text that many characters are."""
        return characters / max(self._characters, 1) * self._bytes / max(len(self._source.data), 1)

    def _encoding_of(self, part: Source) -> str:
        encoding = part.encoding if self._asked == "auto" or part.origin != "file" else self._asked
        if encoding is None:
            found = part.detected
            raise UserError(tr(_PROBLEMS[found.problem], name=part.name, encoding=found.suggestion))
        return encoding

    def _decoded(self, part: Source) -> Iterator[str]:
        encoding = self._encoding_of(part)
        codec = browser_codec(encoding) if self.mends(part) else encoding
        data = io.BytesIO(part.data)
        guessed = self._asked == "auto" and not encoding.lower().startswith("utf")
        before = self._bytes
        line = 1
        try:
            text = io.TextIOWrapper(data, codec, errors="lstmgui.unfit")
        except (LookupError, ValueError):
            message = tr("There is no encoding called {encoding}. Try auto or utf-8.", encoding=encoding)
            raise UserError(message) from None
        while block := _read(text, part):
            self._bytes = before + data.tell()
            if _UNFIT in block:
                first = line + block.count("\n", 0, block.index(_UNFIT))
                place = {"name": part.name, "encoding": encoding, "line": f"{first:,}"}
                self._first_dropped = self._first_dropped or place
                self._dropped += block.count(_UNFIT)
                block = block.replace(_UNFIT, "")
            if guessed and encoding not in self._guesses and not block.isascii():
                self._guesses[encoding] = _guess_note(part, encoding, mended(block), line)
            line += block.count("\n")
            yield block


def joined(files: Iterable[Iterable[str]]) -> Iterator[str]:
    """Their blocks. Each file starts on a line of its own."""
    last = "\n"
    for blocks in files:
        gap = "" if last.endswith("\n") else "\n"
        for block in filter(None, blocks):
            yield gap + block
            gap = ""
            last = block


def decoding_notes(source: Source, encoding: str, mends: bool) -> tuple[str, ...]:
    """For a reader that does not go through the text just once."""
    decoder = Decoder(source, encoding, mends=mends)
    deque(decoder, maxlen=0)
    return decoder.notes


def _read(text: io.TextIOWrapper, part: Source) -> str:
    try:
        return text.read(BLOCK) + text.readline(BLOCK)
    except UnicodeError as error:  # UTF-16 and UTF-32 must be told their byte order
        message = tr(
            "{name} has no byte order mark, which {encoding} needs. Choose another, such as utf-16-le.",
            name=part.name,
            encoding=text.encoding,
        )
        raise UserError(message) from error


def _guess_note(part: Source, encoding: str, block: str, line: int) -> str:
    """It quotes the first line that another encoding would read differently."""
    place = next((place for place, character in enumerate(block) if not character.isascii()), 0)
    return tr(
        "{encoding} is a guess for {name}. Line {line} then reads “{excerpt}”. "
        "If that is garbled, choose its encoding.",
        encoding=encoding,
        name=part.name,
        line=f"{line + block.count(chr(10), 0, place):,}",
        excerpt=_excerpt_around(block, place),
    )


def _mending_note(part: Source, garbled: str, right: str) -> str:
    place = next((place for place, character in enumerate(right) if character != garbled[place]), 0)
    return tr(
        "{name} has UTF-8 that is damaged or was encoded twice. It was mended, and reads “{excerpt}”.",
        name=part.name,
        excerpt=_excerpt_around(right, place),
    )


def _excerpt_around(text: str, place: int) -> str:
    """A short part of the line that has that place, with a space for each character that cannot be shown."""
    line_start = text.rfind("\n", 0, place) + 1
    start = max(line_start, place - _EXCERPT // 2)
    excerpt = text[start : start + _EXCERPT].partition("\n")[0]
    return "".join(each if each.isprintable() else " " for each in excerpt).strip()


def _safe_end(block: str) -> int:
    """Where to cut an endless line: after a word if there is one, and never before an accent."""
    if found := _LAST_BREAK.match(block, len(block) - 1000):
        return found.end()
    ends = range(len(block) - 1, len(block) - 1000, -1)
    return next((end for end in ends if not unicodedata.combining(block[end])), len(block))
