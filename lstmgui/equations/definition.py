"""A written cell as its author typed it, the limits on it, and what can be said about a place in it."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

MOST_STATES = 4
MOST_WEIGHTS = 16
LONGEST_TITLE = 60
LONGEST_NAME = 24
LONGEST_TEXT = 20_000
# Limits on the numbers in a width such as 4H + E + 1.
MOST_MULTIPLES = 16
MOST_FIXED_COLUMNS = 64
LARGEST_NUMBER = 1e12
LARGEST_POWER = 8


class Limits(NamedTuple):
    lines: int
    characters: int  # of one line, without its comment
    depth: int  # of operations within operations


LIMITS = {"forward": Limits(24, 200, 20), "backward": Limits(120, 400, 40)}


@dataclass(frozen=True)
class Definition:
    title: str
    states: tuple[str, ...]
    weights: tuple[tuple[str, str], ...]  # each name with its shape, as "E 4H"
    forward: str
    backward: str = ""  # without any line, it is derived
    # Some of the weights, in their order, each with its first value, such as "1" or "identity".
    start: tuple[tuple[str, str], ...] = ()


def start_value(text: str) -> float | str:
    """The number that a start spells, or else its text."""
    with suppress(ValueError):
        number = float(text)
        if math.isfinite(number):
            return int(number) if number.is_integer() and abs(number) <= LARGEST_NUMBER else number
    return text


class Remark:
    """A sentence in English with its blanks apart, for whoever shows it to translate."""

    def __init__(self, *, why: str, **values: object) -> None:
        self.why = why
        self.values = values

    def __str__(self) -> str:
        return self.why.format(**self.values)


class CellMistake(Exception):
    """Something that keeps a definition from being a cell."""

    part = ""  # the field of Definition
    line = 0  # from 1, counting blank lines too; 0 for the part as a whole

    def __init__(self, span: tuple[int, int] | None = None, *, why: str, **values: object) -> None:
        """`span` is the columns at fault."""
        self.span = span
        self.remark = Remark(why=why, **values)
        super().__init__(str(self.remark))

    def at(self, part: str, line: int = 0) -> "CellMistake":
        self.part = part
        self.line = line
        return self
