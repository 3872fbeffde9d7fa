"""lstmgui eval"""

from argparse import ArgumentParser, Namespace

from lstmgui.api import evaluating
from lstmgui.api.models import ModelOnDisk
from lstmgui.cli import options, output


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    options.add_corpus(parser)
    evaluating.add_arguments(parser)


def run(arguments: Namespace) -> int:
    result = evaluating.evaluate(ModelOnDisk(arguments.model), arguments)
    output.present(result, arguments.json)
    return 0
