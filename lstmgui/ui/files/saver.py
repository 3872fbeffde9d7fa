"""Writing model files beside the window, one after another."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.storage.bookmark import NO_BOOKMARK, Bookmark
from lstmgui.storage.model_file import SUFFIX, save_model
from lstmgui.training.run import Run
from lstmgui.ui.files import paths
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document
from lstmgui.ui.state.work import Worker
from lstmgui.ui.widgets import dialogs
from lstmgui.ui.widgets.controls import check

Then = Callable[[], object]


def bookmark_of(context: Context, document: Document) -> Bookmark:
    on_show = document is context.session.document
    return context.stepper.bookmark(context.workspace) if on_show else NO_BOOKMARK


class Saver(QObject):
    """`then` is called only if the file was written."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context, self._session = context, context.session
        self._waiting: list[Then] = []
        self._worker = Worker(context.work, self)
        self._worker.stopped.connect(self._drop_waiting)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def when_idle(self, then: Then) -> None:
        self._waiting.append(then)
        self._run_waiting()

    def _run_waiting(self) -> None:
        while self._waiting and not self.busy:
            dialogs.attempt(self._context.window, self._waiting.pop(0))

    def _drop_waiting(self) -> None:
        self._waiting.clear()

    def save(self, document: Document, then: Then | None = None, anew: bool = False) -> None:
        """With `anew`, under a name yet to be chosen. After a rewind, it asks which iteration is meant."""
        if not document.ahead:
            self.save_latest(document, then, anew)
            return
        k, last = f"{document.run.iteration:,}", f"{document.timeline.latest.iteration:,}"
        question = tr(
            "You have gone back to iteration {k}, and the run reaches {last}. A file holds only one. Which?",
            k=k,
            last=last,
        )
        answers = {
            tr("Save iteration {k}", k=last): partial(self.save_latest, document, then, anew),
            tr("Save iteration {k}", k=k): partial(self._save, document, document.run, then, anew),
        }
        dialogs.ask(self._context.window, question, answers)

    def save_latest(self, document: Document, then: Then | None = None, anew: bool = False) -> None:
        self._save(document, None, then, anew)

    def offer_to_include_text(self, document: Document, then: Then) -> None:
        self.when_idle(partial(self._choose_file, document, None, then, with_text=True))

    def _save(self, document: Document, run: Run | None, then: Then | None, anew: bool) -> None:
        def write() -> None:  # by now an earlier save may have given it a file
            if document.path and not anew:
                self._write(document, run, document.path, document.include_text, then)
            else:
                self._choose_file(document, run, then)

        self.when_idle(write)

    def _choose_file(
        self, document: Document, run: Run | None, then: Then | None, with_text: bool = False
    ) -> None:
        tip = tr(
            "Lets anyone who has the file step, train and read the text. Without it, the file only names it."
        )
        include = check(
            "save.include_text", tr("Include training text"), with_text or document.include_text, tip
        )

        def chosen(path: Path) -> None:
            paths.check_not_open(path, self._session, saving=document)
            self.when_idle(partial(self._write, document, run, path, include.isChecked(), then))

        filters, suggestion = [f"{tr('Models')} (*{SUFFIX})"], paths.suggestion(document, SUFFIX)
        title = tr("Save the model")
        if document is not self._session.own:
            title += f" ({tr(self._session.borrowed_title)})"
        dialogs.choose_file(self._context.window, title, filters, chosen, suggestion, include)

    def _write(
        self, document: Document, earlier: Run | None, path: Path, include_text: bool, then: Then | None
    ) -> None:
        run = earlier or document.timeline.latest
        bookmark, window = bookmark_of(self._context, document), self._context.window

        def saved(_: None) -> None:
            self._session.mark_saved(document, run, path, include_text)
            self._context.preferences.add_recent(path)
            self._session.notice.emit(
                tr("Saved {name} at iteration {k}.", name=path.name, k=f"{run.iteration:,}")
            )
            if then:
                dialogs.attempt(window, then)
            self._run_waiting()

        def failed(error: UserError) -> None:
            dialogs.ask(
                window, str(error), {tr("Save as…"): partial(self._choose_file, document, earlier, then)}
            )

        label = tr("Saving {name}", name=path.name)
        self._worker.start(lambda report: save_model(path, run, include_text, bookmark), saved, label, failed)
