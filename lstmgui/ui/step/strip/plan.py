"""Which rows a network's strip has. A layer that should be seen there gets a StripRow, listed in ROWS."""

from itertools import takewhile

from lstmgui.nn.attention import ATTENTION, PEEK
from lstmgui.nn.labelling import BOTH_DIRECTIONS, LAST, MEAN
from lstmgui.nn.layers import DROPOUT, EMBEDDING
from lstmgui.nn.network import Block, Network
from lstmgui.stepping.trace import Trace
from lstmgui.ui.kind_views import views_of
from lstmgui.ui.step.strip.crossings import HandedOver, Looks, Peeks
from lstmgui.ui.step.strip.pooling import Pooling, ReverseCellRow
from lstmgui.ui.step.strip.predictions import Replies
from lstmgui.ui.step.strip.rows import CellRow, Dropouts, Feed, Inputs, Riser, StripRow

# By the layer's name; any cell has a CellRow.
ROWS: dict[str, type[StripRow]] = {DROPOUT.name: Dropouts, ATTENTION.name: Looks, PEEK.name: Peeks}
RISE, RISE_IN_A_STACK = 10, 9
ARC_STRETCH = 24


def rows_of(trace: Trace, details: bool) -> list[StripRow]:
    """From the top down."""
    network = trace.network
    views = views_of(trace.run)
    output = {len(network.phases) - 1: network.output}
    above = [Replies] if _asks_questions(trace) and not details else views.rows_above_cells(details)
    strip_rows: list[StripRow] = [row_type(output) for row_type in above]
    middle = _middle(network)
    rise = RISE if len(middle) == 1 else RISE_IN_A_STACK
    for strip_row in reversed(middle):
        if not (strip_rows and isinstance(strip_rows[-1], ReverseCellRow)):  # the two directions lie together
            rising = {k: _joined(network, block) for k, block in strip_row.blocks.items()}
            strip_rows.append(Riser({k: b for k, b in rising.items() if _is_read_now(network, b)}, rise))
        strip_rows.append(strip_row)
    if network.attention:
        _make_room_for_arcs(strip_rows)
    first = {k: phase.blocks[0] for k, phase in enumerate(network.recurrent_phases)}
    bottom = Riser if first[0].layer is EMBEDDING else Feed
    input_row = views.input_row(network) or Inputs
    return [
        *strip_rows,
        bottom(first, rise),
        input_row(first),
        *(row_type(first) for row_type in views.rows_below_inputs()),
    ]


def _asks_questions(trace: Trace) -> bool:
    """Is it a typed line of tokens, in which only some places ask for an answer?"""
    is_one_line = trace.run.material.has_tokens and len(trace.network.phases) == 1
    return bool(trace.own) and is_one_line and trace.batch.scored is not None


def _make_room_for_arcs(strip_rows: list[StripRow]) -> None:
    """Height to spare goes above the top layer, where attention's arcs rise."""
    for strip_row in takewhile(lambda each: not isinstance(each, CellRow), strip_rows):
        if isinstance(strip_row, Riser):
            strip_row.stretch = ARC_STRETCH


def _joined(network: Network, block: Block) -> Block:
    """What rises from a row: the block's own output, or that of both directions side by side."""
    readers = network.readers.get((block.name, next(iter(block.layer.outputs))), ())
    return next((reader for reader, _ in readers if reader.layer is BOTH_DIRECTIONS), block)


def _is_read_now(network: Network, block: Block) -> bool:
    """Does its output go up at each timestep? What an encoder hands on goes across instead."""
    readers = network.readers.get((block.name, next(iter(block.layer.outputs))), ())
    return any(reader.links[name].when == "now" for reader, name in readers)


def _middle(network: Network) -> list[StripRow]:
    """From the bottom up. The phases share rows: the first cell of each, the second, and so on."""
    found: dict[tuple[type[StripRow], int], dict[int, Block]] = {}
    for k, phase in reversed(list(enumerate(network.recurrent_phases))):
        kinds: list[type[StripRow]] = []
        for block in phase.blocks:
            if kind := _row_type(network, block):
                found.setdefault((kind, kinds.count(kind)), {})[k] = block
                kinds.append(kind)
    strip_rows = [kind(blocks) for (kind, _), blocks in found.items()]
    if network.pools:
        blocks = network.phases[-1].blocks
        strip_rows.append(Pooling([block for block in blocks if block.layer in (LAST, MEAN)]))
        strip_rows += [Dropouts({1: block}) for block in blocks if block.layer is DROPOUT]
    return strip_rows


def _row_type(network: Network, block: Block) -> type[StripRow] | None:
    if block not in network.cells:
        return ROWS.get(block.layer.name)
    if block.backwards:
        return ReverseCellRow
    return HandedOver if network.has_decoder else CellRow
