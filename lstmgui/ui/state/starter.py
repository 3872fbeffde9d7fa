"""The trained model that the window shows when nothing else is open."""

from lstmgui.locations import resource
from lstmgui.storage.model_file import load_model
from lstmgui.ui.state.document import Document


def starter_document() -> Document:
    starter = load_model(resource("starter.lstm"))
    document = Document.of(starter.run)
    document.bookmark = starter.bookmark
    return document
