"""Text with subscripts, drawn directly: laying out rich text for every wire would be too slow."""

import re
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from lstmgui.stepping.notation import split_symbol
from lstmgui.ui.theme import font


@dataclass(frozen=True)
class Run:
    text: str
    colour: str
    subscript: bool = False
    bold: bool = False


def runs_of(text: str, colour: str) -> list[Run]:
    runs = []
    for part in re.findall(r"[A-Za-z_]+|[^A-Za-z_]+", text):
        stem, subscript = split_symbol(part)
        runs += [Run(stem, colour, bold=part[0].isalpha()), Run(subscript, colour, subscript=True)]
    return [run for run in runs if run.text]


@cache
def _face(size: float, subscript: bool, bold: bool) -> tuple[QFont, QFontMetricsF]:
    face = font(size * (0.76 if subscript else 1), bold, zoomed=False)
    face.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # the diagram is drawn scaled
    return face, QFontMetricsF(face)


def runs_width(runs: list[Run], size: float) -> float:
    return sum(_face(size, run.subscript, run.bold)[1].horizontalAdvance(run.text) for run in runs)


def draw_runs(painter: QPainter, baseline: QPointF, runs: list[Run], size: float) -> None:
    x = baseline.x()
    for run in runs:
        face, metrics = _face(size, run.subscript, run.bold)
        painter.setFont(face)
        painter.setPen(QColor(run.colour))
        painter.drawText(QPointF(x, baseline.y() + size * 0.2 * run.subscript), run.text)
        x += metrics.horizontalAdvance(run.text)
