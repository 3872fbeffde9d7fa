"""The trained model that the window shows when nothing else is open."""

from lstmgui.i18n import language
from lstmgui.stepping.cursor import schedule_of
from lstmgui.storage.bookmark import NO_BOOKMARK, Bookmark
from lstmgui.storage.starters import load_starter
from lstmgui.ui.state.document import Document


def starter_document() -> Document:
    starter = load_starter(language())
    document = Document.of(starter.run)
    document.last_view.bookmark = starter.bookmark
    document.origin.starter = (language(), starter)
    return document


def is_untouched_foreign_starter(document: Document, place: Bookmark) -> bool:
    """`place` is where the window now is in it."""
    if document.origin.starter is None or document.saving.file or document.draft:
        return False
    its_language, opened = document.origin.starter
    if its_language == language() or not (document.run is document.latest is opened.run):
        return False
    schedule = schedule_of(opened.run)
    opening = opened.bookmark or NO_BOOKMARK
    return place.input == opening.input and place.index_in(schedule) == opening.index_in(schedule)
