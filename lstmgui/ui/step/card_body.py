"""The inside of the operation's card: a heading, a text, and one of several widgets below them."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from lstmgui.ui.theme import px


class CardBody(QWidget):
    """It places them itself: with a layout, each new title would lay the whole window out again."""

    resized = Signal()

    def __init__(self, heading: QWidget, text: QWidget, others: Sequence[QWidget]) -> None:
        super().__init__()
        self._heading = heading
        self._text = text
        self._below: QWidget | None = None
        self._text_height = 0
        heading.setParent(self)
        text.setParent(self)
        for other in others:
            other.setParent(self)
            other.hide()

    def room(self) -> int:
        """The height that the heading leaves."""
        heading = max(self._heading.heightForWidth(self.width()), self._heading.minimumSizeHint().height())
        return self.height() - heading - px(2)

    def show_below(self, below: QWidget | None, text_height: int = 0) -> None:
        """With nothing below it, the text has all the room."""
        if self._below and self._below is not below:
            self._below.hide()
        self._below = below
        self._text_height = text_height
        self._place()
        if below:
            below.show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()
        self.resized.emit()

    def _place(self) -> None:
        top = self.height() - self.room()
        split = top + self._text_height if self._below else self.height()
        self._heading.setGeometry(0, 0, self.width(), top - px(2))
        self._text.setGeometry(0, top, self.width(), split - top)
        if self._below:
            self._below.setGeometry(0, split, self.width(), self.height() - split)
