"""Removing what Project Gutenberg and Aozora Bunko add to a work."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

from lstmgui.i18n import mark
from lstmgui.text.decoding import normalise

HEADER = mark("Project Gutenberg header")
FOOTER = mark("Project Gutenberg footer")
LEGEND = mark("Aozora Bunko legend")
RUBY = mark("Aozora Bunko ruby")
NOTES = mark("Aozora Bunko notes")
COLOPHON = mark("Aozora Bunko colophon")

_EXCERPT = 80


@dataclass(frozen=True)
class Removal:
    kind: str  # a label to translate
    characters: int
    excerpt: str  # how it began, on one line


_START = r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG"
_END = r"\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG"
_MARKER_REST = r"(?:[^*]{0,300}\*\*\*)?[^\n]*"  # a long title wraps onto a second line
_SAME_BOOK = rf"(?:(?!{_START}).)"

# Each section has a bounded length, shorter than a block, so works joined into one file all survive.
# The clue is a quick test that spares ordinary text the pattern.
_SECTIONS = [
    (
        HEADER,
        "START OF TH",
        rf"^(?:[^\n]{{0,200}}Project Gutenberg(?:(?!{_END}).){{0,5000}}?)?{_START}{_MARKER_REST}\n*",
    ),
    (
        FOOTER,
        "END OF TH",
        rf"^\n{{0,20}}(?:End of (?:the |this )?Project Gutenberg.{{0,400}}?)? *{_END}{_MARKER_REST}"
        rf"(?:{_SAME_BOOK}{{0,30000}}?(?:about\s+new\s+e[Bb]ooks\.|\Z))?\n*",
    ),
    (LEGEND, "記号について", r"^-{10,}\n[^\n]{0,20}記号について.{0,5000}?^-{10,}$\n*"),
    (
        COLOPHON,
        "底本",
        r"^\n{0,20}底本[：:](?:.{0,10000}?^このファイルは[^\n]{0,40}青空文庫[^\n]*\n*|.{0,5000}?^入力[：:].{0,1000}\Z)",
    ),
]

_NOTE = r"［＃(?:[^［］\n]|［[^［］\n]*］)*］"
_NOTES = rf"(?m)^(?:{_NOTE})+\n|※?{_NOTE}"
_MARKED_BASE = r"｜([^｜《\n]{1,100})"
# Other texts put titles and emphasis in 《》, so there only kana after a kanji or a ｜ count as ruby.
_PLAIN_RUBY = rf"(?:{_MARKED_BASE}|(?<=[一-鿿々]))《[ぁ-ゖァ-ヺー]+》"
_AOZORA_RUBY = rf"(?:{_MARKED_BASE})?《[^《》\n]*》"


class Cleaner:
    def __init__(self) -> None:
        self._removed: dict[str, Removal] = {}
        self._is_aozora = False

    @property
    def removed(self) -> tuple[Removal, ...]:
        kinds = (HEADER, FOOTER, LEGEND, RUBY, NOTES, COLOPHON)
        return tuple(self._removed[kind] for kind in kinds if kind in self._removed)

    def clean(self, blocks: Iterable[str]) -> Iterator[str]:
        start = 0  # a section may reach into the following block
        for block, following in pairwise(chain(blocks, [""])):
            window, kept = block + following, []
            while section := _first_section(window, start, len(block)):
                kind, found = section
                kept.append(window[start : found.start()])
                self._note(kind, found[0], len(found[0]))
                start = found.end()
            kept.append(block[start:])
            start = max(0, start - len(block))
            yield self._without_markup("".join(kept))

    def _without_markup(self, text: str) -> str:
        self._is_aozora = self._is_aozora or LEGEND in self._removed or "［＃" in text
        if "［＃" in text:
            text = self._replace(NOTES, _NOTES, _described_character, text)
        if "《" in text:
            ruby = _AOZORA_RUBY if self._is_aozora else _PLAIN_RUBY
            text = self._replace(RUBY, ruby, lambda found: found[1] or "", text)
        return text

    def _replace(self, kind: str, pattern: str, keep: Callable[[re.Match[str]], str], text: str) -> str:
        cleaned, count = re.subn(pattern, keep, text)
        if count:
            examples = (found[0] for found, _ in zip(re.finditer(pattern, text), range(8), strict=False))
            self._note(kind, " ".join(examples), len(text) - len(cleaned))
        return cleaned

    def _note(self, kind: str, text: str, characters: int) -> None:
        line = " ".join(text.split()).strip("- ")
        excerpt = line if len(line) <= _EXCERPT else line[: _EXCERPT - 1] + "…"
        before = self._removed.get(kind, Removal(kind, 0, excerpt))
        self._removed[kind] = Removal(kind, before.characters + characters, before.excerpt)


def _first_section(window: str, start: int, before: int) -> tuple[str, re.Match[str]] | None:
    sections = [
        (kind, found)
        for kind, clue, pattern in _SECTIONS
        if window.find(clue, start) >= 0
        and (found := re.compile(pattern, re.MULTILINE | re.DOTALL).search(window, start))
        and found.start() < before
    ]
    return min(sections, key=lambda section: section[1].start(), default=None)


def _described_character(note: re.Match[str]) -> str:
    """A note after ※ stands for a character that Shift_JIS lacks; any other note stands for nothing."""
    if not note[0].startswith("※"):
        return ""
    if code := re.search(r"U\+([2-3]?[0-9A-F]{4})(?![0-9A-F])", note[0]):
        character = chr(int(code[1], 16))
    elif code := re.search(r"(?<![0-9-])([12])-([0-9]{1,2})-([0-9]{1,2})(?![0-9])", note[0]):
        plane, row, cell = map(int, code.groups())
        euc = b"\x8f" * (plane - 1) + bytes(0xA0 + min(number, 95) for number in (row, cell))
        character = euc.decode("euc_jis_2004", "ignore")
    else:
        character = "".join(re.findall(r"小書き[平片]仮名(\w)", note[0]))
    # 〓 is the printer's sign for a missing character.
    return normalise(character.encode("utf-8", "ignore").decode()) or "〓"
