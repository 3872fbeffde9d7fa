"""A kind's part of Neurons: the data that the model reads, with one unit's values along it."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from lstmgui.i18n import mark
from lstmgui.ui.neurons.probe import Probe
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import px


class ReadingPanel(QWidget):
    another = mark("Another text")

    def __init__(self, context: Context, probe: Probe) -> None:
        super().__init__()

    def show_probe(self) -> None:
        """The probe has changed."""


def keep_steady(*panels: QWidget) -> None:
    """So that no card jumps with its contents."""
    for panel in panels:
        panel.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        panel.setMinimumSize(px(150), px(150))
