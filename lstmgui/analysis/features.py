"""Things that a unit might keep track of: a number for each token, as it stands once that token is read."""

import re
from collections.abc import Collection

import numpy as np

from lstmgui.analysis.passage import Passage
from lstmgui.i18n import mark
from lstmgui.nn.functions import Array

FEATURES = {
    "quotes": mark("Inside quotes"),
    "word": mark("Position in the word"),
    "position": mark("Position in the line"),
    "brackets": mark("Bracket depth"),
    "marked": mark("Spans that I mark"),
}
COUNTS = ("word", "position")  # above 0 nearly everywhere, where the others pick out spans

_IN_PARAGRAPH = r"(?:(?!\n\s*\n).)"
_ENDS_PARAGRAPH = r"(?=\n\s*\n)|\Z"
# A double quote that is left open ends with its paragraph. One that plainly closes opens nothing,
# and a single quote counts only in a pair, since most are apostrophes.
_QUOTED = re.compile(
    "|".join(
        (
            *(rf"{a}{_IN_PARAGRAPH}*?(?:({b})|{_ENDS_PARAGRAPH})" for a, b in ("“”", "「」", "『』", "«»")),
            rf'(?!(?<=[\w.,!?])"(?:\s|\Z))"{_IN_PARAGRAPH}*?(?:(")|{_ENDS_PARAGRAPH})',
            rf"(?<!\w)‘{_IN_PARAGRAPH}*?(’)(?![A-Za-z])",
            rf"(?<!\w)'(?=\S)(?:(?!\s'\w){_IN_PARAGRAPH})*?(')(?![A-Za-z])",
        )
    ),
    re.DOTALL,
)
_OPENING = "([{（［｛【〔"
_CLOSING = ")]}）］｝】〕"


def titles_of(passage: Passage) -> dict[str, str]:
    return passage.feature_titles or FEATURES


def feature_values(name: str, passage: Passage, marked: Collection[int] = ()) -> Array:
    if passage.features:
        return passage.features[name]
    if name == "marked":
        return np.isin(np.arange(len(passage)), list(marked)).astype(float)
    if name == "position":
        return _tokens_since([piece == "\n" for piece in passage.pieces])
    if name == "word":
        return _tokens_since([len(piece) > 1 or not piece.isalnum() for piece in passage.pieces])
    text = "".join(passage.pieces)
    by_character = _inside_quotes(text) if name == "quotes" else _bracket_depth(text, passage.task)
    return by_character[np.cumsum([len(piece) for piece in passage.pieces]) - 1]


def _tokens_since(breaks: list[bool]) -> Array:
    places = np.arange(len(breaks))
    return (places - np.maximum.accumulate(np.where(breaks, places, -1))).astype(float)


def _inside_quotes(text: str) -> Array:
    inside = np.zeros(len(text))
    for found in _QUOTED.finditer(text):
        inside[found.start() : found.start(found.lastindex) if found.lastindex else found.end()] = 1
    return inside


def _bracket_depth(text: str, angles: bool) -> Array:
    """Only in the generated tasks are < and > brackets."""
    opening, closing = (_OPENING + "<", _CLOSING + ">") if angles else (_OPENING, _CLOSING)
    depths = np.zeros(len(text))
    depth = 0
    for place, character in enumerate(text):
        if character in opening:
            depth += 1
        if character in closing:
            depth = max(0, depth - 1)
        depths[place] = depth
    return depths
