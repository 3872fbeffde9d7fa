"""What opening a text is going to do."""

from dataclasses import dataclass

from lstmgui.i18n import tr
from lstmgui.training.material import Material
from lstmgui.training.settings import Settings


@dataclass(frozen=True)
class Plan:
    material: Material
    settings: Settings
    wanted: Settings  # what goes on to the next text
    keeps_model: bool = False


def shrinking_note(asked: Settings, given: Settings, lines: bool = False) -> str:
    if (asked.N, asked.T) == (given.N, given.T):
        return ""
    if lines:
        return tr("There are too few lines for the usual batch, so N={N}.", N=given.N)
    if given.network == "series":
        return tr("There are too few rows for the usual batch, so N={N} and T={T}.", N=given.N, T=given.T)
    if not given.has("T"):
        return tr("There are too few pairs for the usual batch, so N={N}.", N=given.N)
    return tr(
        "The text is too short for a batch of N×T = {N}×{T}, so it gets {fit_N}×{fit_T}, which fits.",
        N=asked.N,
        T=asked.T,
        fit_N=given.N,
        fit_T=given.T,
    )
