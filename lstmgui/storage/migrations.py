"""Bringing the description of an older model file up to date. Its `format` stays as it was written."""

from collections.abc import Callable
from typing import Any

from lstmgui.readers.archives import JSON, PAGES, TABLES, suffix_of

Entries = dict[str, Any]
_READING_1 = ("tokenizer", "encoding", "clean", "max_tokens", "max_vocabulary")
_SETTINGS_SINCE_3 = {"bidirectional": False, "pool": "last", "embedding": True}  # ignored in an older file


def _from_1(description: Entries) -> Entries:
    """Format 1 had no pairs or series, one layer, no dropout, no tying and a steady rate.

    It ignored entries of these names.
    """
    added = {
        "settings": {"network": "language", "layers": 1, "tie": False, "dropout": 0.0, "lr_decay": 1.0}
        | {"reverse": True, "attention": True, "peeky": False, "predict": "auto"},
        "bookmark": {"block": "cell.0"},
    }
    parts = {
        key: description[key] | more for key, more in added.items() if isinstance(description.get(key), dict)
    }
    for key in ("text", "held_out_text"):
        text = description.get(key)
        if isinstance(text, dict) and isinstance(text.get("reading"), dict):
            reading = {name: text["reading"][name] for name in _READING_1 if name in text["reading"]}
            # Format 1 read tables and web pages as plain text, so its models must go on doing so.
            raw = suffix_of(str(text.get("name"))) in (*TABLES, *JSON, *PAGES)
            parts[key] = text | {
                "reading": reading | {"edition": 1, "raw": raw},
                "answers": None,
                "inner_name": "",
            }
    return (
        description
        | parts
        | {"pairs": None, "series": None, "lr_share": 1.0, "decays": [], "best_held_out": None}
    )


def _lost_layout(description: Entries) -> Entries:
    """A forecaster's scales come from its table, unless it has gone on to another or has never trained."""
    settings = description.get("settings")
    is_first_table = description.get("iteration") and not description.get("text_since")
    share = settings.get("valid_fraction") if is_first_table and isinstance(settings, dict) else None
    return {"lost_layout": True, "scaled_without": share}


def _from_2(description: Entries) -> Entries:
    """Format 2 had no tag for the kind: it followed from other entries.

    Its forecaster read each column once, had no floor, and filled in blank rows at the end.
    """
    if isinstance(settings := description.get("settings"), dict):
        description = description | {"settings": settings | _SETTINGS_SINCE_3}
    text = description.get("text")
    reading = text.get("reading") if isinstance(text, dict) else None
    if not (isinstance(text, dict) and isinstance(reading, dict)):
        return description | {"kind": "text"}
    if isinstance(series := description.get("series"), dict):
        return description | {
            "kind": "series",
            "series": series | {"level": None, "never_negative": False},
            "text": text | {"reading": reading | {"fills_end": True} | _lost_layout(description)},
        }
    if description.get("pairs"):
        return description | {"kind": "pairs"}
    return description | {"kind": "lines" if reading.get("lines") else "text"}


# Each leads to the next format.
MIGRATIONS: dict[int, Callable[[Entries], Entries]] = {1: _from_1, 2: _from_2}


def migrated(description: Entries) -> Entries:
    for version, migrate in MIGRATIONS.items():
        if description["format"] <= version:
            description = migrate(description)
    return description
