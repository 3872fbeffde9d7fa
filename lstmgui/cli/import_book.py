"""lstmgui import-book"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lstmgui.cli import options, output, texts
from lstmgui.i18n import tr
from lstmgui.storage.book import BOOK_READING, import_book
from lstmgui.storage.model_file import save_model


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE.pkl", help=tr("the book's weights, such as Rnnlm.pkl")
    )
    parser.add_argument(
        "--corpus", required=True, metavar="TEXT", help=tr("the text that gives the vocabulary")
    )
    options.add_output(parser, "MODEL")
    options.add_include_text(parser)
    texts.add_reading(parser)


def run(arguments: Namespace) -> int:
    options.check_output(arguments, arguments.file, arguments.corpus)
    corpus = texts.read_new(texts.source_named(arguments.corpus), arguments, BOOK_READING)
    imported = import_book(arguments.file, corpus)
    options.check_replaceable(arguments)
    save_model(arguments.output, imported, bool(arguments.include_text))
    output.say_result({"cell": imported.settings.cell, **imported.model.sizes}, arguments.json)
    return 0
