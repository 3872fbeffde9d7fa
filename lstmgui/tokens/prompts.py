"""A prompt as it is typed."""

from collections.abc import Sequence

from lstmgui.i18n import tr
from lstmgui.tokens.vocabulary import Vocabulary, visible

_HINTED = 10


def as_meant(typed: str, vocabulary: Vocabulary, by_line: bool = False) -> str:
    """↵ and \\n are line breaks, unless the model has learnt such signs. `by_line` keeps the last line."""
    for spelling in (visible("\n"), "\\n"):
        if spelling in typed and not any(spelling[0] in token for token in vocabulary):
            typed = typed.replace(spelling, "\n")
    return (typed.splitlines() or [""])[-1].lstrip() if by_line else typed


def hints(meant: str, unknown: Sequence[str], vocabulary: Vocabulary) -> list[str]:
    notes = []
    known = {token.casefold(): token for token in reversed(vocabulary.tokens)} if unknown else {}
    if others := [f"{token} → {known[token.casefold()]}" for token in unknown if token.casefold() in known]:
        notes.append(
            tr("The vocabulary has these in another case: {tokens}", tokens=", ".join(others[:_HINTED]))
        )
    if "\\n" in meant:
        notes.append(tr("This model knows the backslash, so it is read as typed. For a line break, type ↵."))
    return notes
