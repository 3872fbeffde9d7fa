"""The strip's rows above the cells: the target's probability, the loss and the likeliest tokens."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from lstmgui.i18n import tr
from lstmgui.nn.network import Block, Ref
from lstmgui.stepping import summaries
from lstmgui.stepping.notation import number, percent
from lstmgui.tokens.vocabulary import visible
from lstmgui.ui.step.lettering import LEFT, RIGHT
from lstmgui.ui.step.painting import around, measures, plate
from lstmgui.ui.step.strip.rows import StripRow, StripScene
from lstmgui.ui.theme import blend, colours, px

MOST_GUESSES = 5


class Meter(StripRow):
    """A number at each timestep that counts, over a bar."""

    tensor: str

    def height(self, line: int) -> float:
        return line + px(2)

    def reading(self, scene: StripScene, block: Block, t: int) -> tuple[str, float, str]:
        """Its text, how full its bar is, and the bar's colour."""
        raise NotImplementedError

    def element(self, scene: StripScene, block: Block, t: int) -> Ref:
        return Ref(block.name, self.tensor, t, (scene.row,))

    def _shows(self, scene: StripScene, block: Block, t: int) -> bool:
        return bool(scene.value(block, "counted", t)) and scene.has(block, self.tensor, t)

    def _number(self, scene: StripScene, block: Block, t: int) -> float:
        return float(scene.trace.steps[block.name][t][self.tensor][self.element(scene, block, t).index])

    def paint(self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF) -> None:
        if not scene.value(block, "counted", t):
            return
        theme = colours()
        least = scene.small.width("100%") + px(2)
        _, _, room, height = measures(area)
        is_own_text = scene.trace.own and scene.trace.run.material.has_tokens
        air = px(10) if is_own_text else 0  # digits give way sooner, so that the sentence stays easy to read
        has_digits = room >= least + air or not scene.scores_neighbours
        width = min(px(58), room - px(5))
        if has_digits:
            box = around(area.center(), max(least, width), height - px(2))
        else:
            box = around(area.center(), width, height * 0.4)
        if not scene.has(block, self.tensor, t):
            painter.setPen(QPen(QColor(theme.line), 1, Qt.PenStyle.DashLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box, px(3), px(3))
            return
        text, share, colour = self.reading(scene, block, t)
        plate(painter, box, px(3), blend(theme.muted, 0.09))
        bar = QRectF(box)
        bar.setWidth(box.width() * (min(share, 1) if math.isfinite(share) else 1))
        plate(painter, bar, px(3), blend(colour, 0.3 if has_digits else 0.55))
        if has_digits:
            if scene.small.width(text) > box.width() + px(4):  # cut short, it would read as a smaller number
                text = f"{self._number(scene, block, t):.1e}".replace("e+0", "e").replace("-", "−")
            scene.small.write(painter, box.adjusted(-px(2), 0, px(2), 0), text, theme.text)

    def number_at(self, scene: StripScene, block: Block, t: int, area: QRectF, point: QPointF) -> Ref | None:
        return self.element(scene, block, t) if self._shows(scene, block, t) else None

    def facts(self, scene: StripScene, block: Block, t: int) -> dict[str, object]:
        shown = self._shows(scene, block, t)
        return {self.caption(scene): self._number(scene, block, t) if shown else math.nan}


class Chances(Meter):
    tensor = "p"

    def caption(self, scene: StripScene) -> str:
        return tr("its probability")

    def element(self, scene: StripScene, block: Block, t: int) -> Ref:
        return Ref(block.name, "p", t, (scene.row, int(scene.value(block, "target", t))))

    def reading(self, scene: StripScene, block: Block, t: int) -> tuple[str, float, str]:
        chance = self._number(scene, block, t)
        return percent(chance), chance, colours().good


class Losses(Meter):
    tensor = "loss"

    def caption(self, scene: StripScene) -> str:
        return tr("loss")

    def reading(self, scene: StripScene, block: Block, t: int) -> tuple[str, float, str]:
        loss = self._number(scene, block, t)
        blind_guess = math.log(max(len(scene.trace.outcomes), 2))
        return f"{loss:.2f}" if loss < 100 else number(loss, 1), loss / blind_guess, colours().muted


class Replies(StripRow):
    """The likeliest token at each timestep. Where one is asked for, it is marked right or wrong."""

    stretch = 0.4

    def height(self, line: int) -> float:
        return line * 1.5

    def caption(self, scene: StripScene) -> str:
        return tr("it says")

    def _token(self, scene: StripScene, block: Block, t: int) -> int:
        return int(np.nan_to_num(scene.value(block, "p", t)).argmax())

    def paint(self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF) -> None:
        if not scene.has(block, "p", t):
            return
        theme = colours()
        token = self._token(scene, block, t)
        text = visible(scene.trace.outcomes[token])
        if not scene.value(block, "counted", t):
            scene.large.write(painter, area, text, theme.muted)
            return
        right = token == scene.value(block, "target", t)
        box = around(area.center(), min(px(46), area.width() - 2), area.height() - 1)
        plate(painter, box, px(5), theme.good if right else theme.bad)
        marked = f"{text} {'✓' if right else '✗'}"
        if scene.large.width(marked, bold=True) < box.width():
            text = marked
        scene.large.write(painter, box, text, theme.card, bold=True)

    def number_at(self, scene: StripScene, block: Block, t: int, area: QRectF, point: QPointF) -> Ref | None:
        if not scene.has(block, "p", t):
            return None
        return Ref(block.name, "p", t, (scene.row, self._token(scene, block, t)))


class Guesses(StripRow):
    stretch = MOST_GUESSES / 2 - 1

    def height(self, line: int) -> float:
        return 2 * line

    def caption(self, scene: StripScene) -> str:
        return tr("predicted")

    def _lines(
        self, scene: StripScene, block: Block, t: int, area: QRectF
    ) -> list[tuple[int, float, QRectF]]:
        if not scene.has(block, "p", t):
            return []
        line = scene.small.height
        guesses = summaries.likeliest(
            np.nan_to_num(scene.value(block, "p", t)), int(area.height() / line + 0.1)
        )
        # No wider than it must be, or a number would stand nearer to the next column's token than to its own.
        texts = (f"{visible(scene.trace.outcomes[token])}  100%" for token, _ in guesses)
        needed = max([px(58), *(scene.small.width(text, bold=True) + px(4) for text in texts)])
        width = min(area.width() - px(4), needed)
        return [
            (token, chance, QRectF(area.center().x() - width / 2, area.top() + rank * line, width, line - 1))
            for rank, (token, chance) in enumerate(guesses)
        ]

    def paint(self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF) -> None:
        theme, small = colours(), scene.small
        for token, chance, box in self._lines(scene, block, t, area):
            right = token == scene.value(block, "target", t)
            bar = QRectF(box.left(), box.top(), chance * box.width(), box.height())
            painter.fillRect(box, blend(theme.muted, 0.06))
            painter.fillRect(bar, blend(theme.good if right else theme.forward, 0.3 if right else 0.18))
            words, inner = percent(chance), box.adjusted(px(2), 0, -px(2), 0)
            left = inner.adjusted(0, 0, -small.width(words), 0)
            small.write(painter, left, visible(scene.trace.outcomes[token]), theme.text, LEFT, bool(right))
            small.write(painter, inner, words, theme.muted, RIGHT)

    def number_at(self, scene: StripScene, block: Block, t: int, area: QRectF, point: QPointF) -> Ref | None:
        lines = self._lines(scene, block, t, area)
        token = next((token for token, _, box in lines if point.y() < box.bottom() + 1), None)
        return None if token is None else Ref(block.name, "p", t, (scene.row, token))
