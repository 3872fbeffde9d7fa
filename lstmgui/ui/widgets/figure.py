"""The card around every plot and diagram: a title, a legend, and a message while it is empty."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLayout, QSizePolicy, QWidget

from lstmgui.ui.theme import px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column, label, row


class Figure(QFrame):
    def __init__(self, name: str, title: str, body: QWidget, *extras: QWidget, tip: str = "") -> None:
        """`title` is rich text; `extras` go at the right of the heading."""
        super().__init__()
        self.setProperty("card", True)
        self.numbers: Callable[[], list[list[object]]] | None = None  # to copy, where the body lacks them
        self.setObjectName(name)
        self.body = body
        self.title = label(size=12, bold=True, rich=True)
        self.set_title(title, tip)
        self.legend = label(size=11, muted=True, rich=True, wrap=True)
        self.legend.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._message = label(muted=True, wrap=True)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._message.hide()
        heading = self._heading = row(self.title, (self.legend, 1), *extras, spacing=8)
        heading.setContentsMargins(px(3), 0, px(3), 0)
        self._column = column(heading, (body, 1), (self._message, 1), spacing=1, margin=5)
        self.setLayout(self._column)

    def set_title(self, title: str, tip: str = "") -> None:
        self.title.setText(title)
        self.title.setToolTip(rich.tooltip(tip) if tip else "")
        for part in (self, self.body):
            part.setAccessibleName(rich.plain(title))

    def set_changing_title(self, title: str) -> None:
        """For one that changes at every step. It is plain text, which is quicker to set.

        A fixed size spares laying the window out again.
        """
        self.title.setTextFormat(Qt.TextFormat.PlainText)
        self.title.setText(title)
        needed = self.title.sizeHint()
        slack = px(8)
        if (
            not 0 <= self.title.maximumWidth() - needed.width() <= 2 * slack
            or self.title.height() < needed.height()
        ):
            self.title.setFixedSize(needed.width() + slack, needed.height())

    def add_to_heading(self, extra: QWidget) -> None:
        self._heading.addWidget(extra)

    def add_footer(self, footer: QLayout) -> None:
        self._column.addLayout(footer)

    def put_legend_below(self) -> None:
        """For a narrow figure with a long legend."""
        self.legend.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._column.addWidget(self.legend)

    def hide_heading(self) -> None:
        """For a figure that labels itself."""
        self.title.hide()
        self.legend.hide()

    def set_legend(self, *keys: str) -> None:
        text = "&nbsp; ".join(keys)
        if keys:
            text += "&nbsp;"  # room for a last letter that overhangs
        self.legend.setText(text)

    def set_message(self, text: str) -> None:
        """Say what to do in place of an empty figure; with no text, show the figure."""
        self._message.setText(text)
        self._message.setVisible(bool(text))
        self.body.setVisible(not text)
