"""The unrolled network for one row of the batch: a column for each timestep, a lane for each layer."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QScrollBar

from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Ref
from lstmgui.stepping import summaries
from lstmgui.stepping.notation import number
from lstmgui.stepping.trace import Trace
from lstmgui.text.vocabulary import visible
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.lettering import RIGHT, Lettering
from lstmgui.ui.step.painting import log_share, plate
from lstmgui.ui.step.strip.lanes import MOST_GUESSES, Cells, Column, Guesses, Lane, Scene
from lstmgui.ui.step.strip.plan import lanes_of
from lstmgui.ui.step.view import PaintedView
from lstmgui.ui.theme import blend, colours, font_px, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column, named

EXIT, MARGIN, SCROLL_BAR = 8, 2, 9
WHEEL_PER_COLUMN = 60  # half a notch


class Strip(PaintedView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._scroll = named(QScrollBar(Qt.Orientation.Horizontal), "step.network.scroll", tr("Timesteps"))
        self._scroll.valueChanged.connect(lambda: self.update())
        self._small, self._large = Lettering(font_px(11)), Lettering(font_px(14))
        self.lanes: list[Lane] = []
        self.columns: list[Column] = []
        self._gutter = self._narrowest = 1.0
        self._followed, self._turned, self._drawn_at = -1, 0, 0
        self.setLayout(column(None, self._scroll))

    def plan(self, trace: Trace) -> None:
        """Settle the lanes, and with them the least height."""
        self.once("plan", lambda: self._plan(trace), self.stepper.details, self.stepper.unit)

    def _plan(self, trace: Trace) -> None:
        self.lanes = lanes_of(trace.network, self.stepper.details)
        self.columns = [Column(k, t) for k, T in enumerate(trace.schedule.lengths) for t in range(T)]
        scene, small = self._scene(trace), self._small
        captions = [*(lane.caption(scene) for lane in self.lanes), *self._entrance(trace)]
        self._gutter = max(map(small.width, captions)) + px(10)
        tokens = sorted(
            self._large.width(each, bold=True) for labels in scene.labels.values() for each in labels
        )
        token = min(tokens[len(tokens) * 3 // 4], px(96))
        # A lone answer's number may reach over its neighbours, so a task's long question fits on the screen.
        counted = trace.batch.counted[self.stepper.row]
        meter = small.width("100%") + px(5) if (counted[1:] & counted[:-1]).any() else 0
        guess = token + small.width("100%") + px(6) if any(isinstance(x, Guesses) for x in self.lanes) else 0
        self._narrowest = max(px(24), token + px(8), meter, guess)
        self.setMinimumHeight(math.ceil(sum(self._least_heights())) + 2 * px(MARGIN) + SCROLL_BAR // 2)
        self.update()

    def _scene(self, trace: Trace) -> Scene:
        stepper, arrays = self.stepper, ("ts", *(phase.reads for phase in trace.network.phases))
        labels = self.once(
            "labels",
            lambda: {each: trace.run.dataset.labels(trace.batch, each, stepper.row) for each in arrays},
        )
        widths = self.once("widths", lambda: self._widths(trace))
        place = stepper.cursor, stepper.row, stepper.unit, stepper.block
        return Scene(trace, stepper.original or trace, *place, self._small, self._large, labels, widths)

    def _widths(self, trace: Trace) -> dict[Ref, Array]:
        """One log scale for all timesteps and layers."""
        sizes = {
            ref: np.linalg.norm(
                [summaries.lengths(trace, Ref(ref.block, name), self.stepper.row) for name in names], axis=0
            )
            for lane in self.lanes
            for ref, names in lane.gradients().items()
        }
        decades = summaries.decades(*sizes.values(), most=8)
        return {
            ref: np.array([px(50) / 10 * log_share(size, decades) + 0.8 if size else 0 for size in each])
            for ref, each in sizes.items()
        }

    def draw(self, trace: Trace) -> None:
        self.plan(trace)
        shown = max(1, round(self._stage().width() / self._pitch()))
        place = self.columns.index(Column(self.stepper.phase, self.stepper.t))
        self._scroll.setRange(0, len(self.columns) - shown)
        self._scroll.setPageStep(shown)
        self._scroll.setVisible(shown < len(self.columns))
        if self._followed != place and not 0 < place - self._scroll.value() < shown - 1:
            self._scroll.setValue(place - shown // 2)
        self._followed = place
        self._update_columns_passed()

    def _update_columns_passed(self) -> None:
        cursor = self.stepper.cursor
        first, last = sorted((self._drawn_at, cursor.index))
        self._drawn_at, passed = cursor.index, cursor.schedule.moments[first : last + 1]
        for phase, t in {(m.phase, m.t) for m in passed if m.phase is not None and m.t is not None}:
            area = self.column_area(t, phase)
            reach = area.width() / 2 + px(EXIT)  # of its arrows, into the next columns
            self.update(area.adjusted(-reach if t else -self._gutter, 0, reach, 0).toAlignedRect())

    def resizeEvent(self, event: object) -> None:
        self._followed = -1
        self.invalidate()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._turned += event.angleDelta().x() + event.angleDelta().y()
        columns = int(self._turned / WHEEL_PER_COLUMN)
        self._turned -= columns * WHEEL_PER_COLUMN
        self._scroll.setValue(self._scroll.value() - columns)

    def _stage(self) -> QRectF:
        return QRectF(self.rect()).adjusted(
            self._gutter, 0, -px(EXIT), -SCROLL_BAR * self._scroll.isVisibleTo(self)
        )

    def _pitch(self) -> float:
        # Only whole columns are on show: half of a number would read as another number.
        room = max(1, self._stage().width())
        return room / max(1, min(len(self.columns), room // self._narrowest))

    def _least_heights(self) -> list[float]:
        return [lane.height(self._small.height) for lane in self.lanes]

    def bands(self) -> dict[Lane, QRectF]:
        """Where each lane lies. Room to spare lengthens the arrows, and what is left is a margin."""
        stage, least = self._stage(), np.array(self._least_heights())
        growth = least * [lane.stretch for lane in self.lanes]
        spare = stage.height() - least.sum() - 2 * px(MARGIN)
        heights = least + growth * np.clip(spare / growth.sum(), 0, 1)
        tops = np.cumsum(heights) - heights + (stage.height() - heights.sum()) / 2
        spans = zip(self.lanes, tops.tolist(), heights.tolist(), strict=True)
        return {lane: QRectF(0, top, self.width(), height) for lane, top, height in spans}

    def column_area(self, t: int, phase: int | None = None) -> QRectF:
        stage, pitch = self._stage(), self._pitch()
        place = self.columns.index(Column(self.stepper.phase if phase is None else phase, t))
        return QRectF(stage.left() + (place - self._scroll.value()) * pitch, 0, pitch, stage.height())

    def _column_at(self, x: float) -> Column | None:
        stage = self._stage()
        if not (self.columns and stage.left() <= x < stage.right()):
            return None
        place = self._scroll.value() + int((x - stage.left()) // self._pitch())
        return self.columns[min(place, len(self.columns) - 1)]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A number opens the inspector. Anywhere else goes to that timestep, and opens the nearest cell."""
        event.ignore()
        trace, point = self.stepper.trace, event.position()
        if not (trace and event.button() == Qt.MouseButton.LeftButton):
            return
        bands, at = self.bands(), self._column_at(point.x())
        phase = at.phase if at else self.stepper.phase
        cells = [lane for lane in self.lanes if isinstance(lane, Cells) and phase in lane.blocks]
        nearest = min(cells, key=lambda lane: abs(bands[lane].center().y() - point.y())).blocks[phase].name
        if not at:
            self.stepper.open_cell(nearest)
            return
        for lane, band in bands.items():
            if band.contains(point) and (block := lane.blocks.get(phase)):
                area = band & self.column_area(at.t, phase)
                if ref := lane.number_at(self._scene(trace), block, at.t, area, point):
                    self.stepper.inspect(ref)
                    return
        self.stepper.open_cell(nearest, at.t)

    def _facts(self, scene: Scene, lanes: list[Lane], at: Column) -> dict[str, object]:
        each = (lane.facts(scene, lane.blocks[at.phase], at.t) for lane in lanes if at.phase in lane.blocks)
        return {"t": at.t} | {heading: fact for facts in each for heading, fact in facts.items()}

    def numbers(self) -> list[list[object]]:
        if not (trace := self.stepper.trace):
            return []
        lanes, scene = lanes_of(trace.network, details=True)[::-1], self._scene(trace)
        rows = [self._facts(scene, lanes, at) for at in self.columns]
        headings = list(dict.fromkeys(heading for row in rows for heading in row))
        return [[*headings], *([row.get(heading, math.nan) for heading in headings] for row in rows)]

    def tip(self, trace: Trace, position: QPointF) -> str:
        if not (at := self._column_at(position.x())):
            return ""
        scene, output = self._scene(trace), trace.network.output
        facts = self._facts(scene, lanes_of(trace.network, details=True)[::-1], at)
        lines = [
            f"{heading}: {number(fact) if isinstance(fact, float) else fact}"
            for heading, fact in facts.items()
            if not (isinstance(fact, float) and math.isnan(fact))
        ]
        predicts = at.phase == len(trace.network.phases) - 1 and "p" in output.layer.forward.names
        if predicts and scene.has(output, "p", at.t):
            guesses = summaries.likeliest(scene.value(output, "p", at.t), MOST_GUESSES)
            lines += ["", tr("predicted")]
            lines += [f"{visible(trace.vocabulary[token])}  {chance:.1%}" for token, chance in guesses]
        return rich.tooltip("\n".join(lines))

    def paint(self, painter: QPainter, trace: Trace) -> None:
        self.plan(trace)
        scene, bands, stage, theme = self._scene(trace), self.bands(), self._stage(), colours()
        exposed, moment = QRectF(self.exposed), scene.cursor.moment
        if exposed.left() < stage.left():
            self._paint_captions(painter, scene, bands)
        at_start, at_end = (self._scroll.value() == end for end in (0, self._scroll.maximum()))
        painter.setClipRect(stage.adjusted(-px(4) * at_start, 0, px(EXIT) * at_end, 0))
        if moment.t is not None:
            top, bottom = bands[self.lanes[0]].top() - px(MARGIN), bands[self.lanes[-1]].bottom() + px(MARGIN)
            lit = self.column_area(moment.t) & QRectF(0, top, self.width(), bottom - top)
            plate(painter, lit, px(6), blend(theme.lit, 0.24))
        first = self._scroll.value()
        for phase, t in self.columns[first : first + self._scroll.pageStep()]:
            area = self.column_area(t, phase)
            reach = area.width() / 2 + px(EXIT)
            for lane, band in bands.items():
                extent = reach if isinstance(lane, Cells) or area.width() < px(50) else 0
                if phase in lane.blocks and area.adjusted(-extent, 0, extent, 0).intersects(exposed):
                    lane.paint(painter, scene, lane.blocks[phase], t, band & area)

    def _entrance(self, trace: Trace) -> tuple[str, ...]:
        """Beside a lone cell. In a stack, the layers' names stand there."""
        if len(trace.network.phases[0].cells) > 1:
            return ()
        carried = trace.run.dataset.carries_state and any(state.any() for state in trace.state.values())
        return tr("from last batch") if carried else f"{', '.join(trace.cell.states)} = 0", tr(
            "gradient stops"
        )

    def _paint_captions(self, painter: QPainter, scene: Scene, bands: dict[Lane, QRectF]) -> None:
        theme, small, width = colours(), self._small, self._gutter - px(8)
        for lane, band in bands.items():
            top = band.top() if isinstance(lane, Guesses) else band.center().y() - small.height / 2
            area, blocks = QRectF(0, top, width, small.height), list(lane.blocks.values())
            is_open = isinstance(lane, Cells) and any(block.name == scene.block for block in blocks)
            if caption := lane.caption(scene):
                small.write(painter, area, caption, theme.text if is_open else theme.muted, RIGHT)
            elif isinstance(lane, Cells) and not self._scroll.value():
                reached = scene.has(lane.blocks[0], "dh_prev", 0)
                tints = theme.forward, theme.backward if reached else theme.muted
                for words, tint, side in zip(self._entrance(scene.trace), tints, (-1, 1), strict=True):
                    small.write(painter, area.translated(0, side * small.height / 2), words, tint, RIGHT)
