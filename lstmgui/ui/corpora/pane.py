"""A kind's part of the preview: a form for its options, and a picture of what they read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.progress import Report
from lstmgui.readers.reading import Reading
from lstmgui.readers.source import Source
from lstmgui.training.run import Run
from lstmgui.ui.theme import px
from lstmgui.ui.widgets.controls import label

FIELD_WIDTH = 230


@dataclass(frozen=True)
class PaneStart:
    source: Source
    reading: Any  # of the pane's own kind
    choice: str  # in Read as; "auto" leaves the details to the file
    share: float | None  # to hold out; None is the pane's own choice
    second: Source | Path | None  # a file to hold out instead
    wanted: Settings


class PreviewPane(QObject):
    changed = Signal()  # an option has

    form: QWidget
    view: QWidget
    second: Source | Path | None = None
    rereading_keeps_settings = False  # the open data, read in another way, keeps its model's settings

    def __init__(self, dialog: QWidget, start: PaneStart) -> None:
        super().__init__(dialog)
        self.source = start.source

    @property
    def reading(self) -> Reading:
        raise NotImplementedError

    @property
    def share(self) -> float:
        raise NotImplementedError

    def asked(self) -> object:
        """All that `job` depends on. While this stays equal, the file is not read again."""
        return self.reading

    def hold_to(self, run: Run | None) -> None:
        """Lock the options that a kept model decides. With None, free them again."""

    def job(self, open_now: Material, keeps: bool) -> Callable[[Report], Any]:
        """Reads the file in a worker: with `keeps`, for the model that is open now."""
        raise NotImplementedError

    def take(self, read: Any) -> Material | None:
        """From what `job` gave. None means that the view is asking a question. It may raise UserError."""
        raise NotImplementedError

    def show_material(self, material: Material, settings: Settings, keeps: bool) -> None:
        raise NotImplementedError

    def show_refusal(self, error: UserError) -> None:
        """The file could not be read."""

    def was_chosen(self) -> None:
        """The user has just picked this pane in Read as."""

    def takes_enter(self) -> bool:
        """Use the Enter key for a question, in place of closing the dialog."""
        return False


def options_grid(form: QWidget, fields: Sequence[QWidget]) -> tuple[QGridLayout, dict[QWidget, QLabel]]:
    """Lays the fields out beside their names, in line with Read as above them."""
    grid = QGridLayout(form)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(px(7))
    grid.setColumnStretch(0, 1)
    captions = {each: label(each.accessibleName(), 12, muted=True) for each in fields}
    for place, each in enumerate(fields):
        each.setFixedWidth(px(FIELD_WIDTH))
        grid.addWidget(captions[each], place, 0)
        grid.addWidget(each, place, 1)
    return grid, captions
