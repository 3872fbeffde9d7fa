"""A network's error beside the baselines', and what that comes to."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lstmgui.i18n import mark, tr
from lstmgui.nn.functions import Array

Standing = Literal["better", "perhaps", "same", "worse"]
_NEAR = 0.05  # errors this close are the same, unless many rows say otherwise
_LEAST = 0.02  # and these, whatever they say
_CERTAIN = 2.0  # standard errors

NOTHING_HELD_OUT = mark("No value is held out, so nothing says how well it forecasts.")
_BESIDE_LAST_VALUE: dict[Standing, str] = {
    "better": mark("The {cell} beats “same as the last value”: its error is {gap} lower."),
    "perhaps": mark(
        "The {cell}'s error is {gap} lower than that of “same as the last value”, "
        "which on {rows} rows may be chance."
    ),
    "same": mark("The {cell} has learnt nothing more than “same as the last value”."),
    "worse": mark("The {cell} loses to “same as the last value”: its error is {gap} higher."),
}
_BESIDE_LINEAR: dict[Standing, str] = {
    "better": mark("It beats a linear model."),
    "perhaps": mark("It is ahead of a linear model, perhaps by chance."),
    "same": mark("A linear model does as well."),
    "worse": mark("A linear model does better."),
}


@dataclass(frozen=True)
class Scores:
    """Root mean squared errors on the same rows, in the table's units. NaN where there are none."""

    rows: int
    network: float
    last_value: float
    linear: float
    beside_last_value: Standing
    beside_linear: Standing

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, truth: Array, network: Array, last_value: Array, linear: Array) -> "Scores":
        known = ~np.isnan(truth)
        if not known.any():
            return cls(0, math.nan, math.nan, math.nan, "same", "same")
        own, last, fitted = (np.square(each - truth)[known] for each in (network, last_value, linear))
        errors = (math.sqrt(squares.mean()) for squares in (own, last, fitted))
        return cls(len(own), *errors, _standing(own, last), _standing(own, fitted))  # type: ignore[call-arg, arg-type]

    def verdict(self, cell: str) -> str:
        """Two plain sentences. `cell` is the cell's title: one such as "My cell" would not fit in them."""
        cell = cell if cell.isupper() and cell.isalnum() else tr("network")
        if not self.rows:
            return tr(NOTHING_HELD_OUT)
        gap = abs(self.network / self.last_value - 1) if self.last_value else math.inf
        values = {
            "cell": cell,
            "rows": f"{self.rows:,}",
            "gap": f"{gap:,.0%}" if gap < 1e4 else f">{1e4:,.0%}",
        }
        first = tr(_BESIDE_LAST_VALUE[self.beside_last_value], **values)
        return f"{first} {tr(_BESIDE_LINEAR[self.beside_linear])}"


def _standing(own: Array, other: Array) -> Standing:
    """From each row's squared errors, paired."""
    gains, ratio = other - own, np.sqrt(own.mean() / other.mean()) if own.any() else float(not other.any())
    certain = len(gains) > 4 and abs(gains.mean()) > _CERTAIN * gains.std() / math.sqrt(len(gains))
    if 1 - (_LEAST if certain else _NEAR) <= ratio <= 1 + _NEAR:
        return "same"
    return ("better" if certain else "perhaps") if ratio < 1 else "worse"
