"""What a picture can be. Every number in one was computed by the iteration, or is a term of one that was.

A Struct is like a dataclass, but quicker to define and to make, and every step makes dozens of these.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from msgspec import Struct

from lstmgui.nn.functions import Array


class Ruler(Struct, frozen=True, eq=False):
    """One axis of an array. A long one is cut into stretches, and one place of each stretch is shown."""

    dimension: str  # such as "4H"
    size: int
    places: Array  # those that are shown
    lit: int = 0  # which of `places` is the learner's
    token: Callable[[int], str] | None = None  # names a place, on an axis of tokens
    gates: tuple[str, ...] = ()  # its equal blocks, on an axis of gates

    def name(self, position: int) -> str:
        place = int(self.places[position])
        return self.token(place) if self.token else str(place)


POINT = Ruler("", 1, np.zeros(1, int))  # the axis that a vector or a single number lacks


class Patch(Struct, frozen=True, eq=False):
    """A number, a vector or a matrix, as a grid of colours."""

    label: str
    values: Array  # (down, across), at the rulers' places
    down: Ruler
    across: Ruler
    reach: float  # the size that gets the full colour
    is_share: bool = False  # from 0 to 1, as a gate is
    sign: str = ""  # what is written before it in the formula
    is_squashed: bool = False  # its reach is always 1

    @property
    def is_number(self) -> bool:
        return self.down is POINT and self.across is POINT

    @property
    def is_constant(self) -> bool:
        return self.is_number and self.label.lstrip("−")[:1].isdigit() and " " not in self.label

    def at(self, row: int, column: int) -> float:
        """A single row or column stands for all, as in NumPy's broadcasting."""
        rows, columns = self.values.shape
        return float(self.values[min(row, rows - 1), min(column, columns - 1)])


class Graph(Struct, frozen=True, eq=False):
    """A function's curve, with a point for each place of the result."""

    name: str
    function: Callable[[Array], Array]
    inputs: Array
    outputs: Array
    domain: tuple[float, float]
    slopes: Array | None = None  # going back


class Addend(Struct, frozen=True, eq=False):
    """One term of a sum: a product of factors."""

    factors: tuple[Patch, ...]
    value: Patch  # with its sign
    is_loose: bool = False  # the formula is long, and `factors` are merely the tensors that go into it


class ElementwisePicture(Struct, frozen=True, eq=False):
    """Each number of the result comes from the same place in each operand."""

    addends: tuple[Addend, ...]
    result: Patch
    graph: Graph | None = None

    @property
    def patches(self) -> list[Patch]:
        return [*(factor for addend in self.addends for factor in addend.factors), self.result]


class Contribution(Struct, frozen=True, eq=False):
    """A vector times a matrix. Without a vector, the matrix's rows are simply added, as a bias is."""

    vector: Patch | None
    matrix: Patch
    terms: Callable[[int], Array]  # all of them, for one place of the result


class ProductPicture(Struct, frozen=True, eq=False):
    contributions: tuple[Contribution, ...]
    result: Patch

    @property
    def patches(self) -> list[Patch]:
        pairs = ((each.vector, each.matrix) for each in self.contributions)
        return [*(patch for pair in pairs for patch in pair if patch), self.result]

    def terms(self, column: int) -> list[Array]:
        place = int(self.result.across.places[column])
        return [each.terms(place) for each in self.contributions]

    def own_part(self, column: int, H: int) -> float | None:
        """What one unit hands to itself, where the product leads from units to units."""
        if not self.result.across.dimension.endswith("H"):
            return None
        unit = int(self.result.across.places[column]) % H
        mixed = []
        direct = []
        for each, terms in zip(self.contributions, self.terms(column), strict=True):
            if each.matrix.down is POINT:
                direct.append(terms.sum())
            elif each.matrix.down.dimension.endswith("H"):
                mixed.append(terms[unit::H].sum())
        return float(sum(mixed) + sum(direct)) if mixed else None


class OuterPicture(Struct, frozen=True, eq=False):
    """A column times a row, for one row of the batch."""

    left: Patch
    top: Patch
    result: Patch
    terms: Callable[[int, int], Array] | None  # one for each row of the batch, where those are added up
    row: int

    @property
    def patches(self) -> list[Patch]:
        return [self.left, self.top, self.result]


class LookupPicture(Struct, frozen=True, eq=False):
    table: Patch  # the rows around the one that is read
    result: Patch

    @property
    def patches(self) -> list[Patch]:
        return [self.table, self.result]


class PiecesPicture(Struct, frozen=True, eq=False):
    """Pieces that are joined into a whole, or one that is cut out of it and perhaps squashed."""

    whole: Patch
    pieces: tuple[Patch, ...]
    starts: tuple[int, ...]  # of each piece in the whole
    joins: bool
    graph: Graph | None = None

    @property
    def patches(self) -> list[Patch]:
        return [*self.pieces, self.whole] if self.joins else [self.whole, *self.pieces]


class BarColumn(Struct, frozen=True, eq=False):
    label: str
    values: Array
    is_share: bool = False
    sign: str = ""
    rest: float | None = None  # what the rows that are not listed add up to


class BarsPicture(Struct, frozen=True, eq=False, dict=True):
    """A row of bars for each token or name, the most telling first."""

    names: tuple[str, ...]
    columns: tuple[BarColumn, ...]
    lit: int
    count: int  # of all rows, listed or not
    in_order: bool = False  # the rows have an order of their own, as a question's tokens do
    graph: Graph | None = None

    @cached_property
    def ranking(self) -> list[int]:
        """The rows to keep where there is no room for all."""
        others = [row for row in range(len(self.names)) if row != self.lit]
        if self.in_order:
            others.sort(key=lambda row: -abs(self.columns[-1].values[row]))
        return [self.lit, *others]


class TallyPicture(Struct, frozen=True, eq=False):
    """Many numbers that become one: their sum, or their mean."""

    label: str
    values: Array
    name: Callable[[int], str]
    result_label: str
    result: float
    is_mean: bool
    of_losses: bool = False
    from_first: bool = False  # a sum starts at the last number, unless its cell reads backwards


Picture = (
    ElementwisePicture
    | ProductPicture
    | OuterPicture
    | LookupPicture
    | PiecesPicture
    | BarsPicture
    | TallyPicture
)


def stretch_starts(size: int, most: int) -> Array:
    """Cuts `size` places into at most `most` stretches of nearly equal length."""
    count = min(size, most)
    return np.arange(count) * size // count


def table_of(picture: Picture) -> list[list[object]]:
    """A picture's numbers as a table, for copying."""
    rows: list[list[object]] = []
    if isinstance(picture, BarsPicture):
        rows.append(["", *(column.label for column in picture.columns)])
        for k, name in enumerate(picture.names):
            rows.append([name, *(float(column.values[k]) for column in picture.columns)])
    elif isinstance(picture, TallyPicture):
        rows += [[picture.name(k), value] for k, value in enumerate(picture.values.tolist())]
        rows.append([picture.result_label, picture.result])
    else:
        for patch in picture.patches:
            rows.append([patch.label, *map(patch.across.name, range(len(patch.across.places)))])
            rows += [[patch.down.name(k), *line] for k, line in enumerate(patch.values.tolist())]
    return rows
