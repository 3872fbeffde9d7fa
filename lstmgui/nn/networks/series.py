"""A forecaster: D numbers in at each timestep, and the next value of the first of them out."""

from lstmgui.nn.network import BATCH, Block, Link, Network, Phase
from lstmgui.nn.networks.stack import stack
from lstmgui.nn.regression import LINEAR_OUTPUT
from lstmgui.nn.specification import Specification


def forecaster(specification: Specification) -> Network:
    cells, top = stack(specification, Link(BATCH, "xs"), "D")
    links = {"h": top, "target": Link(BATCH, "ts"), "counted": Link(BATCH, "counted")}
    affine = Block("affine", LINEAR_OUTPUT, links, {"W_out": "affine.W", "b_out": "affine.b"})
    return Network((Phase((*cells, affine)),))
