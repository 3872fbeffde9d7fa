"""What a model writes, answers or forecasts: `lstmgui generate`, and `Run.generate`."""

from argparse import ArgumentParser, Namespace

from lstmgui.api import options
from lstmgui.api.kind_flags import add_flags, asked_of, request_of
from lstmgui.api.models import AnyModel
from lstmgui.data.kind import Kind
from lstmgui.data.request import Request
from lstmgui.data.result import Result
from lstmgui.errors import UserError
from lstmgui.flags import field_names, flags_of
from lstmgui.i18n import tr
from lstmgui.readers.reading import Reading


def add_arguments(parser: ArgumentParser) -> None:
    add_flags(parser, request_of)
    options.add_output(parser, "FILE.csv", False, tr("for a series: write the forecasts here"))
    add_flags(parser.add_argument_group(tr("reading the file of --input")), _input_reading_of)


def generate(model: AnyModel, arguments: Namespace) -> Result:
    run = model.run
    kind = run.material.kind
    kind.check_learns()
    options.check_csv_output(arguments, kind, model.path, arguments.input)
    request = _request(kind, arguments, run.material.text.name)
    if kind.predicts_with_data:
        run = model.with_texts().run
    result = kind.predict(run, request)
    options.write_csv_output(arguments, result)
    return result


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
