"""lstmgui corpus"""

from argparse import ArgumentParser, Namespace

from lstmgui.cli import output, texts
from lstmgui.storage.naming import source_with_answers


def add_arguments(parser: ArgumentParser) -> None:
    texts.add_corpus(parser)


def run(arguments: Namespace) -> int:
    source = source_with_answers(arguments.corpus, arguments.answers)
    material = texts.read(source, texts.new_reading(source, arguments), arguments)
    output.present(material.kind.describe(material.corpus), arguments.json)
    return 0
