"""Typed options that are also a command's flags, so that each is declared once."""

import argparse
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from lstmgui.i18n import tr

Value = TypeVar("Value")


@dataclass(frozen=True)
class Flag:
    name: str  # as it is typed, such as --max-tokens
    help: str
    keywords: Mapping[str, Any] = field(default_factory=dict)  # for argparse's add_argument
    convert: Callable[[Any], Any] | None = None  # from what argparse gives to the option's own type
    default: object = None


def option(
    default: Value, name: str, help: str, convert: Callable[[Any], Value] | None = None, **keywords: Any
) -> Value:
    """A field of a dataclass that the flag `name` sets."""
    return field(default=default, metadata={"flag": Flag(name, help, keywords, convert, default)})


def flags_of(options: type) -> dict[str, Flag]:
    """By the name of the field that each sets."""
    return {each.name: each.metadata["flag"] for each in fields(options) if "flag" in each.metadata}


def field_names(options: type) -> list[str]:
    return [each.name for each in fields(options)]


def whole_number(least: int, most: int = 2**31 - 1) -> Callable[[str], int]:
    def parse(text: str) -> int:
        with suppress(ValueError):
            if least <= int(text) <= most:
                return int(text)
        raise argparse.ArgumentTypeError(
            tr(
                "give a whole number from {least} to {most}, not {value}",
                least=least,
                most=f"{most:,}",
                value=text,
            )
        )

    return parse
