"""What a run will take, worked out before anything is allocated."""

import math

from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.free_memory import room_if_too_little
from lstmgui.i18n import tr
from lstmgui.nn.description import shape_of, size_of
from lstmgui.nn.fast import buffer_bytes
from lstmgui.nn.model import weight_shapes
from lstmgui.nn.network import Network

# The window keeps the run, two checkpoints and a snapshot in transit; the training process about as many.
COPIES_IN_WINDOW = 8
# The run, its backup, the next backup, and the copy that goes back after an overflow.
# Saving adds none, and opening or exporting takes two.
COPIES_ALONE = 4


def sizes_of(settings: Settings, material: Material) -> dict[str, int]:
    return {"N": settings.N, "T": settings.T, "E": settings.E, "H": settings.H} | material.sizes


def weight_count(settings: Settings, material: Material) -> int:
    return sum(map(math.prod, weight_shapes(settings.specification, material.sizes).values()))


def memory_needed(settings: Settings, material: Material, stepping: bool) -> int:
    """Bytes at the peak; `stepping` adds the recorded iteration and the window's copies."""
    network = settings.training_network
    sizes = sizes_of(settings, material)
    itemsize = 4 if settings.dtype == "float32" else 8
    state = weight_count(settings, material) * (1 if settings.optimizer == "sgd" else 3)
    numbers = state * (COPIES_IN_WINDOW if stepping else COPIES_ALONE)
    if stepping:
        numbers += 2 * _recorded_numbers(network, sizes)  # a trace and its what-if
    return numbers * itemsize + buffer_bytes(network, sizes, itemsize)


def _recorded_numbers(network: Network, sizes: dict[str, int]) -> int:
    return sum(
        size_of(network.phase_of[name].dimension, sizes) * math.prod(shape_of(line, block.sizes(sizes)))
        for name, block in network.blocks.items()
        for line in (*block.layer.forward.computes, *block.layer.backward.computes)
        if line.shape.startswith("N") and line.name not in block.layer.transient
    )


def format_bytes(count: float) -> str:
    unit, size = next(((u, s) for u, s in (("GB", 1e9), ("MB", 1e6)) if count >= s), ("kB", 1e3))
    return f"{count / size:,.{0 if count >= 10 * size else 1}f} {unit}"


def check_memory(settings: Settings, material: Material, stepping: bool = False, runs: int = 1) -> None:
    needed = runs * memory_needed(settings, material, stepping)
    room = room_if_too_little(needed, with_own=True)
    if room is None:
        return
    V = material.sizes.get("V", 0)
    weights_dominate = weight_count(settings, material) * 4 > settings.N * settings.T * (
        V + 8 * settings.H * settings.layers
    )
    remedy = tr("Lower H, E or the vocabulary.") if weights_dominate else tr("Lower N, T or the vocabulary.")
    raise UserError(
        tr(
            "These settings need about {needed} of memory, and {room} is free. {remedy}",
            needed=format_bytes(needed),
            room=format_bytes(room),
            remedy=remedy,
        )
    )
