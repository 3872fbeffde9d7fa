"""The texts that need no file and no network."""

import sysconfig
from dataclasses import dataclass
from pathlib import Path

from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.locations import resource
from lstmgui.text.catalogue import CATALOGUE, cached_path, is_cached
from lstmgui.text.corpus import Reading
from lstmgui.text.source import Source, open_source
from lstmgui.text.tasks import task_named, task_of, task_source


@dataclass(frozen=True)
class Builtin:
    title: str
    reading: Reading


BUILTIN = {
    "sentence": Builtin(mark("One sentence (model-written)"), Reading("space")),
    "sentence-ja": Builtin(mark("One Japanese sentence (model-written)"), Reading("space")),
    "stories-en": Builtin(mark("English stories (model-written)"), Reading("char")),
    "stories-ja": Builtin(mark("Japanese stories (model-written)"), Reading("char")),
    "stories-kana": Builtin(mark("Japanese stories in hiragana (model-written)"), Reading("char")),
    "python": Builtin(mark("Source code from Python's library"), Reading("char")),
}

_PYTHON_MODULES = ("argparse", "calendar", "configparser", "difflib", "fractions", "heapq", "textwrap")


def builtin_source(key: str) -> Source:
    paths = _python_files() if key == "python" else [resource("corpora", f"{key}.txt")]
    # One kind of line end, so that a checkout on Windows gives the same hash.
    data = b"\n".join(path.read_bytes() for path in paths).replace(b"\r\n", b"\n")
    return Source(f"{key}.txt", data, "builtin")


def usual_reading(source: Source) -> Reading:
    """How the app's own texts and tasks are meant to be read."""
    if source.origin == "builtin":
        return BUILTIN[Path(source.name).stem].reading
    task = task_of(source)
    return task.reading if task else Reading()


def _python_files() -> list[Path]:
    library = Path(sysconfig.get_path("stdlib"))
    paths = [path for module in _PYTHON_MODULES if (path := library / f"{module}.py").is_file()]
    if not paths:
        raise UserError(tr("This Python came without its library's source code. Choose another corpus."))
    return paths


def own_source(name: str, sha256: str) -> Source | None:
    """The built-in text, task or downloaded file with this name and hash."""
    key = name.removesuffix(".txt")
    entry = next((entry for entry in CATALOGUE.values() if entry.file_name == name), None)
    try:
        if key in BUILTIN:
            source = builtin_source(key)
        elif task := task_named(name):
            source = task_source(*task)
        elif entry and is_cached(entry):
            source = open_source(cached_path(entry))
        else:
            return None
    except UserError:
        return None
    return source if source.sha256 == sha256 else None
