"""Text with subscripts, drawn directly: laying out rich text for every wire would be too slow."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QStaticText

from lstmgui.stepping.notation import split_symbol
from lstmgui.ui.theme import font


@dataclass(frozen=True)
class Run:
    text: str
    colour: str
    subscript: bool = False
    bold: bool = False


@cache
def runs_of(text: str, colour: str) -> tuple[Run, ...]:
    runs = []
    for part in re.findall(r"[A-Za-z_]+|[^A-Za-z_]+", text):
        stem, subscript = split_symbol(part)
        runs += [Run(stem, colour, bold=part[0].isalpha()), Run(subscript, colour, subscript=True)]
    return tuple(run for run in runs if run.text)


@cache
def _face(size: float, subscript: bool, bold: bool) -> tuple[QFont, QFontMetricsF]:
    face = font(size * (0.76 if subscript else 1), bold, zoomed=False)
    face.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # the diagram is drawn scaled
    return face, QFontMetricsF(face)


@lru_cache(maxsize=1024)
def _shaped(text: str, size: float, subscript: bool, bold: bool) -> tuple[QFont, QStaticText, float, float]:
    """With its width, and how far its top is above the baseline."""
    face, metrics = _face(size, subscript, bold)
    shaped = QStaticText(text)
    shaped.setTextFormat(Qt.TextFormat.PlainText)
    return face, shaped, metrics.horizontalAdvance(text), metrics.ascent() - size * 0.2 * subscript


def runs_width(runs: tuple[Run, ...], size: float) -> float:
    return sum(_shaped(run.text, size, run.subscript, run.bold)[2] for run in runs)


def draw_runs(painter: QPainter, baseline: QPointF, runs: tuple[Run, ...], size: float) -> None:
    x, y, colour = baseline.x(), baseline.y(), ""
    for run in runs:
        face, shaped, width, rise = _shaped(run.text, size, run.subscript, run.bold)
        painter.setFont(face)
        if colour != run.colour:
            painter.setPen(QColor(colour := run.colour))
        painter.drawStaticText(QPointF(x, y - rise), shaped)
        x += width
