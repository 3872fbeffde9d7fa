"""Cells one above another."""

from lstmgui.nn.dropout import dropout_block
from lstmgui.nn.network import BATCH, Block, Link
from lstmgui.nn.specification import Specification


def stack(
    specification: Specification, source: Link, width: str = "E", prefix: str = ""
) -> tuple[list[Block], Link]:
    """The blocks, and a link to what comes out at the top. `width` is the dimension of `source`.

    Dropout lies below, between and above the cells, and never along time. Nor on the batch's own numbers.
    """
    blocks = [] if source.source == BATCH else [dropout_block(f"{prefix}dropout.0", source, width)]
    for k in range(specification.layers):
        below, dimensions = Link(blocks[-1].name, "y") if blocks else source, {"E": "H" if k else width}
        blocks.append(
            Block(f"{prefix}cell.{k}", specification.cell_layer, {"x": below}, dimensions=dimensions)
        )
        blocks.append(dropout_block(f"{prefix}dropout.{k + 1}", Link(blocks[-1].name, "h"), "H"))
    return blocks, Link(blocks[-1].name, "y")
