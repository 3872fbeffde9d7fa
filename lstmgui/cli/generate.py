"""lstmgui generate"""

from argparse import ArgumentParser, Namespace

from lstmgui.cli import options, output
from lstmgui.cli.kind_flags import add_flags, asked_of, request_of
from lstmgui.data.kind import Kind
from lstmgui.data.request import Request
from lstmgui.errors import UserError
from lstmgui.flags import field_names, flags_of
from lstmgui.i18n import tr
from lstmgui.progress import unwatched
from lstmgui.readers.reading import Reading
from lstmgui.storage.model_file import read_contents, with_texts_near


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    add_flags(parser, request_of)
    options.add_output(parser, "FILE.csv", False, tr("for a series: write the forecasts here"))
    add_flags(parser.add_argument_group(tr("reading the file of --input")), _input_reading_of)


def run(arguments: Namespace) -> int:
    contents = read_contents(arguments.model)
    saved = contents.run
    kind = saved.material.kind
    options.check_csv_output(arguments, kind, arguments.model, arguments.input)
    request = _request(kind, arguments, saved.material.text.name)
    if kind.predicts_with_data:
        saved = with_texts_near(contents, arguments.model.parent, (), unwatched).run
    result = kind.predict(saved, request)
    options.write_csv_output(arguments, result)
    output.present(result, arguments.json)
    return 0


def _input_reading_of(kind: Kind) -> type:
    """Only a kind whose request takes a file has options for reading it."""
    return kind.reading if "input" in field_names(kind.request) else Reading


def _request(kind: Kind, arguments: Namespace, subject: str) -> Request:
    asked = asked_of(kind, arguments, request_of, subject)
    if reading := asked_of(kind, arguments, _input_reading_of, subject):
        if "input" not in asked:
            flag = flags_of(kind.reading)[next(iter(reading))]
            raise UserError(tr("{option} needs a table. Give it with --input.", option=flag.name))
        asked["reading"] = reading
    return kind.request(**asked)
