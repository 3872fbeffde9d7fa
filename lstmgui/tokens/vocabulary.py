"""Tokens and their ids."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

UNKNOWN = "<unk>"
END_OF_LINE = "<eos>"

STRAIGHTEN = str.maketrans("‘’“”", "''\"\"")
_SIGNS = {" ": "␣", "\n": "↵", "\t": "⇥", "\u3000": "□"}
# Variation selectors and fillers count as marks or letters, yet draw nothing.
_BLANKS = {*map(chr, range(0xFE00, 0xFE10)), *"\u034f\u115f\u1160\u2800\u3164\uffa0"}


@dataclass(frozen=True, init=False, repr=False)
class Vocabulary:
    tokens: tuple[str, ...]

    def __init__(self, tokens: Sequence[str]) -> None:
        object.__setattr__(self, "tokens", tuple(tokens))

    def __len__(self) -> int:
        return len(self.tokens)

    def __getitem__(self, token_id: int) -> str:
        return self.tokens[token_id]

    def __iter__(self) -> Iterator[str]:
        return iter(self.tokens)

    def __contains__(self, token: object) -> bool:
        """Whether it has this very token; `id_of` is more lenient."""
        return token in self._ids

    def __reduce__(self) -> tuple[type, tuple[tuple[str, ...]]]:
        return Vocabulary, (self.tokens,)

    def __repr__(self) -> str:
        return f"Vocabulary({len(self)} tokens)"

    def id_of(self, token: str) -> int | None:
        """The token's id, or that of one which differs only in straight and curly quotes."""
        # An apostrophe is the commonest use of ', so ’ comes before ‘.
        for spelling in (token, token.replace("'", "’")):
            if spelling in self._ids:
                return self._ids[spelling]
        return self._straight_ids.get(token.translate(STRAIGHTEN))

    @property
    def unknown_id(self) -> int | None:
        return self._ids.get(UNKNOWN)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {token: token_id for token_id, token in enumerate(self.tokens)}

    @cached_property
    def _straight_ids(self) -> dict[str, int]:
        return {token.translate(STRAIGHTEN): token_id for token, token_id in reversed(self._ids.items())}


def visible(token: str) -> str:
    """The token as a label shows it: white space as signs, other invisible characters as escapes."""
    return "".join(map(_visible_character, token))


def _visible_character(character: str) -> str:
    if character in _SIGNS:
        return _SIGNS[character]
    # Unassigned code points (Cn) may be emoji that are newer than this Python.
    if character in _BLANKS or not (character.isprintable() or unicodedata.category(character) == "Cn"):
        return character.encode("unicode_escape").decode("ascii")
    return character
