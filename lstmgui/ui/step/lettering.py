"""Text for diagrams, shaped once and drawn directly: rich text for every wire would be too slow."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPen, QStaticText

from lstmgui.stepping.notation import split_symbol
from lstmgui.ui.step.painting import inks, measures
from lstmgui.ui.theme import quick_font

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0  # the share of the spare room that goes before the text
MOST_KEPT = 2000
DROP = 0.36  # from the middle of a line to its baseline, for a size of 1


class TextRun(NamedTuple):
    text: str
    colour: str
    bold: bool = False
    subscript: bool = False


Line = tuple[TextRun, ...]


@cache
def symbols(text: str, colour: str, bold: bool = True) -> Line:
    """With c_prev set as c and a subscript."""
    runs = []
    for part in re.findall(r"[A-Za-z_]+|[^A-Za-z_]+", text):
        stem, subscript = split_symbol(part)
        runs += [
            TextRun(stem, colour, bold and part[0].isalpha()),
            TextRun(subscript, colour, subscript=True),
        ]
    return tuple(run for run in runs if run.text)


class _Piece(NamedTuple):
    """A run that is ready to draw."""

    shaped: QStaticText
    face: QFont
    pen: QPen
    # Where its top left corner lies, from the start of the line's baseline.
    across: float
    down: float


class _SetLine(NamedTuple):
    pieces: list[_Piece]
    width: float
    drop: float  # from the middle of its area to the baseline


class Lettering:
    """One size of type, in pixels. Subscripts are smaller, down to `smallest`."""

    def __init__(self, size: int, smallest: int = 1) -> None:
        self.size, self.height = size, round(size * 1.25)
        self._faces: dict[tuple[bool, bool], tuple[QFont, QFontMetricsF]] = {}
        for bold, subscript in ((False, False), (True, False), (False, True)):
            face = quick_font(max(size * 0.76, smallest) if subscript else size, bold, zoomed=False)
            face.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)  # it may be magnified
            self._faces[bold, subscript] = face, QFontMetricsF(face)
        self._run_width = lru_cache(MOST_KEPT)(self._measure)
        self._set_line = lru_cache(MOST_KEPT)(self._set)

    def _measure(self, text: str, bold: bool, subscript: bool) -> float:
        return self._faces[bold, subscript][1].horizontalAdvance(text)

    def _set(self, line: Line) -> _SetLine:
        pieces = []
        x = 0.0
        for run in line:
            face, metrics = self._faces[run.bold, run.subscript]
            # A letter from a stand-in face, as Japanese are, makes its line taller.
            rise = metrics.ascent() if run.text.isascii() else -metrics.boundingRect(run.text).top()
            shaped = QStaticText(run.text)
            shaped.setTextFormat(Qt.TextFormat.PlainText)
            down = self.size * 0.18 * run.subscript - rise
            pieces.append(_Piece(shaped, face, inks(run.colour, 1)[0], x, down))
            x += self._run_width(run.text, run.bold, run.subscript)
        has_subscript = any(run.subscript for run in line)
        return _SetLine(pieces, x, self.size * (0.26 if has_subscript else DROP))

    def width(self, line: Line | str, bold: bool = False) -> float:
        if isinstance(line, str):
            return self._run_width(line, bold, False)
        return self._set_line(line).width

    def draw(self, painter: QPainter, area: QRectF, line: Line, align: float = CENTRE) -> None:
        _draw(painter, area, self._set_line(line), align)

    def write_once(self, painter: QPainter, area: QRectF, run: TextRun, align: float) -> None:
        """For a text that will not come again, and so is not worth keeping."""
        face, metrics = self._faces[run.bold, False]
        left, top, room, height = measures(area)
        spare = room - metrics.horizontalAdvance(run.text) if align else 0
        painter.setFont(face)
        painter.setPen(inks(run.colour, 1)[0])
        painter.drawText(QPointF(left + spare * align, round(top + height / 2 + self.size * DROP)), run.text)

    def draw_lines(self, painter: QPainter, area: QRectF, lines: tuple[Line, ...]) -> None:
        for k, line in enumerate(lines):
            self.draw(painter, area.translated(0, (k - (len(lines) - 1) / 2) * self.height), line)

    def write(
        self,
        painter: QPainter,
        area: QRectF,
        text: str,
        colour: str,
        align: float = CENTRE,
        bold: bool = False,
    ) -> None:
        """Plain text, shortened if it must be."""
        set_line = self._set_line((TextRun(text, colour, bold),))
        if set_line.width > area.width() + 1:
            text = self._faces[bold, False][1].elidedText(text, Qt.TextElideMode.ElideRight, area.width())
            set_line = self._set_line((TextRun(text, colour, bold),))
        _draw(painter, area, set_line, align)


def _draw(painter: QPainter, area: QRectF, set_line: _SetLine, align: float) -> None:
    pieces, width, drop = set_line
    left, top, room, height = measures(area)
    start = left + (room - width) * align
    baseline = round(top + height / 2 + drop)
    for shaped, face, pen, across, down in pieces:
        painter.setFont(face)
        painter.setPen(pen)
        painter.drawStaticText(QPointF(start + across, baseline + down), shaped)
