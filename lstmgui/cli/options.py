"""Arguments that several commands share. An option that was not given is None."""

import argparse
import dataclasses
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.storage.atomic import check_writable
from lstmgui.storage.kinds import Kind, kind_of
from lstmgui.training.settings import ONLY_FOR, Settings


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


def given(arguments: Namespace, record: Any) -> dict[str, Any]:
    """The fields of a dataclass that the command line sets."""
    values = {field.name: getattr(arguments, field.name, None) for field in dataclasses.fields(record)}
    return {name: value for name, value in values.items() if value is not None}


def changed_settings(base: Settings, arguments: Namespace) -> Settings:
    asked = given(arguments, Settings)
    settings = dataclasses.replace(base, **asked)
    for name in asked:
        if not settings.has(name):
            raise UserError(
                tr(
                    "{option} is only for --network {network}. Leave it out.",
                    option=f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}",
                    network=ONLY_FOR[name][0],
                )
            )
    settings.check()
    return settings


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help=tr("a .lstm file"))


def add_output(parser: ArgumentParser, metavar: str, required: bool = True, what: str = "") -> None:
    described = what or tr("the file to write")
    parser.add_argument("-o", "--output", type=Path, required=required, metavar=metavar, help=described)
    parser.add_argument("--force", action="store_true", help=tr("let -o replace a model or any other file"))


def add_include_text(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--include-text", action=argparse.BooleanOptionalAction, help=tr("store the text in the model file")
    )


def is_same_file(one: Path, other: Path | str | None) -> bool:
    with suppress(OSError):
        return other is not None and one.samefile(other)
    return False


def check_output(arguments: Namespace, *inputs: Path | str | None, replaces: Kind | None = None) -> None:
    """Before any work: -o can be written, is none of the inputs under any name, and may be replaced."""
    for path in filter(None, inputs):
        if is_same_file(arguments.output, path) or _is_text_in(Path(path), arguments.output):
            raise UserError(
                tr("The output would overwrite the input {name}. Give -o another name.", name=Path(path).name)
            )
    check_writable(arguments.output)
    check_replaceable(arguments, replaces)


def _is_text_in(folder: Path, output: Path) -> bool:
    return any(is_same_file(each, folder) for each in output.resolve().parents) and kind_of(output) == "other"


def check_forecast_output(arguments: Namespace, is_series: bool, *inputs: Path | str | None) -> None:
    if arguments.output and not is_series:
        raise UserError(tr("-o writes the forecasts of a series, and this model has none. Leave it out."))
    if arguments.output:
        check_output(arguments, *inputs)


def check_replaceable(arguments: Namespace, replaces: Kind | None = None) -> None:
    """Without --force, only a file of the kind `replaces` may give way. Ask again after slow work."""
    if arguments.force or (kind := kind_of(arguments.output)) in (None, replaces):
        return
    raise UserError(
        tr(
            "{name} already holds a model. Give -o another name, or add --force to replace it."
            if kind == "model"
            else "{name} already exists and is another kind of file. "
            "Give -o another name, or add --force to replace it.",
            name=arguments.output,
        )
    )
