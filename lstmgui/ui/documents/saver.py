"""Writing models and comparisons beside the window, one after another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import Report
from lstmgui.storage import comparison_file
from lstmgui.storage.finding import changed_on_disk
from lstmgui.storage.model_file import SUFFIX, save_model
from lstmgui.storage.stamp import changed_since, stamp_of
from lstmgui.training.run import Run
from lstmgui.ui.documents import paths
from lstmgui.ui.documents.cell_files import save_cell
from lstmgui.ui.kind_views import views_of
from lstmgui.ui.state.comparison import RunSet
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document, SavedFile
from lstmgui.ui.state.work import Worker
from lstmgui.ui.widgets import dialogs
from lstmgui.ui.widgets.controls import check

Then = Callable[[], object]


@dataclass(frozen=True)
class SaveRequest:
    """One model or, with a `run_set`, all of its models."""

    documents: Sequence[Document]
    then: Then | None = None  # called only if the file was written
    run_set: RunSet | None = None
    earlier: Run | None = None  # to save in place of the latest
    include_text: bool = False
    replaces: bool = False  # the user has agreed to lose whatever the file holds

    @property
    def file(self) -> SavedFile | None:
        return (self.run_set or self.documents[0].saving).file

    @property
    def own_paths(self) -> list[Path]:
        """Its file and, for a comparison that has gained or lost a run, the one that it came from."""
        came_from = [each.saving.comparison_file for each in self.documents if self.run_set]
        return [file.path for file in (self.file, *came_from) if file]


class FileChanged(UserError):
    pass


class TextChanged(UserError):
    pass


class Saver(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._window = context.window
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
            dialogs.attempt(self._window, self._waiting.pop(0))

    def _drop_waiting(self) -> None:
        self._waiting.clear()

    def save(self, anew: bool = False) -> None:
        """The model, the cell or the comparison on show; with `anew`, under a name yet to be chosen."""
        document = self._context.documents.current
        if self._context.workspace == "cell":
            save_cell(self._context, document, anew)
            return
        if self._context.workspace == "compare":
            self.save_comparison(anew)
            return
        latest = partial(self._begin, SaveRequest([document]), anew)
        if not document.ahead:
            latest()
            return
        k = f"{document.run.iteration:,}"
        last = f"{document.latest.iteration:,}"
        question = tr(
            "You have gone back to iteration {k}, and the run reaches {last}. A file holds only one. Which?",
            k=k,
            last=last,
        )
        earlier = partial(self._begin, SaveRequest([document], earlier=document.run), anew)
        answers = {tr("Save iteration {k}", k=last): latest, tr("Save iteration {k}", k=k): earlier}
        dialogs.ask(self._window, question, answers)

    def save_comparison(self, anew: bool = True) -> None:
        run_set = self._context.comparison.run_set
        if not run_set.documents:
            raise UserError(tr("There is no comparison to save. Set one up in Compare."))
        self._begin(SaveRequest(run_set.documents, run_set=run_set), anew)

    def save_whole(self, documents: Sequence[Document], run_set: RunSet | None, then: Then) -> None:
        """Before closing: the latest iteration, and an offer to include a text that has no other home."""
        lacks_text = any(not (each.saving.text_saved or each.saving.include_text) for each in documents)
        self._begin(SaveRequest(documents, then, run_set, include_text=lacks_text), anew=lacks_text)

    def _begin(self, request: SaveRequest, anew: bool) -> None:
        def begin() -> None:  # by now an earlier save may have given it a file
            included = request.include_text or any(each.saving.include_text for each in request.documents)
            ready = replace(request, include_text=included)
            if ready.file and not anew:
                self._write(ready, ready.file.path)
            else:
                self._choose_file(ready)

        self.when_idle(begin)

    def _choose_file(self, request: SaveRequest) -> None:
        tip = tr(views_of(request.documents[0].run).include_tip)
        include = check("save.include_text", tr("Include training text"), request.include_text, tip)

        def chosen(path: Path) -> None:
            own = bool(request.file and paths.same(path, request.file.path))
            # The chooser has asked before replacing, but could not know that its own file was changed.
            self._queue(replace(request, include_text=include.isChecked(), replaces=not own), path)

        first = request.documents[0]
        if request.run_set:
            title = tr("Save the comparison")
            kind = tr("Comparisons")
            suffix = comparison_file.SUFFIX
        else:
            title = tr("Save {name}", name=self._context.documents.name_of(first))
            kind = tr("Models")
            suffix = SUFFIX
        suggestion = request.file.path if request.file else paths.suggestion(first, suffix)
        if not request.file and suggestion.exists():
            suggestion = paths.beside(suggestion)
        filters = [f"{kind} (*{suffix})"]
        dialogs.choose_file(self._window, title, filters, chosen, suggestion, include, own=request.own_paths)

    def _queue(self, request: SaveRequest, path: Path) -> None:
        self.when_idle(partial(self._write, request, path))

    def _write(self, request: SaveRequest, path: Path) -> None:
        documents = request.documents
        file = request.file
        runs = [request.earlier or each.latest for each in documents]
        bookmark = self._context.bookmark_of(documents[0])
        named_only = not (request.include_text or all(each.saving.text_waived for each in documents))

        def write(report: Report) -> SavedFile:
            if not request.replaces and changed_since(path, file.stamp if file else None):
                raise FileChanged
            for material in {run.material for run in runs if named_only}:
                if name := changed_on_disk(material):
                    raise TextChanged(name)
            if request.run_set:
                comparison_file.save_comparison(path, runs, request.include_text)
            else:
                save_model(path, runs[0], request.include_text, bookmark)
            return SavedFile(path, stamp_of(path))

        label = tr("Saving {name}", name=path.name)
        self._worker.start(
            write, partial(self._saved, request, runs), label, partial(self._ask, request, path)
        )

    def _saved(self, request: SaveRequest, runs: list[Run], file: SavedFile) -> None:
        context = self._context
        name = file.path.name
        for other in context.documents.all:
            home = other.saving.home
            if other not in request.documents and home and paths.same(home.path, file.path):
                other.lose_home()
        (request.run_set or request.documents[0].saving).file = file
        for document, run in zip(request.documents, runs, strict=True):
            # A compared model that has a file of its own is saved only when that file is.
            if not (request.run_set and document.saving.file):
                document.saving.comparison_file = file if request.run_set else None
                document.mark_saved(run, request.include_text)
        context.documents.changed.emit()
        context.preferences.add_recent(file.path)
        context.session.notice.emit(
            tr("Saved {name} at iteration {k}.", name=name, k=f"{max(run.iteration for run in runs):,}")
        )
        if request.then:
            dialogs.attempt(self._window, request.then)
        self._run_waiting()

    def _ask(self, request: SaveRequest, path: Path, error: UserError) -> None:
        def without_text() -> None:
            for document in request.documents:
                document.saving.text_waived = True
            self._queue(request, path)

        answers: dict[str, Then]
        if isinstance(error, FileChanged):
            other = paths.beside(path)
            question = tr(
                "{name} has been changed by another window or program since it was opened here. "
                "Keep both saves yours as {other}.",
                name=path.name,
                other=other.name,
            )
            answers = {
                tr("Keep both"): partial(self._queue, request, other),
                tr("Replace it"): partial(self._queue, replace(request, replaces=True), path),
            }
        elif isinstance(error, TextChanged):
            question = tr(
                "{name} has been changed or moved since it was read, so the saved model could not find its "
                "text again. Include the text as it was read?",
                name=error,
            )
            answers = {
                tr("Include the text"): partial(self._queue, replace(request, include_text=True), path),
                tr("Save without it"): without_text,
            }
        else:
            question = str(error)
            answers = {tr("Save as…"): partial(self._choose_file, request)}
        dialogs.ask(self._window, question, answers)
