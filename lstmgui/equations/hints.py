"""Help with one backward line: first the rule that it follows from, and only then the line itself."""

import ast
from collections.abc import Iterator

from lstmgui.equations.algebra import inlined
from lstmgui.equations.definition import Remark
from lstmgui.equations.review import Review, agree
from lstmgui.equations.syntax import ACTIVATIONS, function_of, operands, reads, text_of

LONGEST_ANSWER = 160
_RULES = {
    "sigmoid": Remark(why="The slope of a sigmoid is its output times one minus its output."),
    "tanh": Remark(why="The slope of tanh is one minus its output squared."),
    "relu": Remark(why="relu lets the gradient through where its output is above 0, written (a > 0)."),
    "exp": Remark(why="The slope of exp is its own output."),
    "log": Remark(why="The slope of log(a) is 1 / a."),
    "sqrt": Remark(why="The slope of sqrt is 1 over twice its output."),
    "maximum": Remark(why="The larger one gets the gradient: times (a > b) for a, and 1 − (a > b) for b."),
    "mean": Remark(why="A mean hands each of its terms the gradient, divided by their number."),
    "hstack": Remark(why="What was joined gets back its own columns of the gradient."),
    "sum": Remark(why="A sum hands the gradient to each of its terms."),
    "Add": Remark(why="A sum hands the gradient to each of its terms."),
    "Sub": Remark(why="What is subtracted gets the gradient with a minus sign."),
    "USub": Remark(why="What is subtracted gets the gradient with a minus sign."),
    "Mult": Remark(why="In a product, each factor gets the gradient that arrives, times the other factor."),
    "Div": Remark(why="The slope of a / b is 1 / b for a, and −a / b² for b."),
    "Pow": Remark(why="The slope of a ** n is n times a ** (n − 1)."),
    "MatMult": Remark(
        why="In a matrix product, each side gets the gradient times the other side transposed. "
        "The shapes give the order."
    ),
    "Subscript": Remark(why="What was cut into columns gets its gradients side by side, in the same order."),
    "repeated": Remark(why="What served every row gets the sum over the rows."),
}


def next_to_write(found: Review) -> str:
    """The first of the true lines that is not written, if any result is still to come."""
    assert found.true and found.backward
    lines = found.true.expressions
    written = found.backward.names
    needed = {name for name in lines if not any(name in reads(each) for each in lines.values())} - written
    for name in reversed(lines):
        if name in needed:
            needed |= set(reads(lines[name])) - written
    return next((name for name in lines if name in needed), "")


def hint(found: Review, name: str) -> list[Remark]:
    """For a line that is wrong, or not yet written."""
    remarks = [*_likeness(found, name), *_rules(found, name)]
    return list({str(remark): remark for remark in remarks}.values())


def answer(found: Review, name: str) -> str:
    """In terms of the lines above it, or with lines of its own for what they lack."""
    assert found.true and found.backward
    order = [line.name for line in found.backward.lines]
    true = found.true.expressions
    above = order[: order.index(name)] if name in order else order
    needed = {name}
    for each in reversed(true):
        if each in needed:
            needed |= {read for read in reads(true[each]) if read in true and read not in above}
    lines = {each: expression for each, expression in true.items() if each in needed}
    if len(lines) <= 6:
        text = text_of(inlined(ast.Name(name), lines))
        if len(text) <= LONGEST_ANSWER:
            return f"{name} = {text}"
    return "\n".join(f"{each} = {text_of(expression)}" for each, expression in lines.items())


def _likeness(found: Review, name: str) -> Iterator[Remark]:
    assert found.true and found.backward
    if name not in found.own_values[0] or agree(found.own_values, name, found.true_values):
        return
    if agree(found.own_values, name, found.true_values, factor=-1):
        yield Remark(why="The sign is the wrong way round.")
    elif other := next(
        (each for each in found.true.expressions if agree(found.own_values, name, found.true_values, each)),
        "",
    ):
        yield Remark(why="What you wrote is {other}, not {name}.", other=other, name=name)
    for helper in reads(found.backward.expressions[name]):
        if helper not in found.true_values[0]:
            yield Remark(why="The slip may also be in {name}, which this line reads.", name=helper)


def _rules(found: Review, name: str) -> Iterator[Remark]:
    assert found.derivation and found.true
    forward = found.forward.expressions
    value = name[1:]
    if value in found.forward.shapes.named:
        users = [line for line, expression in forward.items() if value in reads(expression)]
        if value in found.definition.states:
            yield Remark(
                why="{name} is used at this step and again at the next, so its gradient is a sum.", name=value
            )
        else:
            yield from _uses(found, value, users)
    elif gate := next((gate for gate, before in found.derivation.before.items() if before == name), ""):
        yield Remark(why="Go back through {lines}.", lines=f"{gate} = {text_of(forward[gate])}")
        yield _RULES[function_of(forward[gate])]
    elif pair := next(((z, line) for z in forward for line in forward if name == f"d{z}_{line}"), None):
        yield from _uses(found, pair[0], [pair[1]])
    else:
        yield Remark(why="It is made of {names}.", names=", ".join(reads(found.true.expressions[name])))


def _uses(found: Review, value: str, users: list[str]) -> Iterator[Remark]:
    forward = found.forward.expressions
    shape = found.forward.shapes
    if not users:
        yield Remark(why="Nothing uses {name}, so its gradient is 0 * {name}.", name=value)
        return
    lines = "; ".join(f"{user} = {text_of(forward[user])}" for user in users)
    yield Remark(why="Go back through {lines}.", lines=lines if len(users) < 3 else ", ".join(users))
    paths = [path for user in users for path in _paths(forward[user], value)]
    are_cuts = [bool(path) and isinstance(path[-1], ast.Subscript) for path in paths]
    if len(paths) > 1 and not all(are_cuts):
        yield Remark(why="{name} is used {count} times, and the gradients add.", name=value, count=len(paths))
    for path, is_cut in zip(paths, are_cuts, strict=True):
        kinds = [_kind(node) for node in (path[-1:] if is_cut and value in forward else path)]
        if len(kinds) > 1 and function_of(path[0]) in ACTIVATIONS:
            kinds = kinds[1:]  # a gate's slope has a line of its own
        kinds = [kind for kind in kinds if kind != "Add"]  # a sum passes the gradient on unchanged
        if len(shape.named[value]) == 1:
            kinds.append("repeated")
        yield from (_RULES[kind] for kind in kinds or ["Add"] if kind in _RULES)


def _kind(node: ast.expr) -> str:
    return function_of(node) or type(getattr(node, "op", node)).__name__


def _paths(node: ast.expr, name: str) -> Iterator[list[ast.expr]]:
    """The operations around each use of a name, outermost first."""
    if isinstance(node, ast.Name) and node.id == name:
        yield []
    yield from ([node, *path] for inner in operands(node) for path in _paths(inner, name))
