"""Removing what Project Gutenberg, Aozora Bunko and terminals add to a text."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

from lstmgui.i18n import mark
from lstmgui.readers.reading import EDITION
from lstmgui.readers.source import TERMINAL_CODES
from lstmgui.tokens import aozora, gutenberg
from lstmgui.tokens.aozora import COLOPHON, LEGEND, NOTES, RUBY, SPELLINGS
from lstmgui.tokens.gutenberg import FOOTER, HEADER

COLOURS = mark("Colour codes")

_EXCERPT = 80


@dataclass(frozen=True)
class Removal:
    kind: str  # a label to translate
    characters: int
    excerpt: str  # how it began, on one line


class Cleaner:
    def __init__(self, edition: int = EDITION) -> None:
        self._first_edition = edition == 1
        self._sections = [
            *(gutenberg.FIRST_EDITION if self._first_edition else gutenberg.SECTIONS),
            *aozora.SECTIONS,
        ]
        self._removed: dict[str, Removal] = {}
        self._is_aozora = False

    @property
    def removed(self) -> tuple[Removal, ...]:
        kinds = (HEADER, FOOTER, LEGEND, RUBY, NOTES, SPELLINGS, COLOPHON, COLOURS)
        return tuple(self._removed[kind] for kind in kinds if kind in self._removed)

    def clean(self, blocks: Iterable[str]) -> Iterator[str]:
        """The blocks of one file."""
        self._is_aozora = False
        start = 0  # a section may reach into the following block
        for block, following in pairwise(chain(blocks, [""])):
            window = block + following
            kept = []
            while section := self._first_section(window, start, len(block)):
                kind, found = section
                kept.append(window[start : found.start()])
                self._note(kind, found[0], len(found[0]))
                self._is_aozora |= kind == LEGEND
                start = found.end()
            kept.append(block[start:])
            start = max(0, start - len(block))
            yield self._without_markup("".join(kept))

    def _first_section(self, window: str, start: int, before: int) -> tuple[str, re.Match[str]] | None:
        sections = []
        for kind, clue, pattern in self._sections:
            if window.find(clue, start) < 0:
                continue
            found = re.compile(pattern, re.MULTILINE | re.DOTALL).search(window, start)
            if found and found.start() < before:
                sections.append((kind, found))
        return min(sections, key=lambda section: section[1].start(), default=None)

    def _without_markup(self, text: str) -> str:
        if "［＃" in text:
            self._is_aozora = True
            character = aozora.described_character if self._first_edition else aozora.held_character
            text = self._replace(NOTES, aozora.ANY_NOTE, character, text)
        if "《" in text:
            ruby = aozora.ANY_RUBY if self._is_aozora else aozora.PLAIN_RUBY
            text = self._replace(RUBY, ruby, lambda found: found[1] or "", text)
        if self._first_edition:
            return text
        if self._is_aozora:
            text = aozora.released(self._replace(SPELLINGS, aozora.ANY_SPELLING, aozora.spelt, text))
        if "\x1b" in text:
            text = self._replace(COLOURS, TERMINAL_CODES, lambda _: "", text)
        return text

    def _replace(self, kind: str, pattern: str, keep: Callable[[re.Match[str]], str], text: str) -> str:
        cleaned, count = re.subn(pattern, keep, text)
        if count:
            examples = (found[0] for found, _ in zip(re.finditer(pattern, text), range(8), strict=False))
            self._note(kind, " ".join(examples), len(text) - len(cleaned))
        return cleaned

    def _note(self, kind: str, text: str, characters: int) -> None:
        line = " ".join(text.replace("\x1b", "").split()).strip("- ")
        excerpt = line if len(line) <= _EXCERPT else line[: _EXCERPT - 1] + "…"
        before = self._removed.get(kind, Removal(kind, 0, excerpt))
        self._removed[kind] = Removal(kind, before.characters + characters, before.excerpt)
