"""Offering back the unsaved work of windows that did not close properly."""

from contextlib import suppress
from datetime import datetime

from PySide6.QtCore import QObject

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.storage.autosave import Orphan, orphans
from lstmgui.storage.model_file import Saved, read_description
from lstmgui.storage.stamp import changed_since
from lstmgui.ui.documents.autosaver import Autosaver
from lstmgui.ui.documents.opener import Opener
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document, SavedFile
from lstmgui.ui.state.draft import Draft
from lstmgui.ui.state.work import Worker
from lstmgui.ui.widgets import dialogs


class Recovery(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._worker = Worker(context.work, self)

    def offer(self) -> None:
        self._worker.start(
            lambda report: {each: _describe(each) for each in orphans()}, self._ask, patience=0
        )

    def _ask(self, found: dict[Orphan, str]) -> None:
        def discard() -> None:
            for autosave in filter(None, map(Orphan.adopt, found)):
                autosave.clear()

        if found:
            text = "\n\n".join(
                (tr("lstmgui did not close properly, but it kept your work."), *found.values())
            )
            answers = {tr("Recover"): lambda: self._recover(list(found)), tr("Discard"): discard}
            dialogs.ask(self._context.window, text, answers, cancel_text=tr("Later"))

    def _recover(self, left: list[Orphan]) -> None:
        """The newest last, so that it is the one on show."""
        if not left:
            return
        orphan = left[-1]

        def loaded(saved: Saved) -> None:
            if autosave := orphan.adopt():
                document = Document.of(saved.run, title=orphan.notes.title)
                document.saving.file = SavedFile(orphan.origin, orphan.notes.stamp) if orphan.origin else None
                document.saving.include_text |= saved.includes_text
                document.saving.iteration = None
                if cell_text := orphan.notes.cell_text:
                    document.draft = Draft(cell_text, kept=None)
                self._context.shared(Autosaver).adopt(document, autosave)
                self._context.shared(Opener).show_saved(document, saved)
            self._recover(left[:-1])

        def failed(error: UserError) -> None:
            dialogs.tell(self._context.window, str(error))
            self._recover(left[:-1])

        self._worker.start(orphan.load, loaded, tr("Recovering"), failed)


def _describe(orphan: Orphan) -> str:
    """The copy, and how it differs from its file."""
    origin = orphan.origin
    copy = tr(
        "“{name}” at iteration {k}, from {time}.",
        name=origin.name if origin else tr(orphan.notes.title) or orphan.text_name,
        k=f"{orphan.iteration:,}",
        time=f"{orphan.modified:%Y-%m-%d %H:%M}",
    )
    if orphan.notes.cell:
        copy += "\n" + tr("It has the edited cell “{title}”.", title=orphan.notes.cell.title)
    if origin is None:
        return copy
    with suppress(UserError, OSError, LookupError, TypeError, ValueError):
        k, time = f"{read_description(origin)['iteration']:,}", datetime.fromtimestamp(origin.stat().st_mtime)
        file = tr("Its file holds iteration {k}, from {time}.", k=k, time=f"{time:%Y-%m-%d %H:%M}")
        if changed_since(origin, orphan.notes.stamp) if orphan.notes.stamp else time > orphan.modified:
            file += " " + tr("The file has been saved since, so saving the copy keeps both.")
        return f"{copy}\n{file}"
    return copy + "\n" + tr("Its file is gone, or cannot be read.")
