"""Pieces of rich text. Anything that a user wrote goes through `escape` or `token`."""

import math
import re
from collections.abc import Iterable
from html import escape, unescape

from lstmgui.tokens.vocabulary import visible
from lstmgui.ui.theme import colours, font_px

WORD_JOINER = "\u2060"


def token(text: str) -> str:
    return escape(visible(text))


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is rich text; this leaves it nothing to guess, and makes it wrap."""
    return f"<p style='white-space: pre-wrap'>{escape(text)}</p>"


def legible(html: str, size: float) -> str:
    """Qt sets subscripts and superscripts at two thirds of the `size`, which may be below the floor."""
    needed = math.ceil(font_px(0) * 1.5)
    if font_px(size) >= needed:
        return html
    return re.sub("<(su[bp])>", rf"<\1 style='font-size: {needed}px'>", html)


def coloured(html: str, colour: str) -> str:
    return f"<span style='color: {colour}'>{html}</span>"


def dimension(text: str) -> str:
    """A dimension such as "N" or "4H", in its colour."""
    return coloured(text, colours().dimensions.get(text[-1], colours().muted))


def shape(dimensions: Iterable[str]) -> str:
    parts = [dimension(each) for each in dimensions]
    return f"({',&nbsp;'.join(parts)}{',' if len(parts) == 1 else ''})"


def key(html: str, colour: str, mark: str = "━") -> str:
    """One entry of a legend."""
    return f"{coloured(mark, colour)}&nbsp;<nobr>{unbroken(html)}</nobr>"


def unbroken(html: str) -> str:
    """A line would otherwise break within |dh|, or in the middle of a Japanese word."""
    joined = re.sub(r"(?<=[^\x00-\u2fff])(?=[^\x00-\u2fff])", WORD_JOINER, html)
    return joined.replace("|", f"{WORD_JOINER}|{WORD_JOINER}")


def plain(html: str) -> str:
    """Our own markup, taken off for places that cannot show it."""
    return unescape(re.sub(r"<[^>]+>", "", html.replace("<br>", "\n")).replace("&nbsp;", " "))
