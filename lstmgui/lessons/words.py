"""Reading a lesson's texts: their languages, blanks and claims."""

import re

from lstmgui.errors import UserError
from lstmgui.i18n import LANGUAGES, tr
from lstmgui.lessons.formula import read_formula
from lstmgui.lessons.lesson import Blank, Words
from lstmgui.lessons.shapes import Versions
from lstmgui.validation import blaming, given

LONGEST_TEXT = 2000


def read_words(text: str | Versions, key: str = "", blanks: bool = True) -> Words:
    """Text given as `key = "..."`, or by language as `key.en` and `key.ja`."""
    with blaming(key):
        if isinstance(text, str):
            return Words({"en": _parts(text, blanks)})
        versions = {}
        for code, version in given(text, LANGUAGES).items():
            with blaming(code):
                versions[code] = _parts(version, blanks)
        if not versions:
            raise UserError(tr("Give the text as en, as ja, or as both."))
        with blaming("claims"):
            return Words(versions, tuple(map(read_formula, getattr(text, "claims", ()))))


def _parts(text: str, blanks: bool) -> tuple[str | Blank, ...]:
    if not (text := text.strip()):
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
