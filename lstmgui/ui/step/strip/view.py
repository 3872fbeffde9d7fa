"""The unrolled network for one row of the batch: a column for each timestep, a band for each layer.

Under its tokens lies the memory lane of the chosen unit.
"""

import math
import weakref
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QRegion, QWheelEvent
from PySide6.QtWidgets import QScrollBar

from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Ref
from lstmgui.stepping import summaries
from lstmgui.stepping.cursor import Moment
from lstmgui.stepping.notation import number
from lstmgui.stepping.trace import Trace
from lstmgui.tokens.vocabulary import visible
from lstmgui.ui.kind_views import views_of
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.lettering import LEFT, RIGHT, Lettering
from lstmgui.ui.step.painting import log_share, on_whole_pixels, plate
from lstmgui.ui.step.strip.crossings import Looks
from lstmgui.ui.step.strip.growing_text import GrowingText
from lstmgui.ui.step.strip.memory_lane import MemoryLane
from lstmgui.ui.step.strip.plan import rows_of
from lstmgui.ui.step.strip.predictions import MOST_GUESSES, Guesses
from lstmgui.ui.step.strip.rows import EXIT, CellRow, Column, Inputs, PhaseSpan, Riser, StripRow, StripScene
from lstmgui.ui.step.view import PaintedView
from lstmgui.ui.theme import blend, colours, font_px, px, veil
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column, named

MARGIN, SCROLL_BAR = 2, 9
GAP = 34  # between two phases
WHEEL_PER_COLUMN = 60  # half a notch


class Strip(PaintedView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._scroll = named(QScrollBar(Qt.Orientation.Horizontal), "step.network.scroll", tr("Timesteps"))
        self._scroll.valueChanged.connect(lambda: self.update())
        self._small, self._large = Lettering(font_px(11)), Lettering(font_px(14))
        self.strip_rows: list[StripRow] = []
        self.columns: list[Column] = []
        # What the memory lane needs beyond the least height. A lower strip leaves the lane out.
        self.lane_height = 0
        self._gutter = 1.0
        self._narrowest = np.ones(1)  # by column, with the gap before it
        self._followed, self._turned, self._drawn_at = -1, 0, 0
        self._laid_out: object = None
        self._text = GrowingText()
        self._look: object = None
        self._is_stale = True  # all of it is to be painted anyway
        self.setLayout(column(None, self._scroll))

    def plan(self, trace: Trace) -> None:
        """Settle the strip's rows, and with them the least height."""
        self.once("plan", lambda: self._plan(trace), self.stepper.details, self.stepper.unit, self.size())

    def _plan(self, trace: Trace) -> None:
        self.lane = self._lane_of(trace)
        self.strip_rows = rows_of(trace, self.stepper.details)
        self.setMinimumHeight(math.ceil(sum(self._least_heights())) + 2 * px(MARGIN) + SCROLL_BAR // 2)
        self.lane_height = 0
        # With attention the arcs are the picture, so the lane comes only with the details.
        if self.stepper.details or not trace.network.attention:
            self.lane_height = math.ceil(self.lane.height(self._small.height))
        if self.lane_height and self.height() >= self.minimumHeight() + self.lane_height:
            self.strip_rows.append(self.lane)
        self.columns = [Column(k, t) for k, T in enumerate(trace.schedule.lengths) for t in range(T)]
        scene, small = self._scene(trace), self._small
        captions = [*(strip_row.caption(scene) for strip_row in self.strip_rows), *self._entrance(trace)]
        self._gutter = max(map(small.width, captions)) + px(10)
        roomy, has_decoder = self._column_widths(scene, tight=False), trace.network.has_decoder
        should_be_whole = trace.run.material.has_tokens and (trace.own or has_decoder)
        is_tight = should_be_whole and roomy.sum() > self._stage().width()
        self._narrowest = self._column_widths(scene, tight=True) if is_tight else roomy
        # Enlarged, it must still show both ends of an arc.
        whole = math.ceil(self._gutter + roomy.sum()) + px(EXIT + 16)
        if self.property("wanted_width") != (wanted := whole if has_decoder else 0):
            self.setProperty("wanted_width", wanted)
            self.updateGeometry()
        self._text.follow(trace)
        self._update_what_is_new(trace)

    def _update_what_is_new(self, trace: Trace) -> None:
        """A typed character changes only the last columns, unless it changes a size or a scale."""
        before = self._look
        self._look = self._look_while_typing(trace)
        if self._look is None or self._look != before:
            self._is_stale = True
            self.update()
        else:
            left = round(self.column_area(max(0, self._text.kept - 1), 0).left()) - px(EXIT)
            self.update(left, 0, self.width() - left, self.height())

    def _look_while_typing(self, trace: Trace) -> object:
        """All that the columns' pixels depend on, besides their tokens. None if that may be anything."""
        stepper = self.stepper
        scrolls = self._scroll.maximum() or self._narrowest.sum() > self._stage().width()
        if scrolls or not self._text.room or stepper.cursor.is_going_back or trace.changes:
            return None
        digits = len(str(trace.T - 1))  # they decide whether the boxes have room for "t="
        sizes = self.size(), self.column_area(0, 0), digits, self.lane.full_value
        return weakref.ref(trace.run.model), stepper.block, stepper.unit, stepper.details, sizes

    def _lane_of(self, trace: Trace) -> MemoryLane:
        """Of the open cell's layer, in every phase."""
        network, stepper = trace.network, self.stepper
        layer = network.phase_of[stepper.block].cells.index(network.blocks[stepper.block])
        cells = {k: phase.cells[layer] for k, phase in enumerate(network.recurrent_phases)}
        return MemoryLane(cells, trace, stepper.row, stepper.unit)

    def _column_widths(self, scene: StripScene, tight: bool) -> Array:
        least = [self._least_width(scene, k, tight) for k in range(len(scene.trace.network.phases))]
        return np.array([least[k] + self._gap_before(Column(k, t)) for k, t in self.columns])

    def _least_width(self, scene: StripScene, k: int, tight: bool) -> float:
        """In `tight` columns the meters give up their digits, so that the whole input can be seen."""
        trace, small = scene.trace, self._small
        predicts = k == len(trace.network.phases) - 1
        labels = scene.labels[trace.network.phases[k].reads] + (scene.labels["ts"] if predicts else [])
        tokens = sorted(self._large.width(each, bold=True) for each in labels)
        # In running text, one long word may be cut rather than widen every column.
        may_cut = trace.run.material.kind.continues_text and not trace.own
        token = min(tokens[len(tokens) * 3 // 4 if may_cut else -1], px(96))
        if predicts and trace.network.pools:
            return max(px(64), token + small.width("100%") + px(8))
        if not predicts:
            return max(token, px(12)) if tight else max(token + px(2), px(15))
        has_guesses = any(isinstance(each, Guesses) for each in self.strip_rows)
        guess = token + small.width("100%") + px(6) if has_guesses else 0
        if tight:
            return max(px(18), token + px(4), guess)
        # A lone answer's number may reach over its neighbours, so a task's long question fits on the screen.
        meter = small.width("100%") + px(5) if scene.scores_neighbours else 0
        return max(px(24), token + px(8 if trace.run.material.has_tokens else 5), meter, guess)

    def _gap_before(self, column: Column) -> int:
        return px(GAP) if column.phase and not column.t else 0

    def _scene(self, trace: Trace) -> StripScene:
        stepper = self.stepper
        labels = self.once("labels", lambda: views_of(trace.run).strip_labels(trace, stepper.row))
        widths = self.once("widths", lambda: self._widths(trace)) if stepper.cursor.is_going_back else {}
        place = stepper.cursor, stepper.row, stepper.unit, stepper.block, stepper.attending
        return StripScene(
            trace,
            stepper.original or trace,
            *place,
            self._small,
            self._large,
            labels,
            widths,
            self._stage().right(),
            self.once("known from", dict),
        )

    def _widths(self, trace: Trace) -> dict[Ref, Array]:
        """One log scale for all timesteps and layers."""
        sizes = {
            ref: np.linalg.norm(
                [summaries.lengths(trace, Ref(ref.block, name), self.stepper.row) for name in names], axis=0
            )
            for strip_row in self.strip_rows
            for ref, names in strip_row.gradients().items()
        }
        decades = summaries.decades(*sizes.values(), most=8)
        return {
            ref: np.array([px(50) / 10 * log_share(size, decades) + 0.8 if size else 0 for size in each])
            for ref, each in sizes.items()
        }

    def draw(self, trace: Trace) -> None:
        self.plan(trace)
        moment = self.stepper.cursor.moment
        at_label = trace.network.pools and (moment.phase == 1 or moment.stage == "loss")
        place = self.columns.index(Column(1, 0) if at_label else Column(self.stepper.phase, self.stepper.t))
        self._scroll.setRange(0, len(self.columns) - self._fitting(self._narrowest[::-1]))
        self._scroll.setVisible(self._scroll.maximum() > 0)
        shown = self._shown()
        self._scroll.setPageStep(len(shown))
        astray = self._followed != place and not shown.start < place < shown.stop - 1
        laid_out, self._laid_out = self._laid_out, (self.width(), trace.changes)
        if astray or (self.stepper.phase and laid_out != self._laid_out):
            # In a decoder, as much of the question as possible stays in view.
            up_to_next = self._narrowest[: place + 2]
            fitting = self._fitting(up_to_next[::-1]) - (len(up_to_next) - place)
            before = fitting if self.stepper.phase else len(shown) // 2
            self._scroll.setValue(place - max(0, before))
        self._followed = place
        self._update_columns_passed(trace)

    def _update_columns_passed(self, trace: Trace) -> None:
        cursor = self.stepper.cursor
        first, last = sorted((self._drawn_at, cursor.index))
        self._drawn_at = cursor.index
        if self._is_stale:
            self.update()
            return
        passed = cursor.schedule.moments[first : last + 1]
        steps = {Column(m.phase, m.t) for m in passed if m.phase is not None and m.t is not None}
        if len(steps) > len(self._shown()) / 2:
            self.update()
            return
        if self.columns[-1].phase:
            self._update_crossings(trace, passed)
        scene = self._scene(trace)
        for at in steps:
            self.update(self._region_of(scene, at))
        if any(moment.stage == "backward" and moment.t == 0 for moment in passed):
            # The captions say when the gradient has come this far.
            self.update(0, 0, math.ceil(self._gutter), self.height())

    def _region_of(self, scene: StripScene, at: Column) -> QRegion:
        """What may change while the cursor is in a column."""
        area = self._areas()[at]
        parts = [strip_row.extent(scene, band & area) for strip_row, band in self.bands().items()]
        parts.append(area)
        if self.columns[-1].phase:  # what is drawn across the columns joins each one to the next
            reach = area.width() / 2 + px(EXIT)
            parts.append(area.adjusted(-reach, 0, reach, 0))
        region = QRegion()
        for part in parts:
            region += on_whole_pixels(part)
        return region

    def _update_crossings(self, trace: Trace, passed: list[Moment]) -> None:
        """The hand-over and the arcs reach across the columns."""
        handing_over = Column(0, self._scene(trace).last_step(0)), Column(1, 0)
        if any(m.t is None or (m.phase, m.t) in handing_over for m in passed):
            self.update()
            return
        bands, times = self.bands(), [m.t or 0 for m in passed if m.phase]
        for strip_row, band in bands.items():
            if times and isinstance(strip_row, Looks):
                top_cells = next(bands[each] for each in bands if isinstance(each, CellRow))
                arcs = QRectF(0, 0, self.column_area(0, 1).left(), top_cells.top() + px(3))
                trunk = QRectF(0, band.top(), self.column_area(max(times), 1).right(), band.height())
                for area in (arcs, trunk):
                    self.update(area.toAlignedRect())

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

    def _fitting(self, widths: Array) -> int:
        # Only whole columns are on show: half of a number would read as another number.
        return max(1, int(np.searchsorted(np.cumsum(widths), self._stage().width(), side="right")))

    def _shown(self) -> range:
        first = min(self._scroll.value(), len(self.columns) - 1)
        return range(first, first + self._fitting(self._narrowest[first:]))

    def _areas(self) -> dict[Column, QRectF]:
        """Of each column, without the gap before it. Those on show fill the stage."""

        def place() -> dict[Column, QRectF]:
            shown = self._shown()
            scales = self._scales(shown, max(1, stage.width()))
            edges = np.concatenate(([0], np.cumsum(self._narrowest * scales)))
            edges += stage.left() - edges[shown.start]
            spans = zip(self.columns, pairwise(edges.tolist()), scales.tolist(), strict=True)
            return {
                at: QRectF(left, 0, right - left, stage.height()).adjusted(
                    self._gap_before(at) * scale, 0, 0, 0
                )
                for at, (left, right), scale in spans
            }

        stage = self._stage()
        return self.once(
            "areas", place, stage, self._scroll.value(), self._narrowest.tobytes(), self._text.room
        )

    def _scales(self, shown: range, width: float) -> Array:
        """How much each column is widened. A label's is not: the timesteps have more use for the room."""
        widths = self._narrowest[shown.start : shown.stop]
        trace = self.stepper.trace
        shows_label = trace is not None and trace.network.pools and shown.stop == len(self.columns)
        if not shows_label or len(widths) == 1:
            with_room = min(self._text.room * widths[0], width)
            return np.full(len(self.columns), width / max(widths.sum(), with_room))
        scale = (width - widths[-1]) / widths[:-1].sum()
        return np.append(np.full(len(self.columns) - 1, scale), 1)

    def _least_heights(self) -> list[float]:
        return [strip_row.height(self._small.height) for strip_row in self.strip_rows]

    def bands(self) -> dict[StripRow, QRectF]:
        """Where each row lies. Room to spare lengthens the arrows, and what is left is a margin."""
        return self.once("bands", self._share_height, self._stage(), *self.strip_rows)

    def _share_height(self) -> dict[StripRow, QRectF]:
        stage, least = self._stage(), np.array(self._least_heights())
        growth = least * [strip_row.stretch for strip_row in self.strip_rows]
        spare = stage.height() - least.sum() - 2 * px(MARGIN)
        heights = least + growth * np.clip(spare / growth.sum(), 0, 1)
        tops = np.cumsum(heights) - heights + (stage.height() - heights.sum()) / 2
        spans = zip(self.strip_rows, tops.tolist(), heights.tolist(), strict=True)
        return {strip_row: QRectF(0, top, self.width(), height) for strip_row, top, height in spans}

    def column_area(self, t: int, phase: int | None = None) -> QRectF:
        return self._areas()[Column(self.stepper.phase if phase is None else phase, t)]

    def _column_at(self, x: float) -> Column | None:
        stage = self._stage()
        if not (self.columns and stage.left() <= x < stage.right()):
            return None
        return next((at for at, area in self._areas().items() if x < area.right()), self.columns[-1])

    def _is_in_lane(self, point: QPointF) -> bool:
        band = self.bands().get(self.lane)
        return band is not None and band.contains(point)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A number opens the inspector. Anywhere else goes to that timestep, and opens the nearest cell."""
        event.ignore()
        trace, point = self.stepper.trace, event.position()
        if not (trace and event.button() == Qt.MouseButton.LeftButton):
            return
        bands, at = self.bands(), self._column_at(point.x())
        for strip_row, band in bands.items():
            if at and band.contains(point) and (block := strip_row.blocks.get(at.phase)):
                area = band & self.column_area(at.t, at.phase)
                if ref := strip_row.number_at(self._scene(trace), block, at.t, area, point):
                    self.stepper.inspect(ref)
                    return
        phase = at.phase if at else self.stepper.phase
        if not trace.network.phases[phase].cells:
            self.stepper.seek_timestep(0, trace.network.output.name)
            return
        cells = [strip_row for strip_row in self.strip_rows if strip_row.opens and phase in strip_row.blocks]
        nearest = min(cells, key=lambda each: abs(bands[each].center().y() - point.y())).blocks[phase].name
        if self._is_in_lane(point):
            nearest = self.lane.blocks[phase].name
        self.stepper.open_cell(nearest, at.t if at else None)

    def _facts(self, scene: StripScene, strip_rows: list[StripRow], at: Column) -> dict[str, object]:
        each = (
            strip_row.facts(scene, strip_row.blocks[at.phase], at.t)
            for strip_row in strip_rows
            if at.phase in strip_row.blocks
        )
        return {"t": at.t} | {heading: fact for facts in each for heading, fact in facts.items()}

    def numbers(self) -> list[list[object]]:
        if not (trace := self.stepper.trace):
            return []
        strip_rows = rows_of(trace, details=True)[::-1]
        scene = self._scene(trace)
        rows = [self._facts(scene, [*strip_rows, self.lane], at) for at in self.columns]
        headings = list(dict.fromkeys(heading for row in rows for heading in row))
        return [[*headings], *([row.get(heading, math.nan) for heading in headings] for row in rows)]

    def tip(self, trace: Trace, position: QPointF) -> str:
        if not (at := self._column_at(position.x())):
            return ""
        scene, output = self._scene(trace), trace.network.output
        in_lane = self._is_in_lane(position)
        above = rows_of(trace, details=True)[::-1]
        facts = self._facts(scene, [self.lane] if in_lane else above, at)
        lines = [
            f"{heading}: {number(fact) if isinstance(fact, float) else fact}"
            for heading, fact in facts.items()
            if not (isinstance(fact, float) and math.isnan(fact))
        ]
        predicts = at.phase == len(trace.network.phases) - 1 and "p" in output.layer.forward.names
        if predicts and not in_lane and scene.has(output, "p", at.t):
            guesses = summaries.likeliest(scene.value(output, "p", at.t), MOST_GUESSES)
            lines += ["", tr("predicted")]
            lines += [f"{visible(trace.outcomes[token])}  {chance:.1%}" for token, chance in guesses]
        return rich.tooltip("\n".join(lines))

    def paint(self, painter: QPainter, trace: Trace) -> None:
        self.plan(trace)
        self._is_stale = False
        scene, bands, stage, theme = self._scene(trace), self.bands(), self._stage(), colours()
        moment = scene.cursor.moment
        if self.exposed.boundingRect().left() < stage.left() - px(EXIT):
            self._paint_captions(painter, scene, bands)
        at_start, at_end = (self._scroll.value() == end for end in (0, self._scroll.maximum()))
        painter.setClipRect(stage.adjusted(-px(4) * at_start, 0, px(EXIT) * at_end, 0))
        if moment.t is not None:
            top, bottom = (
                bands[self.strip_rows[0]].top() - px(MARGIN),
                bands[self.strip_rows[-1]].bottom() + px(MARGIN),
            )
            lit = self.column_area(moment.t, moment.phase) & QRectF(0, top, self.width(), bottom - top)
            plate(painter, QRectF(on_whole_pixels(lit)), px(6), blend(theme.lit, 0.24))
        if len(trace.network.phases) > 1:
            self._paint_across(painter, scene, bands)
        self._paint_columns(painter, scene, bands)

    def _paint_columns(self, painter: QPainter, scene: StripScene, bands: dict[StripRow, QRectF]) -> None:
        exposed = self.exposed
        if self.devicePixelRatioF() % 1:  # two columns may then share one of the screen's pixels
            exposed = exposed.translated(-1, 0) + exposed.translated(1, 0)
        areas = self._areas()
        bounds = QRectF(exposed.boundingRect())
        is_all_exposed = exposed.rectCount() == 1 and bounds.contains(self._stage())
        shown = [self.columns[place] for place in self._shown()]
        spans = [(at, areas[at].left(), areas[at].width()) for at in shown]
        for strip_row, band in bands.items():
            reach = strip_row.reach(scene) + px(EXIT)
            left, right = bounds.left() - reach, bounds.right() + reach
            for phase, block in strip_row.blocks.items():
                top = band.top() - self._rise(strip_row, phase, bands)
                height = band.bottom() - top
                last = math.inf if isinstance(strip_row, Inputs) else scene.last_step(phase)
                for at, start, width in spans:
                    is_near = left < start + 1.5 * width and start - width / 2 < right
                    if at.phase != phase or at.t > last or not is_near:
                        continue
                    area = QRectF(start, top, width, height)
                    if is_all_exposed or exposed.intersects(on_whole_pixels(strip_row.extent(scene, area))):
                        strip_row.paint(painter, scene, block, at.t, area)

    def _rise(self, strip_row: StripRow, phase: int, bands: dict[StripRow, QRectF]) -> float:
        """An arrow goes on up through the rows that only the other phase has."""
        if not isinstance(strip_row, Riser):
            return 0
        above = [each for each in self.strip_rows[: self.strip_rows.index(strip_row)] if phase in each.blocks]
        return bands[strip_row].top() - bands[above[-1]].bottom() if above else 0

    def _paint_across(self, painter: QPainter, scene: StripScene, bands: dict[StripRow, QRectF]) -> None:
        S = scene.trace.schedule.lengths[0]
        gap = QRectF(self.column_area(S - 1, 0).topRight(), self.column_area(0, 1).bottomLeft())
        if scene.trace.network.has_decoder:
            self._paint_encoder(painter, bands, gap)
        cell_bands = {row.blocks[0].name: band for row, band in bands.items() if isinstance(row, CellRow)}
        top_cells = next(iter(cell_bands.values()))
        ceiling = bands[self.strip_rows[0]].top() + self._small.height
        for strip_row, band in bands.items():
            span = PhaseSpan(band, self._areas(), gap, top_cells, cell_bands, ceiling)
            strip_row.paint_across(painter, scene, span)

    def _paint_encoder(self, painter: QPainter, bands: dict[StripRow, QRectF], gap: QRectF) -> None:
        theme = colours()
        stage = self._stage()
        top, foot = bands[self.strip_rows[0]].top(), bands[self.strip_rows[-1]]
        encoder = QRectF(QPointF(stage.left() - px(8), top), QPointF(gap.left() + px(2), foot.bottom()))
        plate(painter, encoder, px(6), veil(theme.muted, 0.07))
        # The names stand in the free room above the encoder, the decoder's pointing on to it.
        line = QRectF(encoder.left() + px(12), top, encoder.width() - px(16), self._small.height)
        names = tr("encoder"), tr("to the decoder") + " →"
        if sum(map(self._small.width, names)) + px(16) < line.width() and gap.left() < stage.right():
            self._small.write(painter, line, names[1], theme.muted, RIGHT)
        if self._small.width(names[0], bold=True) < (line := line & stage).width():
            self._small.write(painter, line, names[0], theme.text, LEFT, bold=True)

    def _entrance(self, trace: Trace) -> tuple[str, ...]:
        """Beside a lone cell. In a stack, the layers' names stand there."""
        if len(trace.network.phases[0].cells) > 1:
            return ()
        first = trace.steps[trace.network.cells[0].name][0]
        state = f"{', '.join(trace.cell.states)} = 0"
        if any(first[f"{z}_prev"].any() for z in trace.cell.states):
            state = tr("from last batch") if trace.carries_state else tr("given state")
        return state, tr("gradient stops") if trace.network.has_loss else tr("gradient leaves")

    def _paint_captions(self, painter: QPainter, scene: StripScene, bands: dict[StripRow, QRectF]) -> None:
        theme, small, width = colours(), self._small, self._gutter - px(8)
        for strip_row, band in bands.items():
            top = band.top() if isinstance(strip_row, Guesses) else band.center().y() - small.height / 2
            area, blocks = QRectF(0, top, width, small.height), list(strip_row.blocks.values())
            is_open = isinstance(strip_row, CellRow) and any(block.name == scene.block for block in blocks)
            if strip_row is self.lane:
                self.lane.paint_caption(painter, scene, QRectF(0, band.top(), width, band.height()))
            elif caption := strip_row.caption(scene):
                small.write(painter, area, caption, theme.text if is_open else theme.muted, RIGHT)
            elif isinstance(strip_row, CellRow) and not self._scroll.value():
                reached = scene.has(strip_row.blocks[0], "dh_prev", 0)
                tints = theme.forward, theme.backward if reached else theme.muted
                for words, tint, side in zip(self._entrance(scene.trace), tints, (-1, 1), strict=True):
                    small.write(painter, area.translated(0, side * small.height / 2), words, tint, RIGHT)
