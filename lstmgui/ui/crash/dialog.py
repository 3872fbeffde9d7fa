from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit

from lstmgui.i18n import tr
from lstmgui.ui.documents.saver import Saver
from lstmgui.ui.sheet import Sheet
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import font
from lstmgui.ui.widgets.controls import label, named


class CrashDialog(Sheet):
    def __init__(self, context: Context, report: str, log: Path | None) -> None:
        super().__init__(context, "crash", tr("Something went wrong"), tr("Save as…"), tr("Carry on"))
        advice = tr(
            "This is a fault in lstmgui, not in what you did. Your run is still open, and you can save it."
        )
        details = named(QPlainTextEdit(report, readOnly=True), "crash.log", tr("Log"))
        details.setFont(font(11, mono=True))
        where = label(tr("The log is in {path}", path=log) if log else "", 11, muted=True, wrap=True)
        where.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.fill(640, 400, label(advice, wrap=True), (details, 1), where)

    def confirm(self) -> None:
        self.accept()
        self.context.shared(Saver).save(anew=True)
