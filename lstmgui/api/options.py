"""Arguments that several verbs share. An option that was not given is None."""

import argparse
import dataclasses
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from lstmgui.data.kind import Kind
from lstmgui.data.registry import all_kinds
from lstmgui.data.result import Result
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.readers.source import Source
from lstmgui.storage.atomic import check_writable
from lstmgui.storage.file_types import FileType, type_of_file

Input = Path | str | Source | None  # a Source is data that came from Python, and not by a file's name


def given(arguments: Namespace, record: Any) -> dict[str, Any]:
    """The fields of a dataclass that the command line sets."""
    values = {field.name: getattr(arguments, field.name, None) for field in dataclasses.fields(record)}
    return {name: value for name, value in values.items() if value is not None}


def changed_settings(base: Settings, arguments: Namespace) -> Settings:
    asked = given(arguments, Settings)
    settings = dataclasses.replace(base, **asked)
    for name in asked:
        if not settings.has(name):
            option = f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"
            raise only_for(option, next(kind for kind in all_kinds() if name in kind.optional_settings))
    settings.check()
    return settings


def only_for(option: str, kind: Kind) -> UserError:
    return UserError(
        tr("{option} is only for --network {network}. Leave it out.", option=option, network=kind.network)
    )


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


def paths_among(*inputs: Input) -> list[Path]:
    return [Path(each) for each in inputs if each and not isinstance(each, Source)]


def check_output(arguments: Namespace, *inputs: Input, replaces: FileType | None = None) -> None:
    """Before any work: -o can be written, is none of the inputs under any name, and may be replaced."""
    for path in paths_among(*inputs):
        if is_same_file(arguments.output, path) or _is_text_in(path, arguments.output):
            raise UserError(
                tr("The output would overwrite the input {name}. Give -o another name.", name=path.name)
            )
    check_writable(arguments.output)
    check_replaceable(arguments, replaces)


def _is_text_in(folder: Path, output: Path) -> bool:
    return (
        any(is_same_file(each, folder) for each in output.resolve().parents)
        and type_of_file(output) == "other"
    )


def check_csv_output(arguments: Namespace, kind: Kind, *inputs: Input) -> None:
    if arguments.output and not kind.writes_predictions:
        raise UserError(tr("-o writes the forecasts of a series, and this model has none. Leave it out."))
    if arguments.output:
        check_output(arguments, *inputs)


def write_csv_output(arguments: Namespace, result: Result) -> None:
    if arguments.output and result.write_csv:
        check_replaceable(arguments)
        result.write_csv(arguments.output)


def check_replaceable(arguments: Namespace, replaces: FileType | None = None) -> None:
    """Without --force, only a file of the kind `replaces` may give way. Ask again after slow work."""
    if arguments.force:
        return
    found = type_of_file(arguments.output)
    if found in (None, replaces):
        return
    raise UserError(
        tr(
            "{name} already holds a model. Give -o another name, or add --force to replace it."
            if found == "model"
            else "{name} already exists and is another kind of file. "
            "Give -o another name, or add --force to replace it.",
            name=arguments.output,
        )
    )
