"""Aozora Bunko's notation, and what each piece of it stands for."""

import re
import unicodedata

from lstmgui.i18n import mark
from lstmgui.readers.decoding import normalise

LEGEND = mark("Aozora Bunko legend")
RUBY = mark("Aozora Bunko ruby")
NOTES = mark("Aozora Bunko notes")
SPELLINGS = mark("Aozora Bunko spellings")
COLOPHON = mark("Aozora Bunko colophon")

SECTIONS = [
    (LEGEND, "記号について", r"^-{10,}\n[^\n]{0,20}記号について.{0,5000}?^-{10,}$\n*"),
    (
        COLOPHON,
        "底本",
        r"^\n{0,20}底本[：:](?:.{0,10000}?^このファイルは[^\n]{0,40}青空文庫[^\n]*\n*|.{0,5000}?^入力[：:].{0,1000}\Z)",
    ),
]

_NOTE = r"［＃(?:[^［］\n]|［[^［］\n]*］)*］"
ANY_NOTE = rf"(?m)^(?:{_NOTE})+\n|※?{_NOTE}"
_MARKED_BASE = r"｜([^｜《\n]{1,100})"
# Other texts put titles and emphasis in 《》, so there only kana after a kanji or a ｜ count as ruby.
PLAIN_RUBY = rf"(?:{_MARKED_BASE}|(?<=[一-鿿々]))《[ぁ-ゖァ-ヺー]+》"
ANY_RUBY = rf"(?:{_MARKED_BASE})?《[^《》\n]*》"

# The author's own use of a sign of the notation is written as a note. It is held as a noncharacter
# until the notation has been read.
_SIGNS = {
    "始め二重山括弧": "《",
    "終わり二重山括弧": "》",
    "始め角括弧": "［",
    "終わり角括弧": "］",
    "始めきっこう": "〔",
    "終わりきっこう": "〕",
    "縦線": "｜",
    "井げた": "＃",
    "米印": "※",
}
_HELD = {sign: chr(0xFDD0 + place) for place, sign in enumerate(_SIGNS.values())}

_REPEATS = {"／＼": "〳〵", "／″＼": "〴〵"}
_ACCENTS = {
    "`": ("\u0300", "aeiou"),
    "'": ("\u0301", "aeiouy"),
    "^": ("\u0302", "aeiou"),
    "~": ("\u0303", "ano"),
    "_": ("\u0304", "aeiou"),
    ":": ("\u0308", "aeiouy"),
    "&": ("\u030a", "au"),
    ",": ("\u0327", "c"),
}
_LETTERS = {"ae&": "æ", "AE&": "Æ", "oe&": "œ", "OE&": "Œ", "s&": "ß", "o/": "ø", "O/": "Ø"} | {
    "!@": "¡",
    "?@": "¿",
    **{
        letter + sign: unicodedata.normalize("NFC", letter + accent)
        for sign, (accent, letters) in _ACCENTS.items()
        for letter in letters + letters.upper()
    },
}
# French keeps its apostrophe in qu'il, and its comma after avec.
_ACCENTED = rf"(?!(?<=[qQ])u'|[cC],(?![A-Za-z]))(?:{'|'.join(map(re.escape, _LETTERS))})"
ANY_SPELLING = rf"／″?＼|〔(?=[^〔〕\n]*?{_ACCENTED})([^〔〕\n]*)〕"


def spelt(found: re.Match[str]) -> str:
    if found[1] is None:
        return _REPEATS[found[0]]
    return re.sub(_ACCENTED, lambda letter: _LETTERS[letter[0]], found[1])


def described_character(note: re.Match[str]) -> str:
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


def held_character(note: re.Match[str]) -> str:
    named = (sign for name, sign in _SIGNS.items() if note[0].startswith(f"※［＃{name}"))
    character = next(named, None) or described_character(note)
    return _HELD.get(character, character)


def released(text: str) -> str:
    for sign, held in _HELD.items():
        text = text.replace(held, sign)
    return text
