"""Runs a learner's definitions. A module that is not installed matters only if a class uses it."""

import ast
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from lstmgui.cellcheck.forms import FORMS
from lstmgui.cellcheck.functions import LSTM_CELL, softmax_of_columns
from lstmgui.cellcheck.source import LearnerSource
from lstmgui.cellcheck.statements import Statement, dormant_classes, statements_to_run
from lstmgui.nn.functions import sigmoid


class Absent:
    """Stands for a missing module, and for whatever was to be made with it."""

    def __init__(self, error: ImportError) -> None:
        self._error = error

    def __getattr__(self, name: str) -> "Absent":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *arguments: object, **keywords: object) -> NoReturn:
        raise self._error.with_traceback(None)

    __mro_entries__ = __call__


def load(source: LearnerSource, module: ModuleType) -> list[str]:
    """Fills the module, and gives the names of the modules that were missing."""
    names = vars(module)
    missing = []
    names.update(__file__=str(source.path), np=np, sigmoid=sigmoid)
    if LSTM_CELL.function_names["forward"] in source.functions:
        names["softmax"] = softmax_of_columns
    statements = statements_to_run(source)
    for statement in statements:
        own = {name: names[name] for name in FORMS if _is_own(names.get(name))}
        try:
            exec(statement.code, names)
        except Exception as error:
            cause = _missing_module(error, statement, names)
            if cause is None or statement.writes & FORMS.keys():
                raise
            missing.append(cause.name or "")
            partly_run = isinstance(statement.node, ast.If | ast.Try | ast.With | ast.For | ast.While)
            lost = statement.writes - names.keys() if partly_run else statement.writes
            names.update(dict.fromkeys(lost, Absent(cause)))
        # The book's class must not pass in place of theirs.
        names.update({name: made for name, made in own.items() if is_the_books(names.get(name))})
    for name, code, in_main in dormant_classes(source, statements):
        if in_main or not _is_own(names.get(name)):
            exec(code, names)
    return list(dict.fromkeys(name.partition(".")[0] for name in missing if name))


def is_the_books(made: object) -> bool:
    return isinstance(made, type) and made.__module__.partition(".")[0] == "common"


def _is_own(made: object) -> bool:
    return isinstance(made, type) and not is_the_books(made)


def _missing_module(error: Exception, statement: Statement, names: dict[str, Any]) -> ImportError | None:
    if isinstance(error, ModuleNotFoundError):
        return error
    for name in statement.reads:
        value = names.get(name)
        if isinstance(value, Absent):
            return value._error
    return None
