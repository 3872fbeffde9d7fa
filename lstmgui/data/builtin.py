"""The texts that need no file and no network."""

import sysconfig
from dataclasses import dataclass
from pathlib import Path

from lstmgui.data.registry import usual_kind
from lstmgui.data.tasks import task_named, task_of, task_source
from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.locations import resource
from lstmgui.readers.catalogue import CATALOGUE, cached_path, is_cached
from lstmgui.readers.reading import Reading
from lstmgui.readers.source import Source, open_source


@dataclass(frozen=True)
class Builtin:
    title: str
    tokenizer: str


BUILTIN = {
    "sentence": Builtin(mark("One sentence (model-written)"), "space"),
    "sentence-ja": Builtin(mark("One Japanese sentence (model-written)"), "space"),
    "stories-en": Builtin(mark("English stories (model-written)"), "char"),
    "stories-ja": Builtin(mark("Japanese stories (model-written)"), "char"),
    "stories-kana": Builtin(mark("Japanese stories in hiragana (model-written)"), "char"),
    "tales-en": Builtin(mark("Simple English tales (model-written)"), "char"),
    "tales-kana": Builtin(mark("Simple tales in hiragana (model-written)"), "char"),
    "python": Builtin(mark("Source code from Python's library"), "char"),
}

_PYTHON_MODULES = ("argparse", "calendar", "configparser", "difflib", "fractions", "heapq", "textwrap")


def builtin_source(key: str) -> Source:
    paths = python_files() if key == "python" else [resource("corpora", f"{key}.txt")]
    # One kind of line end, so that a checkout on Windows gives the same hash.
    data = b"\n".join(path.read_bytes() for path in paths).replace(b"\r\n", b"\n")
    return Source(f"{key}.txt", data, "builtin")


def builtin_reading(key: str) -> Reading:
    return usual_kind().reading().changed({"tokenizer": BUILTIN[key].tokenizer})


def usual_reading(source: Source) -> Reading:
    """How the app's own texts and tasks are meant to be read. Any other file is taken for the usual kind."""
    if source.origin == "builtin":
        return builtin_reading(Path(source.name).stem)
    task = task_of(source)
    return task.reading if task else usual_kind().reading()


def python_files() -> list[Path]:
    library = Path(sysconfig.get_path("stdlib"))
    candidates = [library / f"{module}.py" for module in _PYTHON_MODULES]
    paths = [path for path in candidates if path.is_file()]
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
