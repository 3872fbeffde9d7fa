"""Every piece of text that a widget paints, found by having it paint on a device that only takes notes.

Labels, rich text, plots and hand-painted diagrams all end in the same call to the paint engine.
"""

from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QEvent, QObject, QPoint, QRectF, Qt
from PySide6.QtGui import (
    QFont,
    QFontInfo,
    QFontMetricsF,
    QPaintDevice,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPainterPathStroker,
    QPolygonF,
    QTransform,
)
from PySide6.QtWidgets import QApplication, QWidget

from lstmgui.ui.panels.magnifier import Magnifier


@dataclass(eq=False)
class Text:
    """Areas are in the coordinates of the widget that was recorded."""

    widget: QWidget
    text: str
    ink: QRectF
    pixels: float  # the size of its type
    room: QRectF  # what the painter was clipped to
    baseline: int = 0  # the same for all the pieces of one line
    blur: float = 1.0  # how far smoothing spreads it
    crossed: bool = False  # by a line of the diagram that it is in

    @property
    def core(self):
        slack = min(self.blur, self.ink.width() / 3, self.ink.height() / 3)
        return self.ink.adjusted(slack, slack, -slack, -slack)


@cache
def _measure(description, text):
    font = QFont()
    font.fromString(description)
    metrics = QFontMetricsF(font)
    indent = metrics.horizontalAdvance(text[: len(text) - len(text.lstrip())])
    return metrics.tightBoundingRect(text.strip()).translated(indent, 0), QFontInfo(font).pixelSize()


@cache
def _is_diagram(kind):
    painter = next(each for each in kind.__mro__ if "paintEvent" in vars(each))
    return painter.__module__.startswith(("lstmgui", "tests"))


class _Engine(QPaintEngine):
    def __init__(self):
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.texts, self.widget = [], None
        self._own, self._marks, self._diagram = [], [], False

    def enter(self, widget):
        self.widget, self._own, self._marks, self._diagram = widget, [], [], _is_diagram(type(widget))

    def begin(self, device):
        return True

    def end(self):
        return True

    def type(self):
        return QPaintEngine.Type.User

    def _ignore(self, *arguments):
        pass

    updateState = drawPixmap = drawImage = drawTiledPixmap = drawPoints = drawPointsF = _ignore

    def drawTextItem(self, origin, item):
        painter = self.painter()
        text = item.text().replace("\u2060", "").replace("\ufffc", "")
        if not text.strip() or not painter.pen().color().alpha():
            return
        ink, size = _measure(item.font().toString(), text)
        if ink.right() > item.width():  # rich text is set a little tighter than it measures
            ink = ink.adjusted(0, 0, item.width() - ink.right(), 0)
        to_device, room = painter.deviceTransform(), QRectF(self.systemClip().boundingRect())
        if painter.hasClipping():
            room &= to_device.mapRect(painter.clipBoundingRect())
        ink, scale = to_device.mapRect(ink.translated(origin)), abs(to_device.determinant()) ** 0.5
        found = Text(self.widget, text, ink, size * scale, room, round(to_device.map(origin).y()))
        core = found.core
        for mark, is_line in self._marks:
            if is_line:
                found.crossed = found.crossed or mark.intersects(core)
            elif found.crossed and mark.contains(core):  # it has a plate of its own
                found.crossed = False
        self.texts.append(found)
        self._own.append(found)

    def drawPath(self, path):
        if not self._diagram:
            return
        painter = self.painter()
        path, pen, brush = painter.deviceTransform().map(path), painter.pen(), painter.brush()
        if brush.style() == Qt.BrushStyle.SolidPattern and brush.color().alphaF() * painter.opacity() > 0.8:
            self._marks.append((path.boundingRect(), False))
        if pen.style() != Qt.PenStyle.NoPen and pen.color().alpha():
            stroker = QPainterPathStroker()
            stroker.setWidth(
                max(1, pen.widthF() * (1 if pen.isCosmetic() else painter.deviceTransform().m11()))
            )
            stroker.setCapStyle(Qt.PenCapStyle.FlatCap)
            line = stroker.createStroke(path)
            self._marks.append((line, True))
            for text in self._own:
                text.crossed = text.crossed or line.intersects(text.core)

    def drawPolygon(self, points, mode=None):
        if self._diagram:
            path = QPainterPath()
            path.addPolygon(
                QPolygonF([point.toPointF() if isinstance(point, QPoint) else point for point in points])
            )
            self.drawPath(path)

    drawPolygonF = drawPolygon


class _Device(QPaintDevice):
    def __init__(self, widget):
        super().__init__()
        self.engine = _Engine()
        metric = QPaintDevice.PaintDeviceMetric
        self._metrics = {
            metric.PdmWidth: widget.width(),
            metric.PdmHeight: widget.height(),
            metric.PdmDepth: 32,
            metric.PdmDevicePixelRatioScaled: round(QPaintDevice.devicePixelRatioFScale()),
            **dict.fromkeys((metric.PdmDpiX, metric.PdmPhysicalDpiX), widget.logicalDpiX()),
            **dict.fromkeys((metric.PdmDpiY, metric.PdmPhysicalDpiY), widget.logicalDpiY()),
        }

    def paintEngine(self):
        return self.engine

    def metric(self, which):
        return self._metrics.get(which, 1)


class _Watcher(QObject):
    def __init__(self, engine):
        super().__init__()
        self._engine = engine

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self._engine.enter(watched)
        return False


def painted_text(widget):
    """What can be seen of it: an enlarged panel hides the workspace under it."""
    texts = _recorded(widget)
    for view in widget.findChildren(Magnifier):
        if view.isVisible():
            page, scale = view.panel.window(), view.transform().m11()
            siblings = [each for each in view.parentWidget().children() if isinstance(each, QWidget)]
            under = [
                each
                for each in siblings[: siblings.index(view)]
                if each.geometry().intersects(view.geometry())
            ]
            hidden = {each for top in (page, view, *under) for each in (top, *top.findChildren(QWidget))}
            texts = [text for text in texts if text.widget not in hidden]
            placed = view.viewportTransform() * QTransform.fromTranslate(
                *view.mapTo(widget, QPoint()).toTuple()
            )
            for text in _recorded(page):
                text.ink, text.room = placed.mapRect(text.ink), placed.mapRect(text.room)
                text.pixels, text.blur = text.pixels * scale, scale
                texts.append(text)
    return texts


def _recorded(widget):
    device = _Device(widget)
    watcher = _Watcher(device.engine)
    QApplication.instance().installEventFilter(watcher)
    try:
        with QPainter(device) as painter:
            widget.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
    finally:
        QApplication.instance().removeEventFilter(watcher)
    return device.engine.texts
