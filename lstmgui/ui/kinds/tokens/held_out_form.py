"""The preview's choice of what to hold out: a share of the data, or a second file."""

from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from lstmgui.i18n import tr
from lstmgui.readers.source import Source
from lstmgui.ui.theme import px
from lstmgui.ui.widgets import dialogs
from lstmgui.ui.widgets.controls import Choice, Decimal, button, label, row


class HeldOutForm(QObject):
    """Its owner lays out `field` with `details` under it, and then calls `show_second`."""

    share_changed = Signal()
    second_chosen = Signal(object)  # a path, or None for a share of the data

    def __init__(self, parent: QWidget, share: float, share_title: str, tip: str) -> None:
        super().__init__(parent)
        self._parent = parent
        self._second: Source | Path | None = None
        ways = {"share": share_title, "file": tr("A second file")}
        self.field = Choice("preview.held_out", tr("Held-out"), ways, tip)
        self.field.activated.connect(self._switch)
        self._share = Decimal("preview.share", tr("Held-out share in per cent"), 0, 90, 1, tip, tr("none"))
        self._show_share(share)
        self._share.valueChanged.connect(self.share_changed)
        self._per_cent = label("%")
        self._file = button("preview.second_file", tr("Choose…"), self._choose_second)
        self._file.setAutoDefault(False)
        self.details = row((self._share, 1), self._per_cent, self._file)

    @property
    def share(self) -> float:
        return round(self._share.value() / 100, 10)

    def _show_share(self, share: float) -> None:
        self._share.show_value(round(100 * share, 8))

    def hold_to(self, share: float | None) -> None:
        """Lock the share. With None, it is free again."""
        self._share.setEnabled(share is None)
        if share is not None:
            self._show_share(share)

    def show_second(self, second: Source | Path | None) -> None:
        self._second = second
        self.field.show_value("file" if second else "share")
        self._file.setVisible(bool(second))
        self._share.setVisible(not second)
        self._per_cent.setVisible(not second)
        if second:
            show_name(self._file, second.name)

    def _switch(self) -> None:
        if self.field.value() == "file":
            self._choose_second()
            self.show_second(self._second)  # until one is chosen
        else:
            self.second_chosen.emit(None)

    def _choose_second(self) -> None:
        title = tr("Choose the held-out text")
        dialogs.choose_file(self._parent, title, dialogs.text_filters(), self.second_chosen.emit)


def show_name(on: QPushButton, name: str) -> None:
    elided = on.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, px(170))
    on.setText(elided.replace("&", "&&"))
