"""Text for diagrams, shaped once and drawn directly: rich text for every wire would be too slow."""

import re
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QStaticText

from lstmgui.stepping.notation import split_symbol
from lstmgui.ui.step.painting import inks
from lstmgui.ui.theme import font

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0  # the share of the spare room that goes before the text
MOST_KEPT = 2000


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


class Lettering:
    """One size of type, in pixels. Subscripts are smaller, down to `smallest`."""

    def __init__(self, size: int, smallest: int = 1) -> None:
        self.size, self.height = size, round(size * 1.25)
        self._faces: dict[tuple[bool, bool], tuple[QFont, QFontMetricsF]] = {}
        for bold, subscript in ((False, False), (True, False), (False, True)):
            face = font(max(size * 0.76, smallest) if subscript else size, bold, zoomed=False)
            face.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)  # it may be magnified
            self._faces[bold, subscript] = face, QFontMetricsF(face)
        self._shaped: dict[tuple[str, bool, bool], tuple[QStaticText, float, float]] = {}

    def _shape(self, run: TextRun) -> tuple[QStaticText, float, float]:
        """With its width, and how far its top is above the baseline."""
        key = run.text, run.bold, run.subscript
        if key not in self._shaped:
            if len(self._shaped) > MOST_KEPT:
                self._shaped.clear()
            shaped, metrics = QStaticText(run.text), self._faces[key[1:]][1]
            shaped.setTextFormat(Qt.TextFormat.PlainText)
            # A letter from a stand-in face, as Japanese are, makes its line taller.
            rise = metrics.ascent() if run.text.isascii() else -metrics.boundingRect(run.text).top()
            self._shaped[key] = shaped, metrics.horizontalAdvance(run.text), rise
        return self._shaped[key]

    def width(self, line: Line | str, bold: bool = False) -> float:
        return sum(
            self._shape(run)[1] for run in ((TextRun(line, "", bold),) if isinstance(line, str) else line)
        )

    def draw(self, painter: QPainter, area: QRectF, line: Line, align: float = CENTRE) -> None:
        x = area.left() + (area.width() - self.width(line)) * align
        baseline = round(
            area.center().y() + self.size * (0.26 if any(run.subscript for run in line) else 0.36)
        )
        for run in line:
            shaped, width, rise = self._shape(run)
            painter.setFont(self._faces[run.bold, run.subscript][0])
            painter.setPen(inks(run.colour, 1)[0])
            painter.drawStaticText(QPointF(x, baseline - rise + self.size * 0.18 * run.subscript), shaped)
            x += width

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
        if self.width(text, bold) > area.width() + 1:
            text = self._faces[bold, False][1].elidedText(text, Qt.TextElideMode.ElideRight, area.width())
        self.draw(painter, area, (TextRun(text, colour, bold),), align)
