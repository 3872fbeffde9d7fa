"""The strip's top row for a watched pass: where the rest of the model sent a gradient back."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from lstmgui.i18n import tr
from lstmgui.nn.network import Block, Ref
from lstmgui.stepping import summaries
from lstmgui.stepping.notation import number
from lstmgui.ui.step.painting import around, plate
from lstmgui.ui.step.strip.rows import StripRow, StripScene
from lstmgui.ui.theme import blend, colours, px


class Arrivals(StripRow):
    """A bar for the length of each step's gradient, which is full for the row's longest."""

    def height(self, line: int) -> float:
        return line + px(2)

    def caption(self, scene: StripScene) -> str:
        return tr("gradient in")

    def _length(self, scene: StripScene, block: Block, t: int) -> float:
        return float(np.linalg.norm(scene.value(block, "arriving", t).astype(float)))

    def paint(self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF) -> None:
        length = self._length(scene, block, t)
        if not length:
            return
        theme = colours()
        longest = summaries.largest(np.linalg.norm(scene.trace.batch.ts[scene.row].astype(float), axis=1))
        share = length / longest if math.isfinite(length) else 1
        box = around(area.center(), min(px(58), area.width() - px(3)), area.height() - px(2))
        bar = QRectF(box.left(), box.top(), box.width() * share, box.height())
        plate(painter, box, px(3), blend(theme.muted, 0.09))
        plate(painter, bar, px(3), blend(theme.backward, 0.4 if scene.has(block, "dh_out", t) else 0.18))
        text = number(length, 2)
        if scene.small.width(text) <= box.width():
            scene.small.write(painter, box, text, theme.text)

    def number_at(self, scene: StripScene, block: Block, t: int, area: QRectF, point: QPointF) -> Ref | None:
        return Ref(block.name, "arriving", t, (scene.row, scene.unit))

    def facts(self, scene: StripScene, block: Block, t: int) -> dict[str, object]:
        return {self.caption(scene): self._length(scene, block, t)}
