"""The strip's rows for a series: values in the table's units, and their dates."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from lstmgui.i18n import tr
from lstmgui.kinds.series.dataset import series_dataset
from lstmgui.nn.network import Block, Ref
from lstmgui.stepping.notation import amount
from lstmgui.stepping.trace import Trace
from lstmgui.ui.step.lettering import LEFT
from lstmgui.ui.step.strip.predictions import Meter
from lstmgui.ui.step.strip.rows import StripRow, StripScene
from lstmgui.ui.theme import colours, px

DIGITS = 3


def value_labels(trace: Trace, row: int) -> dict[str, list[str]]:
    """What the strip writes for a series, where a text has its tokens. An input may stand in for a gap."""
    series = series_dataset(trace.run).series
    rows = trace.batch["rows"][row]
    targets = series.values[rows + 1, 0].tolist()
    return {
        "xs": [amount(value, DIGITS) for value in series.filled[rows, 0].tolist()],
        "ts": ["·" if math.isnan(value) else amount(value, DIGITS) for value in targets],
        "dates": series.labels(rows),
    }


def forecast_at(trace: Trace, row: int, t: int) -> float:
    """In the table's units."""
    dataset = series_dataset(trace.run)
    last = dataset.series.filled[trace.batch["rows"][row, t], 0]
    scaled = trace.steps[trace.network.output.name][t].y[row]
    return float(dataset.codec.unscaled(scaled, last)[0])


class Forecasts(Meter):
    """Its bar is the error, which is full at one standard deviation of what is forecast."""

    tensor = "y"

    def caption(self, scene: StripScene) -> str:
        return tr("forecast")

    def element(self, scene: StripScene, block: Block, t: int) -> Ref:
        return Ref(block.name, "y", t, (scene.row, 0))

    def _number(self, scene: StripScene, block: Block, t: int) -> float:
        return forecast_at(scene.trace, scene.row, t)

    def reading(self, scene: StripScene, block: Block, t: int) -> tuple[str, float, str]:
        error = abs(float(scene.value(block, "error", t)[0])) if scene.has(block, "error", t) else 0
        return amount(self._number(scene, block, t), DIGITS), error, colours().bad


class DateRow(StripRow):
    """Under every column, or every second or third: each begins at the column that it names."""

    def caption(self, scene: StripScene) -> str:
        return tr("row") if series_dataset(scene.trace.run).series.times is None else tr("date")

    def reach(self, scene: StripScene) -> float:
        return scene.small.width(scene.labels["dates"][-1]) + px(12)

    def paint(self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF) -> None:
        theme = colours()
        text = scene.labels["dates"][t]
        width = self.reach(scene)
        if width <= area.width():
            scene.small.write(painter, area, text, theme.muted)
        elif t % math.ceil(width / area.width()) == 0 and area.left() + width <= scene.right:
            painter.setPen(theme.faint)
            painter.drawLine(area.topLeft() + QPointF(px(2), 0), area.bottomLeft() + QPointF(px(2), 0))
            scene.small.write(
                painter,
                QRectF(area.left() + px(6), area.top(), width, area.height()),
                text,
                theme.muted,
                LEFT,
            )

    def facts(self, scene: StripScene, block: Block, t: int) -> dict[str, object]:
        return {self.caption(scene): scene.labels["dates"][t]}
