"""File names: what to suggest, and what must not be written over."""

from itertools import count
from pathlib import Path

from lstmgui.errors import UserError
from lstmgui.i18n import tr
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


def check_not_open(path: Path, context: Context) -> None:
    for document in context.documents.all:
        texts = [source.path for source in sources_of(document.run.material).values()]
        files = [file.path for file in (document.file, document.comparison_file) if file]
        if any(each and same(path, each) for each in texts + files):
            raise UserError(tr("{name} is an open model or its text. Choose another name.", name=path.name))
