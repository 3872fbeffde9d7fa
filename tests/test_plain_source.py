"""Learners read the source, so it avoids the forms that make a reader stop."""

import ast
from collections import defaultdict

import pytest

pytestmark = pytest.mark.slow  # it parses the whole source


@pytest.fixture(scope="module")
def modules(pytestconfig):
    root = pytestconfig.rootpath
    paths = sorted((root / "lstmgui").rglob("*.py"))
    assert paths
    return {path.relative_to(root).as_posix(): ast.parse(path.read_bytes()) for path in paths}


def places_where(is_fault, modules):
    places = []
    for path, module in modules.items():
        places += [f"{path}:{node.lineno}" for node in ast.walk(module) if is_fault(node)]
    return places


def is_nested_conditional(node):
    if not isinstance(node, ast.IfExp):
        return False
    return any(isinstance(inner, ast.IfExp) and inner is not node for inner in ast.walk(node))


def is_choice_as_statement(node):
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.IfExp | ast.BoolOp)


def test_no_public_class_name_is_used_twice(modules):
    homes = defaultdict(list)
    for path, module in modules.items():
        for node in module.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(path)
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_no_conditional_expression_holds_another(modules):
    assert places_where(is_nested_conditional, modules) == []


def test_no_conditional_or_boolean_expression_is_a_statement(modules):
    assert places_where(is_choice_as_statement, modules) == []
