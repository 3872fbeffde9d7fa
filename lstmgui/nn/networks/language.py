"""The book's language model."""

from lstmgui.nn.layers import EMBEDDING, SOFTMAX_OUTPUT, TIED_SOFTMAX_OUTPUT
from lstmgui.nn.network import BATCH, Block, Link, Network, Phase
from lstmgui.nn.networks.stack import stack
from lstmgui.nn.specification import Specification


def language_model(specification: Specification) -> Network:
    names = {"W_embed": "embedding.W", "W_out": "affine.W", "b_out": "affine.b"}
    embedding = Block("embedding", EMBEDDING, {"token": Link(BATCH, "xs")}, names)
    cells, top = stack(specification, Link("embedding", "x"))
    links = {"h": top, "target": Link(BATCH, "ts"), "counted": Link(BATCH, "counted")}
    affine = Block("affine", TIED_SOFTMAX_OUTPUT if specification.tie else SOFTMAX_OUTPUT, links, names)
    return Network((Phase((embedding, *cells, affine)),))
