"""Cells one above another."""

from lstmgui.nn.dropout import dropout_block
from lstmgui.nn.network import BATCH, Block, Link
from lstmgui.nn.specification import Specification


def stack(
    specification: Specification, source: Link, width: str = "E", prefix: str = ""
) -> tuple[list[Block], Link]:
    """The blocks, and a link to what comes out at the top. `width` is the dimension of `source`.

    Dropout lies below, between and above the cells. It is never applied from one timestep to the next,
    or to numbers that come straight from the batch.
    """
    blocks = [] if source.source == BATCH else [dropout_block(f"{prefix}dropout.0", source, width)]
    for k in range(specification.layers):
        below = Link(blocks[-1].name, "y") if blocks else source
        dimensions = {"E": width if k == 0 else "H"}  # a higher cell reads the h of the one below
        blocks.append(
            Block(f"{prefix}cell.{k}", specification.cell_layer, {"x": below}, dimensions=dimensions)
        )
        blocks.append(dropout_block(f"{prefix}dropout.{k + 1}", Link(blocks[-1].name, "h"), "H"))
    return blocks, Link(blocks[-1].name, "y")
