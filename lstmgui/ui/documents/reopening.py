"""Remembering which files were open, and offering them at the next launch."""

from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal

from lstmgui.i18n import tr, tr_count
from lstmgui.ui.documents.opener import Opener
from lstmgui.ui.state.context import Context
from lstmgui.ui.widgets.controls import button, holding, named, row
from lstmgui.ui.widgets.panel import Panel

KEY = "open_files"


class LastSession(QObject):
    answered = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._offered = [Path(name) for name in context.preferences.get(KEY).split("\n") if name]
        self._recorded: list[Path] = []
        context.documents.changed.connect(self._record)

    @property
    def files(self) -> list[Path]:
        """Those that are not open again yet."""
        open_now = self._open_files()
        return [path for path in self._offered if path not in open_now]

    def _open_files(self) -> list[Path]:
        comparison = self._context.comparison.run_sets["compare"].file
        files = [*(each.saving.file for each in self._context.documents.all), comparison]
        return list(dict.fromkeys(file.path for file in files if file))

    def _record(self) -> None:
        """Record the open files whenever they change, so that a crash forgets none."""
        if not self._context.documents.all:
            return  # the window is closing them, and they should be offered next time
        files = self._open_files()
        if files != self._recorded:
            self._offered = self.files
            self._recorded = files
            self._context.preferences.set(KEY, "\n".join(map(str, files)))

    def reopen(self) -> None:
        files = self.files
        self.decline()
        self._context.shared(Opener).open_all(files)

    def decline(self) -> None:
        self._offered = []
        self._context.preferences.set(KEY, "\n".join(map(str, self._recorded)))
        self.answered.emit()


class ReopenOffer(Panel):
    def __init__(self, context: Context) -> None:
        self._last = last = context.shared(LastSession)
        super().__init__(last.answered, context.documents.switched)
        self._reopen = button("reopen.all", "", last.reopen, look="primary")
        decline = named(button("", "×", last.decline, look="quiet"), "reopen.decline", tr("No, thanks"))
        for each in (self._reopen, decline):
            each.setStyleSheet("padding: 2px 8px")
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._offer = holding(row(self._reopen, decline, spacing=0))
        self.setLayout(row(self._offer))

    def refresh(self) -> None:
        files = self._last.files
        text = tr_count("Reopen last time's model", "Reopen last time's {count} files", len(files))
        self._reopen.setText(text)
        named(self._reopen, "reopen.all", text, "\n".join(path.name for path in files))
        self._offer.setVisible(bool(files))
