"""The flags that the kinds of data declare: adding them to a command, and taking them from its arguments."""

from argparse import Namespace, _ActionsContainer
from collections.abc import Callable
from typing import Any

from lstmgui.data.kind import Kind
from lstmgui.data.registry import all_kinds
from lstmgui.errors import UserError
from lstmgui.flags import Flag, flags_of
from lstmgui.i18n import tr

OptionsOf = Callable[[Kind], type]  # which of a kind's records of options is meant


def reading_of(kind: Kind) -> type:
    return kind.reading


def request_of(kind: Kind) -> type:
    return kind.request


def own_input_of(kind: Kind) -> type:
    return kind.own_input


def _all_flags(options_of: OptionsOf) -> dict[str, Flag]:
    return {name: flag for kind in all_kinds() for name, flag in flags_of(options_of(kind)).items()}


def add_flag(parser: _ActionsContainer, name: str, flag: Flag) -> None:
    parser.add_argument(flag.name, dest=name, default=None, help=tr(flag.help), **flag.keywords)


def add_flags(parser: _ActionsContainer, options_of: OptionsOf) -> None:
    for name, flag in _all_flags(options_of).items():
        add_flag(parser, name, flag)


def given_flags(arguments: Namespace, options_of: OptionsOf) -> dict[str, Any]:
    """The options of any kind that the command line sets, as argparse gave them."""
    values = {name: getattr(arguments, name, None) for name in _all_flags(options_of)}
    return {name: value for name, value in values.items() if value is not None}


def asked_of(kind: Kind, arguments: Namespace, options_of: OptionsOf, subject: str) -> dict[str, Any]:
    """This kind's options, in their own types. Another kind's would do nothing, so they are refused."""
    own = flags_of(options_of(kind))
    asked = {}
    for name, value in given_flags(arguments, options_of).items():
        flag = _all_flags(options_of)[name]
        if name in own:
            asked[name] = flag.convert(value) if flag.convert else value
        elif value != flag.default:
            owners = [each for each in all_kinds() if name in flags_of(options_of(each))]
            raise not_for(flag.name, owners, subject, kind)
    return asked


def not_for(flag: str, owners: list[Kind], subject: str, kind: Kind) -> UserError:
    message = tr(
        "{option} is for {owner}, and {name} is {kind}. Leave out {option}.",
        option=flag,
        owner=_any_of(owners),
        name=subject,
        kind=tr(kind.noun),
    )
    return UserError(message)


def _any_of(kinds: list[Kind]) -> str:
    *others, last = [tr(kind.noun) for kind in kinds]
    if not others:
        return last
    return tr("{others} or {last}", others=", ".join(others), last=last)
