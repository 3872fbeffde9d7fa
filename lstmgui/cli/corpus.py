"""lstmgui corpus"""

from argparse import ArgumentParser, Namespace

from lstmgui.cli import output, series, texts
from lstmgui.i18n import tr
from lstmgui.text.lines import Lines
from lstmgui.text.pairs import Pairs
from lstmgui.text.series import Series
from lstmgui.text.vocabulary import visible

HEAD_TOKENS = 200


def add_arguments(parser: ArgumentParser) -> None:
    texts.add_corpus(parser)
    parser.add_argument("--pairs", action="store_const", const="auto", help=tr("read questions and answers"))


def run(arguments: Namespace) -> int:
    source = texts.source_given(arguments.corpus, arguments.answers)
    corpus = texts.read(source, texts.new_reading(source, arguments), arguments).corpus
    assert corpus
    if isinstance(corpus, Series):
        series.describe(corpus, arguments.json)
        return 0
    head = [corpus.vocabulary[token] for token in corpus.ids[:HEAD_TOKENS]]
    result = {
        "tokens": len(corpus.ids),
        "vocabulary": len(corpus.vocabulary),
        "tokenizer": corpus.reading.tokenizer,
        "encoding": corpus.reading.encoding,
        "unknown_rate": corpus.unknown_rate,
    }
    if corpus.reading.column:
        result["column"] = corpus.reading.column
    if isinstance(corpus, Lines):
        result |= {"lines": corpus.count, "T": corpus.longest}
    if isinstance(corpus, Pairs):
        result |= {
            "pairs": corpus.count,
            "layout": corpus.reading.pairs,
            "S": corpus.sizes.S,
            "T": corpus.sizes.T,
        }
    if arguments.json:
        removed = [{"kind": part.kind, "characters": part.characters} for part in corpus.removed]
        output.say_json(result | {"removed": removed, "notes": corpus.notes, "head": head})
        return 0
    removals = ", ".join(f"{tr(part.kind)} ({part.characters:,})" for part in corpus.removed)
    gap = "" if corpus.reading.tokenizer == "char" else " "
    output.say_result(result | {"removed": removals or None, "head": gap.join(map(visible, head))}, False)
    return 0
