"""What opening a text is going to do."""

from dataclasses import dataclass

from lstmgui.i18n import tr
from lstmgui.training.datasets import too_few_note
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
    return too_few_note(given, lines) or tr(
        "The text is too short for a batch of N×T = {N}×{T}, so it gets {fit_N}×{fit_T}, which fits.",
        N=asked.N,
        T=asked.T,
        fit_N=given.N,
        fit_T=given.T,
    )
