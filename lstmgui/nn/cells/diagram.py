"""A cell's picture, as boxes and wires on a canvas of WIDTH × HEIGHT with y running down."""

from dataclasses import dataclass
from typing import Literal

WIDTH, HEIGHT = 780, 330
Point = tuple[float, float]


@dataclass(frozen=True)
class Node:
    """`operations` light it up; a click inspects the first. A node without a width is a circle."""

    label: str
    at: Point
    operations: tuple[str, ...]
    width: float = 0


@dataclass(frozen=True)
class Wire:
    """Runs forward along `points`. `value` and `gradient` are expressions over the timestep's tensors.

    A label "along" a wire has the value above it and the gradient below; "left" and "right" stack them.
    """

    points: tuple[Point, ...]
    value: str
    gradient: str
    label_at: Point | None = None
    side: Literal["along", "left", "right"] = "along"
    value_label: str = ""  # where the expression is too long to serve as its own name
    gradient_label: str = ""


@dataclass(frozen=True)
class Diagram:
    nodes: tuple[Node, ...]
    wires: tuple[Wire, ...]
