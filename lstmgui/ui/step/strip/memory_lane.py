"""The memory lane: the chosen unit over time, as a band with the valves that write, keep and read it."""

import math
from functools import cached_property
from itertools import compress
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from lstmgui.i18n import tr
from lstmgui.nn.network import Block, Ref
from lstmgui.stepping.arithmetic import evaluate_over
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


class LaneForm(NamedTuple):
    """What all columns of one size have alike. The valves are placed for one whose left edge is at 0."""

    top: float
    middle: float  # the height at which the band runs
    widest_band: float
    widest_stream: float
    valves: list[tuple[GatedTerm, QRectF, bool]]  # and whether each is upright


class MemoryLane(StripRow):
    """A token comes down through the write valve into the band, and h leaves it through the read valve."""

    stretch = 2.4

    def __init__(self, blocks: dict[int, Block], trace: Trace, row: int, unit: int) -> None:
        super().__init__(blocks)
        self.roles = memory_roles(trace.program, blocks[0].name)
        self._steps = [
            step
            for block in blocks.values()
            for step in compress(trace.steps[block.name], trace.real_steps(block.name, row))
        ]
        self._index = row, unit
        self._heights = (STREAM if self.roles.write else 0, BAND, STREAM if self.roles.read else 0)
        # By block and expression, over time.
        self._known_from: dict[tuple[str, str], list[int]] = {}
        self._amounts: dict[tuple[str, str], list[float]] = {}
        self._forms: dict[tuple[float, float, float], LaneForm] = {}

    # One scale for all timesteps, or neither a growing memory nor a dying gradient would show.
    @cached_property
    def full_value(self) -> float:
        return full_scale(self._at_all_steps(self.roles.memory), least=1)

    @cached_property
    def full_gradient(self) -> float:
        return full_scale(self._at_all_steps(f"d{self.roles.memory}"))

    def _at_all_steps(self, name: str) -> list[float]:
        return [float(step[each][self._index]) for step in self._steps for each in (name, f"{name}_prev")]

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
        if key not in self._amounts:
            times = range(len(self._known_from[key]))
            self._amounts[key] = evaluate_over(scene.trace, block.name, times, expression, self._index)
        return self._amounts[key][t]

    # The shapes

    def _form_of(self, area: QRectF) -> LaneForm:
        _, top, width, height = measures(area)
        key = top, round(width, 6), height
        if key not in self._forms:
            self._forms[key] = self._new_form(QRectF(0, top, width, height))
        return self._forms[key]

    def _new_form(self, area: QRectF) -> LaneForm:
        roles, parts = self.roles, self.parts(area)
        middle = parts.band.center().y()
        span = min(parts.band.height(), area.width() * 0.6)
        depth = min(max(parts.write.height(), parts.read.height()) * 0.42, span * 0.3)
        keep_depth = min(parts.band.height() * 0.2, area.width() * 0.16)
        keep_centre = QPointF(area.width() * KEEP_AT, middle)
        places = (
            (roles.write, around(parts.write.center(), span, depth), True),
            (roles.keep, around(keep_centre, keep_depth, parts.band.height()), False),
            (roles.read, around(parts.read.center(), span, depth), True),
        )
        return LaneForm(
            top=parts.write.top(),
            middle=middle,
            widest_band=valve_bore(parts.band),
            widest_stream=valve_bore(QRectF(0, 0, 1, span)),
            valves=[(term, place, upright) for term, place, upright in places if term],
        )

    def valves(self, scene: StripScene, block: Block, t: int, area: QRectF) -> list[LaneValve]:
        left = area.left()
        found = []
        for term, place, upright in self._form_of(area).valves:
            if (opening := self._amount(scene, block, t, term.opening)) is not None:
                found.append(LaneValve(term, opening, place.translated(left, 0), upright))
        return found

    def stretches(self, scene: StripScene, block: Block, t: int, area: QRectF) -> list[LaneStretch]:
        """In the order of painting. What is not computed yet is left out."""
        roles, form, memory = self.roles, self._form_of(area), self.roles.memory
        left, top, room, height = measures(area)
        at_keep = left + room * KEEP_AT
        centre = left + room / 2
        right = left + room
        found = []

        def add(expression: str, start: float, end: float, is_gradient: bool, upright: bool = False) -> None:
            amount = self._amount(scene, block, t, expression)
            if amount is None or start == end:
                return
            full = self.full_gradient if is_gradient else self.full_value
            width = band_width(amount, full, form.widest_stream if upright else form.widest_band)
            if upright:
                place = QRectF(centre - width / 2, start, width, end - start)
            else:
                place = QRectF(start, form.middle - width / 2, end - start, width)
            found.append(LaneStretch(expression, amount, place, is_gradient, upright))

        joins = centre
        if roles.write:
            add(roles.write.passed, form.top, form.middle, False, upright=True)
        if found:  # the new memory begins under the whole of what is written
            joins = found[0].area.left()
        if roles.read:
            add("h", form.middle, top + height, False, upright=True)
        add(f"{memory}_prev", left, at_keep if roles.keep else joins, False)
        if roles.keep:
            add(roles.keep.passed, at_keep, joins, False)
        add(memory, joins, right, False)

        if scene.is_going_back:
            add(f"d{memory}_future", centre, right, True)
            add(f"d{memory}", at_keep, centre, True)
            add(f"d{memory}_prev", left, at_keep, True)
        return found

    # Painting

    def paint(self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF) -> None:
        with in_reading_direction(painter, block, area):
            self._paint_step(painter, scene, block, t, area)

    def _paint_step(self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF) -> None:
        stretches = self.stretches(scene, block, t, area)
        goes_back = bool(stretches) and stretches[-1].is_gradient
        in_front = []
        for valve in self.valves(scene, block, t, area):
            # A memory that is kept should be seen as one unbroken band, so it runs over that valve's frame.
            if not valve.upright and valve.opening > WIDE_OPEN:
                _paint_valve(painter, valve)
            else:
                in_front.append(valve)
        for _, amount, place, is_gradient, upright in stretches:
            strength = SOFT if upright else STRONG
            if goes_back and not is_gradient:
                strength = BEHIND
            painter.fillRect(_on_whole_pixels(place), blend(band_colour(amount, is_gradient), strength))
        for valve in in_front:
            _paint_valve(painter, valve)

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


def _paint_valve(painter: QPainter, valve: LaneValve) -> None:
    colour = blend(colours().gates[valve.term.gate.colour], _strength(valve))
    paint_valve(painter, valve.area, valve.opening, colour, valve.upright)


def _strength(valve: LaneValve) -> float:
    """A valve stands out where something happens: it opens to write or read, or it shuts to forget."""
    if math.isnan(valve.opening):
        return IDLE
    activity = valve.opening if valve.upright else 1 - valve.opening
    return IDLE + (1 - IDLE) * round(10 * min(max(activity, 0), 1)) / 10


def _short(term: GatedTerm) -> str:
    return term.opening.replace(" - ", "−")


def _on_whole_pixels(area: QRectF) -> QRectF:
    """A level stretch ends where the next begins. Between two pixels, that would leave a seam."""
    left, top, width, height = measures(area)
    if width < 2:
        return area
    return QRectF(round(left), top, round(left + width) - round(left), height)
