"""What a run will take, worked out before anything is allocated."""

import math

import psutil

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.nn.cells import CELLS
from lstmgui.nn.fast import buffer_bytes
from lstmgui.nn.model import shape_of, weight_shapes
from lstmgui.training.settings import Settings

# The window keeps the run, two checkpoints and a snapshot in transit; the training process about as many.
COPIES_IN_WINDOW = 8
# The run, its backup, the next backup, and the copy that goes back after an overflow.
# Saving adds none, and opening or exporting takes two.
COPIES_ALONE = 4


def weight_count(settings: Settings, V: int) -> int:
    shapes = weight_shapes(CELLS[settings.cell], V, settings.E, settings.H)
    return sum(math.prod(shape) for shape in shapes.values())


def memory_needed(settings: Settings, V: int, stepping: bool) -> int:
    """Bytes at the peak; `stepping` adds the recorded iteration and the window's copies."""
    cell, N, T, E, H = CELLS[settings.cell], settings.N, settings.T, settings.E, settings.H
    itemsize = 4 if settings.dtype == "float32" else 8
    state = weight_count(settings, V) * (3 if settings.optimizer == "adam" else 1)
    numbers = state * (COPIES_IN_WINDOW if stepping else COPIES_ALONE)
    if stepping:
        sizes = {"N": N, "E": E, "H": H}
        lines = (*cell.forward.computes, *cell.backward.computes)
        in_cell = sum(math.prod(shape_of(line, sizes)) for line in lines if line.shape.startswith("N"))
        numbers += 2 * T * (in_cell + N * V)  # a trace and its what-if; p
    return numbers * itemsize + buffer_bytes(cell, N, T, E, H, V, itemsize)


def format_bytes(count: float) -> str:
    unit, size = next(((u, s) for u, s in (("GB", 1e9), ("MB", 1e6)) if count >= s), ("kB", 1e3))
    return f"{count / size:,.{0 if count >= 10 * size else 1}f} {unit}"


def check_memory(settings: Settings, V: int, stepping: bool = False, runs: int = 1) -> None:
    needed = runs * memory_needed(settings, V, stepping)
    room = psutil.virtual_memory().available + psutil.Process().memory_info().rss
    if needed <= room:
        return
    weights_dominate = weight_count(settings, V) * 4 > settings.N * settings.T * (V + 8 * settings.H)
    remedy = tr("Lower H, E or the vocabulary.") if weights_dominate else tr("Lower N, T or the vocabulary.")
    raise UserError(
        tr(
            "These settings need about {needed} of memory, and {room} is free. {remedy}",
            needed=format_bytes(needed),
            room=format_bytes(room),
            remedy=remedy,
        )
    )
