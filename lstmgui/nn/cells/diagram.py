"""A cell's picture, as nodes and wires on a canvas of WIDTH × HEIGHT with y running down.

It gives places alone. The window sizes the nodes, ends the wires at their edges and finds room for labels.
"""

from dataclasses import dataclass
from functools import cached_property

WIDTH, HEIGHT = 780, 330
FRAME = ((66, 22), (700, 304))  # the corners of the cell itself
Point = tuple[float, float]


@dataclass(frozen=True)
class Node:
    """`operations` light it up; a click inspects the first. Without a label it is a junction."""

    label: str
    at: Point
    operations: tuple[str, ...]
    width: float = 0  # at least, for a bar that several wires leave


@dataclass(frozen=True)
class Wire:
    """Runs forward along `points`, from within one node to within another, or to the edge of the canvas.

    `value` and `gradient` are expressions over the timestep's tensors.
    """

    points: tuple[Point, ...]
    value: str
    gradient: str
    value_label: str = ""  # where the expression is too long to serve as its own name
    gradient_label: str = ""

    @cached_property
    def is_end(self) -> bool:
        return any(x in (0, WIDTH) or y in (0, HEIGHT) for x, y in self.points)


@dataclass(frozen=True)
class Diagram:
    nodes: tuple[Node, ...]
    wires: tuple[Wire, ...]
    bore: float = 27  # the width of a full wire
