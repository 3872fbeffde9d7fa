"""A panel's numbers as a table. A widget gives its own with a method `numbers()`, which returns rows."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QTextEdit, QWidget

from lstmgui.storage.csv_file import tab_separated
from lstmgui.ui.widgets import rich

Source = Callable[[], Sequence[Sequence[object]]]


def _lines(text: str) -> list[list[str]]:
    return [[line] for line in text.splitlines() if line.strip()]


def sources(widget: QWidget) -> list[Source]:
    if numbers := getattr(widget, "numbers", None):
        return [numbers]
    if isinstance(widget, QTextEdit | QPlainTextEdit):
        return [partial(_lines, widget.toPlainText())]
    if isinstance(widget, QLabel) and widget.objectName() and widget.text():  # a named label holds a result
        is_rich = widget.textFormat() == Qt.TextFormat.RichText
        return [partial(_lines, rich.plain(widget.text()) if is_rich else widget.text())]
    children = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    return [source for child in children if child.isVisible() for source in sources(child)]


def table_of(panel: QWidget) -> str:
    """With an empty line between its parts."""
    return "\n".join(tab_separated(rows) for source in sources(panel) if (rows := source()))
