"""lstmgui corpus"""

from argparse import ArgumentParser, Namespace

from lstmgui.api import describing
from lstmgui.cli import options, output


def add_arguments(parser: ArgumentParser) -> None:
    options.add_corpus(parser)
    describing.add_arguments(parser)


def run(arguments: Namespace) -> int:
    result = describing.describe(arguments)
    output.present(result, arguments.json)
    return 0
