"""The offer of the tour, beside the workspace tabs until it has been answered."""

from PySide6.QtCore import Qt

from lstmgui.i18n import tr
from lstmgui.ui.state.context import Context
from lstmgui.ui.widgets.controls import button, holding, label, row
from lstmgui.ui.widgets.panel import Panel

ANSWERED = "tour_answered"


class TourOffer(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context.session.replaced)
        self._context = context
        take = button("tour.take", tr("Take the one-minute tour"), lambda: context.requested.emit("tour"))
        take.setProperty("primary", True)
        decline = button("tour.decline", tr("No, thanks"), self._decline)
        for each in (take, decline):
            each.setStyleSheet("padding: 2px 8px")
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._offer = holding(row(label(tr("New here?"), 12), take, decline))
        self.setLayout(row(self._offer))

    def refresh(self) -> None:
        context = self._context
        self._offer.setVisible(
            not context.preferences.get(ANSWERED) and context.documents.current.owner == "user"
        )

    def showEvent(self, event: object) -> None:
        self.refresh()

    def _decline(self) -> None:
        self._context.preferences.set(ANSWERED, "yes")
        self.setFocus()  # or hiding the button would hand the stepping keys to the next control
        self.refresh()
        self._context.session.notice.emit(tr("The tour and the lessons are in the Learn menu."))
