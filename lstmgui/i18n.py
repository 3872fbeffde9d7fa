"""Translation for every layer, with or without Qt, from gettext catalogues. The English text is the key."""

import gettext
import io
from functools import cache

from lstmgui.locations import resource

LANGUAGES = {"en": "English", "ja": "日本語"}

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


def tr(text: str, /, **values: object) -> str:
    """Translate `text`, then fill in its {placeholders}."""
    translated = text and _translations(_language).gettext(text)
    return translated.format(**values) if values else translated


def tr_count(one: str, many: str, count: int, /, **values: object) -> str:
    """The form that suits `count`, which fills {count}."""
    return _translations(_language).ngettext(one, many, count).format(count=f"{count:,}", **values)


def tr_in(context: str, text: str, /, **values: object) -> str:
    """For English words that translate in more than one way."""
    return _translations(_language).pgettext(context, text).format(**values)


def mark(text: str) -> str:
    """Flag a string in a table for translation; whoever shows it calls `tr`."""
    return text
