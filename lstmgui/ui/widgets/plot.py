"""pyqtgraph, in the app's style. Curves, bars and maps are kept by name, and hold the numbers given."""

import math
from collections.abc import Callable
from typing import TypeVar

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QBrush, QColor, QContextMenuEvent, QHelpEvent, QMouseEvent, QPen
from PySide6.QtWidgets import QApplication, QGraphicsScene, QToolTip

from lstmgui.nn.functions import Array
from lstmgui.stepping.notation import number
from lstmgui.ui.theme import colours, font, px, veil
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.axes import Axis
from lstmgui.ui.widgets.colour_maps import Scale
from lstmgui.ui.widgets.marks import (
    Bars,
    Caption,
    Dots,
    HeatMap,
    Mark,
    MarkSheet,
    Outline,
    Polyline,
    Rule,
    ShadedBand,
)
from lstmgui.ui.widgets.table import check_copyable

SomeMark = TypeVar("SomeMark", bound=Mark)
SOLID = Qt.PenStyle.SolidLine
DASHED = Qt.PenStyle.DashLine
DOTTED = Qt.PenStyle.DotLine


def _pen(colour: str | QColor, width: float, style: Qt.PenStyle = SOLID) -> QPen:
    return QPen(QColor(colour), px(width * 10) / 10, style, j=Qt.PenJoinStyle.RoundJoin)


class Plot(pg.GraphicsView):
    """Set `describe` to say, in plain text, what is under the pointer; by default it reads the curves."""

    wanted_height = 120
    clicked = Signal(float, float)
    clicked_once = Signal(float, float)  # a moment later, unless it was the start of a double-click

    def __init__(self, x_title: str, y_title: str, log: bool = False, whole_x: bool = True) -> None:
        super().__init__(background=colours().card)
        self.x_axis = Axis("bottom", x_title)
        self.y_axis = Axis("left", y_title)
        self.x_axis.whole = whole_x
        self.y_axis.setLogMode(log)
        self.log = log
        self.view = pg.ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.view.disableAutoRange()
        self.grid = pg.GraphicsLayout()
        self.grid.setContentsMargins(0, px(6), px(10), 0)
        self.grid.setSpacing(0)
        for item, place in ((self.y_axis, (0, 0)), (self.view, (0, 1)), (self.x_axis, (1, 1))):
            self.grid.addItem(item, *place)
        for holder in (self.grid, self.view):  # so that Qt does not ask them to paint
            holder.setFlag(holder.GraphicsItemFlag.ItemHasNoContents)
        for axis in (self.x_axis, self.y_axis):
            axis.linkToView(self.view)
        self.setCentralItem(self.grid)
        # The marks and the axes ask for repaints themselves. The scene would make a frame for each plot.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)  # it has few items
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(px(110), px(70))
        self.data: dict[str, tuple[Array, Array]] = {}  # of each curve and set of bars
        self.maps: dict[str, Array] = {}
        self.rules: dict[str, float] = {}
        self.describe: Callable[[float, float], str] = self._describe_curves
        self._sheet = MarkSheet(self.view, self)
        self._marks: dict[str, Mark] = {}
        self._titles: dict[str, str] = {}
        self._map_numbers: dict[str, Array] = {}
        self._horizontal = False
        self._click = (0.0, 0.0)
        self._second_click = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self._second_click.timeout.connect(self._confirm_click)

    def sizeHint(self) -> QSize:
        return QSize(px(220), px(self.wanted_height))

    def set_log(self, log: bool) -> None:
        """Draw everything again afterwards."""
        if log != self.log:
            self.log = log
            self.y_axis.setLogMode(log)

    def _mark(self, name: str, kind: type[SomeMark], level: int) -> SomeMark:
        if name not in self._marks:
            self._marks[name] = kind(self._sheet, level)
        mark = self._marks[name]
        assert isinstance(mark, kind)
        mark.set_shown(True)
        return mark

    def _placed(self, y: ArrayLike) -> Array:
        """What cannot be drawn becomes a gap."""
        with np.errstate(all="ignore"):
            placed = np.log10(np.asarray(y, np.float64)) if self.log else np.asarray(y, np.float64)
        return np.where(np.isfinite(placed), placed, np.nan)

    def curve(
        self,
        name: str,
        x: ArrayLike,
        y: ArrayLike,
        colour: str | QColor,
        width: float = 2,
        style: Qt.PenStyle = SOLID,
        dots: bool = False,
        title: str = "",
    ) -> None:
        """NaN leaves a gap. A `title` names the curve when the pointer is over it."""
        x = np.asarray(x, np.float64)
        placed = self._placed(y)
        self.data[name] = (x, np.asarray(y))
        self._titles[name] = title
        known = ~np.isnan(placed)
        self._mark(name, Polyline, 2).set_points(x, placed, _pen(colour, width, style))
        if dots:
            points = self._mark(f"{name} dots", Dots, 3)
            points.set_points(x[known], placed[known], colour, px(5))
        else:
            self.hide_items(f"{name} dots")

    def marks(self, name: str, x: Array, y: Array, colour: str) -> None:
        """Dots that point something out, and are no data."""
        self._mark(name, Dots, 3).set_points(np.asarray(x, np.float64), y, colour, px(5))

    def bars(
        self,
        name: str,
        x: ArrayLike,
        y: ArrayLike,
        colour: str | QColor,
        width: float = 0.7,
        title: str = "",
        horizontal: bool = False,
    ) -> None:
        x, y = np.asarray(x, np.float64), np.asarray(y, np.float64)
        self.data[name] = (x, y)
        self._titles[name] = title
        known = np.isfinite(y)
        self._mark(name, Bars, 1).set_bars(x[known], y[known], width, colour, horizontal)
        self._horizontal = horizontal

    def rule(
        self, name: str, at: float, colour: str, vertical: bool = False, style: Qt.PenStyle = DASHED
    ) -> None:
        """A line right across the plot."""
        place = at if vertical else float(self._placed(at))
        if math.isnan(place):
            self.hide_items(name)
            return
        self._mark(name, Rule, 1).set_place(place, vertical, _pen(colour, 1.2, style))
        self.rules[name] = at

    def band(self, name: str, start: float, end: float, colour: str, opacity: float = 0.28) -> None:
        """Shade a stretch of the x axis."""
        self._mark(name, ShadedBand, -1).set_stretch(start, end, veil(colour, opacity))

    def caption(self, name: str, end: float, text: str, colour: str) -> None:
        """Words along the top that end at x = `end`."""
        self._mark(name, Caption, 5).set_words(end, text, colour, font(11, bold=True))

    def outline(self, name: str, area: QRectF, colour: str) -> None:
        self._mark(name, Outline, 4).set_box(area, _pen(colour, 1.4))

    def heat_map(
        self,
        name: str,
        values: Array,
        scale: Scale,
        left: float = 0,
        size: tuple[int, ...] = (),
        numbers: Array | None = None,
    ) -> None:
        """values[y, x], each centred on whole coordinates. NaN shows as hatching: blank, not zero.

        `size` is the shape of the matrix that they stand for, where they are a reduction of it.
        `numbers` are what a copy gives, where the values are a reduction or a logarithm of them.
        """
        self.maps[name] = values
        self._map_numbers[name] = values if numbers is None else numbers
        area = QRectF(left - 0.5, -0.5, *(size or values.shape)[::-1])
        blank = np.isnan(values)
        hatching = QBrush(QColor(colours().line), Qt.BrushStyle.BDiagPattern)
        rgba = None if blank.all() else scale.rgba(values)
        self._mark(name, HeatMap, 0).set_pixels(area, rgba, hatching if blank.any() else QBrush())

    def hide_items(self, *names: str) -> None:
        for name in names:
            for held in (self.data, self.maps, self._map_numbers, self.rules):
                held.pop(name, None)
            for part in (name, f"{name} dots"):
                if part in self._marks:
                    self._marks[part].set_shown(False)

    def clear_curves(self) -> None:
        self.hide_items(*self.data)

    def clear_items(self) -> None:
        self.hide_items(*self._marks)

    def set_range(self, x: tuple[float, float], y: tuple[float, float]) -> None:
        """In data units, on a log axis too."""
        low, high = self._placed(y)
        wanted = [[float(x[0]), float(x[1])], [float(low), float(high)] if high > low else [0.0, 1.0]]
        if wanted != self.view.targetRange():
            self.view.setRange(xRange=wanted[0], yRange=wanted[1], padding=0)
            self.view.updateMatrix()  # now, because doing it during the paint would trigger a second paint
            self._sheet.cover(self.view.viewRect())

    def fit_range(self, x: tuple[float, float], *also: float) -> None:
        """Make room for every curve and for `also`; a linear axis always shows 0."""
        placed = self._placed(np.concatenate([*(y for _, y in self.data.values()), also, [0.0]]))
        placed = np.clip(placed[~np.isnan(placed)], -300, 300 if self.log else 1e300)
        low, high = (placed.min(), placed.max()) if len(placed) else (0.0, 1.0)
        margin = 0.06 * (high - low) or 0.5
        low = low - (margin if self.log or low < 0 else 0)
        high = high + margin
        self.set_range(x, (10 ** max(low, -307), 10 ** min(high, 307)) if self.log else (low, high))

    def position_of(self, x: float, y: float) -> QPoint:
        """Where a point of the data is in the widget."""
        position: QPoint = self.mapFromScene(self.view.mapViewToScene(QPointF(x, float(self._placed(y)))))
        return position

    def _point(self, position: QPoint) -> tuple[float, float] | None:
        in_scene = self.mapToScene(position)
        if not self.view.sceneBoundingRect().contains(in_scene):
            return None
        point = self.view.mapSceneToView(in_scene)
        return point.x(), point.y()

    def numbers(self) -> list[list[object]]:
        """What is drawn, as rows. Curves that share their x values share a table."""
        along = self.y_axis if self._horizontal else self.x_axis
        tables: dict[bytes, list[list[object]]] = {}
        for name, (x, y) in self.data.items():
            x = abs(np.round(x)) if self._horizontal else x  # bars that stand side by side in one row
            columns = tables.setdefault(x.tobytes(), along.columns(x))
            columns.append([self._titles[name] or name, *y])
        check_copyable(sum(values.size for values in self._map_numbers.values()))
        for name, values in self._map_numbers.items():
            down, across = (np.arange(size) for size in values.shape)
            titles = (
                f"{name}, {self.y_axis.labelText} {place}" for place in self.y_axis.columns(down)[-1][1:]
            )
            columns = tables.setdefault(across.tobytes(), self.x_axis.columns(across))
            columns += ([title, *row] for title, row in zip(titles, values, strict=True))
        return [list(row) for columns in tables.values() for row in (*zip(*columns, strict=True), ())][:-1]

    def _describe_curves(self, x: float, y: float) -> str:
        lines = []
        place = math.nan
        for name, (xs, ys) in self.data.items():
            if self._titles[name] and len(xs):
                nearest = int(np.abs(xs - x).argmin())
                if not np.isnan(ys[nearest]):
                    place = xs[nearest] if not abs(place - x) <= abs(xs[nearest] - x) else place
                    lines.append(f"{self._titles[name]}: {number(float(ys[nearest]))}")
        if lines and self.x_axis.dates:
            return "\n".join([*self.x_axis.dates.names([round(place)]), *lines])
        return "\n".join([f"{self.x_axis.labelText} {place:,.6g}", *lines]) if lines else ""

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            point = self._point(event.pos())
            text = self.describe(*point) if point else ""
            QToolTip.showText(event.globalPos(), rich.tooltip(text) if text else "", self)
            return True
        return bool(super().viewportEvent(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self._point(event.position().toPoint())
        if point and event.button() == Qt.MouseButton.LeftButton:
            self._click = point
            self._second_click.start()
            self.clicked.emit(*point)

    def _confirm_click(self) -> None:
        self.clicked_once.emit(*self._click)

    def hideEvent(self, event: QEvent) -> None:
        self._second_click.stop()  # a double-click moves the plot into the magnifier, or out of it

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        event.ignore()  # for the area around it

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()
