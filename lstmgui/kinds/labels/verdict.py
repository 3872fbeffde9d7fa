"""What a classifier's accuracy comes to, beside the baselines'."""

import math
from typing import Literal

from lstmgui.i18n import mark, tr
from lstmgui.kinds.labels.answers import Answers, Marking

Standing = Literal["better", "perhaps better", "same", "perhaps worse", "worse"]
_NEAR = 0.01  # accuracies this close are the same
_CERTAIN = 2.0  # standard errors

NOTHING_HELD_OUT = mark("No example is held out, so nothing says how well it labels new ones.")
_BESIDE_MAJORITY: dict[Standing, str] = {
    "better": mark("The {cell} beats always answering the commonest label."),
    "perhaps better": mark(
        "The {cell} is ahead of the commonest label, which on {count} examples may be chance."
    ),
    "same": mark("The {cell} does no better than always answering the commonest label."),
    "perhaps worse": mark("The {cell} does no better than always answering the commonest label."),
    "worse": mark("The {cell} loses to always answering the commonest label."),
}
_BESIDE_LINEAR: dict[Standing, str] = {
    "better": mark("It beats a linear model that cannot see order."),
    "perhaps better": mark("It is ahead of a linear model that cannot see order, perhaps by chance."),
    "same": mark("A linear model that cannot see order does as well."),
    "perhaps worse": mark("A linear model that cannot see order is ahead, perhaps by chance."),
    "worse": mark("A linear model that cannot see order does better."),
}


def verdict(marking: Marking, cell: str) -> str:
    """Of a whole marking. `cell` is the cell's title: one such as "My cell" would not fit in a sentence."""
    cell = cell if cell.isupper() and cell.isalnum() else tr("network")
    beside_majority = _BESIDE_MAJORITY[standing(marking.network, marking.majority)]
    beside_linear = _BESIDE_LINEAR[standing(marking.network, marking.linear)]
    return f"{tr(beside_majority, cell=cell, count=f'{len(marking.truths):,}')} {tr(beside_linear)}"


def standing(own: Answers, other: Answers) -> Standing:
    """McNemar's test: only the examples that one of the two got right and the other wrong tell them apart."""
    wins = int((own.right & ~other.right).sum())
    losses = int((other.right & ~own.right).sum())
    gap = abs(wins - losses)
    if gap <= 1 or gap < _NEAR * len(own.right):
        return "same"
    is_certain = gap - 1 > _CERTAIN * math.sqrt(wins + losses)
    if wins > losses:
        return "better" if is_certain else "perhaps better"
    return "worse" if is_certain else "perhaps worse"
