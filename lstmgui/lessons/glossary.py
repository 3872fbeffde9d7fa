"""Each symbol with its meaning and the names that it goes by."""

import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from lstmgui.locations import resource


@dataclass(frozen=True)
class Term:
    symbol: str
    en: Sequence[str]  # its name and its meaning
    ja: Sequence[str]
    shape: str = ""
    book: str = ""
    pytorch: str = ""
    elsewhere: str = ""


@cache
def terms() -> tuple[Term, ...]:
    entries = tomllib.loads(resource("lessons", "glossary.toml").read_text(encoding="utf-8"))
    return tuple(Term(symbol, **entry) for symbol, entry in entries.items())


def search(wanted: str) -> list[Term]:
    """The symbol itself first, then terms with such a name, then those that only mention it."""
    typed = unicodedata.normalize("NFKC", wanted).strip()

    def rank(term: Term) -> int | None:
        names = " ".join((term.symbol, term.en[0], term.ja[0], term.book, term.pytorch, term.elsewhere))
        tests = (
            typed == term.symbol,
            _folded(typed) == _folded(term.symbol),
            _folded(typed) in _folded(names),
            _folded(typed) in _folded(term.en[1] + term.ja[1]),
        )
        return tests.index(True) if any(tests) else None

    return sorted((term for term in terms() if rank(term) is not None), key=lambda term: rank(term) or 0)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("_", "")
