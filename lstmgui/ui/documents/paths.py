"""File names: what to suggest, and what must not be written over."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.readers.archives import has_text_suffix
from lstmgui.storage.finding import sources_of
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document


def same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except (OSError, ValueError):
        return False


def suggestion(document: Document, ending: str) -> Path:
    """Named after the model's file or its text, and beside the model if it has been saved."""
    beside = document.path or Path(Path(document.run.material.text.name).name)
    return beside.parent / f"{beside.stem}{ending}"


def beside(path: Path) -> Path:
    """A name like it that no file has."""
    names = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(name for name in names if not name.exists())


def open_paths(context: Context) -> list[Path]:
    """Of every open model, comparison, cell and text. A text's may be a folder."""
    found: list[Path | None] = []
    for document in context.documents.all:
        found += [source.path for source in sources_of(document.run.material).values()]
        found += [file.path for file in (document.saving.file, document.saving.comparison_file) if file]
        found.append(document.draft.path if document.draft else None)
    found += [each.file.path for each in context.comparison.run_sets.values() if each.file]
    return [path for path in found if path]


def check_not_open(path: Path, open_now: Iterable[Path], own: Iterable[Path]) -> None:
    """Refuse to replace an open file, or a text in an open folder, unless it is the writer's `own`."""
    if not path.exists() or any(same(path, each) for each in own):
        return
    folders = path.resolve().parents if has_text_suffix(path.name) else ()
    if any(same(place, each) for each in open_now for place in (path, *folders)):
        raise UserError(tr("{name} is open in this window. Choose another name.", name=path.name))
