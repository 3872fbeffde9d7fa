"""A whole sequence in, and one label out.

The cells read the batch's `xs`, wherever its mask `read` is true: (N,T) token ids, or (N,T,D) numbers.
Every row needs one real timestep, and finite padding. The label is a phase of one step, so `ts` is (N,1).
"""

from lstmgui.nn.dropout import dropout_block
from lstmgui.nn.labelling import LABEL_OUTPUT, LAST, MEAN
from lstmgui.nn.layers import EMBEDDING
from lstmgui.nn.network import BATCH, Block, Link, Network, Phase
from lstmgui.nn.networks.stack import recurrent_layers, side_by_side
from lstmgui.nn.specification import Specification

POOLS = ("last", "mean")


def classifier(specification: Specification) -> Network:
    if specification.embedding:
        below = [Block("embedding", EMBEDDING, {"token": Link(BATCH, "xs")}, {"W_embed": "embedding.W"})]
        source = Link("embedding", "x")
        width = "E"
    else:
        below = []
        source = Link(BATCH, "xs")
        width = "D"
    cells, tops = recurrent_layers(specification, source, width, both_ways=specification.bidirectional)
    reading = Phase((*below, *cells), mask="read")
    labelling = Phase(_labelling(specification, tops), reads="ts", dimension="1")
    return Network((reading, labelling))


def _labelling(specification: Specification, tops: list[Block]) -> tuple[Block, ...]:
    pools = [_pool(specification.pool, cell) for cell in tops]
    joining, summary, width = side_by_side("join", pools, "pooled")
    dropout = dropout_block(f"dropout.{specification.layers}", summary, width)
    links = {"h": Link(dropout.name, "y"), "target": Link(BATCH, "ts"), "counted": Link(BATCH, "counted")}
    names = {"W_out": "affine.W", "b_out": "affine.b"}
    affine = Block("affine", LABEL_OUTPUT, links, names, {"H": width, "V": "C"})
    return *pools, *joining, dropout, affine


def _pool(pool: str, cell: Block) -> Block:
    name = "pool.reverse" if cell.backwards else "pool"
    if pool == "last":
        return Block(name, LAST, {"h_last": Link(cell.name, "h", "last")})
    return Block(name, MEAN, {"hs": Link(cell.name, "h", "all"), "read": Link(BATCH, "read", "all")})
