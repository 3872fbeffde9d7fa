"""A look at a generated task before it is opened."""

from typing import Any

from PySide6.QtWidgets import QWidget

from lstmgui.i18n import tr
from lstmgui.progress import Report
from lstmgui.readers.source import Source
from lstmgui.ui.theme import font
from lstmgui.ui.widgets.controls import card, column, label, named

SAMPLE_LINES = 4


class TaskPreview(QWidget):
    @staticmethod
    def prepare(source: Source, report: Report) -> Any:
        """In a worker."""
        return source

    def show_task(self, prepared: Any) -> None:
        raise NotImplementedError


class FirstLines(TaskPreview):
    def __init__(self) -> None:
        super().__init__()
        self._sample = named(label(), "task.sample", tr("The first lines"))
        self._sample.setFont(font(13, mono=True))
        self._sample.setMinimumWidth(1)
        caption = label(tr("The first lines"), 11, muted=True)
        self.setLayout(column(card(column(caption, self._sample, None, margin=10))))

    def show_task(self, source: Source) -> None:
        lines = source.data.split(b"\n", SAMPLE_LINES)[:SAMPLE_LINES]
        self._sample.setText(b"\n".join(lines).decode())
