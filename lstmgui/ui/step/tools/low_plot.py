from PySide6.QtGui import QResizeEvent

from lstmgui.ui.theme import px
from lstmgui.ui.widgets.plot import Plot

ROOM_FOR_TITLE = 115


class LowPlot(Plot):
    """A plot along the tokens. Where it is low, the tokens name their axis and the data gets that line."""

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if event:  # pyqtgraph also calls this by itself, before there are axes
            self.x_axis.hide_title(self.height() < px(ROOM_FOR_TITLE))
        super().resizeEvent(event)
