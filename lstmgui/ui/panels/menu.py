"""The ways to take a panel out of the app."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QMenu, QWidget

from lstmgui.i18n import tr
from lstmgui.ui.panels import numbers, pictures
from lstmgui.ui.panels.cards import find_panel, name_of
from lstmgui.ui.panels.recorder import Recorder
from lstmgui.ui.state.context import Context
from lstmgui.ui.widgets.dialogs import attempt, choose_file


def add_exports(menu: QMenu, panel: QWidget, context: Context) -> None:
    window = context.window
    name = name_of(panel)

    def with_panel(action: Callable[..., object], *arguments: object) -> None:
        """The widgets may have been built anew while a menu or a file chooser was open."""
        if found := find_panel(window, name):
            attempt(window, lambda: action(found, *arguments))
        else:
            context.session.notice.emit(tr("That panel is no longer on show."))

    def ask(suffix: str, write: Callable[[QWidget, Path], object]) -> None:
        suggestion = Path(name.replace(".", "-") + suffix)
        filters = [f"{suffix[1:].upper()} (*{suffix})"]
        choose_file(window, tr("Save picture"), filters, partial(with_panel, write), suggestion)

    def copy_picture(panel: QWidget) -> None:
        QApplication.clipboard().setImage(pictures.picture_of(panel))
        context.session.notice.emit(tr("The picture is on the clipboard."))

    def copy_numbers(panel: QWidget) -> None:
        QApplication.clipboard().setText(numbers.table_of(panel))
        context.session.notice.emit(tr("The table is on the clipboard. Paste it into a spreadsheet."))

    menu.addAction(tr("Copy as a picture"), lambda: with_panel(copy_picture))
    copying = menu.addAction(tr("Copy as a table"), lambda: with_panel(copy_numbers))
    copying.setEnabled(bool(numbers.sources(panel)))
    menu.addAction(tr("Save as PNG…"), lambda: ask(".png", pictures.save_picture))
    menu.addAction(tr("Save as SVG…"), lambda: ask(".svg", pictures.save_picture))
    if context.workspace == "step":
        menu.addSeparator()
        record = context.shared(Recorder).record
        forward = partial(record, stage="forward")
        backward = partial(record, stage="backward")
        menu.addAction(tr("Record the forward pass as a GIF…"), lambda: ask(".gif", forward))
        menu.addAction(tr("Record the backward pass as a GIF…"), lambda: ask(".gif", backward))
