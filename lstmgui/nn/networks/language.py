"""The book's language model."""

from lstmgui.nn.layers import EMBEDDING, SOFTMAX_OUTPUT
from lstmgui.nn.network import BATCH, Block, Link, Network, Phase
from lstmgui.nn.specification import Specification


def language_model(specification: Specification) -> Network:
    embedding = Block("embedding", EMBEDDING, {"token": Link(BATCH, "xs")}, {"W_embed": "embedding.W"})
    cell = Block("cell.0", specification.cell_layer, {"x": Link("embedding", "x")})
    links = {"h": Link("cell.0", "h"), "target": Link(BATCH, "ts"), "counted": Link(BATCH, "counted")}
    affine = Block("affine", SOFTMAX_OUTPUT, links, {"W_out": "affine.W", "b_out": "affine.b"})
    return Network((Phase((embedding, cell, affine)),))
