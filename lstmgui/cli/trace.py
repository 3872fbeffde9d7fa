"""lstmgui trace"""

from argparse import ArgumentParser, Namespace

from lstmgui.api import tracing
from lstmgui.api.models import ModelOnDisk
from lstmgui.cli import options, output


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    options.add_corpus(parser, required=False)
    tracing.add_arguments(parser, needs_output=True)


def run(arguments: Namespace) -> int:
    _, result = tracing.trace(ModelOnDisk(arguments.model), arguments)
    output.present(result, arguments.json)
    return 0
