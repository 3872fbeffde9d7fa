"""Which top-level statements of a learner's file to run, and the names that each reads and writes."""

import __future__

import ast
import dis
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from types import CodeType

from lstmgui.cellcheck.forms import FORMS, KNOWN_NAMES
from lstmgui.cellcheck.source import LearnerSource


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.stmt
    file: str
    flags: int

    @cached_property
    def code(self) -> CodeType:
        return compile(ast.Module([self.node], []), self.file, "exec", self.flags, dont_inherit=True)

    @cached_property
    def reads(self) -> set[str]:
        """Now, or when a function that it defines is called."""
        return set(_names(self.code, ("LOAD_NAME", "LOAD_GLOBAL"), nested=True))

    @cached_property
    def writes(self) -> set[str]:
        return set(_names(self.code, ("STORE_NAME", "STORE_GLOBAL"), nested=False))

    @property
    def imports(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)


def _names(code: CodeType, operations: tuple[str, ...], nested: bool) -> Iterator[str]:
    yield from (each.argval for each in dis.get_instructions(code) if each.opname in operations)
    for inner in code.co_consts if nested else ():
        if isinstance(inner, CodeType):
            yield from _names(inner, operations, nested)


def statements_to_run(source: LearnerSource) -> list[Statement]:
    """All of a Python file. Of a notebook, which has no main block to hide its experiments in, what the
    classes need."""
    file = str(source.path)
    nodes = source.statements if source.is_notebook else source.pieces[0].parse(file)
    futures = [n for n in nodes if isinstance(n, ast.ImportFrom) and n.module == "__future__"]
    flags = __future__.annotations.compiler_flag if futures else 0
    every = [Statement(each, file, flags) for node in nodes for each in _one_import_each(node)]
    if not source.is_notebook:
        return [each for each in every if each.code]  # a syntax error comes before anything has run
    chosen, needed = _needed([each for each in every if _compiles(each) or _is_checked(each.node)])
    for piece in (piece for piece in source.pieces if piece.statements is None):
        defined = set(re.findall(r"(?m)^\s*(?:class|def)\s+(\w+)", piece.text))
        later = {name for each in chosen if each.node.lineno > piece.first_line for name in each.writes}
        if defined & needed - later:
            piece.parse(file)  # raises its syntax error
    return chosen


def dormant_classes(source: LearnerSource, run: list[Statement]) -> Iterator[tuple[str, CodeType, bool]]:
    """Each last definition that is only a failed import's fallback or, with True, is in the main block."""
    last = {node.name: node.lineno for node in source.classes if node.name in FORMS}
    for statement in run:
        match statement.node:
            case ast.If(test=test, body=body) if "__main__" in ast.unparse(test):
                in_main = True
            case ast.Try(handlers=handlers):
                body = [each for handler in handlers for each in handler.body]
                in_main = False
            case _:
                continue
        for node in body:
            if isinstance(node, ast.ClassDef) and last.get(node.name) == node.lineno:
                yield node.name, replace(statement, node=node).code, in_main


def _one_import_each(node: ast.stmt) -> list[ast.stmt]:
    if not isinstance(node, ast.Import):
        return [node]
    return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]


def _compiles(statement: Statement) -> bool:
    try:
        return bool(statement.code)
    except SyntaxError:  # such as a notebook's await
        return False


def _is_checked(node: ast.stmt) -> bool:
    return isinstance(node, ast.ClassDef | ast.FunctionDef) and node.name in KNOWN_NAMES


def _needed(statements: list[Statement]) -> tuple[list[Statement], set[str]]:
    imported = {name for each in statements if each.imports for name in each.writes}
    needed = set(KNOWN_NAMES)
    chosen = {each for each in statements if _prepares_imports(each.node)}
    while True:
        needed.update(*(each.reads for each in chosen))
        own = needed - imported
        more = {each for each in statements if each.writes & needed or _amended(each.node) & own}
        if more <= chosen:
            return [each for each in statements if each in chosen], needed
        chosen |= more


def _prepares_imports(node: ast.stmt) -> bool:
    if isinstance(node, ast.ImportFrom):
        return node.names[0].name == "*"
    return isinstance(node, ast.Expr) and ast.unparse(node).startswith("sys.path.")


def _amended(node: ast.stmt) -> set[str]:
    """The names whose object it adds to, as `LSTM.backward = backward` in a later cell does."""
    changed: list[ast.expr] = []
    match node:
        case ast.Assign(targets=targets):
            changed = [each.value for each in targets if isinstance(each, ast.Attribute | ast.Subscript)]
        case ast.Expr(value=ast.Call(func=ast.Name(id="setattr"), args=[first, *_])):
            changed = [first]
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=first, attr="append" | "extend" | "update"))):
            changed = [first]
        case ast.FunctionDef(decorator_list=decorators):
            changed = [each for call in decorators if isinstance(call, ast.Call) for each in call.args]
    return {each.id for each in changed if isinstance(each, ast.Name)}
