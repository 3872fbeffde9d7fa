"""The lanes of a SequenceChart. Each draws something along the same timesteps."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from lstmgui.i18n import tr
from lstmgui.kinds.labels.codec import LabelCodec, SoundCodec
from lstmgui.nn.functions import Array
from lstmgui.readers.sound import BANDS, HOP_SECONDS, band_centres
from lstmgui.stepping.notation import number
from lstmgui.ui.kinds.labels.spectrogram import draw_frames
from lstmgui.ui.step.lettering import LEFT, RIGHT, Lettering
from lstmgui.ui.step.painting import plate
from lstmgui.ui.theme import blend, colours, px

MARKED_HERTZ = (250, 1000, 3000)
_WIDEST_TOKEN = 160


@dataclass(frozen=True, eq=False)
class Ruling:
    """What all the lanes share."""

    edges: Array  # (T+1,) where each timestep begins, and where the last one ends
    small: Lettering
    large: Lettering

    def write_tick(self, painter: QPainter, y: float, text: str) -> None:
        area = QRectF(0, y - self.small.height / 2, self.edges[0] - px(6), self.small.height)
        self.small.write(painter, area, text, colours().muted, RIGHT)


class Lane:
    title = ""  # above it
    height = 60  # at least
    stretch = 1.0  # its share of any room to spare

    def least_width(self, large: Lettering, t: int) -> float:
        return 0

    def overhang(self, small: Lettering) -> float:
        """How much room it needs after the last timestep."""
        return 0

    def paint(self, painter: QPainter, area: QRectF, ruling: Ruling) -> None:
        raise NotImplementedError

    def facts(self, t: int) -> dict[str, object]:
        return {}


class TokenLane(Lane):
    height = 30
    stretch = 0

    def __init__(self, tokens: Sequence[str]) -> None:
        self._tokens = tokens

    def least_width(self, large: Lettering, t: int) -> float:
        return min(max(large.width(self._tokens[t], bold=True), px(14)) + px(8), px(_WIDEST_TOKEN))

    def paint(self, painter: QPainter, area: QRectF, ruling: Ruling) -> None:
        for token, (left, right) in zip(self._tokens, pairwise(ruling.edges.tolist()), strict=True):
            box = QRectF(left + 1, area.top(), right - left - 2, area.height())
            plate(painter, box, px(4), blend(colours().forward, 0.09))
            ruling.large.write(painter, box, token, colours().text, bold=True)

    def facts(self, t: int) -> dict[str, object]:
        return {tr("token"): self._tokens[t]}


class IdLane(Lane):
    height = 14
    stretch = 0

    def __init__(self, ids: Sequence[int]) -> None:
        self._ids = ids

    def least_width(self, large: Lettering, t: int) -> float:
        return large.width(str(self._ids[t]))

    def paint(self, painter: QPainter, area: QRectF, ruling: Ruling) -> None:
        ruling.write_tick(painter, area.center().y(), "xs")
        for token, (left, right) in zip(self._ids, pairwise(ruling.edges.tolist()), strict=True):
            box = QRectF(left, area.top(), right - left, area.height())
            ruling.small.write(painter, box, str(token), colours().forward)

    def facts(self, t: int) -> dict[str, object]:
        return {"xs": self._ids[t]}


class SoundLane(Lane):
    height = 84

    def __init__(self, decibels: Array, captions: dict[int, str] | None = None) -> None:
        """`captions` stand at the timesteps where recordings begin, if there are several."""
        self._decibels = decibels
        self._captions = captions or {}

    def paint(self, painter: QPainter, area: QRectF, ruling: Ruling) -> None:
        picture = area.adjusted(0, 0, 0, -ruling.small.height - px(2))
        draw_frames(painter, picture, self._decibels)
        for hertz in MARKED_HERTZ:
            band = float(np.interp(hertz, band_centres(), np.arange(BANDS))) + 0.5
            text = f"{hertz // 1000} kHz" if hertz >= 1000 else f"{hertz} Hz"
            ruling.write_tick(painter, picture.bottom() - picture.height() * band / BANDS, text)
        marks = self._captions or self._times(ruling)
        for t, end in pairwise((*marks, len(self._decibels))):
            left, right = ruling.edges[[t, end]].tolist()
            line = QRectF(left + px(3), picture.bottom() + px(2), right - left - px(4), ruling.small.height)
            painter.setPen(QColor(colours().faint))
            painter.drawLine(QPointF(left, picture.bottom()), QPointF(left, line.bottom()))
            if ruling.small.width(marks[t]) <= line.width():
                ruling.small.write(painter, line, marks[t], colours().muted, LEFT)

    def _times(self, ruling: Ruling) -> dict[int, str]:
        needed = (ruling.small.width("0000 ms") + px(12)) / (ruling.edges[1] - ruling.edges[0])
        every = next((frames for frames in (5, 10, 25, 50, 100, 250) if frames >= needed), 500)
        return {t: f"{_milliseconds(t)} ms" for t in range(0, len(self._decibels), every)}

    def facts(self, t: int) -> dict[str, object]:
        start = max((first for first in self._captions if first <= t), default=0)
        loudest = band_centres()[self._decibels[t].argmax()]
        return {tr("time (ms)"): _milliseconds(t - start), tr("loudest band (Hz)"): round(float(loudest))}


def _milliseconds(frames: int) -> int:
    return round(1000 * HOP_SECONDS * frames)


def input_lane(codec: LabelCodec, steps: Array) -> Lane:
    return SoundLane(steps) if isinstance(codec, SoundCodec) else TokenLane(codec.input_names(steps))


@dataclass(frozen=True, eq=False)
class LaneCurve:
    name: str
    values: Array  # one for each piece
    colour: str
    bold: bool = False


class CurveLane(Lane):
    """A piece is a run of timesteps with one value, which stands over the last of them.

    `pieces` holds the timestep at which each begins, and the one at which the last ends.
    """

    height = 80
    stretch = 2.0

    def __init__(
        self,
        title: str,
        curves: Sequence[LaneCurve],
        pieces: Array,
        ticks: dict[float, str],
        breaks: Sequence[int] = (),
    ) -> None:
        """The first and last of the `ticks` are its ends. A curve starts anew at each of the `breaks`."""
        self.title = title
        self._curves = curves
        self._pieces = pieces
        self._ticks = ticks
        self._breaks = list(breaks)

    def overhang(self, small: Lettering) -> float:
        if len(self._curves) == 1:
            return 0
        return min(max(small.width(curve.name, bold=True) for curve in self._curves), px(120)) + px(10)

    def _heights(self, area: QRectF, values: Array) -> Array:
        low, *_, high = self._ticks
        return area.bottom() - area.height() * (values - low) / ((high - low) or 1)

    def paint(self, painter: QPainter, area: QRectF, ruling: Ruling) -> None:
        area = area.adjusted(0, ruling.small.height / 2, 0, -ruling.small.height / 2)
        for y, text in zip(self._heights(area, np.array([*self._ticks])), self._ticks.values(), strict=True):
            painter.setPen(QColor(colours().line))
            painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))
            ruling.write_tick(painter, y, text)
        xs = (ruling.edges[self._pieces[1:] - 1] + ruling.edges[self._pieces[1:]]) / 2
        has_room_for_dots = area.width() / len(xs) > px(14)
        for curve in reversed(self._curves):
            points = np.stack((xs, self._heights(area, np.nan_to_num(curve.values))), axis=1)
            width = px(26 if curve.bold else 15) / 10
            painter.setPen(QPen(QColor(curve.colour), width, j=Qt.PenJoinStyle.RoundJoin))
            for stretch in np.split(points, self._breaks):
                painter.drawPolyline(QPolygonF([QPointF(x, y) for x, y in stretch.tolist()]))
            painter.setBrush(QColor(curve.colour))
            for x, y in points.tolist() if has_room_for_dots else ():
                painter.drawEllipse(QPointF(x, y), width * 0.7, width * 0.7)
        if len(self._curves) > 1:
            self._write_names(painter, area, ruling.small)

    def _write_names(self, painter: QPainter, area: QRectF, small: Lettering) -> None:
        """At the curves' ends, pushed apart from the bottom up."""
        floor = area.bottom()
        for curve in sorted(self._curves, key=lambda curve: curve.values[-1]):
            y = min(float(self._heights(area, curve.values[-1])), floor)
            floor = y - small.height
            line = QRectF(
                area.right() + px(6), y - small.height / 2, self.overhang(small) - px(6), small.height
            )
            small.write(painter, line, curve.name, curve.colour, LEFT, curve.bold)

    def facts(self, t: int) -> dict[str, object]:
        piece = int(np.searchsorted(self._pieces, t, side="right")) - 1
        return {curve.name: float(curve.values[piece]) for curve in self._curves}


class SupportLane(Lane):
    """A bar for each piece: up where it speaks for the answer, and down where against."""

    height = 50

    def __init__(self, title: str, support: Array, pieces: Array) -> None:
        self.title = title
        self._support = support
        self._pieces = pieces

    def paint(self, painter: QPainter, area: QRectF, ruling: Ruling) -> None:
        theme = colours()
        area = area.adjusted(0, ruling.small.height / 2, 0, -ruling.small.height / 2)
        high = max(float(self._support.max()), 0)
        low = min(float(self._support.min()), 0)
        scale = area.height() / ((high - low) or 1)
        zero = area.top() + high * scale
        painter.setPen(QColor(theme.faint))
        painter.drawLine(QPointF(area.left(), zero), QPointF(area.right(), zero))
        ruling.write_tick(painter, zero, "0")
        for end in (low, high):
            if abs(end) * scale > ruling.small.height:
                ruling.write_tick(painter, zero - end * scale, number(end, 2))
        spans = pairwise(ruling.edges[self._pieces].tolist())
        for value, (left, right) in zip(self._support.tolist(), spans, strict=True):
            width = min((right - left) * 0.8, px(36))
            bar = QRectF((left + right - width) / 2, zero, width, -value * scale).normalized()
            plate(painter, bar, px(2), theme.positive if value > 0 else theme.negative)

    def facts(self, t: int) -> dict[str, object]:
        piece = int(np.searchsorted(self._pieces, t, side="right")) - 1
        return {tr("fall in log odds without it"): float(self._support[piece])}
