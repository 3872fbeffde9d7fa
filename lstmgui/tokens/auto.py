"""Choosing the tokenizer that suits a text."""

import re

from lstmgui.i18n import tr
from lstmgui.readers.scripts import KANA, UNSPACED
from lstmgui.tokens.tokenizers import LONGEST_WORD
from lstmgui.tokens.vocabulary import UNKNOWN

SAMPLE = 20_000  # characters


def resolve(tokenizer: str, sample: str) -> str:
    """The tokenizer to use, given the one asked for and the start of the text."""
    runs = sample.split()
    if tokenizer == "auto":
        # A text with <unk> all through it was prepared for a word model, as the Penn Treebank was.
        return "space" if runs.count(UNKNOWN) >= max(2, len(runs) / 500) else "char"
    if tokenizer not in ("word", "space"):
        return tokenizer
    characters = sum(map(len, runs))
    unspaced = len(re.findall(f"[{UNSPACED}]", sample))
    if unspaced > characters / 3:
        gaps = len(re.findall(f"[{UNSPACED}] (?=[{UNSPACED}])", sample))
        if tokenizer == "space" and gaps > unspaced / 8:  # someone has split it into words already
            return tokenizer
        return "japanese" if len(re.findall(f"[{KANA}]", sample)) > unspaced / 20 else "char"
    words = runs if tokenizer == "space" else re.findall(r"\w+", sample)
    overlong = sum(len(word) for word in words if len(word) > LONGEST_WORD)
    return "char" if overlong > characters / 2 else tokenizer


def notes_on(asked: str, used: str) -> tuple[str, ...]:
    if asked in ("auto", used):
        return ()
    if used == "char":
        return (tr("This text has no spaces to split words at, so it is read by characters."),)
    return (tr("This text has no spaces to split words at, so it is read as Japanese words."),)
