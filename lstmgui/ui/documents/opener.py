"""Opening files. Whatever opens joins the documents, so nothing has to be asked."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtGui import QGuiApplication

from lstmgui.equations import cell_file
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import Report
from lstmgui.readers.archives import has_text_suffix
from lstmgui.readers.source import Source, not_text, open_source, open_sources, typed_source
from lstmgui.storage import handover
from lstmgui.storage.cell_text import read_cell_text
from lstmgui.storage.comparison_file import is_comparison_file, load_comparison
from lstmgui.storage.finding import missing_text
from lstmgui.storage.model_file import Saved, is_model_file, load_model
from lstmgui.storage.stamp import stamp_of
from lstmgui.training.run import Run
from lstmgui.ui.corpora.corpora import Corpora
from lstmgui.ui.documents import cell_files, paths
from lstmgui.ui.documents.closer import Closer
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document, Owner, SavedFile
from lstmgui.ui.state.draft import Draft
from lstmgui.ui.state.work import Worker
from lstmgui.ui.widgets import dialogs


class Opener(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._documents = context.documents
        self._worker = Worker(context.work, self)

    def open(self) -> None:
        filters = [tr("Texts and models") + f" ({dialogs.TEXTS} *.lstm *.lstms *.toml)", dialogs.any_file()]
        title = tr("Open a text or a model")
        dialogs.choose_file(self._context.window, title, filters, self.open_path, several=self._open_several)

    def open_folder(self) -> None:
        dialogs.choose_file(self._context.window, tr("Open a folder of texts"), [], self.open_path)

    def open_cell(self) -> None:
        filters = cell_files.filters()
        dialogs.choose_file(
            self._context.window, tr("Open a cell"), filters, lambda path: self.edit_cell(_draft_at(path))
        )

    def edit_cell(self, draft: Draft) -> None:
        document = self._documents.current

        def show() -> None:
            document.draft = draft
            self._context.show("cell")
            self._documents.changed.emit()

        self._context.shared(Closer).close_cell(document, show)

    def _open_several(self, files: Sequence[Path]) -> None:
        """Models open one by one, and texts as one corpus."""
        models = [each for each in files if is_model_file(each) or is_comparison_file(each)]
        if len(models) == len(files) or len(files) == 1:
            self.open_all(files)
        elif models:
            raise UserError(tr("Open either models or texts, not both at once."))
        else:
            self._worker.start(partial(open_sources, files), self._open_source, tr("Reading the text"))

    def open_path(self, path: Path, then: Callable[[], object] | None = None) -> None:
        """A model, a comparison, a cell or a corpus. Nothing changes until it has loaded."""
        path = path.absolute()
        nearby = self._context.preferences.recent_files()
        if path.suffix.lower() == ".pkl":
            self._ask_for_book_text(path)
            if then:
                then()
            return

        def load(report: Report) -> Callable[[], None]:
            if cell_file.is_cell_file(path):
                return partial(self.edit_cell, _draft_at(path))
            if not (is_comparison_file(path) or is_model_file(path)):
                return partial(self._open_source, _text_at(path, report))
            file = SavedFile(path, stamp_of(path))  # first: if it changes meanwhile, Save will notice
            if is_comparison_file(path):
                return partial(self._show_comparison, file, load_comparison(path, nearby, report))
            return partial(self._show_model, file, load_model(path, nearby, report))

        def loaded(show: Callable[[], None]) -> None:
            show()
            if then:
                then()

        def failed(error: UserError) -> None:
            loaded(partial(dialogs.tell, self._context.window, str(error)))

        self._worker.start(load, loaded, tr("Opening {name}", name=path.name), failed)

    def open_all(self, files: Sequence[Path]) -> None:
        if files:
            self.open_path(files[0], partial(self.open_all, files[1:]))

    def open_dropped(self, mime: QMimeData) -> None:
        files = [Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()]
        if files:
            self._open_several(files)
        elif mime.hasUrls():
            raise UserError(tr("That is a link. Download the file first, or copy its text and paste it."))
        else:
            self._open_source(typed_source(mime.text()))

    def paste(self) -> None:
        mime = QGuiApplication.clipboard().mimeData()
        if mime and any(url.isLocalFile() for url in mime.urls()):
            self.open_dropped(mime)
        elif text := QGuiApplication.clipboard().text():
            self._open_source(typed_source(text))
        else:
            raise UserError(tr("There is no text on the clipboard. Copy some first."))

    def _open_source(self, source: Source) -> None:
        dialogs.attempt(self._context.window, lambda: self._context.shared(Corpora).open_source(source))

    def _show_model(self, file: SavedFile, saved: Saved) -> None:
        if handover.is_handed_over(file.path):  # it gets no file, so that Save asks where to keep it
            handover.discard(file.path)
            self.show_saved(_document_of(saved, "user"), saved)
            return
        self._context.preferences.add_recent(file.path)
        for each in self._documents.all:
            unchanged = each.saving.file and each.saving.file.stamp == file.stamp and not each.unsaved
            if unchanged and each.path and paths.same(each.path, file.path) and each.run.material.complete:
                self._documents.show(each)
                return
        document = _document_of(saved, "user")
        document.saving.file = file
        self.show_saved(document, saved)

    def show_saved(self, document: Document, saved: Saved) -> None:
        document.last_view.bookmark = saved.bookmark
        self._documents.open(document)
        self._tell_of_text(saved, document.path)

    def _show_comparison(self, file: SavedFile, models: list[Saved]) -> None:
        context = self._context
        context.preferences.add_recent(file.path)
        self._documents.show_own()
        documents = [_document_of(saved, "compare") for saved in models]
        for document in documents:
            document.saving.comparison_file = file
        context.comparison.compare(documents, file)
        context.show("compare")
        self._tell_of_text(models[0], file.path)

    def _tell_of_text(self, saved: Saved, path: Path | None) -> None:
        if saved.text_problem:
            dialogs.tell(self._context.window, saved.text_problem)
        elif name := missing_text(saved.run.material):
            absent = tr("{name} was not found. Use Corpus ▸ Find the model's text.", name=name)
            changed = tr(
                "{name} has changed since the model was saved. Open it, and keep this model's weights; "
                "or use Corpus ▸ Find the model's text.",
                name=name,
            )
            is_beside = path and os.path.exists(path.parent / Path(name).name)  # noqa: PTH110  (never raises)
            self._context.session.notice.emit(changed if is_beside else absent)

    def import_book(self) -> None:
        filters = [tr("The book's weights") + " (*.pkl)", dialogs.any_file()]
        title = tr("Choose the book's weights, such as Rnnlm.pkl")
        dialogs.choose_file(self._context.window, title, filters, self._ask_for_book_text)

    def _ask_for_book_text(self, weights: Path) -> None:
        title = tr("Choose the text that {name} was trained on, such as ptb.train.txt", name=weights.name)
        dialogs.choose_file(
            self._context.window, title, dialogs.text_filters(), partial(self._import, weights)
        )

    def _import(self, weights: Path, text: Path) -> None:
        from lstmgui.data.material import Material
        from lstmgui.storage.book import book_reading, doubt_about, import_book

        def load(report: Report) -> tuple[Run, str]:
            corpus = Material.read(open_source(text), book_reading(weights), report=report).corpus
            assert corpus
            run = import_book(weights, corpus, reverse=None)
            return run, doubt_about(run)

        def show(loaded: tuple[Run, str]) -> None:
            run, doubt = loaded
            document = Document.of(run, title=weights.name)
            document.saving.iteration = None
            self._documents.open(document)
            self._context.preferences.add_recent(text)
            if doubt:
                self._context.session.notice.emit(doubt)

        self._worker.start(load, show, tr("Opening {name}", name=weights.name))


def _text_at(path: Path, report: Report) -> Source:
    """A file that is named as a text goes on to the preview, where its encoding can be chosen."""
    source = open_source(path, report)
    if not has_text_suffix(source.name) and len(source.parts) == 1 and source.parts[0].looks_binary:
        raise not_text(source.name)
    return source


def _document_of(saved: Saved, owner: Owner) -> Document:
    document = Document.of(saved.run, owner)
    document.saving.include_text = saved.includes_text
    document.saving.text_saved = True
    return document


def _draft_at(path: Path) -> Draft:
    stamp = stamp_of(path)  # first: if it changes meanwhile, Save will notice
    text = read_cell_text(path)
    return Draft(text, text, path.absolute(), stamp)
