"""The banner that shows while the window holds a run that is not the user's own."""

from lstmgui.i18n import tr
from lstmgui.ui.files.guard import Guard
from lstmgui.ui.state.context import Context
from lstmgui.ui.widgets.controls import button, holding, label, row
from lstmgui.ui.widgets.panel import Panel


class BorrowedBanner(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context.session.changed)
        self._context = context
        self._title = label(size=12, muted=True)
        self._title.setMinimumWidth(1)
        back = button("borrowed.back", tr("Back to my run"), self._go_back)
        keep = button(
            "borrowed.keep", tr("Keep this one"), self._keep, tr("Make this your run, in place of your own.")
        )
        for each in (back, keep):
            each.setStyleSheet("padding: 2px 8px")
        self._banner = holding(row(self._title, back, keep))
        self.setLayout(row(self._banner))

    def refresh(self) -> None:
        self._banner.setVisible(self._context.session.set_aside is not None)
        self._title.setText(tr(self._context.session.borrowed_title))

    def _keep(self) -> None:
        self._context.shared(Guard).protect_own(self._context.session.keep_borrowed)

    def _go_back(self) -> None:
        self._context.shared(Guard).protect_borrowed(self._context.session.give_back)
