"""List the strings that lack a translation, and the translations that are stale, doubled or broken.

python scripts/strings.py [PATH_PART]    for example: python scripts/strings.py ui/step
"""

import ast
import json
import string
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# nn/ may not import the translator, so its descriptions are found by their keywords.
DESCRIPTION_KEYWORDS = {"title", "why"}


def _translatable(tree: ast.AST, describes: bool) -> Iterator[ast.expr]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in {"tr", "mark"} and node.args:
            yield node.args[0]
        elif describes and isinstance(node, ast.keyword) and node.arg in DESCRIPTION_KEYWORDS:
            yield node.value


def source_strings() -> dict[str, list[str]]:
    """Every translatable string, with the files that use it."""
    found: dict[str, list[str]] = {}
    for path in sorted((ROOT / "lstmgui").rglob("*.py")):
        name = path.relative_to(ROOT).as_posix()
        tree = ast.parse(path.read_text(encoding="utf-8"))
        for node in _translatable(tree, describes=name.startswith("lstmgui/nn/")):
            for text in (node.body, node.orelse) if isinstance(node, ast.IfExp) else (node,):
                if isinstance(text, ast.JoinedStr):
                    raise SystemExit(f"{name}:{text.lineno}: an f-string can never be translated")
                if isinstance(text, ast.Constant) and isinstance(text.value, str):
                    found.setdefault(text.value, []).append(name)
    return found


def _placeholders(text: str) -> set[str]:
    return {name for _, name, _, _ in string.Formatter().parse(text) if name}


def problems(language: str) -> list[str]:
    sources = source_strings()
    catalogue: dict[str, str] = {}
    found = []
    for path in sorted((ROOT / "resources" / "translations" / language).glob("*.json")):
        for text, translated in json.loads(path.read_text(encoding="utf-8")).items():
            quoted = json.dumps(text, ensure_ascii=False)
            if text not in sources:
                found.append(f"stale {path.name}: {quoted}")
            elif catalogue.setdefault(text, translated) != translated:
                found.append(f"translated in two ways {path.name}: {quoted}")
            elif not translated or _placeholders(text) != _placeholders(translated):
                found.append(f"placeholders differ {path.name}: {quoted}")
    for text, files in sources.items():
        if text not in catalogue:
            found.append(f"missing {files[0]}: {json.dumps(text, ensure_ascii=False)}")
    return found


if __name__ == "__main__":
    wanted = [line for line in problems("ja") if all(part in line.split(":")[0] for part in sys.argv[1:])]
    print("\n".join(wanted) or "Every string is translated.")
    sys.exit(bool(wanted))
