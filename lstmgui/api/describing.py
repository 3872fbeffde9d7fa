"""How a file is read: `lstmgui corpus`, and `lstmgui.describe`."""

from argparse import ArgumentParser, Namespace

from lstmgui.api import texts
from lstmgui.data.result import Result
from lstmgui.storage.naming import source_with_answers


def add_arguments(parser: ArgumentParser) -> None:
    texts.add_reading(parser)


def describe(arguments: Namespace) -> Result:
    source = source_with_answers(arguments.corpus, arguments.answers)
    material = texts.read(source, texts.new_reading(source, arguments), arguments)
    return material.kind.describe(material.corpus)
