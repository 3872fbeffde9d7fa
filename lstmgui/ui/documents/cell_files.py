"""Saving the cell that is being written as a file of its own."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from lstmgui.equations.cell_file import MOST_BYTES, SUFFIX
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.storage.atomic import write_atomically
from lstmgui.storage.cell_text import to_toml
from lstmgui.storage.stamp import changed_since, stamp_of
from lstmgui.ui.documents import paths
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document
from lstmgui.ui.widgets import dialogs

Then = Callable[[], object]


def filters() -> list[str]:
    return [tr("Cells") + f" (*{SUFFIX})"]


def save_cell(context: Context, document: Document, anew: bool = False, then: Then | None = None) -> None:
    """With its mistakes, if a file can hold them. A file changed meanwhile is not replaced unasked."""
    draft = document.edited_cell
    definition = draft.definition
    names = [name for name, _ in draft.definition.weights]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise UserError(tr("Two weights are called {name}. Rename one, and save again.", name=twice))
    data = to_toml(draft.text).encode(errors="replace")
    if len(data) > MOST_BYTES:
        raise UserError(tr("A cell's file may be {limit} KB at most.", limit=MOST_BYTES // 2**10))

    def write(path: Path) -> None:
        write_atomically(path, data)
        for each in context.documents.all:
            if each.draft and each.draft.path and paths.same(each.draft.path, path):
                each.draft = replace(each.draft, kept=draft.text)
        document.draft = replace(document.edited_cell, kept=draft.text, path=path, stamp=stamp_of(path))
        context.documents.changed.emit()
        context.session.notice.emit(tr("Saved {name}.", name=path.name))
        if then:
            then()

    if draft.path and not (anew or changed_since(draft.path, draft.stamp)):
        write(draft.path)
        return
    stem = "-".join(re.findall(r"\w+", definition.title.lower())[:8])[:60] or "cell"
    suggestion = draft.path or paths.suggestion(document, "").with_name(stem + SUFFIX)
    suggestion = paths.beside(suggestion) if suggestion.exists() and not (anew and draft.path) else suggestion
    own = [draft.path] if draft.path else []
    dialogs.choose_file(context.window, tr("Save the cell"), filters(), write, suggestion, own=own)
