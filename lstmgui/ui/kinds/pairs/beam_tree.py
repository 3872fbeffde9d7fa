"""A beam search as a tree: a column for each token, with the candidates kept and those dropped."""

import math
from collections import Counter

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from lstmgui.i18n import tr
from lstmgui.kinds.pairs.answering import Beam
from lstmgui.stepping.notation import number, percent
from lstmgui.tokens.vocabulary import Vocabulary, visible
from lstmgui.ui.step.lettering import Lettering
from lstmgui.ui.step.painting import around, plate
from lstmgui.ui.theme import blend, colours, font_px, px
from lstmgui.ui.widgets import rich

LINK = 18  # between two columns


class BeamTree(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._small = Lettering(font_px(10))
        self._large = Lettering(font_px(14))
        self._beam = Beam([], [], [])
        self._tokens = list[str]()
        self._ranks: list[int] = []
        self._widths: list[float] = []

    def show_beam(self, beam: Beam, vocabulary: Vocabulary) -> None:
        self._beam = beam
        self._tokens = [visible(vocabulary[each.token]) for each in beam.candidates]
        counts = Counter[int]()
        self._ranks = []
        self._widths = [self._small.width("100%")] * (beam.candidates[-1].t + 1)
        for each, token in zip(beam.candidates, self._tokens, strict=True):
            self._ranks.append(counts[each.t])
            counts[each.t] += 1
            self._widths[each.t] = max(self._widths[each.t], min(self._large.width(token, True), px(96)))
        self._widths = [width + px(6 + LINK) for width in self._widths]
        rows = max(counts.values()) * (self._node_height + px(4))
        self.setMinimumSize(QSize(math.ceil(sum(self._widths)), rows))
        self.update()

    @property
    def _node_height(self) -> int:
        return self._large.height + self._small.height + px(2)

    def _box(self, place: int) -> QRectF:
        t = self._beam.candidates[place].t
        scale = self.width() / sum(self._widths)
        pitch = min(self.height() / (max(self._ranks) + 1), self._node_height * 2)
        centre = QPointF(
            (sum(self._widths[:t]) + self._widths[t] / 2) * scale, (self._ranks[place] + 0.5) * pitch
        )
        return around(centre, self._widths[t] - px(LINK), self._node_height)

    def _best(self) -> set[int]:
        place: int | None = self._beam.ends[0]
        path = set()
        while place is not None:
            path.add(place)
            place = self._beam.candidates[place].parent
        return path

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._beam.ends:
            return
        theme = colours()
        best = self._best()
        candidates = self._beam.candidates
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place in sorted(range(len(candidates)), key=lambda k: (k in best, candidates[k].kept)):
                each = candidates[place]
                box = self._box(place)
                strength = 1 if place in best else 0.5
                colour = blend(theme.forward, strength) if each.kept else QColor(theme.line)
                if each.parent is not None:
                    before = self._box(each.parent)
                    start = QPointF(before.right(), before.center().y())
                    end = QPointF(box.left(), box.center().y())
                    link = QPainterPath(start)
                    half = QPointF((end.x() - start.x()) / 2, 0)
                    link.cubicTo(start + half, end - half, end)
                    painter.strokePath(link, QPen(colour, px(26 if place in best else 12) / 10))
                fill = colour if place in best else blend(theme.forward, 0.12 * each.kept)
                plate(painter, box, px(5), fill, QPen(colour, 1))
                if place in best:
                    ink = theme.card
                elif each.kept:
                    ink = theme.text
                else:
                    ink = theme.muted
                token = QRectF(box.left(), box.top() + px(1), box.width(), self._large.height)
                self._large.write(painter, token, self._tokens[place], ink, bold=each.kept)
                chance = QRectF(box.left(), token.bottom(), box.width(), self._small.height)
                self._small.write(painter, chance, percent(math.exp(each.log_probability)), ink)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        text = ""
        for place, each in enumerate(self._beam.candidates):
            if self._box(place).contains(QPointF(event.pos())):
                text = tr(
                    "This token: {own}. The answer up to here: {total}.",
                    own=number(each.probability, 3),
                    total=number(math.exp(each.log_probability), 3),
                )
        QToolTip.showText(event.globalPos(), rich.tooltip(text) if text else "", self)
        return True

    def numbers(self) -> list[list[object]]:
        rows: list[list[object]] = [["", tr("follows"), "t", tr("token"), "p", "Σ log p", tr("kept")]]
        for place, (each, token) in enumerate(zip(self._beam.candidates, self._tokens, strict=True)):
            parent = "" if each.parent is None else each.parent
            rows.append(
                [place, parent, each.t, token, each.probability, each.log_probability, int(each.kept)]
            )
        return rows
