"""The open documents, of which the window shows one."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QObject, Signal

from lstmgui.i18n import tr
from lstmgui.training.run import Run
from lstmgui.ui.state.document import Document
from lstmgui.ui.state.starter import starter_document


class DocumentList(QObject):
    changed = Signal()  # the list, or anything about a document in it
    leaving = Signal()  # `current` is about to change
    switched = Signal()
    released = Signal(list)  # no lesson or comparison needs these documents any more
    removed = Signal(list)
    tried_again = Signal(object, object)  # a document, and the one that is about to take over from it

    def __init__(self, first: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.all = [first]
        self.current = first
        self._shown = [first]  # the most recent last

    @property
    def own(self) -> Document | None:
        """The one that the user last worked on, as against a lesson's, a compared run or an example."""
        return next((each for each in reversed(self.all + self._shown) if each.owner == "user"), None)

    def name_of(self, document: Document) -> str:
        """A name that no other open document has."""
        name = _name(document)
        namesakes = [each for each in self.all if _name(each) == name]
        return f"{name} ({namesakes.index(document) + 1})" if document in namesakes[1:] else name

    def add(self, documents: Iterable[Document]) -> None:
        self.all += [each for each in documents if each not in self.all]
        self.changed.emit()

    def next_try(self, old: Document, run: Run) -> Document:
        """As `Document.next_try`, and lets the window carry over what it holds for the old one."""
        new = old.next_try(run)
        self.tried_again.emit(old, new)
        return new

    def open(self, document: Document) -> None:
        """Show a new document. It takes over from the user's last one, unless it is only a visitor."""
        previous = self.own if document.owner == "user" else None
        self.show(document)
        if previous:
            self.release([previous])

    def show(self, document: Document) -> None:
        left = self.current
        if document is left:
            return
        self.leaving.emit()
        self.current = document
        self._shown = [*(each for each in self._shown if each is not document), document]
        self.all += [document] if document not in self.all else []
        self.switched.emit()
        self.changed.emit()
        if left.owner == "example":
            self.release([left])

    def show_own(self) -> None:
        self.show(self.own or starter_document())

    def show_next(self) -> None:
        self.show(self.all[(self.all.index(self.current) + 1) % len(self.all)])

    def release(self, documents: Sequence[Document]) -> None:
        for document in documents:
            document.owner = "user"
            document.stops.pause_at = None
        self.released.emit(list(documents))
        self.changed.emit()

    def remove(self, documents: Sequence[Document], with_window: bool) -> None:
        """For `Closer` alone. The list is left empty only as the window closes."""
        self.all = [each for each in self.all if each not in documents]
        self._shown = [each for each in self._shown if each not in documents]
        if self.current in documents and not with_window:
            lessons = [each for each in self._shown if each.owner == self.current.owner == "lesson"]
            if lessons:
                self.show(lessons[-1])
            else:
                self.show_own()
        self.removed.emit(list(documents))
        self.changed.emit()


def _name(document: Document) -> str:
    return document.path.name if document.path else tr(document.title_text) or document.run.material.text.name
