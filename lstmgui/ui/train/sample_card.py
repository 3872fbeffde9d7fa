"""A kind's part of Train: what the model makes of its data, as it learns."""

from PySide6.QtWidgets import QSizePolicy, QTextBrowser, QWidget

from lstmgui.training.run import Run
from lstmgui.training.sample import Sample
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import font
from lstmgui.ui.widgets.controls import row
from lstmgui.ui.widgets.figure import Figure

TEXT_WIDTH = 11  # beside the gates' 9


class SampleCard(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()

    def width_for(self, run: Run) -> int:
        """Its share of the row. A card that is wider than a text takes the gates' place on a small screen."""
        return TEXT_WIDTH

    def show_samples(self, run: Run, seen: list[Sample]) -> None:
        """The last of them is of the run as it is now."""
        raise NotImplementedError

    def clear(self) -> None:
        """The run's sample has not come yet."""


class TextCard(SampleCard):
    """One whose sample is rich text."""

    def __init__(self, context: Context, title: str) -> None:
        super().__init__(context)
        self.text = QTextBrowser()
        self.text.setFont(font(13))
        self.text.setStyleSheet("QTextBrowser { border: none }")
        # Or the workspace would scroll before the text shrank.
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.figure = Figure("train.samples", title, self.text)
        self.row = row((self.figure, TEXT_WIDTH))
        self.setLayout(self.row)

    def clear(self) -> None:
        self.text.clear()
