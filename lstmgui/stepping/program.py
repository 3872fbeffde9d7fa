"""The operations of an iteration, each tied to the line of textbook source that computes it."""

import ast
import inspect
from dataclasses import dataclass
from functools import cache
from typing import Literal

from lstmgui.i18n import mark
from lstmgui.nn import layers, update
from lstmgui.nn.cells import CELLS
from lstmgui.nn.description import Procedure, Quantity
from lstmgui.nn.model import weight_table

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


@dataclass(frozen=True)
class Listing:
    file: str
    first_line: int
    lines: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Operation:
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


class _PlainNames(ast.NodeTransformer):
    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id in ("s", "np"):
            return ast.Name(node.attr)
        return self.generic_visit(node)


@cache
def parse(expression: str) -> ast.expr:
    return ast.parse(expression, mode="eval").body


@cache
def names_in(expression: ast.expr) -> tuple[str, ...]:
    """The tensors that an expression reads."""
    functions = {id(node.func) for node in ast.walk(expression) if isinstance(node, ast.Call)}
    names = (n.id for n in ast.walk(expression) if isinstance(n, ast.Name) and id(n) not in functions)
    return tuple(dict.fromkeys(name for name in names if name not in ("H", "V")))


def _operations(procedure: Procedure, stage: str, scope: Scope) -> list[Operation]:
    lines, first_line = inspect.getsourcelines(procedure.function)
    definition = ast.parse("".join(lines)).body[0]
    assert isinstance(definition, ast.FunctionDef)
    start = definition.lineno - 1  # past any decorator
    file = procedure.function.__module__.replace(".", "/") + ".py"
    listing = Listing(file, first_line + start, tuple(line.rstrip() for line in lines[start:]))
    statements = [
        (target.attr, statement)
        for statement in definition.body
        if isinstance(statement, ast.Assign | ast.AugAssign)
        for target in (statement.targets if isinstance(statement, ast.Assign) else [statement.target])
        if isinstance(target, ast.Attribute)
    ]
    operations = []
    for quantity, (name, statement) in zip(procedure.computes, statements, strict=True):
        assert name == quantity.name, f"{file} computes {name} where it describes {quantity.name}"
        expression, accumulates = _PlainNames().visit(statement.value), isinstance(statement, ast.AugAssign)
        line = statement.lineno - 1 - start
        operations.append(
            Operation(quantity, stage, scope, procedure, expression, accumulates, listing, line)
        )
    return operations


@cache
def operations(cell_name: str, optimizer: str) -> dict[str, Operation]:
    """By the name of what each computes, in the order in which they first run."""
    cell = CELLS[cell_name]
    plan: list[tuple[Procedure, str, Scope]] = [
        (layers.embed, "forward", "step"),
        (cell.forward, "forward", "step"),
        (layers.predict, "forward", "step"),
        (layers.average, "loss", "whole"),
        (layers.predict_backward, "backward", "step"),
        (cell.backward, "backward", "step"),
        (layers.embed_backward, "backward", "step"),
        (layers.add_share, "backward", "weight"),
        (update.measure, "clip", "weight"),
        (update.limit, "clip", "whole"),
        (update.clip, "clip", "weight"),
        (update.OPTIMIZERS[optimizer], "update", "weight"),
    ]
    return {operation.name: operation for entry in plan for operation in _operations(*entry)}


@cache
def given(cell_name: str) -> dict[str, Quantity]:
    """What the operations read but none of them computes."""
    cell = CELLS[cell_name]
    is_weight = mark("A weight of the model, as the last update left it.")
    is_setting = mark("One of your settings.")
    is_moment = mark("Kept by Adam from the last update; 0 before the first.")
    quantities = [
        Quantity(
            "token", "N", mark("Input token"), mark("The id of the token that each row reads: xs[:, t].")
        ),
        Quantity("target", "N", mark("Target token"), mark("The id of the token that comes next: ts[:, t].")),
        Quantity(
            "counted",
            "N",
            mark("Counts towards the loss"),
            mark("1 for every token of a text. In a task, 1 for the answers alone."),
        ),
        Quantity("count", "", mark("Losses in the mean"), mark("N × T for a text; in a task, the answers.")),
        Quantity("losses", "*", mark("All losses"), mark("The loss of every row and timestep that counts.")),
        Quantity("sizes", "*", mark("Lengths of the gradients"), mark("One for each weight tensor.")),
        Quantity("limit", "", mark("Clip limit"), is_setting),
        Quantity("lr", "", mark("Learning rate"), is_setting),
        Quantity("k", "", mark("Updates so far"), mark("How many updates Adam has made, this one included.")),
        Quantity("m_prev", "*", mark("The last mean gradient"), is_moment),
        Quantity("v_prev", "*", mark("The last mean square"), is_moment),
    ]
    for weight in weight_table(cell).values():
        quantities.append(Quantity(weight.name, weight.shape, weight.title, is_weight))
    carried = mark(
        "The last step of the previous batch left this state. It is 0 at the start, or if not stateful."
    )
    truncated = mark(
        "No gradient comes from beyond the batch, so at the last step this is 0: the truncation."
    )
    for state in cell.states:
        quantities.append(Quantity(f"{state}_prev", "N H", mark("Carried state"), carried))
        quantities.append(Quantity(f"d{state}_future", "N H", mark("Gradient from the future"), truncated))
    return {quantity.name: quantity for quantity in quantities}
