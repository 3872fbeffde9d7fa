"""All that a workspace is given."""

from dataclasses import replace
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from lstmgui.equations.definition import Definition
from lstmgui.i18n import mark
from lstmgui.storage.bookmark import NO_BOOKMARK, Bookmark
from lstmgui.ui.state.comparison import Comparison
from lstmgui.ui.state.document import Document, LastView
from lstmgui.ui.state.document_list import DocumentList
from lstmgui.ui.state.preferences import Preferences
from lstmgui.ui.state.session import Session
from lstmgui.ui.state.starter import is_untouched_foreign_starter, starter_document
from lstmgui.ui.state.stepper import Stepper
from lstmgui.ui.state.trainer import Trainer
from lstmgui.ui.state.work import Work

Shared = TypeVar("Shared", bound=QObject)
WORKSPACES = {
    "data": mark("Data"),
    "step": mark("Step"),
    "train": mark("Train"),
    "generate": mark("Generate"),
    "neurons": mark("Neurons"),
    "compare": mark("Compare"),
    "cell": mark("Cell"),
}


class Context(QObject):
    workspace_changed = Signal()
    requested = Signal(str)  # a widget asks the window to trigger the action of this name (ui/actions.py)
    closing = Signal()  # stop any process or timer of your own

    def __init__(self, first: Document, preferences: Preferences, window: QWidget) -> None:
        super().__init__(window)
        self.window = window  # the parent for dialogs
        self.preferences = preferences
        self.work = Work(self)
        self.trainer = Trainer(self)
        self.documents = DocumentList(first, self)
        self.session = Session(self.documents, self.trainer, self.work)
        self.stepper = Stepper(self.session, self.work, preferences, self)
        self.comparison = Comparison(self.documents, self.trainer, self.work)
        self.workspace = "step"
        self._closed = False
        self.documents.leaving.connect(self._remember_place)
        self.documents.switched.connect(self._return_to_place)
        self.documents.tried_again.connect(self._carry_input_over)
        self._return_to_place()

    @property
    def comparing(self) -> Comparison | None:
        """The comparison, if the Train key would now train it and not a single model."""
        progress = self.session.progress
        alone = progress and not progress.together
        return self.comparison if self.workspace == "compare" and not alone else None

    def show(self, workspace: str) -> None:
        if workspace in WORKSPACES and workspace != self.workspace:
            self.workspace = workspace
            self.workspace_changed.emit()

    @property
    def written_cells(self) -> list[Definition]:
        """Those of the open models, and those in the editor that are ready for use."""
        drafts = (each.draft for each in self.documents.all if each.draft)
        used = (each.run.settings.cell for each in self.documents.all)
        return [
            *(cell for cell in used if isinstance(cell, Definition)),
            *(draft.definition for draft in drafts if draft.usable),
        ]

    def bookmark_of(self, document: Document) -> Bookmark:
        if document is self.documents.current:
            return self.stepper.bookmark(self.workspace)
        return document.last_view.bookmark or NO_BOOKMARK

    def _remember_place(self) -> None:
        document = self.documents.current
        document.last_view = LastView(self.bookmark_of(document), self.stepper.changes)

    def _return_to_place(self) -> None:
        document = self.documents.current
        if document.last_view.bookmark:
            self.stepper.restore(document.last_view.bookmark)
            self.show(document.last_view.bookmark.workspace)
        if document.last_view.what_if:
            self.stepper.what_if(document.last_view.what_if)

    def _carry_input_over(self, old: Document, new: Document) -> None:
        """The cursor goes to the loss, which every model has, so that the whole input has been read."""
        place = self.bookmark_of(old)
        if place.input and new.run.material.kind is old.run.material.kind:
            new.last_view.bookmark = replace(place, workspace=self.workspace, operation="L", t=None)

    def follow_language(self) -> None:
        """Replace an untouched starter model with the one for the current language."""
        documents = self.documents
        for old in list(documents.all):
            place = self.bookmark_of(old)
            on_show = old is documents.current
            what_if = self.stepper.changes if on_show else old.last_view.what_if
            in_use = self.comparison.holds(old) or what_if
            if is_untouched_foreign_starter(old, place) and not in_use:
                new = starter_document()
                opening = new.last_view.bookmark or NO_BOOKMARK
                new.last_view.bookmark = replace(opening, workspace=place.workspace)
                if on_show:
                    documents.show(new)
                else:
                    documents.add([new])
                documents.release([old])

    def shared(self, kind: type[Shared]) -> Shared:
        """The one object of its kind, made on first use, for state that must outlive the widgets."""
        found = self.findChild(kind)
        return found if found is not None else kind(self)

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        self.closing.emit()
        self.stepper.play(False)
        self.trainer.close()
        self.work.close()
