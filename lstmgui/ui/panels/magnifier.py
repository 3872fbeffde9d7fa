"""Shows a live panel magnified. The panel is laid out as usual and painted through a scale, so that its
text and lines grow without its knowing, and Qt maps the pointer back to it."""

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QPainter, QResizeEvent, QTransform
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView, QSplitter, QStackedWidget, QWidget
from shiboken6 import isValid

from lstmgui.ui.panels.cards import panels_in
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets.controls import column

PAGE = (520, 290)  # the room, before zoom, that a magnified panel is laid out in at least
LEAST_SHARE = 0.55  # of its own width and height, which a wide or tall panel needs more than large type
HEADROOM = 12  # for the buttons on the panel's top edge
UNLIMITED = QSize(2**24 - 1, 2**24 - 1)


class _StandIn(QWidget):
    """Keeps the panel's place in the workspace."""

    def __init__(self, original: QWidget) -> None:
        super().__init__()
        self._hint = original.sizeHint()
        self.setSizePolicy(original.sizePolicy())

    def sizeHint(self) -> QSize:
        return self._hint


def _with_wrappers(panel: QWidget) -> QWidget:
    """A view that holds nothing but the panel comes along, since it goes by its own size."""
    while wrapper := _wrapper_of(panel):
        panel = wrapper
    return panel


def _wrapper_of(panel: QWidget) -> QWidget | None:
    """The panel's parent, if that holds nothing else and can be taken out of its own parent."""
    parent = panel.parentWidget()
    if not parent:
        return None
    layout = parent.layout()
    if not layout or layout.count() != 1 or layout.indexOf(panel) != 0:
        return None
    outer = parent.parentWidget()
    if not outer:
        return None
    if isinstance(outer, QSplitter) or (outer.layout() and not isinstance(outer, QStackedWidget)):
        return parent
    return None


def _swap(old: QWidget, new: QWidget) -> None:
    parent = old.parentWidget()
    if isinstance(parent, QSplitter):
        parent.replaceWidget(parent.indexOf(old), new)
    elif parent and (layout := parent.layout()):
        layout.replaceWidget(old, new)


class Magnifier(QGraphicsView):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.hide()
        self.setScene(QGraphicsScene(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setBackgroundBrush(QColor(colours().window))
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAcceptDrops(False)
        # A scene takes only a window. This one has a parent, so that the panel is still found by name:
        # not this view, which would be handed back the keys that it had handed on, without end.
        self._page = QWidget(parent, Qt.WindowType.Window)
        self._column = column()
        self._page.setLayout(self._column)
        self.scene().addWidget(self._page)
        self.panel: QWidget | None = None
        self._fitted = 0  # the width that a part of the panel asked for, at the cost of large type
        self._page.installEventFilter(self)

    def take(self, panel: QWidget) -> None:
        self.panel = panel
        self._lifted = _with_wrappers(panel)
        self._own_size = panel.size()
        self._stand_in = _StandIn(self._lifted)
        home = self._lifted.parentWidget()
        assert home
        direct = Qt.FindChildOption.FindDirectChildrenOnly
        self._alternatives = [each for each in home.findChildren(QWidget, options=direct) if each.isHidden()]
        _swap(self._lifted, self._stand_in)
        self._stand_in.show()
        self._largest = self._lifted.maximumSize()
        self._lifted.setMaximumSize(UNLIMITED)
        self._column.addWidget(self._lifted)
        self._lifted.show()
        self._fit()
        self.show()

    def shows(self, widget: QWidget) -> bool:
        return widget is self or self._page.isAncestorOf(widget)

    @property
    def wanted(self) -> bool:
        """Would the workspace still be showing the panel?"""
        if not (self.panel and isValid(self.panel) and isValid(self._stand_in)):
            return False
        return self._stand_in.isVisible() and self.panel.isVisibleTo(self._page)

    def successor(self) -> QWidget | None:
        """The panel that the workspace now shows in place of this one, as the weights follow the cell."""
        shown = [each for each in self._alternatives if isValid(each) and each.isVisible()]
        found = (panel for each in shown for panel in ([each] if each.property("card") else panels_in(each)))
        return next(found, None)

    def give_back(self) -> None:
        """The workspace may meanwhile have deleted the panel, or the place where it was."""
        lifted = self._lifted
        stand_in = self._stand_in
        self.panel = None
        self._alternatives = []
        spare = [lifted, stand_in]
        if all(map(isValid, spare)):
            hidden = lifted.isHidden()
            spare = [stand_in]
            self._column.removeWidget(lifted)
            lifted.setMaximumSize(self._largest)
            _swap(stand_in, lifted)
            lifted.setVisible(not hidden)
        for each in filter(isValid, spare):
            each.hide()
            each.deleteLater()
        self.hide()

    def _wanted_width(self) -> int:
        return max(
            (each.property("wanted_width") or 0 for each in self._page.findChildren(QWidget)), default=0
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and self.panel and self._wanted_width() != self._fitted:
            self._fit()
        return super().eventFilter(watched, event)

    def _fit(self) -> None:
        self._fitted = self._wanted_width()
        own = (self._own_size * LEAST_SHARE).expandedTo(QSize(self._fitted, 0))
        needed = QSize(*map(px, PAGE)).expandedTo(own).expandedTo(self._page.minimumSizeHint())
        width, height = self.width(), self.height() - px(HEADROOM)
        scale = max(1.0, min(width / needed.width(), height / needed.height()))
        self._page.setFixedSize(int(width / scale), int(height / scale))
        self.setSceneRect(QRectF(self._page.rect()).adjusted(0, -px(HEADROOM) / scale, 0, 0))
        self.setTransform(QTransform.fromScale(scale, scale))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.panel:
            self._fit()
        super().resizeEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        event.ignore()  # for the area around it
