"""What opening a text is going to do."""

from dataclasses import dataclass

from lstmgui.data.material import Material
from lstmgui.data.settings import Settings


@dataclass(frozen=True)
class Plan:
    material: Material
    settings: Settings
    wanted: Settings  # what goes on to the next text
    keeps_model: bool = False


def shrinking_note(asked: Settings, given: Settings, material: Material) -> str:
    if (asked.N, asked.T) == (given.N, given.T):
        return ""
    return material.kind.smaller_batch_note(given)
