"""The three ways from the encoder to the decoder: the hand-over, peeking and attention."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Block, Ref
from lstmgui.stepping.what_if import CutHandOver
from lstmgui.ui.step.painting import around, arrow, cross, pass_colour, plate
from lstmgui.ui.step.strip.rows import CellRow, Column, PhaseSpan, StripRow, StripScene
from lstmgui.ui.theme import blend, colours, px

FAINTEST_ARC = 0.02  # of the strongest
WIDEST_ARC = 6


def _is_cut(scene: StripScene) -> bool:
    return CutHandOver() in scene.trace.changes


class HandedOver(CellRow):
    """A layer of the encoder, and the decoder's layer that starts from its last h."""

    def paint_across(self, painter: QPainter, scene: StripScene, span: PhaseSpan) -> None:
        theme, decoder, last = colours(), self.blocks[1], scene.last_step(0)
        start, end = (self.box(span.band & span.columns[at]) for at in (Column(0, last), Column(1, 0)))
        upper, lower = self.tracks(span.band)
        done, middle = scene.has(self.blocks[0], "h", last), span.gap.center().x() - px(3)
        colour = theme.forward if done and not _is_cut(scene) else theme.faint
        tag = around(QPointF(middle, upper), scene.small.height + px(2), scene.small.height)
        arrow(painter, [QPointF(start.right(), upper), QPointF(tag.left(), upper)], colour, px(26) / 10, 1)
        arrow(painter, [QPointF(tag.right(), upper), QPointF(end.left(), upper)], colour, px(26) / 10, px(7))
        if _is_cut(scene):
            cross(painter, tag.center(), px(5), theme.what_if)
        else:
            plate(painter, tag, px(4), colour)
            scene.small.write(painter, tag, "h", theme.card, bold=True)
        if scene.has(decoder, "dh_prev", 0) and not _is_cut(scene):
            back = QPointF(end.left(), lower), QPointF(start.right(), lower)
            scene.backward(painter, *back, Ref(decoder.name, "dh_prev"), 0)


class Peeks(StripRow):
    """The encoder's last h, carried along to every step of the decoder."""

    def height(self, line: int) -> float:
        return px(9)

    def caption(self, scene: StripScene) -> str:
        return tr("peek")

    def paint(self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF) -> None:
        back, done = (scene.has(block, name, t) for name in ("dh_enc", "joined"))
        colour = pass_colour(done, back)
        plate(painter, around(area.center(), px(18), px(7)), px(3), colour)

    def paint_across(self, painter: QPainter, scene: StripScene, span: PhaseSpan) -> None:
        theme, block, x, y = colours(), self.blocks[1], span.gap.right() - px(4), span.band.center().y()
        corner, end = QPointF(x, y), QPointF(span.columns[Column(1, scene.trace.T - 1)].center().x(), y)
        done = scene.has(block, "joined", 0) and not _is_cut(scene)
        points = [QPointF(x, CellRow.tracks(span.top_cells)[0]), corner, end]
        arrow(painter, points, blend(theme.forward, 0.75) if done else theme.line, px(14) / 10, 1)

    def number_at(self, scene: StripScene, block: Block, t: int, area: QRectF, point: QPointF) -> Ref | None:
        name = next((each for each in ("dh_enc", "joined") if scene.has(block, each, t)), None)
        return Ref(block.name, name, t, (scene.row, scene.unit)) if name else None


class Looks(StripRow):
    """Attention: arcs from the question carry the weights forward, and the gradient back."""

    stretch = 0.5
    opens = True

    def height(self, line: int) -> float:
        return line

    def caption(self, scene: StripScene) -> str:
        return tr("attention")

    @property
    def _arriving(self) -> Ref:
        """At the encoder's top layer: the gradients from all of the decoder's steps, added up."""
        return Ref(self.blocks[1].links["hs"].source, "dh_out")

    def gradients(self) -> dict[Ref, list[str]]:
        return {self._arriving: ["dh_out"]}

    def paint(self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF) -> None:
        back, done = (scene.has(block, name, t) for name in ("dcontext", "score"))
        colour = pass_colour(done, back)
        current = scene.cursor.moment.phase == 1 and scene.cursor.moment.t == t
        size = min(area.height() - 1, px(17 if current else 11))
        fill = QColor(colour) if current and scene.attending else blend(colour, 0.12)
        plate(painter, around(area.center(), size, size), size / 2, fill, QPen(QColor(colour), px(14) / 10))

    def paint_across(self, painter: QPainter, scene: StripScene, span: PhaseSpan) -> None:
        block, moment, theme = self.blocks[1], scene.cursor.moment, colours()
        for s in range(scene.last_step(0) + 1):
            if scene.cursor.has(replace(self._arriving, t=s)):
                x = span.columns[Column(0, s)].center().x()
                ends = QPointF(x, span.band.center().y()), QPointF(x, span.top_cells.top())
                scene.backward(painter, *ends, self._arriving, s)
        if (t := moment.t) is None or moment.phase != 1 or not scene.has(block, "attention", t):
            return
        back = scene.has(block, "dhs", t)
        shares = np.nan_to_num(arc_shares(scene, block, t, back))
        colour, y = theme.backward if back else theme.forward, span.band.center().y()
        junction, node = QPointF(span.gap.center().x(), y), span.columns[Column(1, t)].center().x() - px(9)
        head = px(8)
        for s in np.argsort(shares):
            if (share := float(shares[s])) > FAINTEST_ARC * shares.max():
                foot = QPointF(span.columns[Column(0, int(s))].center().x(), span.top_cells.top())
                width, tint = max(1.0, px(WIDEST_ARC) * share), blend(colour, 0.25 + 0.75 * share**0.5)
                path = _arc(foot - QPointF(0, head * 0.8 * back), junction, span.ceiling)
                painter.strokePath(path, QPen(tint, width, c=Qt.PenCapStyle.FlatCap))
                if back:
                    arrow(painter, [foot - QPointF(0, head), foot], tint, width, max(px(4), width + px(3)))
        if shares.any() and back:
            painter.setPen(QPen(QColor(colour), px(WIDEST_ARC), c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(junction, QPointF(node, y))
        elif shares.any():
            arrow(painter, [junction - QPointF(1, 0), QPointF(node, y)], colour, px(WIDEST_ARC), px(11))

    def facts(self, scene: StripScene, block: Block, t: int) -> dict[str, object]:
        if not scene.has(block, "attention", t):
            return {tr("most attention"): math.nan, tr("goes to"): math.nan}
        weights = scene.value(block, "attention", t)
        s = int(weights.argmax())
        return {tr("most attention"): float(weights[s]), tr("goes to"): f"{scene.labels['xs'][s]} (s={s})"}


def arc_shares(scene: StripScene, block: Block, t: int, back: bool) -> Array:
    """By the question's token: its weight or, going back, its share of the gradient."""
    if not back:
        return scene.value(block, "attention", t)
    lengths = np.linalg.norm(scene.value(block, "dhs", t).astype(float), axis=1)
    return lengths / (lengths.sum() or 1)


def _arc(foot: QPointF, junction: QPointF, ceiling: float) -> QPainterPath:
    """The farther it comes, the higher it rises, so that arcs do not cross."""
    reach = junction.x() - foot.x()
    rise = (junction.y() - ceiling) * 2 * min(1.0, reach / px(260))
    path = QPainterPath(foot)
    path.cubicTo(QPointF(foot.x(), junction.y() - rise), junction - QPointF(reach * 0.45, 0), junction)
    return path
