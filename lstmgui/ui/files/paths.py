"""File names: what to suggest, and what must not be written over."""

from pathlib import Path

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.storage.finding import named_texts
from lstmgui.training.material import Material
from lstmgui.ui.state.document import Document
from lstmgui.ui.state.session import Session


def any_file() -> str:
    return tr("All files") + " (*)"


def text_filters() -> list[str]:
    return [tr("Texts") + " (*.txt *.zip *.md)", any_file()]


def same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except (OSError, ValueError):
        return False


def stamp(path: Path) -> tuple[int, int] | None:
    """Changes whenever the file is saved."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_mtime_ns


def missing_text(material: Material) -> str | None:
    return next((text.name for text, corpus in named_texts(material).values() if corpus is None), None)


def suggestion(document: Document, ending: str) -> Path:
    """Named after the model's file or its text, and beside the model if it has been saved."""
    beside = document.path or Path(Path(document.run.material.text.name).name)
    return beside.parent / f"{beside.stem}{ending}"


def check_not_open(path: Path, session: Session, saving: Document | None = None) -> None:
    """Only the document that is being saved may replace its own file, and nothing may replace a text."""
    for document in (session.document, session.own):
        texts = [corpus.source.path for _, corpus in named_texts(document.run.material).values() if corpus]
        taken = texts if document is saving else [*texts, document.path]
        if any(each and same(path, each) for each in taken):
            raise UserError(tr("{name} is the open model or its text. Choose another name.", name=path.name))
