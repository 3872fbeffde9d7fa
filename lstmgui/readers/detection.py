"""Which encoding a file has. chardet guesses, and ftfy says whether the result is garbled."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import filterfalse, islice
from typing import TYPE_CHECKING, Literal

from lstmgui.readers.mending import browser_codec, mended
from lstmgui.readers.reading import FOURTH_EDITION, MENDING_EDITION

if TYPE_CHECKING:
    from chardet import DetectionDict

_WESTERN = "Windows-1252"
# Models of edition 2 detect the encodings of a folder again, so this list must not change.
_CANDIDATES = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp932", "shift_jis_2004", "euc_jis_2004", "iso2022_jp_2", "iso2022_jp_2004", "iso2022_jp_ext"),
    *("gb18030", "big5hkscs", "cp949", "euc_kr", "iso2022_kr"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1257", "cp874"),
)
_MORE_CANDIDATES = (*_CANDIDATES, "koi8-r", "cp1256")
# Too rare to be guessed. But a text that looks more like one of these would be garbled by the guess.
RARE_ENCODINGS = (
    *("CP437", "CP850", "CP852", "CP857", "CP866", "CP737", "MacRoman", "MacCyrillic"),
    *("ISO-8859-2", "ISO-8859-5", "ISO-8859-7"),
)
_NAME_CANDIDATES = ("cp932", "gb18030", "big5hkscs", "cp949", "cp866", "cp437")
_SAMPLE_LINES = 300
_SAMPLE_WIDTH = 2000  # characters of each line that ftfy judges
_FEWEST_BYTES = 3  # different ones outside ASCII; with fewer, a guess is a toss of a coin
_WORD = re.compile(rb"[@-~\x80-\xff]+")
_STRAY_RUN = re.compile("[\udc80-\udcff]{2}")  # surrogateescape puts these for bytes that are not UTF-8


@dataclass(frozen=True)
class Detection:
    """An encoding, or else the reason why there is none."""

    encoding: str | None = None
    problem: Literal["", "other format", "binary", "damaged", "uncertain", "rare"] = ""
    suggestion: str = ""  # the rare encoding that fits best


def detect(data: bytes, edition: int) -> Detection:
    whole = _chardet(data, _CANDIDATES)
    encoding = whole["encoding"]
    if encoding is None and whole["mime_type"] != "application/octet-stream":
        return Detection(problem="other format")
    if encoding is None and whole["confidence"] > 0:
        return Detection(problem="binary")
    if edition < MENDING_EDITION:
        return Detection(encoding) if encoding else Detection(problem="damaged")
    if encoding and re.match("(?i)utf|iso.?2022", encoding):  # their bytes leave no doubt
        return Detection(encoding)
    if data.isascii():
        return Detection("utf-8")
    return _outside_unicode(data, whole, edition)


def _outside_unicode(data: bytes, whole: "DetectionDict", edition: int) -> Detection:
    # Lines of ASCII read the same in every candidate, and would drown the few lines that tell them apart.
    lines = _telling_lines(data, 0) + _telling_lines(data, _first_line_outside_utf8(data))
    lines = list(dict.fromkeys(lines))
    if _holds_utf8(lines):
        if whole["encoding"] and all(map(_can_be_mended, lines)):
            return Detection(_WESTERN)
        return Detection(problem="damaged")
    if declared := _declared(data):
        return Detection(declared)
    guess = _believable_guess(data, lines, whole)
    if guess is None:
        return Detection(problem="uncertain")
    if edition >= FOURTH_EDITION and (rare := _rare_rival(lines, guess)):
        return Detection(problem="rare", suggestion=rare)
    return Detection(guess)


def _believable_guess(data: bytes, lines: Sequence[bytes], whole: "DetectionDict") -> str | None:
    if whole["encoding"] and whole["language"] == "ja":  # no heading was drowned
        return whole["encoding"]
    for guess in _guesses(lines, whole):
        if guess and _is_believable(lines, guess) and (guess == whole["encoding"] or _fits(data, guess)):
            return guess
    return None


def _rare_rival(lines: Sequence[bytes], guess: str) -> str | None:
    """One that reads differently, and that chardet prefers both for the lines and for their words."""
    for sample in (_distinct_words(lines), b"\n".join(lines)):
        best = _chardet(sample, (guess, *RARE_ENCODINGS))["encoding"]
        if best is None or sample.decode(best, "replace") == sample.decode(guess, "replace"):
            return None
    return best


def _distinct_words(lines: Sequence[bytes]) -> bytes:
    """A table repeats a few words, such as 年, 月 and 日, and chardet holds that against Japanese."""
    words = filterfalse(bytes.isascii, _WORD.findall(b" ".join(lines)))
    return b" ".join(dict.fromkeys(words))


def _guesses(lines: Sequence[bytes], whole: "DetectionDict") -> Iterator[str | None]:
    """The best comes first."""
    from_lines = _chardet(b"\n".join(lines), _MORE_CANDIDATES)
    # In prose, the lines of ASCII do help: they tell the language.
    likeliest = max(from_lines, whole, key=lambda found: found["confidence"])
    from_words = _chardet(_distinct_words(lines), _MORE_CANDIDATES)
    if from_words["language"] in ("ja", "zh", "ko") and from_words["confidence"] > likeliest["confidence"]:
        yield from_words["encoding"]
    yield likeliest["encoding"]


def _chardet(data: bytes, candidates: Iterable[str] | None) -> "DetectionDict":
    import chardet

    return chardet.detect(
        data,
        max_bytes=len(data) or 1,
        prefer_superset=True,
        include_encodings=candidates,
        no_match_encoding=None,
    )


def _declared(data: bytes) -> str | None:
    """The charset that a page names. chardet obeys it if it is a candidate, so all are candidates here."""
    if not re.search(rb"(?i)<(meta|\?xml)\b", data[:4096]):
        return None
    found = _chardet(data, None)
    return found["encoding"] if found["mime_type"] in ("text/html", "text/xml") else None


def _telling_lines(data: bytes, start: int) -> list[bytes]:
    stream = BytesIO(data)
    stream.seek(start)
    return list(islice(filterfalse(bytes.isascii, stream), _SAMPLE_LINES))


def _first_line_outside_utf8(data: bytes) -> int:
    """Where it starts."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return data.rfind(b"\n", 0, error.start) + 1
    return 0


def _fits(data: bytes, encoding: str) -> bool:
    """A file that was cut short inside a character still fits."""
    try:
        codecs.getincrementaldecoder(encoding)().decode(data)
    except UnicodeError:
        return False
    return True


def _holds_utf8(lines: Sequence[bytes]) -> bool:
    """Does ftfy find UTF-8 in many of the words? In a few, other encodings look like it by chance."""
    words = [word for line in lines for word in line[:_SAMPLE_WIDTH].split() if not word.isascii()]
    valid = [word for word in words if _fits(word + b" ", "utf-8")]
    if len(valid) <= len(words) / 4:  # which spares loading ftfy
        return False
    return sum(_mended_as_western(word) == word.decode() for word in valid) > len(words) / 4


def _can_be_mended(line: bytes) -> bool:
    """Is it UTF-8 but for single bytes, and does ftfy bring back every character?"""
    as_utf8 = line.decode(errors="surrogateescape")
    return not _STRAY_RUN.search(as_utf8) and len(_mended_as_western(line)) == len(as_utf8)


def _mended_as_western(data: bytes) -> str:
    return mended(data.decode(browser_codec(_WESTERN)))


def _is_believable(lines: Sequence[bytes], encoding: str) -> bool:
    from ftfy.badness import is_bad

    garbled = sum(is_bad(line[:_SAMPLE_WIDTH].decode(encoding, "ignore")) for line in lines)
    if garbled > len(lines) / 2:
        return False
    telling_bytes = bytes(byte for byte in set(b"".join(lines)) if byte >= 0x80)
    if len(telling_bytes) >= _FEWEST_BYTES:
        return True
    return telling_bytes.decode(encoding, "replace") == telling_bytes.decode(browser_codec(_WESTERN))


def names_encoding(names: Sequence[bytes]) -> str:
    """Of the names in a zip that does not say. The standard has code page 437."""
    listed = b"\n".join([*names, b""])
    if _fits(listed, "utf-8"):
        return "utf-8"
    return _chardet(listed, _NAME_CANDIDATES)["encoding"] or "cp437"
