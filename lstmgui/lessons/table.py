"""One table of a lesson file, read key by key so that every complaint says where it belongs."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from lstmgui.errors import UserError
from lstmgui.i18n import LANGUAGES, mark, tr
from lstmgui.lessons.formula import read_formula, unknown
from lstmgui.lessons.lesson import Blank, Words

LONGEST_TEXT = 2000
_KINDS = {
    str: mark("This must be text in quotes."),
    int: mark("This must be a whole number."),
    float: mark("This must be a number."),
    bool: mark("This must be true or false."),
    list: mark("This must be a list in square brackets."),
    dict: mark("This must be a table of keys and values."),
}


class Mistake(UserError):
    def __init__(self, key: str, cause: str) -> None:
        super().__init__(f"{key}: {cause}")


class Table:
    def __init__(self, values: Any, allowed: Collection[str], path: str = "") -> None:
        self.values, self._path = values, path
        if not isinstance(values, dict):
            raise Mistake(path or "step", tr(_KINDS[dict]))
        for key in values:
            if key not in allowed:
                raise self.mistake(key, str(unknown(key, allowed)))

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def _name(self, key: str) -> str:
        return ".".join(filter(None, (self._path, key)))

    def mistake(self, key: str, cause: str) -> Mistake:
        return Mistake(self._name(key), cause)

    @contextmanager
    def blaming(self, key: str) -> Iterator[None]:
        try:
            yield
        except Mistake:
            raise
        except UserError as error:
            raise self.mistake(key, str(error)) from None

    def require(self, *keys: str) -> None:
        for key in keys:
            if key not in self:
                raise self.mistake(key, tr("This key is missing."))

    def get(self, key: str, kind: type, default: Any = None) -> Any:
        if key not in self:
            return default
        value = self.values[key]
        if kind is float and type(value) is int and abs(value) < 2**63:
            return float(value)
        if type(value) is not kind:
            raise self.mistake(key, tr(_KINDS[kind]))
        return value

    def within(self, key: str, least: int, most: int, default: Any = None) -> Any:
        value = self.get(key, int, default)
        if key in self and not least <= value <= most:
            raise self.mistake(key, tr("This must be from {least} to {most}.", least=least, most=f"{most:,}"))
        return value

    def one_of(self, key: str, names: Collection[str], default: str = "") -> str:
        value: str = self.get(key, str, default)
        if key in self and value not in names:
            raise self.mistake(key, str(unknown(value, names)))
        return value

    def like(self, defaults: object) -> dict[str, Any]:
        """The keys that name a field of `defaults`, each of that field's type."""
        return {key: self.get(key, type(value)) for key, value in vars(defaults).items() if key in self}

    def table(self, key: str, allowed: Collection[str]) -> "Table":
        return Table(self.values.get(key, {}), allowed, self._name(key))

    def tables(self, key: str, allowed: Collection[str], least: int, most: int) -> list["Table"]:
        listed = self.get(key, list, [])
        if key in self and not least <= len(listed) <= most:
            raise self.mistake(key, tr("There must be {least} to {most} of these.", least=least, most=most))
        return [Table(each, allowed, f"{self._name(key)}[{k}]") for k, each in enumerate(listed, 1)]

    def words(self, key: str, blanks: bool = True) -> Words:
        """Text given as `key = "..."`, or by language as `key.en` and `key.ja`."""
        self.require(key)
        if isinstance(self.values[key], dict):
            return self.table(key, [*LANGUAGES, *(["claims"] if blanks else [])]).own_words(blanks)
        return Words({"en": self._parts(key, blanks)})

    def own_words(self, blanks: bool = True) -> Words:
        versions = {code: self._parts(code, blanks) for code in LANGUAGES if code in self}
        if not versions:
            raise self.mistake("", tr("Give the text as en, as ja, or as both."))
        claims = self.get("claims", list, [])
        with self.blaming("claims"):
            if not all(isinstance(claim, str) for claim in claims):
                raise UserError(tr(_KINDS[str]))
            return Words(versions, tuple(map(read_formula, claims)))

    def _parts(self, key: str, blanks: bool) -> tuple[str | Blank, ...]:
        text = self.get(key, str).strip()
        with self.blaming(key):
            if not text:
                raise UserError(tr("This text is empty."))
            if len(text) > LONGEST_TEXT:
                raise UserError(tr("This is too long: the limit is {limit} characters.", limit=LONGEST_TEXT))
            if not blanks:
                return (text,)
            pieces = re.split(r"(\{\{|\}\}|\{[^{}]*\})", text)
            if any(re.search("[{}]", piece) for piece in pieces[::2]):
                raise UserError(tr("A curly bracket has no partner. To show one, write it twice."))
            return tuple(_piece(piece) for piece in pieces if piece)


def _piece(piece: str) -> str | Blank:
    if piece in ("{{", "}}"):
        return piece[0]
    if not piece.startswith("{"):
        return piece
    source, _, style = piece[1:-1].partition(":")
    if not re.fullmatch("[%1-9]?", style := style.strip()):
        raise UserError(tr("After the colon, write % or a number of digits from 1 to 9."))
    return Blank(read_formula(source), style)
