"""The operations of an iteration, each tied to the line of textbook source that computes it."""

import ast
import inspect
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from lstmgui.i18n import mark
from lstmgui.nn import layers, stand_in, update
from lstmgui.nn.description import DIMENSIONS, Listing, Procedure, Quantity
from lstmgui.nn.expressions import CONSTANTS
from lstmgui.nn.interpreter import whole_procedure
from lstmgui.nn.network import BATCH, WHOLE, Block, Network, Ref

STAGES = {
    "batch": mark("Batch"),
    "forward": mark("Forward"),
    "loss": mark("Loss"),
    "backward": mark("Backward"),
    "clip": mark("Clip"),
    "update": mark("Update"),
}
# An operation runs once for each timestep, once for each weight tensor, or once in all.
Scope = Literal["step", "weight", "whole"]

_IS_WEIGHT = mark("A weight of the model, as the last update left it.")
_IS_SETTING = mark("One of your settings.")
_IS_MOMENT = mark("Kept by Adam from the last update; 0 before the first.")
_CARRIED = mark(
    "The last step of the previous batch left this state. It is 0 at the start, or if not stateful."
)
_TRUNCATED = mark("No gradient comes from beyond the batch, so at the last step this is 0: the truncation.")
_FROM_THE_RIGHT = mark(
    "This cell reads from right to left, so its state comes from step t + 1. "
    "It is 0 at a row's last real timestep, and in the padding."
)
_FROM_THE_LEFT = mark(
    "This cell reads from right to left, so this gradient comes from step t − 1. "
    "It is 0 at t = 0, and in the padding."
)
_RECORDED_STATE = mark(
    "At the step that a row reads first, this is the state that the module was given, or else 0."
)
_RECORDED_GRADIENT = mark(
    "At the step that a row reads last, this is the gradient that came back to that last state, "
    "such as c_n. That of the top layer's h_n comes in with the output's."
)
_SUMMED = mark("A value that was used more than once gets the sum of the gradients of all its uses.")
_GIVEN_TO_WHOLE = (
    Quantity("count", "", mark("Losses in the mean"), mark("N × T for a text; in a task, the answers.")),
    Quantity("losses", "*", mark("All losses"), mark("The loss of every row and timestep that counts.")),
    Quantity("sizes", "*", mark("Lengths of the gradients"), mark("One for each weight tensor.")),
    Quantity("limit", "", mark("Clip limit"), _IS_SETTING),
    Quantity("lr", "", mark("Learning rate"), _IS_SETTING),
    Quantity("k", "", mark("Updates so far"), mark("How many updates Adam has made, this one included.")),
)
_GIVEN_TO_EACH_WEIGHT = (
    Quantity("m_prev", "*", mark("The last mean gradient"), _IS_MOMENT),
    Quantity("v_prev", "*", mark("The last mean square"), _IS_MOMENT),
)


@dataclass(frozen=True, eq=False)
class Operation:
    block: str  # WHOLE, unless its scope is "step"
    quantity: Quantity
    stage: str
    scope: Scope
    procedure: Procedure
    expression: ast.expr  # the right-hand side, with `s.` and `np.` taken off the names
    accumulates: bool  # the line is `+=`, run once for each timestep
    listing: Listing
    line: int  # index into the listing

    @property
    def name(self) -> str:
        return self.quantity.name

    @property
    def reads(self) -> tuple[str, ...]:
        return names_in(self.expression)

    def at(self, t: int | None = None) -> Ref:
        return Ref(self.block, self.name, t)


class Program:
    """What a network's iteration computes and what it is given, each by (block, name)."""

    def __init__(self, network: Network, optimizer: str) -> None:
        self.network = network
        self.operations = {(each.block, each.name): each for each in _in_order(network, optimizer)}
        self.given = {(WHOLE, each.name): each for each in (*_GIVEN_TO_WHOLE, *_GIVEN_TO_EACH_WEIGHT)}
        if not network.has_loss:
            self.given[WHOLE, stand_in.ENDS.name] = stand_in.ENDS
        for block in network.blocks.values():
            self.given |= {(block.name, each.name): each for each in self._given_to(block)}

    def _key(self, ref: Ref) -> tuple[str, str]:
        return ref.block if ref.block in self.network.blocks else WHOLE, ref.name

    def operation(self, ref: Ref) -> Operation | None:
        return self.operations.get(self._key(ref))

    def quantity(self, ref: Ref) -> Quantity:
        operation = self.operation(ref)
        return operation.quantity if operation else self.given[self._key(ref)]

    def scope(self, ref: Ref) -> Scope:
        """Is there one of these for each timestep, for each weight, or in all?"""
        if operation := self.operation(ref):
            return operation.scope
        if block := self.network.blocks.get(ref.block):
            return "whole" if ref.name in block.weights else "step"
        return "weight" if self.quantity(ref) in _GIVEN_TO_EACH_WEIGHT else "whole"

    def find(self, name: str, near: str = "") -> Ref | None:
        """What "cell.1.h" stands for, or a bare "h": that of the block `near`, or else the first cell's.

        What an operation computes goes before what a block is only given under the same name.
        """
        block, _, symbol = name.rpartition(".")
        blocks = [block] if block else [*filter(None, [near]), *self._by_preference]
        keys = [(each, symbol) for each in blocks]
        return next(
            (Ref(*key) for table in (self.operations, self.given) for key in keys if key in table), None
        )

    def name_of(self, ref: Ref, near: str = "") -> str:
        """The shortest name by which `find` finds it."""
        block, name = self._key(ref)
        return name if self.find(name, near) in (None, Ref(block, name)) else f"{block}.{name}"

    def is_ambiguous(self, ref: Ref) -> bool:
        """Has another block a tensor of its own by this name?"""
        table = self.operations if self.operation(ref) else self.given
        return ref.block != WHOLE and any(block != ref.block and name == ref.name for block, name in table)

    @property
    def _by_preference(self) -> list[str]:
        return [*(cell.name for cell in self.network.cells), *self.network.blocks, WHOLE]

    def _given_to(self, block: Block) -> Iterator[Quantity]:
        layer = block.layer
        yield from (replace(block.placed(weight), why=_IS_WEIGHT) for weight in layer.weights)
        yield from map(block.placed, layer.data)
        state, gradient = (_FROM_THE_RIGHT, _FROM_THE_LEFT) if block.backwards else (_CARRIED, _TRUNCATED)
        if block.ends:
            state, gradient = _RECORDED_STATE, _RECORDED_GRADIENT
        for z in layer.states:
            yield Quantity(f"{z}_prev", "N H", mark("Carried state"), state)
            yield Quantity(f"d{z}_future", "N H", mark("Gradient from the future"), gradient)
        for output, gradient in layer.outputs.items():
            shape = self.operations[block.name, output].quantity.shape
            yield Quantity(gradient, shape, mark("Gradient from every use"), _SUMMED)
        for name, link in block.links.items():
            if link.source == BATCH and name in layer.inputs:
                shape = self.operations[block.name, layer.inputs[name]].quantity.shape
                yield Quantity(name, shape, mark("Input"), mark("The numbers that each row reads."))
            elif link.source != BATCH:
                made = self.operations[link.source, link.name].quantity
                over_time = f"N {self.network.phase_of[link.source].dimension}"
                shape = made.shape.replace("N", over_time) if link.when == "all" else made.shape
                yield replace(made, name=name, shape=shape)


@lru_cache(maxsize=32)
def program_of(network: Network, optimizer: str) -> Program:
    return Program(network, optimizer)


def _in_order(network: Network, optimizer: str) -> Iterator[Operation]:
    """As they first run."""
    blocks = list(network.blocks.values())
    for block in blocks:
        yield from _operations(block.layer.forward, "forward", "step", block)
    yield from _operations(whole_procedure(network), "loss", "whole")
    for block in reversed(blocks):
        both = (block.layer.backward, block.layer.shares)
        lines, shares = (list(_operations(each, "backward", "step", block)) for each in both)
        yield from (*lines[:-1], *shares, *lines[-1:])  # as in a cell, handing the gradient on comes last
    yield from _operations(layers.add_share, "backward", "weight")
    if not network.has_loss:
        return
    yield from _operations(update.measure, "clip", "weight")
    yield from _operations(update.limit, "clip", "whole")
    yield from _operations(update.clip, "clip", "weight")
    yield from _operations(update.OPTIMIZERS[optimizer], "update", "weight")


def _operations(
    procedure: Procedure, stage: str, scope: Scope, block: Block | None = None
) -> Iterator[Operation]:
    if not procedure.computes:
        return
    listing, statements = _source(procedure)
    for quantity, (name, statement) in zip(procedure.computes, statements, strict=True):
        assert name == quantity.name, f"{listing.file} computes {name} where it describes {quantity.name}"
        owner, placed = (block.name, block.placed(quantity)) if block else (WHOLE, quantity)
        adds = isinstance(statement, ast.AugAssign)
        line = statement.lineno - 1
        yield Operation(owner, placed, stage, scope, procedure, statement.value, adds, listing, line)


@lru_cache(maxsize=128)
def _source(procedure: Procedure) -> tuple[Listing, list[tuple[str, ast.Assign | ast.AugAssign]]]:
    """With each statement that stores a tensor, and that tensor's name."""
    listing = procedure.listing or _listing_of(procedure)
    tree = ast.parse("\n".join(listing.lines))
    body = tree.body if procedure.listing else _PlainNames().visit(tree).body[0].body
    return listing, [
        (target.id, statement)
        for statement in body
        if isinstance(statement, ast.Assign | ast.AugAssign)
        for target in (statement.targets if isinstance(statement, ast.Assign) else [statement.target])
        if isinstance(target, ast.Name) and target.id not in DIMENSIONS
    ]


def _listing_of(procedure: Procedure) -> Listing:
    code = procedure.function.__code__
    first_line = code.co_firstlineno
    last_line = max(end for _, end, *_ in code.co_positions() if end)
    file_lines, _ = inspect.findsource(procedure.function)  # getsourcelines would slow the launch
    lines = file_lines[first_line - 1 : last_line]
    start = ast.parse("".join(lines)).body[0].lineno - 1  # past any decorator
    file = procedure.function.__module__.replace(".", "/") + ".py"
    return Listing(file, first_line + start, tuple(line.rstrip() for line in lines[start:]))


class _PlainNames(ast.NodeTransformer):
    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id in ("s", "np"):
            return ast.Name(node.attr)
        return self.generic_visit(node)


@lru_cache(maxsize=1024)
def parse(expression: str) -> ast.expr:
    return ast.parse(expression, mode="eval").body


@lru_cache(maxsize=1024)
def names_in(expression: ast.expr) -> tuple[str, ...]:
    """The tensors that an expression reads."""
    functions = {id(node.func) for node in ast.walk(expression) if isinstance(node, ast.Call)}
    names = (n.id for n in ast.walk(expression) if isinstance(n, ast.Name) and id(n) not in functions)
    return tuple(dict.fromkeys(name for name in names if name not in (*DIMENSIONS, *CONSTANTS)))
