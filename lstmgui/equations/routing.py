"""Places on a grid for a diagram's nodes, and right-angled paths between them with few crossings."""

import heapq
import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from lstmgui.nn.cells.diagram import FRAME, HEIGHT, WIDTH, Point

ABOVE = "↑"  # the target of a wire to the layer above
ONWARD = "→"  # the target of a wire to the next timestep
ROWS = 5
MOST_COLUMNS = 6
LEAST_GAP = 30
LEFT, RIGHT = FRAME[0][0], FRAME[1][0]
# Nodes stand on every second level; those between are for wires.
LEVELS = (0, *range(51, 276, 28), HEIGHT)
BORE = 20  # full wires on neighbouring levels stay apart
BOX = 40  # a narrower node is a sign
STATE_ROWS = (4, 0, 1, 2)
# What each flaw in a route costs, in grid steps. CRAMPED is a turn or fork just above or below a node.
BEND = 3
CROSSING = 7
OVERLAP = 200
BACKWARDS = 12
CRAMPED = 14
STACKED = 4
ASKEW = 30  # what a valve meters should pass level through it, and its gate come from above or below
MOST_WIRES_TRIED = 320  # over all attempts, which keeps a layout to about a tenth of a second
Spot = tuple[int, int]
STEPS = ((1, 0), (0, -1), (0, 1), (-1, 0))


@dataclass(frozen=True)
class RoutingPlan:
    rooms: dict[str, float]  # each node's width; a node comes after those that it reads
    edges: list[tuple[str, str]]  # from a node, x or a z_prev, to a node
    states: tuple[str, ...]
    valves: dict[str, str]  # for each product with a gate, the node that brings the gate

    @property
    def state_rows(self) -> dict[str, int]:
        return dict(zip(self.states, STATE_ROWS if self.states[1:] else [ROWS // 2], strict=False))


@dataclass(frozen=True)
class Stretch:
    """Part of the wire from `source`, up to the next fork, on its way to `targets`."""

    source: str
    targets: tuple[str, ...]
    points: tuple[Point, ...]
    is_last: bool


@dataclass(frozen=True)
class RoutedDiagram:
    places: dict[str, Point]
    stretches: list[Stretch]
    cost: float


def _columns(plan: RoutingPlan) -> list[list[str]]:
    """Each node stands to the right of all that it reads."""
    columns: list[list[str]] = []
    place: dict[str, int] = {}
    for node in plan.rooms:
        k = max((place.get(source, -1) + 1 for source, target in plan.edges if target == node), default=0)
        while k < len(columns) and len(columns[k]) == ROWS:
            k += 1
        if k == len(columns):
            columns.append([])
        columns[k].append(node)
        place[node] = k
    return columns


def _gap(plan: RoutingPlan, columns: list[list[str]]) -> float:
    taken = sum(max(plan.rooms[node] for node in column) for column in columns)
    return (RIGHT - LEFT - taken) / (len(columns) + 1)


def fits(plan: RoutingPlan) -> bool:
    return _gap(plan, _columns(plan)) >= LEAST_GAP


def lay_out(plan: RoutingPlan) -> RoutedDiagram:
    columns = _columns(plan)
    if not fits(plan):  # a long chain folds into columns
        nodes = list(plan.rooms)
        height = -(-len(nodes) // (MOST_COLUMNS - 1))
        columns = [nodes[k : k + height] for k in range(0, len(nodes), height)]
    chance = random.Random(0)
    attempts = min(24, MOST_WIRES_TRIED // (len(plan.edges) + 4) + 1) if len(plan.edges) < 40 else 1
    candidates = [_rows(plan, columns, chance) for _ in range(attempts)]
    different = {tuple(sorted(rows.items())): rows for rows in candidates}.values()
    return min((_Router(plan, columns, rows).layout() for rows in different), key=lambda each: each.cost)


def _rows(plan: RoutingPlan, columns: list[list[str]], chance: random.Random) -> dict[str, int]:
    """From a random start, swap nodes within their columns for as long as the wires get straighter."""
    rows = {"x": ROWS - 1} | {f"{z}_prev": row for z, row in plan.state_rows.items()}
    edges = [*plan.edges, *((z, f"{z}_prev") for z in plan.states)]
    # The memory's wire should be straight. A random term makes each attempt's layout different.
    pulls = [
        (a, b, 3 if "_prev" in a + b and "h_prev" not in (a, b) else chance.uniform(0.3, 1.5))
        for a, b in edges
    ]
    spread = chance.choice((0, 2, 5))
    kept_rows = list(plan.state_rows.values())[1:2]
    on_the_way = {b for a, b in edges if a in (f"{z}_prev" for z in plan.states[1:]) and plan.rooms[b] < BOX}
    on_the_way |= set(plan.states[1:])
    pulling = {node: [pull for pull in pulls if node in pull[:2]] for node in plan.rooms}
    for column in columns:
        rows |= zip(column, sorted(chance.sample(range(ROWS), len(column))), strict=True)

    def cost(column: list[str]) -> float:
        wires = dict.fromkeys(pull for node in column for pull in pulling[node])
        in_the_way = sum(rows[node] in kept_rows for node in column if node not in on_the_way)
        stacked = sum(rows[a] + 1 == rows[b] for a in column for b in column)
        # A gate works its valve from above or below.
        abreast = sum(rows[valve] == rows[gate] for valve, gate in plan.valves.items())
        return (
            9 * in_the_way
            + 6 * abreast
            + spread * stacked
            + sum(pull * (abs(rows[a] - rows[b]) + 1.5) for a, b, pull in wires if rows[a] != rows[b])
        )

    improved = True
    while improved:
        improved = False
        for column, node, row in (
            (each, node, row) for each in columns for node in each for row in range(ROWS)
        ):
            before = {each: rows[each] for each in column}
            best = cost(column)
            rows |= {each: before[node] for each in column if before[each] == row} | {node: row}
            if cost(column) < best - 1e-9:
                improved = True
            else:
                rows |= before
    return rows


class _Router:
    """Lays one wire after another along its cheapest path."""

    def __init__(self, plan: RoutingPlan, columns: list[list[str]], rows: dict[str, int]) -> None:
        self._plan = plan
        gap = _gap(plan, columns)
        lanes = (0.3, 0.7) if gap >= 40 else (0.5,)
        self._xs = [0.0]
        self._spots = dict[str, Spot]()
        reached = float(LEFT)
        for column in columns:
            room = max(plan.rooms[node] for node in column)
            self._xs += [*(reached + gap * lane for lane in lanes), reached + gap + room / 2]
            self._spots |= {node: (len(self._xs) - 1, 1 + 2 * rows[node]) for node in column}
            reached += gap + room
        self._xs += [reached + gap / 2, WIDTH]
        self._nodes = set(self._spots.values())
        self._valves = {self._spots[node]: gate for node, gate in plan.valves.items()}
        self._edges: dict[frozenset[Spot], str] = {}
        self._passed: dict[Spot, str] = {}
        self._cramped = {(x, y + side) for x, y in self._nodes for side in (-1, 1)}
        self._cost = float(STACKED * sum((x, y + 2) in self._nodes for x, y in self._nodes))

    def layout(self) -> RoutedDiagram:
        plan = self._plan
        spots = self._spots
        last = len(self._xs) - 1
        bottom = len(LEVELS) - 1
        goals: dict[str, dict[str, Spot]] = {}
        for source, target in plan.edges:
            goals.setdefault(source, {})[target] = spots[target]
        readers = list(goals.get("x", {}).values())
        below = (min(readers)[0] if readers else 1, bottom - 1)
        starts = spots | {"x": (below[0] - (below in self._nodes and readers != [below]), bottom)}
        for state, row in plan.state_rows.items():
            starts[f"{state}_prev"] = 0, 1 + 2 * row
            goals[state] = {ONWARD: (last, 1 + 2 * row)} | goals.get(state, {})
        goals["h"][ABOVE] = last - 1, 0
        # The memory first, to keep it straight; then short wires, which have the least choice.
        memory = {name for state in plan.states[1:] for name in (state, f"{state}_prev")}
        order = sorted(
            goals, key=lambda source: min(_apart(starts[source], at) for at in goals[source].values())
        )
        order.sort(key=lambda source: source not in memory)
        stretches = [each for source in order for each in self._wires(source, starts[source], goals[source])]
        return RoutedDiagram({node: self._point(spot) for node, spot in spots.items()}, stretches, self._cost)

    def _point(self, spot: Spot) -> Point:
        return round(self._xs[spot[0]]), LEVELS[spot[1]]

    def _wires(self, source: str, start: Spot, goals: dict[str, Spot]) -> Iterator[Stretch]:
        paths: dict[str, list[Spot]] = {}
        for target, goal in sorted(
            goals.items(), key=lambda each: (each[0] != ONWARD, each[0] == ABOVE, -_apart(start, each[1]))
        ):
            # A second wire forks from the first, so that the gradients are seen to meet.
            ways = {path[k]: path[:k] for path in paths.values() for k in range(1, len(path) - 1)}
            ways = {spot: way for spot, way in ways.items() if self._passed[spot] == source} or {start: []}
            path = self._cheapest(source, list(ways), goal)
            paths[target] = ways[path[0]] + path
            self._edges |= dict.fromkeys(map(frozenset, pairwise(path)), source)
            self._passed |= {
                spot: source if self._passed.get(spot, source) == source else "" for spot in path
            }
        pending = [(0, list(paths))]
        for begin, targets in pending:
            path = paths[targets[0]]
            end = begin + 1
            groups: dict[Spot, list[str]] = {}
            for target in targets:
                groups.setdefault(paths[target][end], []).append(target)
            if len(groups) > 1:
                pending += [(begin, group) for group in groups.values()]
                continue
            while end + 1 < len(path) and all(
                paths[each][end + 1 : end + 2] == [path[end + 1]] for each in targets
            ):
                end += 1
            yield Stretch(source, tuple(targets), self._corners(path[begin : end + 1]), len(targets) == 1)
            if len(targets) > 1:
                pending.append((end, targets))

    def _corners(self, path: list[Spot]) -> tuple[Point, ...]:
        turns = (
            b for a, b, c in zip(path, path[1:], path[2:], strict=False) if a[0] != c[0] and a[1] != c[1]
        )
        return tuple(map(self._point, (path[0], *turns, path[-1])))

    def _cheapest(self, source: str, starts: list[Spot], goal: Spot) -> list[Spot]:
        """By A*, over spots and the directions in which they are reached."""
        queue: list[tuple[float, float, int, list[Spot]]] = [(_apart(at, goal), 0, -1, [at]) for at in starts]
        heapq.heapify(queue)
        seen = set()
        columns = range(1, len(self._xs) - 1)
        levels = range(1, len(LEVELS) - 1)
        while queue:
            _, cost, heading, path = heapq.heappop(queue)
            if (here := path[-1]) == goal:
                self._cost += cost
                return path
            if (here, heading) in seen:
                continue
            seen.add((here, heading))
            is_crossing = heading >= 0 and self._passed.get(here, source) != source
            for direction, (across, down) in enumerate(STEPS):
                there = here[0] + across, here[1] + down
                if there != goal and (
                    there[0] not in columns or there[1] not in levels or there in self._nodes
                ):
                    continue
                turns = heading not in (-1, direction)
                more = cost + 1
                if turns:
                    more += BEND
                if is_crossing:
                    more += CROSSING
                if across < 0:
                    more += BACKWARDS
                if here in self._cramped:
                    more += CRAMPED * (1 if turns or heading < 0 else 0.2 * abs(across))
                if (turns and is_crossing) or frozenset((here, there)) in self._edges:
                    more += OVERLAP
                if here in self._valves and across != 1:
                    more += ASKEW
                if there in self._valves:
                    # A gate should enter its valve vertically, and any other wire from the left.
                    wanted = 0 if source == self._valves[there] else 1
                    if across != wanted:
                        more += ASKEW
                heapq.heappush(queue, (more + _apart(there, goal), more, direction, [*path, there]))
        raise AssertionError("the levels between the rows are always open")


def _apart(first: Spot, second: Spot) -> int:
    return abs(first[0] - second[0]) + abs(first[1] - second[1])
