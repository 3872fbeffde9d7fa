"""What the tokenizers need to know about writing systems, as ranges for regular expressions."""

import re
import unicodedata
from functools import cache

KANA = "\u3041-\u30ff\uff66-\uff9f"
# Chinese, Japanese, Thai, Lao, Tibetan, Burmese and Khmer put no spaces between words.
UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f"
    "\U00020000-\U0003ffff"
)


def is_unspaced(character: str) -> bool:
    return not character.isascii() and re.match(f"[{UNSPACED}]", character) is not None


@cache
def marks() -> str:
    """Vowel signs, accents and joiners: parts of a word that \\w leaves out."""
    characters = map(chr, range(0x300, 0x10000))
    return "".join(c for c in characters if unicodedata.category(c).startswith("M")) + "\u200c\u200d"
