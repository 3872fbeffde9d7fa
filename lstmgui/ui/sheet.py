"""The frame that this folder's dialogs share: a heading, progress, a problem line and two buttons."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QDialog, QProgressBar

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import Report
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.work import Worker
from lstmgui.ui.theme import px
from lstmgui.ui.widgets.controls import Item, button, column, label, named, problem_label, row

Result = TypeVar("Result")


class Sheet(QDialog):
    def __init__(self, context: Context, name: str, title: str, ok: str, cancel: str = "") -> None:
        super().__init__(context.window)
        self.context = context
        named(self, name, title).setWindowTitle("lstmgui")
        self.heading = label(title, 16, bold=True)
        self.heading.setMinimumWidth(1)
        self.problem = named(problem_label(), f"{name}.problem", tr("Problem"))
        self.ok = button(f"{name}.ok", ok, self.confirm, look="primary")
        self.cancel = button(f"{name}.cancel", cancel or tr("Cancel"), self.reject)
        self.cancel.setAutoDefault(False)
        self._bar = named(QProgressBar(maximum=1000, textVisible=False), f"{name}.progress", tr("Progress"))
        self._bar.setFixedWidth(px(160))
        self._share = [0.0]  # written by the working thread
        self.worker = Worker(context.work, self)
        context.work.changed.connect(self._show_progress)

    def fill(self, width: int, height: int, *items: Item) -> None:
        buttons = row(self._bar, (self.problem, 1), self.cancel, self.ok, spacing=8)
        self.setLayout(column(self.heading, *items, buttons, spacing=10, margin=16))
        self._bar.hide()
        self.ok.setDefault(True)
        room = self.screen().availableSize()
        self.resize(min(px(width), room.width()), min(px(height), room.height()))

    def confirm(self) -> None:
        raise NotImplementedError

    def work(self, job: Callable[[Report], Result], done: Callable[[Result], object], label: str) -> None:
        """The dialog covers the status bar, so it shows progress and failure itself."""
        share = self._share = [0.0]

        def watched(report: Report) -> Result:
            def note(done: float) -> None:
                share[0] = done
                report(done)

            return job(note)

        self.problem.clear()
        self.worker.start(watched, done, label, self.fail)

    def fail(self, error: UserError) -> None:
        self.problem.setText(str(error))

    def _show_progress(self) -> None:
        self._bar.setVisible(self.worker.busy)
        self._bar.setValue(round(self._share[0] * 1000))

    def done(self, result: int) -> None:
        self.worker.cancel()
        super().done(result)
