"""Bring the gettext catalogues up to date with the source, and list what still lacks a sound translation.

Each package has a catalogue, and a string lives in that of the first package that uses it.
"""

import ast
import string
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polib

ROOT = Path(__file__).resolve().parent.parent
# nn/ may not import the translator, so its descriptions are found by their keywords.
# equations/ describes the lines of written cells, and their mistakes, in the same way.
DESCRIBING = ("nn", "equations")
DESCRIPTION_KEYWORDS = {"title", "why"}
# What each function's leading arguments are.
FUNCTIONS = {"tr": ["text"], "mark": ["text"], "tr_in": ["context", "text"], "tr_count": ["text", "plural"]}
PLURAL_FORMS = {"ja": "nplurals=1; plural=0;"}


class Message(NamedTuple):
    text: str
    plural: str = ""
    context: str = ""


def _literals(node: ast.expr, file: str) -> Iterator[str]:
    if isinstance(node, ast.JoinedStr):
        raise SystemExit(f"{file}:{node.lineno}: an f-string can never be translated")
    if isinstance(node, ast.IfExp):
        yield from (*_literals(node.body, file), *_literals(node.orelse, file))
    elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value:
        yield node.value


def _messages(path: Path, describes: bool) -> Iterator[Message]:
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if (
            isinstance(node, ast.Call)
            and node.args
            and (roles := FUNCTIONS.get(getattr(node.func, "id", "")))
        ):
            parts = {
                role: list(_literals(arg, path.name)) for role, arg in zip(roles, node.args, strict=False)
            }
            for text in parts.pop("text"):
                yield Message(text, **{role: found[0] for role, found in parts.items()})
        elif describes and isinstance(node, ast.keyword) and node.arg in DESCRIPTION_KEYWORDS:
            yield from map(Message, _literals(node.value, path.name))


def source_messages() -> dict[Message, str]:
    """Every translatable string, with the name of its catalogue."""
    found: dict[Message, str] = {}
    for path in sorted((ROOT / "lstmgui").rglob("*.py")):
        package = path.relative_to(ROOT / "lstmgui").parts[:-1]
        name = "-".join(package[:2] if package[:1] == ("ui",) else package[:1]) or "lstmgui"
        for message in _messages(path, describes=name in DESCRIBING):
            found.setdefault(message, name)
    return found


def _folder(language: str) -> Path:
    return ROOT / "resources" / "translations" / language


def translated(language: str) -> list[tuple[Message, str]]:
    return [
        (
            Message(entry.msgid, entry.msgid_plural, entry.msgctxt or ""),
            entry.msgstr_plural.get(0, entry.msgstr),
        )
        for path in sorted(_folder(language).glob("*.po"))
        for entry in polib.pofile(str(path), encoding="utf-8")
    ]


def update(language: str) -> None:
    known = {message: text for message, text in translated(language) if text}
    catalogues: dict[str, polib.POFile] = {}
    for message, name in sorted(source_messages().items()):
        entry = polib.POEntry(
            msgid=message.text, msgid_plural=message.plural, msgctxt=message.context or None
        )
        if message.plural:
            entry.msgstr_plural = {0: known.get(message, "")}
        else:
            entry.msgstr = known.get(message, "")
        catalogues.setdefault(name, polib.POFile(wrapwidth=0)).append(entry)
    for path in _folder(language).glob("*.po"):
        if path.stem not in catalogues:
            path.unlink()
    for name, catalogue in catalogues.items():
        catalogue.metadata = {
            "Language": language,
            "Content-Type": "text/plain; charset=UTF-8",
            "Plural-Forms": PLURAL_FORMS[language],
        }
        catalogue.save(str(_folder(language) / f"{name}.po"), newline="\n")


def _placeholders(text: str) -> set[str]:
    return {name for _, name, _, _ in string.Formatter().parse(text) if name}


def problems(language: str) -> list[str]:
    sources, found = source_messages(), []
    known: dict[Message, str] = {}
    for message, text in translated(language):
        if message not in sources:
            found.append(f"stale: {message.text!r}")
        elif known.setdefault(message, text) != text:
            found.append(f"translated in two ways: {message.text!r}")
        elif text and _placeholders(message.plural or message.text) != _placeholders(text):
            found.append(f"placeholders differ: {message.text!r}")
    missing = {message: name for message, name in sources.items() if not known.get(message)}
    return found + [f"missing in {name}.po: {message.text!r}" for message, name in missing.items()]


if __name__ == "__main__":
    update("ja")
    left = problems("ja")
    print("\n".join(left) or "Every string is translated.")
    sys.exit(bool(left))
