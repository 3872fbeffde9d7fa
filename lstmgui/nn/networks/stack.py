"""Cells one above another, reading one way or both."""

from lstmgui.nn.dropout import dropout_block
from lstmgui.nn.labelling import BOTH_DIRECTIONS
from lstmgui.nn.network import BATCH, Block, Link
from lstmgui.nn.specification import Specification


def stack(
    specification: Specification, source: Link, width: str = "E", prefix: str = ""
) -> tuple[list[Block], Link]:
    """Layers that read forwards, with dropout above them, and a link to what comes out of that."""
    blocks, (top,) = recurrent_layers(specification, source, width, prefix)
    dropout = dropout_block(f"{prefix}dropout.{specification.layers}", Link(top.name, "h"), "H")
    return [*blocks, dropout], Link(dropout.name, "y")


def recurrent_layers(
    specification: Specification, source: Link, width: str = "E", prefix: str = "", both_ways: bool = False
) -> tuple[list[Block], list[Block]]:
    """The blocks, and the top layer's cells with the forward one first. `width` is the dimension of `source`.

    Dropout lies below and between the layers. It is never applied from one timestep to the next,
    or to numbers that come straight from the batch.
    """
    blocks: list[Block] = []
    cells: list[Block] = []
    for k in range(specification.layers):
        if cells:
            joining, source, width = side_by_side(f"{prefix}join.{k - 1}", cells, "h")
            blocks += joining
        if source.source != BATCH:
            blocks.append(dropout_block(f"{prefix}dropout.{k}", source, width))
            source = Link(blocks[-1].name, "y")
        name = f"{prefix}cell.{k}"
        layer = specification.cell_layer
        links = {"x": source}
        dimensions = {"E": width}
        cells = [Block(name, layer, links, dimensions=dimensions)]
        if both_ways:
            cells.append(Block(f"{name}.reverse", layer, links, dimensions=dimensions, backwards=True))
        blocks += cells
    return blocks, cells


def side_by_side(name: str, directions: list[Block], output: str) -> tuple[list[Block], Link, str]:
    """The outputs of one direction or two as one vector: any block that joins them, a link, and its width."""
    links = [Link(block.name, output) for block in directions]
    if len(links) == 1:
        return [], links[0], "H"
    join = Block(name, BOTH_DIRECTIONS, {"h_forward": links[0], "h_reverse": links[1]})
    return [join], Link(name, "joined"), "2H"
