"""Spelling a typed question as the corpus does: She can't go. may become she can 't go ."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from lstmgui.readers import scripts
from lstmgui.tokens.tokenizers import LONGEST_WORD
from lstmgui.tokens.vocabulary import STRAIGHTEN, Vocabulary


class _Fragment(NamedTuple):
    """A word, a number or a sign. It is never cut, or an unknown carpet would become car pet."""

    text: str
    starts_token: bool


class _Spelling(NamedTuple):
    """The smaller of two is the better."""

    unknown_characters: int
    changes: int
    tokens: tuple[str, ...]


def respelled(typed: Sequence[str], vocabulary: Vocabulary) -> list[str]:
    """The tokens with the fewest changes of case and spacing that leave the least unknown."""
    fragments = [
        _Fragment(text, starts_token=place == 0)
        for token in typed
        for place, text in enumerate(_fragments_of(token))
    ]
    by_folded = _by_folded_spelling(vocabulary)
    best = [_Spelling(0, 0, ())]  # best[n] spells the first n fragments
    for end in range(1, len(fragments) + 1):
        ends_token = end == len(fragments) or fragments[end].starts_token
        choices = []
        for start in range(max(end - LONGEST_WORD, 0), end):
            if last := _as_one_token(fragments[start:end], ends_token, vocabulary, by_folded):
                choices.append(_followed_by(best[start], last))
        best.append(min(choices))
    return list(best[-1].tokens)


def _followed_by(first: _Spelling, second: _Spelling) -> _Spelling:
    return _Spelling(
        first.unknown_characters + second.unknown_characters,
        first.changes + second.changes,
        first.tokens + second.tokens,
    )


def _as_one_token(
    fragments: Sequence[_Fragment], ends_token: bool, vocabulary: Vocabulary, by_folded: dict[str, str]
) -> _Spelling | None:
    text = "".join(fragment.text for fragment in fragments)
    joins_tokens = any(fragment.starts_token for fragment in fragments[1:])
    as_typed = fragments[0].starts_token and ends_token and not joins_tokens
    changes = 0 if as_typed else 1
    if joins_tokens and len(_fragments_of(text)) < len(fragments):  # two words would run together
        return None
    if vocabulary.id_of(text) is not None:
        return _Spelling(0, changes, (text,))
    if known := by_folded.get(_folded(text)):
        return _Spelling(0, 1, (known,))
    return None if joins_tokens else _Spelling(len(text), changes, (text,))


def _fragments_of(text: str) -> list[str]:
    return _fragment_pattern().findall(text)


@cache
def _fragment_pattern() -> re.Pattern[str]:
    negation = "n['’]t"  # which some corpora split off, as in do n't
    letter = rf"(?!{negation})[^\W_{scripts.UNSPACED}]|[{scripts.marks()}]|(?<=\d)[.,:](?=\d)"
    return re.compile(rf"(?is)(?:{letter})+|.")


def _folded(token: str) -> str:
    return unicodedata.normalize("NFKC", token).casefold().translate(STRAIGHTEN)


@lru_cache(maxsize=1)
def _by_folded_spelling(vocabulary: Vocabulary) -> dict[str, str]:
    """Of two tokens that differ only in case, the one that the corpus has first."""
    return {_folded(token): token for token in reversed(vocabulary.tokens)}
