"""Tokens drawn over their ids. Hundreds are redrawn with each batch, so each is laid out only once."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetrics, QPainter, QStaticText, QTransform

from lstmgui.i18n import tr
from lstmgui.tokens.vocabulary import Vocabulary, visible
from lstmgui.ui.theme import colours, font, px

WIDEST = 150
MOST_KEPT = 5000


class Chip(NamedTuple):
    box: QRectF
    token_id: int
    ground: QBrush
    dim: bool = False
    marked: bool = False


class _Line:
    """One line of a chip, centred so far below its top."""

    def __init__(self, face: QFont, middle: int) -> None:
        self.font = face
        self.metrics = QFontMetrics(face)
        self._middle = middle
        self._kept: dict[tuple[str, float], tuple[QStaticText, QPointF]] = {}

    def draw(self, painter: QPainter, box: QRectF, text: str) -> None:
        key = text, box.width()
        if key not in self._kept:
            if len(self._kept) > MOST_KEPT:
                self._kept.clear()
            laid = QStaticText(
                self.metrics.elidedText(visible(text), Qt.TextElideMode.ElideRight, int(key[1]))
            )
            laid.setTextFormat(Qt.TextFormat.PlainText)
            laid.prepare(QTransform(), self.font)
            size = laid.size()
            self._kept[key] = laid, QPointF((key[1] - size.width()) / 2, self._middle - size.height() / 2)
        laid, offset = self._kept[key]
        painter.drawStaticText(box.topLeft() + offset, laid)


class Chips:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._token = _Line(font(13), px(11))
        self._id = _Line(font(9), px(24))
        self._widths: dict[int, int] = {}

    def width(self, token_id: int) -> int:
        if token_id not in self._widths:
            token = self._token.metrics.horizontalAdvance(visible(self.vocabulary[token_id]))
            wider = max(token, self._id.metrics.horizontalAdvance(str(token_id)), px(11))
            self._widths[token_id] = min(wider + px(8), px(WIDEST))
        return self._widths[token_id]

    def draw(self, painter: QPainter, chips: Sequence[Chip]) -> None:
        ink = QColor(colours().text)
        muted = QColor(colours().muted)
        radius = px(3)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for chip in chips:
            painter.setBrush(chip.ground)
            painter.drawRoundedRect(chip.box, radius, radius)
        painter.setFont(self._token.font)
        for chip in chips:
            token = self.vocabulary[chip.token_id]
            painter.setPen(muted if chip.dim or token.isspace() else ink)
            self._token.draw(painter, chip.box, token)
        painter.setFont(self._id.font)
        painter.setPen(muted)
        for chip in chips:
            self._id.draw(painter, chip.box, str(chip.token_id))
        painter.setPen(ink)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for chip in chips:
            if chip.marked:
                painter.drawRoundedRect(chip.box.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)

    def describe(self, token_id: int, position: int) -> str:
        place = tr("id {id}, at position {position} of the text", id=token_id, position=f"{position:,}")
        return f"{visible(self.vocabulary[token_id])}\n{place}"
