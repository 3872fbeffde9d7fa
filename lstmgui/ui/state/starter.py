"""The trained model that the window shows when nothing else is open."""

from lstmgui.i18n import language
from lstmgui.storage.starters import load_starter
from lstmgui.ui.state.document import Document


def starter_document() -> Document:
    starter = load_starter(language())
    document = Document.of(starter.run)
    document.bookmark, document.starter = starter.bookmark, (language(), starter.run)
    return document


def is_untouched_foreign_starter(document: Document) -> bool:
    if document.starter is None or document.file:
        return False
    its_language, as_opened = document.starter
    return its_language != language() and document.run is document.latest is as_opened
