"""A network's error beside the baselines', and what that comes to."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from lstmgui.i18n import mark, tr
from lstmgui.kinds.series.seasons import Period
from lstmgui.nn.functions import Array

Standing = Literal["better", "perhaps", "same", "worse"]
_NEAR = 0.05  # errors this close are the same, unless many rows say otherwise
_LEAST = 0.02  # and these, whatever they say
_CERTAIN = 2.0  # standard errors

NOTHING_HELD_OUT = mark("No value is held out, so nothing says how well it forecasts.")
_NO_VERDICT = mark("There is no verdict, which needs all the held-out rows and no others.")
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
# It is seldom the one to beat, so the verdict names it only when it is.
_BESIDE_SEASONAL: dict[Standing, str] = {
    "same": mark("“Same as {period}” does as well."),
    "worse": mark("“Same as {period}” does better."),
}


@dataclass(frozen=True)
class Scores:
    """Root mean squared errors on the same rows, in the table's units. NaN where there are none."""

    rows: int
    network: float = math.nan
    last_value: float = math.nan
    linear: float = math.nan
    seasonal: float = math.nan
    period: Period | None = None  # that `seasonal` looks back by
    # How the network stands. None unless the rows are all the held-out ones: a sample can mislead.
    beside_last_value: Standing | None = None
    beside_linear: Standing | None = None
    beside_seasonal: Standing | None = None

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, truth: Array, forecasts: dict[str, Array], period: Period | None, judged: bool) -> "Scores":
        """`forecasts` are named as the errors are."""
        known = ~np.isnan(truth)
        if not known.any():
            return cls(0)
        squares = {name: np.square(each - truth)[known] for name, each in forecasts.items()}
        found: dict[str, Any] = {name: math.sqrt(each.mean()) for name, each in squares.items()}
        own = squares.pop("network")
        if judged:
            found |= {f"beside_{name}": _standing(own, other) for name, other in squares.items()}
        return cls(len(own), period=period, **found)

    def verdict(self, cell: str) -> str:
        """Plain sentences. `cell` is the cell's title: one such as "My cell" would not fit in them."""
        cell = cell if cell.isupper() and cell.isalnum() else tr("network")
        if not self.rows:
            return tr(NOTHING_HELD_OUT)
        if not (self.beside_last_value and self.beside_linear):
            return tr(_NO_VERDICT)
        gap = abs(self.network / self.last_value - 1) if self.last_value else math.inf
        values = {
            "cell": cell,
            "rows": f"{self.rows:,}",
            "gap": f"{gap:,.0%}" if gap < 1e4 else f">{1e4:,.0%}",
        }
        sentences = [
            tr(_BESIDE_LAST_VALUE[self.beside_last_value], **values),
            tr(_BESIDE_LINEAR[self.beside_linear]),
        ]
        if self.period and self.beside_seasonal in _BESIDE_SEASONAL:
            sentences.append(tr(_BESIDE_SEASONAL[self.beside_seasonal], period=tr(self.period.title)))
        return " ".join(sentences)


def _standing(own: Array, other: Array) -> Standing:
    """From each row's squared errors, paired."""
    gains = other - own
    ratio = np.sqrt(own.mean() / other.mean()) if own.any() else float(not other.any())
    certain = len(gains) > 4 and abs(gains.mean()) > _CERTAIN * gains.std() / math.sqrt(len(gains))
    if 1 - (_LEAST if certain else _NEAR) <= ratio <= 1 + _NEAR:
        return "same"
    if ratio < 1:
        return "better" if certain else "perhaps"
    return "worse"
