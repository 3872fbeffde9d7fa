"""The rows of a network that reads a whole sequence and names it: a second direction, and the pooling."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from lstmgui.i18n import tr
from lstmgui.nn.labelling import LAST
from lstmgui.nn.network import Block, Ref
from lstmgui.ui.step.painting import around, arrow, inks, pass_colour, plate, route
from lstmgui.ui.step.strip.rows import CellRow, Column, PhaseSpan, StripRow, StripScene
from lstmgui.ui.theme import blend, colours, px, veil

APART = 3  # a value's way and its gradient's, each from the line between them


def _crossing(band: QRectF, column: QRectF) -> QRectF:
    """Also of a column that is scrolled out of sight, where `band & column` would be empty."""
    return QRectF(column.left(), band.top(), column.width(), band.height())


class ReverseCellRow(CellRow):
    """It lies on the cells that read left to right. The two share an input, so one plate holds both."""

    def paint_across(self, painter: QPainter, scene: StripScene, span: PhaseSpan) -> None:
        both = span.band.adjusted(0, -1, 0, span.band.height() + 1)
        for t in range(scene.last_step(0) + 1):
            column = span.columns[Column(0, t)]
            width = min(self.box(_crossing(span.band, column)).width() + px(6), column.width() - px(2))
            area = around(QPointF(column.center().x(), both.center().y()), width, both.height())
            plate(painter, area, px(7), veil(colours().muted, 0.12))


class Pooling(StripRow):
    """From the top layer to the label, and the one loss's way back."""

    stretch = 1.0

    def __init__(self, pools: list[Block]) -> None:
        """One for each direction."""
        super().__init__({1: pools[0]})
        self._pools = {next(iter(pool.links.values())).source: pool for pool in pools}  # by its cell

    def height(self, line: int) -> float:
        return line + px(8)

    def gradients(self) -> dict[Ref, list[str]]:
        return {Ref(cell, "dh_out"): ["dh_out"] for cell in self._pools}

    def _node(self, scene: StripScene, area: QRectF) -> QRectF:
        width = min(area.width(), scene.small.width(self._title, bold=True) + px(16))
        return around(area.center(), width, scene.small.height + px(6))

    @property
    def _title(self) -> str:
        return tr("last h") if self.blocks[1].layer is LAST else tr("mean h")

    def paint(self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF) -> None:
        theme = colours()
        colour = pass_colour(scene.has(block, "pooled", 0), scene.has(block, "dpooled", 0))
        node = self._node(scene, area)
        plate(painter, node, node.height() / 2, blend(colour, 0.12), QPen(QColor(colour), px(14) / 10))
        scene.small.write(painter, node, self._title, theme.text, bold=True)

    def paint_across(self, painter: QPainter, scene: StripScene, span: PhaseSpan) -> None:
        node = self._node(scene, _crossing(span.band, span.columns[Column(1, 0)]))
        for cell, pool in self._pools.items():
            if pool.layer is not LAST:
                self._paint_from_above(painter, scene, span, cell, node, range(scene.last_step(0) + 1))
            elif scene.trace.network.blocks[cell].backwards:
                self._paint_from_above(painter, scene, span, cell, node, range(1))
            else:
                self._paint_from_the_end(painter, scene, span, cell, node)

    def _paint_from_the_end(
        self, painter: QPainter, scene: StripScene, span: PhaseSpan, cell: str, node: QRectF
    ) -> None:
        """The last state goes on past the padding, and up into the node."""
        band = span.cells[cell]
        last = scene.last_step(0)
        start = CellRow.box(_crossing(band, span.columns[Column(0, last)])).right()
        upper, lower = CellRow.tracks(band)
        up = node.center().x() - px(APART + 2)
        down = node.center().x() + px(APART + 2)
        onward = [QPointF(start, upper), QPointF(up, upper), QPointF(up, node.bottom())]
        arrow(painter, onward, self._colour(scene, cell), px(14) / 10, px(5))
        if self._has_come_back(scene, cell):
            back = [QPointF(down, node.bottom()), QPointF(down, lower), QPointF(start, lower)]
            scene.backward_along(painter, back, Ref(cell, "dh_out"), last)

    def _paint_from_above(
        self, painter: QPainter, scene: StripScene, span: PhaseSpan, cell: str, node: QRectF, times: range
    ) -> None:
        """The states rise to a rail that runs into the node."""
        top = span.top_cells.top()
        upper = node.center().y() - px(APART)
        lower = node.center().y() + px(APART)
        middles = {t: span.columns[Column(0, t)].center().x() for t in times}
        colour = self._colour(scene, cell)
        for t, middle in middles.items():
            x = middle - px(APART)
            rising = [QPointF(x, top), QPointF(x, upper), QPointF(x + px(10), upper)]
            if t == 0:
                arrow(painter, [*rising[:2], QPointF(node.left(), upper)], colour, px(14) / 10, px(5))
            else:
                painter.strokePath(route(rising), inks(colour, px(14) / 10)[0])
        if self._has_come_back(scene, cell):
            for t, middle in middles.items():
                x = middle + px(APART)
                back = [QPointF(node.left(), lower), QPointF(x, lower), QPointF(x, top)]
                scene.backward_along(painter, back, Ref(cell, "dh_out"), t)

    def _colour(self, scene: StripScene, cell: str) -> QColor:
        theme = colours()
        return blend(theme.forward, 0.75) if scene.has(self._pools[cell], "pooled", 0) else QColor(theme.line)

    def _has_come_back(self, scene: StripScene, cell: str) -> bool:
        pool = self._pools[cell]
        return scene.has(pool, pool.layer.backward.names[-1], 0)

    def number_at(self, scene: StripScene, block: Block, t: int, area: QRectF, point: QPointF) -> Ref | None:
        """Of the open cell's direction."""
        pool = self._pools.get(scene.block, block)
        name = next((each for each in ("dpooled", "pooled") if scene.has(pool, each, 0)), None)
        return scene.trace.origin(Ref(pool.name, name, 0, (scene.row, scene.unit))) if name else None
