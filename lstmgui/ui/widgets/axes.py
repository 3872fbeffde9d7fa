"""An axis that is quiet, and can be logarithmic, whole-numbered or labelled with tokens."""

import math
from collections.abc import Sequence
from itertools import pairwise

import pyqtgraph as pg
from PySide6.QtGui import QFontMetrics

from lstmgui.ui.theme import colours, font, px

Ticks = list[tuple[float, list[float]]]
LONGEST_NAME = 10


def short(text: str) -> str:
    return text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 1] + "…"


class Axis(pg.AxisItem):
    def __init__(self, side: str, title: str) -> None:
        super().__init__(side, maxTickLength=px(3))
        self.whole = False
        self._names: dict[int, str] = {}
        self._name_width = 0.0
        self.enableAutoSIPrefix(False)
        self.setPen(colours().faint)
        self.setTextPen(colours().muted)
        self.setStyle(tickFont=font(10), tickTextOffset=px(2), hideOverlappingLabels=False)
        self.setStyle(textFillLimits=[(0, 2.0)])
        self.label.setFont(font(10))
        self.set_title(title)

    def set_title(self, title: str) -> None:
        self.setLabel(title or None, color=colours().muted)
        if self.orientation == "bottom":
            self.setHeight(px(31 if title else 19))
        else:
            self.setWidth(px(47 if title else 34))

    def set_names(self, names: Sequence[str] | dict[int, str]) -> None:
        """Label whole positions with text; where it would collide, every second or third is shown."""
        named = names if isinstance(names, dict) else dict(enumerate(names))
        named = {place: short(text) for place, text in named.items()}
        if named != self._names:
            metrics = QFontMetrics(font(10))
            widths = [metrics.horizontalAdvance(text) for text in named.values()]
            # Neighbours share the room between them, so one wide name alone does no harm.
            self._name_width = max(((a + b) / 2 for a, b in pairwise(widths)), default=0)
            self._name_width += 0 if all(len(text) == 1 for text in named.values()) else px(4)
            self._names, self.picture = named, None
            self.update()

    def tickValues(self, low: float, high: float, size: float) -> Ticks:
        low, high = sorted((low, high))
        if not (math.isfinite(high - low) and high > low and size > 0):
            return []
        if self._names:
            room = self._name_width if self.orientation == "bottom" else px(12)
            every = max(1, math.ceil(room * (high - low) / size - 0.15))
            return [(1, [place for place in list(self._names)[::every] if low <= place <= high])]
        rough = (high - low) / max(2, size / px(64 if self.orientation == "bottom" else 26))
        if self.logMode and rough < 0.45 and high - low > 0.6:
            logs = (
                power + math.log10(m) for power in range(math.floor(low), math.ceil(high)) for m in (1, 2, 5)
            )
            return [(1, [value for value in logs if low <= value <= high])]
        if self.logMode and high - low <= 0.6:
            return [
                (
                    1,
                    [
                        math.log10(value)
                        for value in _round_values(10**low, 10**high, (10**high - 10**low) / 4)
                    ],
                )
            ]
        return [(1, _round_values(low, high, max(rough, 1) if self.whole or self.logMode else rough))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self._names:
            return [self._names.get(round(value), "") for value in values]
        return [_tick(10 ** min(value, 308) if self.logMode else value, self.whole) for value in values]


def _round_values(low: float, high: float, rough: float) -> list[float]:
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * m for m in (1, 2, 5, 10) if power * m >= rough)
    return [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _tick(value: float, whole: bool) -> str:
    if whole:
        return f"{round(value):,}"
    if value == 0 or 0.00999 <= abs(value) < 99999:
        return f"{value:.5g}".replace("-", "−")
    digits, power = f"{value:.1e}".split("e")
    return f"{digits.removesuffix('.0')}e{int(power)}".replace("-", "−")
