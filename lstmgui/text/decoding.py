"""From bytes to normalised text, a block at a time."""

import codecs
import io
import re
import unicodedata
from collections.abc import Iterator

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.text.source import Source, not_text

# The choices to offer beside "auto". Any text codec of Python's is accepted.
ENCODINGS = ("utf-8", "utf-16", "CP932", "EUC-JP", "ISO-2022-JP", "Windows-1252", "GB18030", "Big5", "CP949")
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


def _drop_half_character(error: UnicodeError) -> tuple[str, int]:
    """A file that was cut to size may end in the middle of a character. Any other fault is an error."""
    reasons = ("unexpected end of data", "incomplete multibyte sequence", "truncated data")
    if isinstance(error, UnicodeDecodeError) and error.reason in reasons:
        return "", error.end
    raise error


_CUT_SHORT = "lstmgui.cut_short"
codecs.register_error(_CUT_SHORT, _drop_half_character)


def normalise(text: str) -> str:
    """One spelling for text that reads the same. Corpora and prompts both pass through here."""
    for old, new in _REPLACEMENTS.items():
        text = text.replace(old, new)
    return unicodedata.normalize("NFC", text)


class Decoder:
    """Iterates over a source's text in blocks that end with a line, or at least with a word."""

    def __init__(self, source: Source, encoding: str) -> None:
        chosen = source.encoding if encoding == "auto" or source.origin != "file" else encoding
        if chosen is None:
            raise not_text(source.name)
        self.encoding = chosen
        self._source = source
        self._bytes = io.BytesIO(source.data)
        self._characters = 0
        try:
            self._text = io.TextIOWrapper(self._bytes, chosen, errors=_CUT_SHORT)
        except (LookupError, ValueError):
            message = tr("There is no encoding called {encoding}. Try auto or utf-8.", encoding=chosen)
            raise UserError(message) from None

    def __iter__(self) -> Iterator[str]:
        rest = ""
        while block := rest + self._read():
            end = len(block) if len(block) < BLOCK or block.endswith("\n") else _safe_end(block)
            block, rest = normalise(block[:end]), block[end:]
            self._characters += len(block)
            yield block

    def share(self, characters: int) -> float:
        """Roughly which share of the whole text that many characters are."""
        return characters / max(self._characters, 1) * self._bytes.tell() / max(len(self._source.data), 1)

    def _read(self) -> str:
        try:
            return self._text.read(BLOCK) + self._text.readline(BLOCK)
        except UnicodeError as error:
            message = tr(
                "{name} is not valid {encoding} text. Choose another encoding, or save it again as UTF-8.",
                name=self._source.name,
                encoding=self.encoding,
            )
            raise UserError(message) from error


def _safe_end(block: str) -> int:
    """Where to cut an endless line: after a word if there is one, and never before an accent."""
    if found := _LAST_BREAK.match(block, len(block) - 1000):
        return found.end()
    ends = range(len(block) - 1, len(block) - 1000, -1)
    return next((end for end in ends if not unicodedata.combining(block[end])), len(block))
