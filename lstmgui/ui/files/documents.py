"""Opening, saving and closing, and the question that stands between the user and lost work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import Report
from lstmgui.storage.autosave import Orphan, orphans
from lstmgui.storage.bookmark import Bookmark
from lstmgui.storage.model_file import Saved, is_model_file, load_model
from lstmgui.text.source import Source, open_source, typed_source
from lstmgui.training.run import Run, check_setup
from lstmgui.training.settings import Settings
from lstmgui.ui.files import paths
from lstmgui.ui.files.autosaver import Autosaver
from lstmgui.ui.files.crashes import CrashWatch
from lstmgui.ui.files.exporter import Exporter
from lstmgui.ui.files.guard import Guard
from lstmgui.ui.files.saver import Saver
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document
from lstmgui.ui.state.work import Worker
from lstmgui.ui.widgets import dialogs


class Documents(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context, self._session = context, context.session
        self._worker = Worker(context.work, self)
        self._saver, self._guard = context.shared(Saver), context.shared(Guard)
        self._autosaver, self._exporter = context.shared(Autosaver), context.shared(Exporter)

    def open(self) -> None:
        filters = [tr("Texts and models") + " (*.txt *.zip *.md *.lstm)", paths.any_file()]
        dialogs.choose_file(self._context.window, tr("Open a text or a model"), filters, self.open_path)

    def open_path(self, path: Path) -> None:
        """A model or a corpus. Nothing is asked, and nothing changes, until it has loaded."""
        path, nearby = path.absolute(), self._context.preferences.recent_files()
        if path.suffix.lower() == ".pkl":
            self._ask_for_book_text(path)
            return

        def load(report: Report) -> Source | tuple[Saved, object]:
            if not is_model_file(path):
                return open_source(path)
            stamp = paths.stamp(path)
            return load_model(path, nearby, report), stamp

        def loaded(found: Source | tuple[Saved, object]) -> None:
            if isinstance(found, Source):
                self._open_source(found)
            else:
                self._guard.protect(partial(self._show_model, path, *found))

        self._worker.start(load, loaded, tr("Opening {name}", name=path.name))

    def open_dropped(self, mime: QMimeData) -> None:
        files = [Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()]
        if len(files) > 1:
            raise UserError(tr("Drop one file at a time."))
        if files:
            self.open_path(files[0])
        elif mime.hasUrls():
            raise UserError(tr("That is a link. Download the file first, or copy its text and paste it."))
        else:
            self._open_source(typed_source(mime.text()))

    def _open_source(self, source: Source) -> None:
        from lstmgui.ui.files.corpora import Corpora

        dialogs.attempt(self._context.window, lambda: self._context.shared(Corpora).open_source(source))

    def _show_model(self, path: Path, saved: Saved, stamp: object) -> None:
        own, now = self._session.own, paths.stamp(path)
        if now != stamp:  # asked about unsaved work, the user saved it to this very file
            if own.path and paths.same(own.path, path):
                self._session.give_back()
            else:
                nearby = self._context.preferences.recent_files()
                self._worker.start(
                    partial(load_model, path, nearby), lambda newer: self._show_model(path, newer, now)
                )
            return
        self._show_saved(Document.of(saved.run, path, saved.includes_text), saved)
        self._context.preferences.add_recent(path)

    def _show_saved(self, document: Document, saved: Saved) -> None:
        self._show(document, saved.bookmark)
        if saved.text_problem:
            dialogs.tell(self._context.window, saved.text_problem)
        elif name := paths.missing_text(saved.run.material):
            self._session.notice.emit(
                tr("{name} was not found. Use Corpus ▸ Find the model's text.", name=name)
            )

    def _show(self, document: Document, bookmark: Bookmark | None = None) -> None:
        self._session.give_back()
        self._session.open(document)
        if bookmark:
            self._context.stepper.restore(bookmark)
            self._context.show(bookmark.workspace)

    def import_book(self) -> None:
        filters = [tr("The book's weights") + " (*.pkl)", paths.any_file()]
        title = tr("Choose the book's weights, such as Rnnlm.pkl")
        dialogs.choose_file(self._context.window, title, filters, self._ask_for_book_text)

    def _ask_for_book_text(self, weights: Path) -> None:
        title = tr("Choose the text that {name} was trained on, such as ptb.train.txt", name=weights.name)
        dialogs.choose_file(self._context.window, title, paths.text_filters(), partial(self._import, weights))

    def _import(self, weights: Path, text: Path) -> None:
        from lstmgui.storage.book import BOOK_READING, import_book
        from lstmgui.text.corpus import read_corpus

        def load(report: Report) -> Run:
            return import_book(weights, read_corpus(open_source(text), BOOK_READING, report=report))

        def show(run: Run) -> None:
            document = Document.of(run)
            document.saved_iteration = None
            self._show(document)
            self._context.preferences.add_recent(text)

        label = tr("Opening {name}", name=weights.name)
        self._worker.start(load, lambda run: self._guard.protect(partial(show, run)), label)

    def save(self) -> None:
        self._saver.save(self._session.document)

    def save_as(self) -> None:
        self._saver.save(self._session.document, anew=True)

    def export_pytorch(self) -> None:
        self._exporter.pytorch()

    def export_history(self) -> None:
        self._exporter.history()

    def export_trace(self) -> None:
        self._exporter.trace()

    def restart(self, settings: Settings) -> None:
        """New weights on the text on show."""
        session, material = self._session, self._session.run.material
        check_setup(settings, material, stepping=True)
        epochs = session.suggested_epochs

        def keep_suggestion() -> None:
            session.suggested_epochs = epochs
            session.changed.emit()

        begin = partial(session.start_anew, settings, material, keep_suggestion if epochs else None)
        if session.set_aside:
            self._guard.protect_borrowed(begin)
        else:
            self._guard.protect(begin, keeps_text=True)

    def may_close(self, close_later: Callable[[], object]) -> bool:
        others = self._guard.comparison_at_risk or self._session.borrowed_at_risk
        if not (self._guard.at_risk() or others or self._saver.busy):
            return True
        self._guard.before_closing(close_later)
        return False

    def watch_for_crashes(self) -> None:
        self._context.shared(CrashWatch)

    def offer_recovery(self) -> None:
        self._offer(orphans())

    def _offer(self, found: list[Orphan]) -> None:
        if not found:
            return
        orphan = found[0]

        def discard() -> None:
            orphan.discard()
            self._offer(found[1:])

        def recover() -> None:
            def loaded(saved: Saved) -> None:
                self._guard.protect(partial(self._show_recovered, orphan, saved))

            self._worker.start(orphan.load, loaded, tr("Recovering"))

        text = tr(
            "lstmgui did not close properly, but it kept your run: {name} at iteration {k}, from {time}.",
            name=orphan.origin.name if orphan.origin else orphan.text_name,
            k=f"{orphan.iteration:,}",
            time=f"{orphan.modified:%Y-%m-%d %H:%M}",
        )
        answers = {tr("Recover"): recover, tr("Discard"): discard}
        dialogs.ask(self._context.window, text, answers, cancel_text=tr("Later"))

    def _show_recovered(self, orphan: Orphan, saved: Saved) -> None:
        document = Document.of(saved.run, orphan.origin, saved.includes_text)
        document.saved_iteration, document.text_saved = None, not saved.includes_text
        self._show_saved(document, saved)
        self._autosaver.take_over(orphan)
