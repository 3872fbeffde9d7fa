"""lstmgui import-book"""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from lstmgui.api import options, texts
from lstmgui.api.streams import note
from lstmgui.cli import output
from lstmgui.data.registry import kind_named
from lstmgui.i18n import tr
from lstmgui.storage.book import book_reading, doubt_about, import_book
from lstmgui.storage.model_file import save_model
from lstmgui.storage.naming import source_with_answers


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE.pkl", help=tr("the book's weights, such as Rnnlm.pkl")
    )
    parser.add_argument(
        "--corpus", required=True, metavar="TEXT", help=tr("the text that gives the vocabulary")
    )
    parser.add_argument(
        "--reverse",
        action=BooleanOptionalAction,
        default=True,
        help=tr("the encoder reads the question backwards"),
    )
    options.add_output(parser, "MODEL")
    options.add_include_text(parser)
    texts.add_reading(parser)


def run(arguments: Namespace) -> int:
    options.check_output(arguments, arguments.file, arguments.corpus, arguments.answers)
    source = source_with_answers(arguments.corpus, arguments.answers)
    reading = book_reading(arguments.file)
    network = kind_named(reading.kind).network
    corpus = texts.read(source, texts.new_reading(source, arguments, reading, network), arguments).corpus
    assert corpus
    imported = import_book(arguments.file, corpus, arguments.reverse)
    if doubt := doubt_about(imported):
        note(doubt)
    options.check_replaceable(arguments)
    save_model(arguments.output, imported, bool(arguments.include_text))
    shown = ("cell", "reverse", "attention", "peeky")
    wiring = {name: getattr(imported.settings, name) for name in shown if imported.settings.has(name)}
    output.say_result(wiring | imported.model.sizes, arguments.json)
    return 0
