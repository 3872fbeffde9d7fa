"""In place of a workspace that has nothing to show for this kind of network."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from lstmgui.i18n import tr
from lstmgui.ui.state.context import Context
from lstmgui.ui.widgets.controls import card, column, label


class Workspace(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        note = label(
            tr("This workspace is for a model of running text. Try Step or Train."), muted=True, wrap=True
        )
        note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(card(column(note, margin=40))))
