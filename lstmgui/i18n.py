"""Translation for every layer, with or without Qt. The English text is the key."""

import json

from lstmgui.locations import resource

LANGUAGES = {"en": "English", "ja": "日本語"}

_language = "en"
_catalogue: dict[str, str] = {}


def language() -> str:
    return _language


def set_language(code: str) -> None:
    global _language
    _language = code
    _catalogue.clear()
    for path in sorted(resource("translations", code).glob("*.json")):
        _catalogue.update(json.loads(path.read_text(encoding="utf-8")))


def tr(text: str, /, **values: object) -> str:
    """Translate `text`, then fill in its {placeholders}."""
    translated = _catalogue.get(text, text)
    return translated.format(**values) if values else translated


def mark(text: str) -> str:
    """Flag a string in a table for translation; whoever shows it calls `tr`."""
    return text
