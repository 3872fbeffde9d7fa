"""From the keywords of a Python call to the arguments that the command's words would give."""

import os
import re
from argparse import Action, ArgumentParser, Namespace, _AppendAction, _StoreAction
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Real
from typing import Any

import numpy as np

from lstmgui import i18n
from lstmgui.api.computing import computing
from lstmgui.api.frames import frame_source, is_frame, only_column
from lstmgui.api.parser import Parser
from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.readers.source import Source
from lstmgui.validation import unknown

# What an option takes is told by its metavar.
_DATA = ("FILE", "TABLE")
_TEXT = ("TEXT", "TOKEN")
_SEVERAL = "A,B"

_NOT_A_SWITCH = mark("{name} must be True or False, not {value}.")
_NOT_A_NUMBER = mark("{name} must be a number, not {value}.")
_NOT_TEXT = mark("{name} must be a string, not {value}.")
_NOT_A_PATH = mark("{name} must be the path of a file, not {value}.")
_NOT_DATA = mark(
    "{name} must be a path, a name such as builtin:stories-en, or a pandas DataFrame or Series, not {value}."
)


@contextmanager
def called_as(
    command: str,
    add_arguments: Callable[[ArgumentParser], None],
    keywords: Mapping[str, Any],
    data: object = None,
) -> Iterator[Namespace]:
    """Gives the command's arguments, and runs the block as the command would. `data` is its CORPUS."""
    before = i18n.language()
    try:
        parser = Parser(f"lstmgui {command}", "", add_help=False)
        add_arguments(parser)
        if keywords.get("language") in list(i18n.LANGUAGES):
            i18n.set_language(keywords["language"])
        arguments = _parsed(parser, keywords)
        arguments.corpus = None if data is None else data_named("data", data)
        if column := only_column(data) or only_column(keywords.get("input")):
            arguments.column = arguments.column or column
        with computing(arguments):
            yield arguments
    except UserError as error:
        if re.search(r"--[a-z]", str(error)):
            error.add_note(
                tr("In Python, write --max-tokens 500 as max_tokens=500, and --force as force=True.")
            )
        raise
    finally:
        i18n.set_language(before)


def required_data(data: object) -> object:
    """For a verb that cannot do without. To `called_as`, None only means that no data was given."""
    if data is None:
        raise wrong_type(_NOT_DATA, "data", data)
    return data


def data_named(name: str, value: object) -> str | Source:
    if is_frame(value):
        return frame_source(value)
    if isinstance(value, str | os.PathLike) and os.fspath(value):
        return os.fsdecode(value)
    raise wrong_type(_NOT_DATA, name, value)


def path_named(name: str, value: object) -> str:
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    raise wrong_type(_NOT_A_PATH, name, value)


def check_switch(name: str, value: object) -> None:
    if not isinstance(value, bool | np.bool_):
        raise wrong_type(_NOT_A_SWITCH, name, value)


def wrong_type(message: str, name: str, value: object) -> UserError:
    is_short = value is None or isinstance(value, str | Real)
    return UserError(tr(message, name=name, value=repr(value) if is_short else type(value).__name__))


def _parsed(parser: ArgumentParser, keywords: Mapping[str, Any]) -> Namespace:
    options = {
        flag.lstrip("-").replace("-", "_"): (flag, action)
        for action in parser._actions
        for flag in action.option_strings
    }
    words: list[str] = []
    verbatim: dict[str, object] = {}
    for name, value in keywords.items():
        if name not in options:
            raise _misspelt(name, list(options))
        if value is None:
            continue
        flag, action = options[name]
        if action.nargs == 0:
            words += _switch_words(name, value, flag, action)
            continue
        repeats = isinstance(action, _AppendAction)
        values = value if repeats and isinstance(value, list | tuple) else [value]
        typed = [_as_typed(name, each, action) for each in values]
        words += [f"{flag}={each}" for each in typed]
        # Words cannot carry a DataFrame, and argparse drops the text "--".
        if isinstance(action, _StoreAction | _AppendAction) and not (action.type or action.choices):
            verbatim[action.dest] = typed if repeats else typed[0]
    arguments = parser.parse_args(words)
    vars(arguments).update(verbatim)

    # Last, so that a word which is no number at all is refused as the command refuses it.
    for name, value in keywords.items():
        _, action = options[name]
        if isinstance(value, str) and isinstance(getattr(arguments, action.dest), Real):
            raise wrong_type(_NOT_A_NUMBER, name, value)
    return arguments


def _misspelt(name: str, known: list[str]) -> UserError:
    in_another_case = [each for each in known if each.lower() == name.lower()]
    if in_another_case:
        message = tr("“{name}” is not known. Did you mean “{close}”?", name=name, close=in_another_case[0])
        return UserError(message)
    return UserError(str(unknown(name, [each for each in known if not each.startswith("no_")])))


def _switch_words(name: str, value: object, flag: str, action: Action) -> list[str]:
    check_switch(name, value)
    if value:
        return [flag]
    return [other for other in action.option_strings if other != flag]  # its --no- form, if it has one


def _as_typed(name: str, value: Any, action: Action) -> str | Source:
    """One value, as it would stand on the command line."""
    if action.metavar in _DATA and not action.type:
        return data_named(name, value)
    if action.metavar == _SEVERAL and isinstance(value, list | tuple):
        return ",".join(map(str, value))
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if isinstance(action.type, type) and issubclass(action.type, os.PathLike):
        raise wrong_type(_NOT_A_PATH, name, value)
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if is_number and action.metavar not in _TEXT:
        return str(value)
    raise wrong_type(_NOT_A_NUMBER if action.type else _NOT_TEXT, name, value)
