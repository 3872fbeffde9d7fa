"""A Diagram in pixels. Its places stretch to the room there is, while boxes keep the size of their words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise, product

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainterPath

from lstmgui.nn.cells import Cell
from lstmgui.nn.cells.diagram import FRAME, HEIGHT, WIDTH, Node, Point, Wire
from lstmgui.nn.functions import Array
from lstmgui.ui.step.amounts import LIP
from lstmgui.ui.step.cell.valves import boxed_valves, controlling_gate, valves
from lstmgui.ui.step.lettering import Lettering, Line, symbols
from lstmgui.ui.step.painting import around, route

SIGNS = ("⊙", "+")
MOST_STRETCH = 1.2, 2.0  # how much taller, and how much wider, than its own shape a diagram may be drawn
LIFTS = np.array([0, 0.4, 0.8])  # how far from its wire a label may stand, in lines
ATTEMPTS = 3
VALVE_LENGTH = 0.48  # along the flow, as a share of its span
Caption = tuple[Line, ...]


@dataclass(frozen=True)
class RoomForLabel:
    """Room for a label beside one of these wires. One that is `needed` may lie over other wires."""

    wires: tuple[Wire, ...]
    width: int
    folded_width: int = 0  # of a number, which can also stand below its name
    needed: bool = False
    below: bool = False  # as a gradient prefers


class CellLayout:
    """`captions` gives some nodes other words than their labels: a list for each, the fullest first."""

    def __init__(
        self,
        cell: Cell,
        room: QSizeF,
        lettering: Lettering,
        key_lettering: Lettering,
        captions: Mapping[Node, Sequence[Caption]],
        is_dense: bool,
    ) -> None:
        """A picture that `is_dense` with numbers has narrower wires."""
        self.diagram = diagram = cell.diagram
        self.lettering, self.key_lettering = lettering, key_lettering
        self._cell, self._room, self._is_dense = cell, room, is_dense
        # In a low room the picture shrinks, so that the key fits under its lowest box.
        above_key = room.height() - key_lettering.height - lettering.size - 2
        lowest = max(node.at[1] for node in diagram.nodes)
        self._height = max(1, min(room.height(), above_key * HEIGHT / lowest))
        across, down = room.width() / WIDTH, self._height / HEIGHT
        self._scale = min(across, down * MOST_STRETCH[1]), min(down, across * MOST_STRETCH[0])
        self.frame = QRectF(*map(self.place, FRAME))
        self.widest = min(self._scale) * diagram.bore * (0.45 if is_dense else 1)  # of a wire
        self.captions: dict[Node, Caption] = {}
        for choice in list(zip(*captions.values(), strict=True)) or [()]:
            self.captions = dict(zip(captions, choice, strict=True))
            self.areas = {node: self._area(node) for node in diagram.nodes}
            if not self._is_crowded():
                break
        self.routes = {wire: self._route(wire) for wire in diagram.wires}
        self.paths = {wire: self._path(wire) for wire in diagram.wires}
        self.key_area = self._key_area()
        self._clear: dict[RoomForLabel, tuple[Array, int]] = {}
        self._placed: dict[tuple[RoomForLabel, ...], list[QRectF | None]] = {}

    def place(self, point: Point) -> QPointF:
        return QPointF(
            self._room.width() / 2 + (point[0] - WIDTH / 2) * self._scale[0],
            self._height / 2 + (point[1] - HEIGHT / 2) * self._scale[1],
        )

    def _area(self, node: Node) -> QRectF:
        size, centre = self.lettering.size, self.place(node.at)
        if valve := valves(self._cell).get(node):
            span = self.widest / (1 - 2 * LIP)
            sides = span, span * VALVE_LENGTH
            return around(centre, *(sides if valve.upright else sides[::-1]))
        if not node.label:
            return around(centre, size * 0.5, size * 0.5)
        if node.label in SIGNS:
            side = max(min(size * 1.5, self._scale[1] * 30), self.widest * 1.25)
            return around(centre, side, side)
        lines = self.captions.get(node) or (symbols(node.label, ""),)
        width = max(size * 1.8, *map(self.lettering.width, lines)) + size * 0.7
        width += size * (node in boxed_valves(self._cell))
        height = len(lines) * self.lettering.height + size * 0.4
        return around(centre, max(width, node.width * self._scale[0]), height)

    def _is_crowded(self) -> bool:
        tall = any(len(caption) > 1 for caption in self.captions.values())
        # Room for a label, or just an arrow.
        gap = self.lettering.height + 4 if tall else self.lettering.size * 0.5
        return any(
            self.areas[a].adjusted(-2, -gap, 2, gap).intersects(self.areas[b])
            for a, b in combinations(self.areas, 2)
            if (a in self.captions or b in self.captions) and a.label and b.label
        ) or any(self._covers_a_wire(self.areas[node]) for node in self.captions)

    def _covers_a_wire(self, area: QRectF) -> bool:
        """Other than along the stretch by which a wire comes or goes."""
        padded = area.adjusted(-5, -2, 5, 2)
        return any(
            padded.intersects(QRectF(*ends).normalized().adjusted(-1, -1, 1, 1))
            for wire in self.diagram.wires
            for ends in pairwise(map(self.place, wire.points))
            if min(QLineF(area.center(), end).length() for end in ends) > 1
        )

    def _route(self, wire: Wire) -> list[QPointF]:
        """It ends at the edge of a node, but runs right up to a junction."""
        points = [self.place(point) for point in wire.points]
        for end, inner in ((0, 1), (-1, -2)):
            for node, area in self.areas.items():
                if node.label and area.contains(points[end]):
                    towards = points[inner]
                    points[end] = QPointF(
                        min(max(towards.x(), area.left()), area.right()),
                        min(max(towards.y(), area.top()), area.bottom()),
                    )
        return points

    def _path(self, wire: Wire) -> QPainterPath:
        """A band runs on under a node, but ends at a valve, which draws what it lets through."""
        points = [self.place(point) for point in wire.points]
        for end in (0, -1):
            if any(node.at == wire.points[end] for node in valves(self._cell)):
                points[end] = self.routes[wire][end]
        shortest = min(QLineF(*ends).length() for ends in pairwise(points))
        return route(points, radius=min(self.widest * 0.8, shortest / 2))

    @cached_property
    def bridges(self) -> list[tuple[Wire, QLineF]]:
        """Where an upright wire passes over a level one, clear of its own bends."""
        stretches = [(wire, *ends) for wire in self.diagram.wires for ends in pairwise(wire.points)]
        reach, found = QPointF(0, self.widest / 2), []
        for (wire, top, bottom), (_, left, right) in product(stretches, stretches):
            x, y = top[0], left[1]
            is_across = (x - left[0]) * (x - right[0]) < 0 and (y - top[1]) * (y - bottom[1]) < 0
            if is_across and min(abs(y - top[1]), abs(y - bottom[1])) > self.diagram.bore * 1.3:
                found.append((wire, QLineF(self.place((x, y)) - reach, self.place((x, y)) + reach)))
        return found

    def _key_area(self) -> QRectF:
        """Along the bottom, to the right of the input's wire and its label."""
        height = max(self.widest, self.key_lettering.height) + 1
        inputs = [x for wire in self.diagram.wires for x, y in wire.points if y == HEIGHT]
        left = self.place((max(inputs, default=0), 0)).x() + self.widest + self.lettering.size
        left = max(left, self._room.width() - self.key_lettering.size * 24)
        return QRectF(left, self._room.height() - height, self._room.width() - left - 4, height)

    def longest_stretch(self, wire: Wire) -> QLineF:
        return max((QLineF(*ends) for ends in pairwise(self.routes[wire])), key=QLineF.length)

    def length(self, wire: Wire) -> float:
        return sum(QLineF(*ends).length() for ends in pairwise(self.routes[wire]))

    @cached_property
    def _obstacles(self) -> tuple[Array, Array]:
        """The wires' and the nodes' rectangles, as rows of left, top, right, bottom."""
        wires = []
        for wire, points in self.routes.items():
            half = self._room_of(wire) / 2
            for ends in pairwise(points):
                wires.append(QRectF(*ends).normalized().adjusted(-half, -half, half, half))
        nodes = (area.adjusted(-1, -1, 1, 1) for area in (*self.areas.values(), self.key_area))
        return np.array([each.getCoords() for each in wires]), np.array([each.getCoords() for each in nodes])

    def _room_of(self, wire: Wire) -> float:
        """A gate's own wire has no channel around it, and is seldom wide."""
        return self.widest / 2 if controlling_gate(self._cell, wire) else self.widest

    def labels(self, requests: tuple[RoomForLabel, ...]) -> list[QRectF | None]:
        """For each, the best place that is clear of all else, or None if there is none."""
        if requests not in self._placed:
            choices = [self._clear_spots(request) for request in requests]
            # Numbers choose before mere names, and those with the least choice first.
            order = sorted(range(len(requests)), key=lambda k: (not requests[k].folded_width, choices[k][1]))
            attempts = []
            for _ in range(ATTEMPTS):
                found = _in_turn({k: choices[k][0] for k in order})
                missed = [k for k in order if k not in found and requests[k].folded_width]
                attempts.append((sum(1 + 9 * requests[k].needed for k in missed), found))
                if not missed:
                    break
                order = list(dict.fromkeys([*missed, *order]))  # whoever went without goes first
            best = min(attempts, key=lambda attempt: attempt[0])[1]
            self._placed[requests] = [best.get(k) for k in range(len(requests))]
        return self._placed[requests]

    def _clear_spots(self, request: RoomForLabel) -> tuple[Array, int]:
        """Those clear of the nodes, the best first; and how many of them are clear of the wires too."""
        if request not in self._clear:
            wires, nodes = self._obstacles
            spots = self._spots(request)
            spots = spots[_overlap(spots, nodes) == 0]
            if self._rides_its_wire(request):
                riding = np.array(self._on_its_wire(request).getCoords())
                self._clear[request] = np.vstack((riding, spots)), 0
                return self._clear[request]
            owners = [wire for wire, points in self.routes.items() for _ in pairwise(points)]  # of `wires`
            own = np.array([owner in request.wires for owner in owners])
            # Lying on its own wire misleads nobody, while lying on another does.
            crossing = _overlap(spots, wires[own]) + 1000 * _overlap(spots, wires[~own])
            spots, clear = spots[np.argsort(crossing, kind="stable")], int((crossing == 0).sum())
            self._clear[request] = spots if request.needed else spots[:clear], clear
        return self._clear[request]

    def _rides_its_wire(self, request: RoomForLabel) -> bool:
        """Wires that leave a bar side by side have no room between them for a number."""
        start = self.place(request.wires[0].points[0])
        leaves_a_bar = any(node.width and area.contains(start) for node, area in self.areas.items())
        return leaves_a_bar and request.needed and not self._is_dense

    def _on_its_wire(self, request: RoomForLabel) -> QRectF:
        """With room for the name too, unless that would reach a neighbour's."""
        wire = request.wires[0]
        x, y = wire.points[0]
        beside = [abs(w.points[0][0] - x) for w in self.diagram.wires if w.points[0][1] == y and w != wire]
        pitch = min(beside, default=WIDTH) * self._scale[0]
        width = request.width if request.width < pitch - 2 else request.folded_width
        height = self.lettering.height + self.lettering.size // 6
        return around(self.longest_stretch(wire).center(), width, height)

    def _spots(self, request: RoomForLabel) -> Array:
        """The best first: near the middle of a long stretch of wire, close to it, and in one line."""
        line, room = self.lettering.height + self.lettering.size // 6, np.array(self._room.toTuple())
        sizes = [(request.width, line), *[(request.folded_width, 2 * line)] * bool(request.folded_width)]
        stretches = [ends for wire in request.wires for ends in pairwise(self.routes[wire])]
        longest, down = max(QLineF(*ends).length() for ends in stretches), 1 if request.below else -1
        spots, costs = [], []
        for size, ends in product(map(np.array, sizes), stretches):
            start, end = (np.array(point.toTuple()) for point in ends)
            length, level = QLineF(*ends).length(), abs(end - start)[0] > abs(end - start)[1]
            along, across = (
                (np.array([1, 0]), np.array([0, down])) if level else (np.array([0, 1]), np.array([1, 0]))
            )
            # Beside an upright wire, a value and its gradient stand one above the other.
            wanted = 0 if level else size[1] / 2 * down
            shifts = [wanted, *np.linspace(-length / 2, length / 2, 9 if level else int(length / 4) + 2)]
            shift, lift, side = (each.ravel() for each in np.meshgrid(shifts, LIFTS * line, (1, -1)))
            apart = (abs(across @ size) + self._room_of(request.wires[0])) / 2 + 1 + lift
            centres = (start + end) / 2 + np.outer(shift, along) + np.outer(apart * side, across)
            centres = np.clip(centres, size / 2 + 1, room - size / 2 - 1)
            spots.append(np.hstack((centres - size / 2, centres + size / 2)))
            worse = (size[1] - line) * 1.5 + (longest - length) / 10
            costs.append(abs(shift - wanted) / (4 if level else 1) + 4 * lift + (side < 0) * line + worse)
        best_first: Array = np.vstack(spots)[np.argsort(np.concatenate(costs), kind="stable")]
        return best_first


def _in_turn(choices: dict[int, Array]) -> dict[int, QRectF]:
    """Each takes the first of its spots that is still free."""
    found, taken = {}, np.zeros((0, 4))
    for k, spots in choices.items():
        if len(free := spots[_overlap(spots, taken) == 0]):
            left, top, right, bottom = free[0].tolist()
            found[k], taken = QRectF(left, top, right - left, bottom - top), np.vstack((taken, free[0]))
    return found


def _overlap(spots: Array, obstacles: Array) -> Array:
    """For each spot, the area that it shares with them."""
    left, top, right, bottom = spots.T[:, :, None]
    across = np.minimum(right, obstacles[:, 2]) - np.maximum(left, obstacles[:, 0])
    down = np.minimum(bottom, obstacles[:, 3]) - np.maximum(top, obstacles[:, 1])
    shared: Array = (np.maximum(across, 0) * np.maximum(down, 0)).sum(axis=1)
    return shared.round(3)
