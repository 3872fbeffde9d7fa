"""Translation for every layer, with or without Qt, from gettext catalogues. The English text is the key."""

import gettext
import io
import re
import sys
from functools import cache

from lstmgui.locations import resource

LANGUAGES = {"en": "English", "ja": "日本語"}
MAC_KEYS = {"Alt+": "⌥", "Shift+": "⇧", "Ctrl+": "⌘"}  # in the order that macOS writes them

_language = "en"


def language() -> str:
    return _language


def set_language(code: str) -> None:
    global _language
    _language = code


@cache
def _translations(code: str) -> gettext.NullTranslations:
    """Compiled as they are loaded, so that no binary file can fall behind its source."""
    paths = list(resource("translations", code).glob("*.po"))
    if not paths:
        return gettext.NullTranslations()
    import polib

    whole, *others = (polib.pofile(str(path), encoding="utf-8") for path in paths)
    for other in others:
        whole.extend(other)
    return gettext.GNUTranslations(io.BytesIO(whole.to_binary()))


def key_names(text: str) -> str:
    """On macOS, Qt's Ctrl is ⌘. A terminal's Ctrl+C, and Ctrl+Tab, are the Control key there too."""
    if sys.platform != "darwin":
        return text
    return re.sub(
        r"(?<![A-Za-z])(?!Ctrl\+(?:C|Tab)(?![A-Za-z]))(?:(?:Ctrl|Alt|Shift)\+)+",
        lambda keys: "".join(sign for name, sign in MAC_KEYS.items() if name in keys[0]),
        text,
    )


def tr(text: str, /, **values: object) -> str:
    """Translate `text`, then fill in its {placeholders}."""
    # To gettext, the empty string stands for the catalogue's header.
    translated = key_names(_translations(_language).gettext(text)) if text else ""
    return translated.format(**values) if values else translated


def tr_count(one: str, many: str, count: int, /, **values: object) -> str:
    """The form that suits `count`, which fills {count}."""
    return key_names(_translations(_language).ngettext(one, many, count)).format(count=f"{count:,}", **values)


def tr_in(context: str, text: str, /, **values: object) -> str:
    """For English words that translate in more than one way."""
    return key_names(_translations(_language).pgettext(context, text)).format(**values)


def mark(text: str) -> str:
    """Flag a string in a table for translation; whoever shows it calls `tr`."""
    return text
