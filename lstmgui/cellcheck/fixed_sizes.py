"""Finds a size that a class takes from a number. This explains a verdict, and never decides one."""

import ast
from collections.abc import Iterable

from lstmgui.cellcheck.failures import line_name
from lstmgui.cellcheck.source import LearnerSource
from lstmgui.i18n import tr

SIZE_NAMES = {"N", "T", "D", "E", "H", "batch_size", "time_size", "input_size", "wordvec_size", "hidden_size"}


def fixed_sizes(source: LearnerSource, class_name: str) -> list[str]:
    """A sentence for each."""
    definition = next((node for node in reversed(source.classes) if node.name == class_name), None)
    functions = (source.functions.get(f"{class_name}_{part}") for part in ("forward", "backward"))
    body = definition.body if definition else [each for each in functions if each]
    outside = _numbers(source.statements)
    found = _numbers(node for statement in body for node in ast.walk(statement))
    for method in (node for node in body if isinstance(node, ast.FunctionDef)):
        names = [node for node in ast.walk(method) if isinstance(node, ast.Name)]
        local = {n.id for n in names if isinstance(n.ctx, ast.Store)} | {a.arg for a in method.args.args}
        found |= {name.id: outside[name.id] for name in names if name.id in outside.keys() - local}
    text = tr("{name} is fixed at {value} ({line}). Read it from the shape of an array that you are given.")
    return [
        text.format(name=name, value=value, line=line_name(*source.place(line)[:2]))
        for name, (value, line) in found.items()
    ]


def _numbers(nodes: Iterable[ast.AST]) -> dict[str, tuple[int, int]]:
    """The sizes that are assigned a whole number, each with it and its line."""
    found = {}
    for node in (node for node in nodes if isinstance(node, ast.Assign)):
        targets, values = (getattr(side, "elts", [side]) for side in (node.targets[0], node.value))
        for target, value in zip(targets, values, strict=False):
            name = getattr(target, "id", "") or getattr(target, "attr", "")
            if name in SIZE_NAMES and isinstance(value, ast.Constant) and isinstance(value.value, int):
                found[name] = (value.value, node.lineno)
    return found
