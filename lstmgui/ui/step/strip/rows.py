"""The strip's rows. They follow from the network's blocks, and each draws itself at one timestep."""

import math
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from lstmgui.i18n import tr
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Block, Ref
from lstmgui.stepping.cursor import Cursor
from lstmgui.stepping.notation import layer_title
from lstmgui.stepping.trace import Trace
from lstmgui.stepping.what_if import CutGradient
from lstmgui.ui.step.lettering import Lettering
from lstmgui.ui.step.painting import around, arrow, cross, inks, measures, pass_colour, plate
from lstmgui.ui.theme import blend, colours, px

OVERHANG = 6  # how far a row may draw above or below its band
NARROW = 50  # in a narrower column, a row may draw over its neighbours
EXIT = 8  # room for the arrow that leaves the last column


class Column(NamedTuple):
    phase: int
    t: int


@dataclass(frozen=True)
class StripScene:
    """One row of the batch at the cursor. The strip's rows keep none of it."""

    trace: Trace
    original: Trace
    cursor: Cursor
    row: int
    unit: int
    block: str  # the open cell
    attending: bool  # attention is open in its place
    small: Lettering
    large: Lettering
    labels: dict[str, list[str]]  # by the batch's array
    widths: dict[Ref, Array]  # of each gradient's arrows, over time
    right: float  # where the columns on show end
    known_from: dict[tuple[str, str, int], int]  # what `has` has looked up

    def has(self, block: Block, name: str, t: int) -> bool:
        key = block.name, name, t
        if key not in self.known_from:
            self.known_from[key] = self._first_known(*key)
        return self.known_from[key] <= self.cursor.index

    def _first_known(self, block: str, name: str, t: int) -> int:
        ref = Ref(block, name, t)
        computed_at = self.trace.schedule.index(ref)
        if computed_at is not None:
            return computed_at
        return self.trace.schedule.known_from(self.trace.origin(ref))

    def value(self, block: Block, name: str, t: int) -> Array:
        value: Array = self.trace.steps[block.name][t][name][self.row]
        return value

    @cached_property
    def is_going_back(self) -> bool:
        """Until then no gradient is known, which spares asking for each."""
        return self.cursor.is_going_back

    @cached_property
    def scores_neighbours(self) -> bool:
        """Are two timesteps in a row scored? If not, each stands alone, as a task's answer does."""
        counted = self.trace.batch.counted[self.row]
        return bool((counted[1:] & counted[:-1]).any())

    def last_step(self, phase: int) -> int:
        """The row's own. What comes after it is padding."""
        return self._last_steps[phase]

    @cached_property
    def _last_steps(self) -> list[int]:
        return [int(phase.last_steps(self.trace.batch)[self.row]) for phase in self.trace.network.phases]

    def forward(self, painter: QPainter, start: QPointF, end: QPointF, done: bool) -> None:
        colour = blend(colours().forward, 0.75) if done else colours().line
        arrow(painter, [start, end], colour, px(14) / 10, px(5))

    def backward(self, painter: QPainter, start: QPointF, end: QPointF, gradient: Ref, t: int) -> None:
        self.backward_along(painter, [start, end], gradient, t, lit=self.is_current(gradient.block, t))

    def backward_along(
        self, painter: QPainter, points: list[QPointF], gradient: Ref, t: int, lit: bool = False
    ) -> None:
        if width := self.widths[gradient][t]:
            head = min(px(4) + width * 0.8, (points[-1] - points[-2]).manhattanLength() * 0.8)
            colour = blend(colours().backward, 1 if lit else 0.66)
            arrow(painter, points, colour, min(width, head * 0.75), head)

    def is_current(self, block: str, t: int) -> bool:
        """Is the cursor at this timestep, in the block's sweep?"""
        moment = self.cursor.moment
        sweep_of = self.trace.network.sweep_of
        return moment.t == t and sweep_of.get(moment.ref.block) is sweep_of[block]


@dataclass(frozen=True)
class PhaseSpan:
    """Where things lie, for a row that draws from one phase to the next."""

    band: QRectF
    columns: Mapping[Column, QRectF]
    gap: QRectF  # between the phases
    top_cells: QRectF  # the band of the highest layer
    cells: Mapping[str, QRectF]  # the band of each cell
    ceiling: float


def in_reading_direction(painter: QPainter, block: Block, area: QRectF) -> AbstractContextManager[None]:
    """For a block that reads right to left, what is painted is mirrored within its column."""
    return _mirrored(painter, area) if block.backwards else nullcontext()


@contextmanager
def _mirrored(painter: QPainter, area: QRectF) -> Iterator[None]:
    painter.save()
    painter.translate(area.left() + area.right(), 0)
    painter.scale(-1, 1)
    yield
    painter.restore()


class StripRow:
    """`blocks` has the block that it shows in each phase where it has one."""

    stretch = 0.0  # how many times its own height it may take of any room to spare
    opens = False  # a click on it opens its block

    def __init__(self, blocks: dict[int, Block]) -> None:
        self.blocks = blocks

    def height(self, line: int) -> float:
        return line

    def caption(self, scene: StripScene) -> str:
        return ""

    def reach(self, scene: StripScene) -> float:
        """How far what it draws for a column may lie outside it."""
        return 0

    def extent(self, scene: StripScene, area: QRectF) -> QRectF:
        """All that it may paint for a column. A step repaints only what this touches."""
        reach = self.reach(scene)
        if area.width() < px(NARROW):
            reach = max(reach, area.width() / 2 + px(EXIT))
        return area.adjusted(-reach, -px(OVERHANG), reach, px(OVERHANG))

    def gradients(self) -> dict[Ref, list[str]]:
        """Its arrows, each with the tensors whose joint length gives the width."""
        return {}

    def paint(self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF) -> None:
        raise NotImplementedError

    def paint_across(self, painter: QPainter, scene: StripScene, span: PhaseSpan) -> None:
        """Before the columns, in a network of two phases."""

    def number_at(self, scene: StripScene, block: Block, t: int, area: QRectF, point: QPointF) -> Ref | None:
        return None

    def facts(self, scene: StripScene, block: Block, t: int) -> dict[str, object]:
        """For a table, by heading. NaN is not computed yet."""
        return {}


class Inputs(StripRow):
    def height(self, line: int) -> float:
        return line * 1.2

    def caption(self, scene: StripScene) -> str:
        return tr("input")

    def paint(self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF) -> None:
        reads = scene.trace.network.phase_of[block.name].reads
        colour = colours().text
        if scene.trace is not scene.original:
            now, before = (each.batch[reads][scene.row, t] for each in (scene.trace, scene.original))
            colour = colour if np.array_equal(now, before) else colours().what_if
        scene.large.write(painter, area, scene.labels[reads][t], colour, bold=True)

    def facts(self, scene: StripScene, block: Block, t: int) -> dict[str, object]:
        return {tr("input"): scene.labels[scene.trace.network.phase_of[block.name].reads][t]}


class Targets(Inputs):
    def caption(self, scene: StripScene) -> str:
        return tr("target")

    def paint(self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF) -> None:
        colour = colours().text if scene.value(block, "counted", t) else colours().faint
        scene.large.write(painter, area.translated(0, -px(2)), scene.labels["ts"][t], colour, bold=True)

    def facts(self, scene: StripScene, block: Block, t: int) -> dict[str, object]:
        return {tr("target"): scene.labels["ts"][t]}


class Riser(StripRow):
    """Between two rows: the lower block's output going up, and its gradient coming down."""

    stretch = 1.6

    def __init__(self, blocks: dict[int, Block], least: float) -> None:
        super().__init__(blocks)
        self._least = least

    def height(self, line: int) -> float:
        return px(self._least)

    def _carried(self, block: Block) -> tuple[str, str]:
        return next(iter(block.layer.outputs.items()))

    def extent(self, scene: StripScene, area: QRectF) -> QRectF:
        return around(area.center(), px(28), area.height() + 2)

    def gradients(self) -> dict[Ref, list[str]]:
        names = {block.name: self._carried(block)[1] for block in self.blocks.values()}
        return {Ref(block, name): [name] for block, name in names.items()}

    def paint(self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF) -> None:
        value, gradient = self._carried(block)
        left, top, width, height = measures(area)
        apart = min(px(6), width / 7)
        up = left + width / 2 - apart
        scene.forward(painter, QPointF(up, top + height), QPointF(up, top), scene.has(block, value, t))
        if scene.is_going_back and scene.has(block, gradient, t):
            down = up + 2 * apart
            ends = QPointF(down, top), QPointF(down, top + height)
            scene.backward(painter, *ends, Ref(block.name, gradient), t)


class Feed(Riser):
    """Into a block that reads the batch's numbers itself, with no embedding below it."""

    def _carried(self, block: Block) -> tuple[str, str]:
        return next(iter(block.layer.inputs.items()))


def _stops_at(trace: Trace, phase: int, t: int) -> bool:
    """Does a what-if stop the gradient between this step and the one before?"""
    cuts = (change for change in trace.changes if isinstance(change, CutGradient))
    return any((cut.phase % len(trace.network.recurrent_phases), cut.t) == (phase, t) for cut in cuts)


class CellRow(StripRow):
    stretch = 0.35
    opens = True

    @staticmethod
    def box(area: QRectF) -> QRectF:
        left, top, room, height = measures(area)
        width = min(px(46), room * 0.58)
        return QRectF(left + (room - width) / 2, top + 0.5, width, height - 1)

    @staticmethod
    def tracks(band: QRectF) -> tuple[float, float]:
        """The heights at which the state goes forward and its gradient back."""
        _, top, _, height = measures(band)
        middle = top + height / 2
        return middle - height / 4.4, middle + height / 4.4

    def height(self, line: int) -> float:
        return line + px(7)

    def extent(self, scene: StripScene, area: QRectF) -> QRectF:
        """Its arrows go on to the next boxes."""
        reach = (area.width() - self.box(area).width()) / 2 + px(EXIT)
        return area.adjusted(-reach, -px(2), reach, px(2))

    def caption(self, scene: StripScene) -> str:
        network, block = scene.trace.network, self.blocks[0]
        layer = tr("layer {k}", k=network.layer_of(block))
        has_layers = network.is_stacked
        if not network.reads_both_ways:
            return layer if has_layers else ""
        if has_layers:
            return f"{layer} {'←' if block.backwards else '→'}"
        return layer_title(network, block.name)

    def gradients(self) -> dict[Ref, list[str]]:
        blocks = self.blocks.values()
        return {Ref(each.name, "dh_prev"): [f"d{z}_prev" for z in each.layer.states] for each in blocks}

    def paint(self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF) -> None:
        box = self.box(area)
        with in_reading_direction(painter, block, area):
            self._paint_arrows(painter, scene, block, t, area, box)
        self._paint_box(painter, scene, block, t, area, box)

    def _paint_arrows(
        self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF, box: QRectF
    ) -> None:
        """As for a cell that reads left to right."""
        theme = colours()
        trace = scene.trace
        left, right = box.left(), box.right()
        upper, lower = self.tracks(area)
        gap = area.width() - box.width()
        phase = self._phases[block]
        times = trace.network.sweep_of[block.name].times(scene.last_step(phase) + 1)
        is_first = t == times[0]
        is_last = t == times[-1]
        behind = area.left() if is_first else left - gap
        handed_over = is_first and bool(block.starts)  # those arrows are drawn across
        if is_first and not handed_over:
            handed = scene.has(block, "h_prev", t)
            scene.forward(painter, QPointF(behind, upper), QPointF(left, upper), handed)
        if not is_last or len(trace.network.phases) == 1:
            onward = right + (gap / 2 + px(6) if is_last else gap)
            scene.forward(painter, QPointF(right, upper), QPointF(onward, upper), scene.has(block, "h", t))
        reached = scene.is_going_back and scene.has(block, "dh_prev", t)
        if trace.changes and _stops_at(trace, phase, t + 1 if block.backwards else t):
            arm = min(px(5), gap / 2 - 1)
            cross(painter, QPointF(left - gap / 2, lower), arm, theme.what_if)
        elif reached and not handed_over:
            ends = QPointF(left, lower), QPointF(behind, lower)
            scene.backward(painter, *ends, Ref(block.name, "dh_prev"), t)
        if is_first and not block.starts:  # the gradient goes no further
            apart = (lower - upper) / 2
            wall = QRectF(area.left() - px(3), lower - apart * 1.2, px(3), apart * 2.4)
            painter.fillRect(wall, QColor(theme.backward if reached else theme.faint))

    @cached_property
    def _phases(self) -> dict[Block, int]:
        return {block: phase for phase, block in self.blocks.items()}

    def _paint_box(
        self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF, box: QRectF
    ) -> None:
        theme = colours()
        trace = scene.trace
        begun = scene.has(block, block.layer.forward.names[0], t)
        colour = pass_colour(begun, scene.is_going_back and scene.has(block, "dh", t))
        is_open = block.name == scene.block
        current = is_open and scene.is_current(block.name, t) and not scene.attending
        tint = 0.12 if is_open else 0.04
        fill = colour if current else blend(colour, tint)
        plate(painter, box, px(5), fill, inks(blend(colour, 1 if is_open else 0.55), px(14) / 10)[0])
        is_crowded = trace.own and area.width() < px(36)
        is_numbered = current or t % 5 == 0 or not is_crowded
        if not (is_open and is_numbered):
            return
        last = scene.cursor.schedule.lengths[self._phases[block]] - 1
        widest = "0" * len(str(last))
        for prefix in ("t=", ""):
            if scene.small.width(f"{prefix}{widest}", bold=True) <= box.width() - 2:
                ink = theme.card if current else theme.muted
                scene.small.write(painter, box, f"{prefix}{t}", ink, bold=current)
                return

    def facts(self, scene: StripScene, block: Block, t: int) -> dict[str, object]:
        return {
            f"|{scene.trace.program.name_of(Ref(block.name, name))}|": (
                float(np.linalg.norm(scene.value(block, name, t))) if scene.has(block, name, t) else math.nan
            )
            for name in ("dh_out", *(f"d{z}_prev" for z in block.layer.states))
        }


class Dropouts(StripRow):
    """A few units around the chosen one: a dot where it passes, a cross where it is dropped."""

    def height(self, line: int) -> float:
        return px(11)

    def caption(self, scene: StripScene) -> str:
        return tr("dropout")

    def _units(self, scene: StripScene, block: Block, area: QRectF) -> dict[int, QPointF]:
        width, pitch = block.sizes(scene.trace.sizes)["E"], px(9)
        count = max(1, min(width, int((area.width() - px(8)) // pitch), 8))
        first = min(scene.unit % width // count * count, width - count)
        return {first + k: area.center() + QPointF((k - (count - 1) / 2) * pitch, 0) for k in range(count)}

    def paint(self, painter: QPainter, scene: StripScene, block: Block, t: int, area: QRectF) -> None:
        theme, units, mask = colours(), self._units(scene, block, area), scene.value(block, "mask", t)
        plate(painter, around(area.center(), len(units) * px(9) + px(3), area.height()), px(5), theme.sunken)
        done, back = scene.has(block, "y", t), scene.has(block, "dx", t)
        for unit, centre in units.items():
            if unit == scene.unit % len(mask):
                plate(
                    painter, around(centre, px(9), area.height()), px(3), blend(theme.dimensions["H"], 0.22)
                )
            if done and not mask[unit]:
                cross(painter, centre, px(23) / 10, theme.text)
            else:
                colour = pass_colour(done, back)
                plate(painter, around(centre, px(5), px(5)), px(3), blend(colour, 0.6))

    def number_at(self, scene: StripScene, block: Block, t: int, area: QRectF, point: QPointF) -> Ref | None:
        units = self._units(scene, block, area)
        unit = min(units, key=lambda each: abs(units[each].x() - point.x()))
        name = next((each for each in ("dx", "y") if scene.has(block, each, t)), None)
        return Ref(block.name, name, t, (scene.row, unit)) if name else None

    def facts(self, scene: StripScene, block: Block, t: int) -> dict[str, object]:
        dropped = int((scene.value(block, "mask", t) == 0).sum()) if scene.has(block, "y", t) else math.nan
        return {tr("units dropped by {block}", block=block.name): dropped}
