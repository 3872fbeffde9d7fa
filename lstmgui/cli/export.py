"""lstmgui export"""

from argparse import ArgumentParser, Namespace

from lstmgui.api import exporting
from lstmgui.api.models import ModelOnDisk
from lstmgui.cli import options, output


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    exporting.add_arguments(parser)


def run(arguments: Namespace) -> int:
    result = exporting.export(ModelOnDisk(arguments.model), arguments)
    output.present(result, arguments.json)
    return 0
