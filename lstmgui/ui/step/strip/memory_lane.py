"""The memory lane: the chosen unit over time, as a band with the valves that write, keep and read it."""

import math
from itertools import compress
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from lstmgui.i18n import tr
from lstmgui.nn.network import Block, Ref
from lstmgui.stepping.arithmetic import evaluate
from lstmgui.stepping.memory_roles import GatedTerm, memory_roles
from lstmgui.stepping.program import names_in, parse
from lstmgui.stepping.trace import Trace
from lstmgui.ui.step.amounts import band_colour, band_width, full_scale, paint_valve, valve_bore
from lstmgui.ui.step.lettering import RIGHT
from lstmgui.ui.step.painting import around, measures
from lstmgui.ui.step.strip.rows import StripRow, StripScene, in_reading_direction
from lstmgui.ui.theme import blend, colours, px

BAND, STREAM = 28, 13  # the least heights of the band's part, and of the part above or below it
GAP = 1  # under the tokens
KEEP_AT = 0.12  # of a column's width
# The strengths of colours: the band's, a stream's, and a value's once its gradient lies over it.
STRONG, SOFT, BEHIND = 0.9, 0.4, 0.16
WIDE_OPEN = 0.8
IDLE = 0.25  # of a valve that leaves the memory as it is


class LaneStretch(NamedTuple):
    """A piece of the band, or of a stream into it or out of it."""

    expression: str
    amount: float
    area: QRectF
    is_gradient: bool
    upright: bool  # a stream


class LaneValve(NamedTuple):
    term: GatedTerm
    opening: float
    area: QRectF
    upright: bool


class LaneParts(NamedTuple):
    """From the top down. A cell without the gate has no height for its part."""

    write: QRectF
    band: QRectF
    read: QRectF


class MemoryLane(StripRow):
    """A token comes down through the write valve into the band, and h leaves it through the read valve."""

    stretch = 2.4

    def __init__(self, blocks: dict[int, Block], trace: Trace, row: int, unit: int) -> None:
        super().__init__(blocks)
        self.roles = memory_roles(trace.program, blocks[0].name)
        steps = [
            step
            for block in blocks.values()
            for step in compress(trace.steps[block.name], trace.real_steps(block.name, row))
        ]

        def amounts(name: str) -> list[float]:
            return [float(step[each][row, unit]) for step in steps for each in (name, f"{name}_prev")]

        # One scale for all timesteps, or neither a growing memory nor a dying gradient would show.
        self.full_value = full_scale(amounts(self.roles.memory), least=1)
        self.full_gradient = full_scale(amounts(f"d{self.roles.memory}"))
        self._heights = (STREAM if self.roles.write else 0, BAND, STREAM if self.roles.read else 0)
        self._known_from: dict[tuple[str, str], list[int]] = {}

    def height(self, line: int) -> float:
        return px(GAP + sum(self._heights))

    def extent(self, scene: StripScene, area: QRectF) -> QRectF:
        return area

    def parts(self, area: QRectF) -> LaneParts:
        left, top, width, height = measures(area)
        top += px(GAP)
        scale = (height - px(GAP)) / sum(self._heights)
        parts = []
        for least in self._heights:
            parts.append(QRectF(left, top, width, least * scale))
            top += least * scale
        return LaneParts(*parts)

    # The numbers

    def _amount(self, scene: StripScene, block: Block, t: int, expression: str) -> float | None:
        """None until the cursor has come that far."""
        key = block.name, expression
        if key not in self._known_from:
            self._known_from[key] = _known_over_time(scene.trace, block, expression)
        if self._known_from[key][t] > scene.cursor.index:
            return None
        return evaluate(scene.trace, block.name, t, expression, (scene.row, scene.unit))

    # The shapes

    def valves(self, scene: StripScene, block: Block, t: int, area: QRectF) -> list[LaneValve]:
        roles, parts = self.roles, self.parts(area)
        span = _stream_span(parts.band)
        depth = min(max(parts.write.height(), parts.read.height()) * 0.42, span * 0.3)
        keep_depth = min(parts.band.height() * 0.2, area.width() * 0.16)
        keep_centre = QPointF(area.left() + area.width() * KEEP_AT, parts.band.center().y())
        places = (
            (roles.write, around(parts.write.center(), span, depth), True),
            (roles.keep, around(keep_centre, keep_depth, parts.band.height()), False),
            (roles.read, around(parts.read.center(), span, depth), True),
        )
        found = []
        for term, place, upright in places:
            if term and (opening := self._amount(scene, block, t, term.opening)) is not None:
                found.append(LaneValve(term, opening, place, upright))
        return found

    def stretches(self, scene: StripScene, block: Block, t: int, area: QRectF) -> list[LaneStretch]:
        """In the order of painting. What is not computed yet is left out."""
        roles, parts, memory = self.roles, self.parts(area), self.roles.memory
        middle = parts.band.center()
        at_keep = area.left() + area.width() * KEEP_AT
        widest_band = valve_bore(parts.band)
        widest_stream = valve_bore(QRectF(0, 0, 1, _stream_span(parts.band)))
        found = []

        def add(expression: str, start: float, end: float, is_gradient: bool, upright: bool = False) -> None:
            amount = self._amount(scene, block, t, expression)
            if amount is None or start == end:
                return
            full = self.full_gradient if is_gradient else self.full_value
            width = band_width(amount, full, widest_stream if upright else widest_band)
            if upright:
                place = QRectF(middle.x() - width / 2, start, width, end - start)
            else:
                place = QRectF(start, middle.y() - width / 2, end - start, width)
            found.append(LaneStretch(expression, amount, place, is_gradient, upright))

        joins = middle.x()
        if roles.write:
            add(roles.write.passed, parts.write.top(), middle.y(), False, upright=True)
        if found:  # the new memory begins under the whole of what is written
            joins = found[0].area.left()
        if roles.read:
            add("h", middle.y(), area.bottom(), False, upright=True)
        add(f"{memory}_prev", area.left(), at_keep if roles.keep else joins, False)
        if roles.keep:
            add(roles.keep.passed, at_keep, joins, False)
        add(memory, joins, area.right(), False)

        add(f"d{memory}_future", middle.x(), area.right(), True)
        add(f"d{memory}", at_keep, middle.x(), True)
        add(f"d{memory}_prev", area.left(), at_keep, True)
        return found

    # Painting

    def paint(self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF) -> None:
        with in_reading_direction(painter, block, area):
            self._paint_step(painter, scene, block, t, area)

    def _paint_step(self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF) -> None:
        stretches = self.stretches(scene, block, t, area)
        goes_back = any(stretch.is_gradient for stretch in stretches)
        valves = self.valves(scene, block, t, area)
        # A memory that is kept should be seen as one unbroken band, so it runs over those valves' frames.
        behind = [valve for valve in valves if not valve.upright and valve.opening > WIDE_OPEN]
        _paint_valves(painter, behind)
        for stretch in stretches:
            strength = SOFT if stretch.upright else STRONG
            if goes_back and not stretch.is_gradient:
                strength = BEHIND
            colour = blend(band_colour(stretch.amount, stretch.is_gradient), strength)
            painter.fillRect(_on_whole_pixels(stretch.area), colour)
        _paint_valves(painter, [valve for valve in valves if valve not in behind])

    def _names(self, scene: StripScene) -> dict[str, str]:
        """By part, what the captions and the tables call it."""
        roles = self.roles
        names = {"memory": tr("memory {state}", state=roles.memory)}
        if roles.write:
            names["write"] = tr("write {gate}", gate=_short(roles.write))
        if roles.keep:
            names["keep"] = tr("keep {gate}", gate=_short(roles.keep))
        if roles.read:
            names["read"] = tr("read {gate}", gate=_short(roles.read))
        return names

    def caption(self, scene: StripScene) -> str:
        return max(self._names(scene).values(), key=scene.small.width)  # the gutter must have room for it

    def paint_caption(self, painter: QPainter, scene: StripScene, area: QRectF) -> None:
        theme, names, parts = colours(), self._names(scene), self.parts(area)
        apart = min(parts.band.height() / 4, scene.small.height / 2) if self.roles.keep else 0
        above = parts.band.translated(0, -apart)
        scene.small.write(painter, above, names["memory"], theme.text, RIGHT)
        places = {"write": parts.write, "keep": parts.band.translated(0, apart), "read": parts.read}
        for part, place in places.items():
            if term := getattr(self.roles, part):
                scene.small.write(painter, place, names[part], theme.gates[term.gate.colour], RIGHT)

    def facts(self, scene: StripScene, block: Block, t: int) -> dict[str, object]:
        memory = self.roles.memory
        expressions = {}
        for part, name in self._names(scene).items():
            expressions[name] = memory if part == "memory" else getattr(self.roles, part).opening
        expressions[f"d{memory}"] = f"d{memory}"
        amounts = {name: self._amount(scene, block, t, each) for name, each in expressions.items()}
        return {name: math.nan if amount is None else amount for name, amount in amounts.items()}


def _known_over_time(trace: Trace, block: Block, expression: str) -> list[int]:
    """For each timestep, the first moment that shows it. What a step is handed waits for that step's turn."""
    is_handed_back = expression.endswith("_future")
    names = [block.layer.backward.names[0] if is_handed_back else block.layer.forward.names[0]]
    names += [name for name in names_in(parse(expression)) if (block.name, name) in trace.program.operations]
    each = [trace.schedule.known_over_time(Ref(block.name, name)) for name in names]
    return [max(moments) for moments in zip(*each, strict=True)]


def _stream_span(band: QRectF) -> float:
    return min(band.height(), band.width() * 0.6)


def _paint_valves(painter: QPainter, valves: list[LaneValve]) -> None:
    for valve in valves:
        colour = blend(colours().gates[valve.term.gate.colour], _strength(valve))
        paint_valve(painter, valve.area, valve.opening, colour, valve.upright)


def _strength(valve: LaneValve) -> float:
    """A valve stands out where something happens: it opens to write or read, or it shuts to forget."""
    if math.isnan(valve.opening):
        return IDLE
    activity = valve.opening if valve.upright else 1 - valve.opening
    return IDLE + (1 - IDLE) * round(min(max(activity, 0), 1), 1)


def _short(term: GatedTerm) -> str:
    return term.opening.replace(" - ", "−")


def _on_whole_pixels(area: QRectF) -> QRectF:
    """A level stretch ends where the next begins. Between two pixels, that would leave a seam."""
    left, top, width, height = measures(area)
    if width < 2:
        return area
    return QRectF(round(left), top, round(left + width) - round(left), height)
