"""Which lanes a network has. A layer that should be seen in the strip gets a Lane and a row in LANES."""

from lstmgui.nn.attention import ATTENTION, PEEK
from lstmgui.nn.layers import DROPOUT, EMBEDDING
from lstmgui.nn.network import Block, Network
from lstmgui.nn.regression import LINEAR_OUTPUT
from lstmgui.ui.step.strip.crossings import HandedOver, Looks, Peeks
from lstmgui.ui.step.strip.lanes import Cells, Dropouts, Feed, Inputs, Lane, Riser, Targets
from lstmgui.ui.step.strip.predictions import Chances, Guesses, Losses
from lstmgui.ui.step.strip.series import Dates, Forecasts

# By the layer's name; any cell has Cells.
LANES: dict[str, type[Lane]] = {DROPOUT.name: Dropouts, ATTENTION.name: Looks, PEEK.name: Peeks}
RISE, RISE_IN_A_STACK = 13, 9


def lanes_of(network: Network, details: bool) -> list[Lane]:
    """From the top down."""
    output = {len(network.phases) - 1: network.output}
    heads: list[type[Lane]] = [Losses, Targets, Chances, Guesses] if details else [Targets, Chances]
    if forecasts := network.output.layer is LINEAR_OUTPUT:
        heads = [Losses, Targets, Forecasts] if details else [Targets, Forecasts]
    lanes, middle = [kind(output) for kind in heads], _middle(network)
    rise = RISE if len(middle) == 1 else RISE_IN_A_STACK
    for lane in reversed(middle):
        lanes += Riser({k: b for k, b in lane.blocks.items() if _is_read_now(network, b)}, rise), lane
    first = {k: phase.blocks[0] for k, phase in enumerate(network.phases)}
    bottom = Riser if first[0].layer is EMBEDDING else Feed
    return [*lanes, bottom(first, rise), Inputs(first), *[Dates(first)] * forecasts]


def _is_read_now(network: Network, block: Block) -> bool:
    """Does its output go up at each timestep? What an encoder hands on goes across instead."""
    readers = network.readers.get((block.name, next(iter(block.layer.outputs))), ())
    return any(reader.links[name].when == "now" for reader, name in readers)


def _middle(network: Network) -> list[Lane]:
    """From the bottom up. The phases share lanes: the first cell of each, the second, and so on."""
    found: dict[tuple[type[Lane], int], dict[int, Block]] = {}
    cells = HandedOver if len(network.phases) > 1 else Cells
    for k, phase in reversed(list(enumerate(network.phases))):
        kinds: list[type[Lane]] = []
        for block in phase.blocks:
            if kind := cells if block in phase.cells else LANES.get(block.layer.name):
                found.setdefault((kind, kinds.count(kind)), {})[k] = block
                kinds.append(kind)
    return [kind(blocks) for (kind, _), blocks in found.items()]
