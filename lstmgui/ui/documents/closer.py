"""Closing documents: the only code that drops one, and the only place that asks about unsaved work."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QObject

from lstmgui.i18n import tr
from lstmgui.progress import Report
from lstmgui.storage.finding import changed_on_disk
from lstmgui.storage.stamp import stamp_of
from lstmgui.ui.documents.cell_files import save_cell
from lstmgui.ui.documents.saver import Saver, Then
from lstmgui.ui.state.comparison import RunSet
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.document import Document
from lstmgui.ui.state.work import Worker
from lstmgui.ui.widgets import dialogs


@dataclass
class _Closing:
    documents: Sequence[Document] | None  # None is all, with the window
    then: Then | None
    may_stay: bool
    discarded: set[Document] = field(default_factory=set)


class Closer(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._documents = context.documents
        self._saver = context.shared(Saver)
        self._asking = False
        self._documents.released.connect(self._tidy)

    def close(
        self, documents: Sequence[Document] | None, then: Then | None = None, may_stay: bool = False
    ) -> None:
        """Close these, or with None every one, once all their work is saved or has been discarded by name.

        With `may_stay`, `then` does not need them gone, and the first answer keeps them open.
        """
        closing = _Closing(documents, then, may_stay)
        self._when_still(closing, partial(self._look_at_files, closing))

    def close_cell(self, document: Document, then: Then) -> None:
        """Let go of the cell in the editor, once it is saved or has been discarded."""
        if not document.unsaved_cell:
            then()
            return
        answers: dict[str, Then] = {
            tr("Save"): partial(save_cell, self._context, document, then=then),
            tr("Discard"): then,
        }
        dialogs.ask(self._context.window, _about_cell(document), answers)

    def _tidy(self, released: list[Document]) -> None:
        def close_disposable() -> None:
            unused = [each for each in released if each.owner == "user" and each.disposable]
            self.close([each for each in unused if not self._context.comparison.holds(each)])

        self._context.trainer.pause([each for each in released if each.disposable], close_disposable)

    def _open_ones(self, closing: _Closing) -> list[Document]:
        return [
            each for each in self._documents.all if closing.documents is None or each in closing.documents
        ]

    def _when_still(self, closing: _Closing, then: Then) -> None:
        documents = self._open_ones(closing)
        saving = self._saver.busy and not all(each.disposable for each in documents)
        self._context.trainer.pause(documents, partial(self._saver.when_idle, then) if saving else then)

    def _look_at_files(self, closing: _Closing) -> None:
        """What was saved may be only in this window again, if its file or its text's has changed since."""
        saved = []
        for document in self._open_ones(closing):
            saving = document.saving
            if saving.home:
                needs_text_file = not (saving.include_text or saving.text_waived)
                material = document.latest.material if needs_text_file else None
                saved.append((document, saving.home, material))

        def look(report: Report) -> list[tuple[bool, bool]]:
            return [
                (stamp_of(file.path) != file.stamp, bool(material and changed_on_disk(material)))
                for _, file, material in saved
            ]

        def seen(changes: list[tuple[bool, bool]]) -> None:
            worker.deleteLater()
            for (document, *_), (file_changed, text_changed) in zip(saved, changes, strict=True):
                document.saving.iteration = None if file_changed else document.saving.iteration
                document.saving.text_saved &= not text_changed
            self._documents.changed.emit()
            self._go_on(closing)

        if saved:
            worker = Worker(self._context.work, self)
            worker.start(look, seen)
        else:
            self._go_on(closing)

    def _go_on(self, closing: _Closing) -> None:
        self._when_still(closing, partial(self._ask_or_drop, closing))

    def _ask_or_drop(self, closing: _Closing) -> None:
        documents = self._open_ones(closing)
        if unsaved := [each for each in documents if each.unsaved and each not in closing.discarded]:
            if not self._asking:
                self._ask(closing, unsaved)
            return
        if documents:
            self._documents.remove(documents, with_window=closing.documents is None)
        if closing.then:
            closing.then()

    def _ask(self, closing: _Closing, unsaved: list[Document]) -> None:
        run_set = self._saved_together(closing, unsaved[0])
        run_set = run_set if unsaved[0].unsaved_model else None
        subject = [each for each in unsaved if run_set and each in run_set.documents and not each.saving.file]
        subject = subject or unsaved[:1]

        def discard(documents: list[Document]) -> None:
            closing.discarded.update(documents)
            self._go_on(closing)

        saved = run_set.documents if run_set else subject
        answers: dict[str, Then] = {}
        if closing.may_stay and closing.then:
            answers[tr("Keep open")] = closing.then
        answers[tr("Save")] = partial(self._saver.save_whole, saved, run_set, partial(self._go_on, closing))
        answers[tr("Discard")] = partial(discard, subject)
        paragraphs = self._about_comparison(subject) if run_set else self._about(subject[0])
        cells = [each.edited_cell.definition.title for each in subject if each.unsaved_cell]
        if not (run_set or subject[0].unsaved_model):
            paragraphs = [_about_cell(subject[0])]
            answers[tr("Save")] = partial(
                save_cell, self._context, subject[0], then=partial(self._go_on, closing)
            )
        elif cells:
            paragraphs.append(tr("Its edited cell, “{title}”, is not saved either.", title="; ".join(cells)))
        if others := [each for each in unsaved if each not in subject]:
            paragraphs.append(tr("Also not saved: {names}.", names=self._names(others)))
            answers[tr("Discard all")] = partial(discard, unsaved)
        self._asking = True
        dialogs.ask(self._context.window, "\n\n".join(paragraphs), answers, closed=self._stop_asking)

    def _stop_asking(self) -> None:
        self._asking = False

    def _saved_together(self, closing: _Closing, document: Document) -> RunSet | None:
        """The comparison that `document` goes with, if that is closing too."""
        for run_set in self._context.comparison.run_sets.values():
            going = set(run_set.documents) & set(self._open_ones(closing))
            if document in going and len(going) > 1 and not document.saving.file:
                return run_set
        return None

    def _names(self, documents: list[Document]) -> str:
        return "; ".join(map(self._documents.name_of, documents))

    def _about_comparison(self, documents: list[Document]) -> list[str]:
        k = f"{max(each.latest.iteration for each in documents):,}"
        question = tr(
            "The runs in Compare ({names}) have reached iteration {k}, and are not saved.",
            names=self._names(documents),
            k=k,
        )
        return [question]

    def _about(self, document: Document) -> list[str]:
        name = self._documents.name_of(document)
        k = f"{document.latest.iteration:,}"
        if document.unsaved_training:
            said = [
                tr("“{name}” has reached iteration {k}, which is not saved. Save it first?", name=name, k=k)
            ]
        elif not document.saving.text_saved:
            said = [tr("The text of “{name}” is in no file. Save it with its model first?", name=name)]
        else:
            said = [tr("You have changed the settings or the text of “{name}”. Save it first?", name=name)]
        if document.ahead:
            said.append(tr("You have gone back. Save keeps the latest iteration, {k}.", k=k))
        return said


def _about_cell(document: Document) -> str:
    return tr("The cell “{title}” is not saved. Save it first?", title=document.edited_cell.definition.title)
