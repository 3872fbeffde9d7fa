"""Putting back the spaces that the word tokenizers drop."""

from collections.abc import Iterable, Iterator

from lstmgui.readers.scripts import is_unspaced

_JOINING = {"-", "--", "—", "–", "/", "_"}
OPENING = {*"([{“‘«„¿¡$£€¥#@「『（", *_JOINING}
_CLOSING = {*".,;:!?)]}”’»%…।،؟", "..", "...", *_JOINING}


def _is_gap(before: str, after: str) -> bool:
    if "\n" in (before, after):
        return False
    return not (is_unspaced(before[-1:]) and is_unspaced(after[:1]))


def spaced_words(tokens: Iterable[str]) -> Iterator[str]:
    before = "\n"
    for token in tokens:
        yield " " + token if _is_gap(before, token) else token
        before = token


def spaced_words_and_punctuation(tokens: Iterable[str]) -> Iterator[str]:
    before = "\n"
    before_opens = False
    open_quotes: set[str] = set()
    for token in tokens:
        opens = token in OPENING
        closes = token in _CLOSING
        if token in ('"', "'"):
            possessive = token == "'" and before.endswith("s")
            closes = before != "\n" and (token in open_quotes or possessive)
            opens = not closes
            open_quotes = open_quotes | {token} if opens else open_quotes - {token}
        elif token == before == "\n":  # a quote left open ends with its paragraph
            open_quotes = set()
        yield " " + token if _is_gap(before, token) and not (before_opens or closes) else token
        before = token
        before_opens = opens
