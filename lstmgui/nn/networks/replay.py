"""Cells that ran inside another program's model, with a stand-in for all that came after them.

The batch has their inputs `xs` (N,T,D), the mask `read`, and in `ts` the gradient that reached their output.
For each state it has the first value, and the gradient that reached the last one, both (N,H).
"""

from dataclasses import replace

from lstmgui.nn.network import BATCH, Block, Link, Network, Phase
from lstmgui.nn.networks.stack import recurrent_layers, side_by_side
from lstmgui.nn.specification import Specification
from lstmgui.nn.stand_in import STAND_IN


def first_state(cell: str, state: str) -> str:
    """The name of the batch's array, such as cell.0.h0."""
    return f"{cell}.{state}0"


def last_gradient(cell: str, state: str) -> str:
    """The name of the batch's array, such as cell.0.dh_n."""
    return f"{cell}.d{state}_n"


def replay(specification: Specification) -> Network:
    inputs = Link(BATCH, "xs")
    blocks, tops = recurrent_layers(specification, inputs, "D", both_ways=specification.bidirectional)
    joining, output, width = side_by_side(f"join.{specification.layers - 1}", tops, "h")
    links = {"h": output, "arriving": Link(BATCH, "ts"), "counted": Link(BATCH, "counted")}
    rest = Block("rest", STAND_IN, links, dimensions={"H": width})
    return Network((Phase((*map(_with_recorded_states, blocks), *joining, rest), mask="read"),))


def _with_recorded_states(block: Block) -> Block:
    states = block.layer.states
    firsts = {f"{z}_prev": Link(BATCH, first_state(block.name, z), "all") for z in states}
    ends = {z: last_gradient(block.name, z) for z in states}
    return replace(block, links={**block.links, **firsts}, ends=ends)
