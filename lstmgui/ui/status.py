"""The status bar: notices, and the progress of background work."""

from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from lstmgui.i18n import tr
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import font, px
from lstmgui.ui.widgets.controls import button, holding, label, named, row

NOTICE_MILLISECONDS = 15_000


class StatusBar(QStatusBar):
    def __init__(self, context: Context) -> None:
        super().__init__(sizeGripEnabled=False)
        self.setFont(font(12))
        self._work = context.work
        self._label = label(size=12, muted=True)
        self._bar = named(QProgressBar(maximum=1000, textVisible=False), "status.progress", tr("Progress"))
        self._bar.setFixedWidth(px(160))
        cancel = button("status.cancel", tr("Cancel"), self._work.cancel_shown, look="quiet")
        cancel.setStyleSheet("padding: 0 6px")
        self._progress = holding(row(self._label, self._bar, cancel))
        policy = QSizePolicy()
        policy.setVerticalPolicy(QSizePolicy.Policy.Ignored)  # so the window's layout never jumps
        self._progress.setSizePolicy(policy)
        self.addPermanentWidget(self._progress)
        self._progress.hide()
        self._work.changed.connect(self._show_work)
        context.session.notice.connect(self._show_notice)
        context.session.replaced.connect(self.clearMessage)

    def _show_notice(self, text: str) -> None:
        self.showMessage(text, NOTICE_MILLISECONDS)

    def _show_work(self) -> None:
        call = self._work.shown
        self._progress.setVisible(call is not None)
        if call:
            self._label.setText(call.label)
            self._bar.setValue(round(call.share * 1000))
