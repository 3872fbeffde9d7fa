"""lstmgui generate"""

from argparse import ArgumentParser, Namespace

from lstmgui.api import generating
from lstmgui.api.models import ModelOnDisk
from lstmgui.cli import options, output


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    generating.add_arguments(parser)


def run(arguments: Namespace) -> int:
    result = generating.generate(ModelOnDisk(arguments.model), arguments)
    output.present(result, arguments.json)
    return 0
