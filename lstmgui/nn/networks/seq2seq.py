"""The book's encoder and decoder.

The encoder reads the batch's `xs`, wherever its mask `read` is true. The decoder reads the batch's `ys`.
"""

from dataclasses import replace

from lstmgui.nn.attention import ATTENTION, JOIN, PEEK
from lstmgui.nn.cells import Cell
from lstmgui.nn.layers import EMBEDDING, SOFTMAX_OUTPUT
from lstmgui.nn.network import BATCH, Block, Link, Network, Phase
from lstmgui.nn.networks.stack import recurrent_layers, stack
from lstmgui.nn.specification import Specification


def seq2seq(specification: Specification) -> Network:
    encoder = _encoder(specification)
    decoder = _decoder(specification, encoder[-1].name)
    return Network((Phase(encoder, "xs", "S", mask="read"), Phase(decoder, "ys")))


def _embedding(side: str, reads: str) -> Block:
    name = f"{side}.embedding"
    return Block(name, EMBEDDING, {"token": Link(BATCH, reads)}, {"W_embed": f"{name}.W"})


def _encoder(specification: Specification) -> tuple[Block, ...]:
    embedding = _embedding("encoder", "xs")
    cells, _ = recurrent_layers(specification, Link(embedding.name, "x"), prefix="encoder.")
    return embedding, *cells  # with no dropout above: the decoder gets the encoder's h whole


def _decoder(specification: Specification, encoder_top: str) -> tuple[Block, ...]:
    blocks = [_embedding("decoder", "ys")]
    summary = Link(encoder_top, "h", "last")
    source = Link("decoder.embedding", "x")
    width = "E"
    if specification.peeky:
        blocks.append(Block("decoder.peek", PEEK, {"h_enc": summary, "x": source}))
        source = Link("decoder.peek", "joined")
        width = "H+E"
    cells, source = stack(specification, source, width, prefix="decoder.")
    blocks += map(_handed_its_start, cells)
    parts = 1  # how many vectors of H numbers the affine layer reads
    if specification.attention:
        h = Link(f"decoder.cell.{specification.layers - 1}", "h")
        looks = {"hs": Link(encoder_top, "h", "all"), "h": h, "read": Link(BATCH, "read", "all")}
        blocks.append(Block("attention", ATTENTION, looks))
        blocks.append(Block("join", JOIN, {"context": Link("attention", "context"), "h": source}))
        source = Link("join", "joined")
        parts = 2
    if specification.peeky:
        blocks.append(Block("peek", PEEK, {"h_enc": summary, "x": source}, dimensions={"E": f"{parts}H"}))
        source = Link("peek", "joined")
        parts = parts + 1
    links = {"h": source, "target": Link(BATCH, "ts"), "counted": Link(BATCH, "counted")}
    names = {"W_out": "affine.W", "b_out": "affine.b"}
    return *blocks, Block("affine", SOFTMAX_OUTPUT, links, names, {"H": f"{parts}H"})


def _handed_its_start(block: Block) -> Block:
    """Each of the decoder's cells starts from the last h of the encoder's cell in the same layer."""
    if not isinstance(block.layer, Cell):
        return block
    start = Link(block.name.replace("decoder", "encoder"), "h", "last")
    return replace(block, links={**block.links, "h_prev": start})
