"""The CORPUS argument, and the options that say how to read it."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import replace
from pathlib import Path

from lstmgui.cli import output, series
from lstmgui.cli.options import given
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.storage.finding import as_named
from lstmgui.storage.model_file import is_model_file
from lstmgui.text.builtin import BUILTIN, builtin_source, usual_reading
from lstmgui.text.cleaning import EDITION
from lstmgui.text.corpus import Corpus, Reading
from lstmgui.text.lines import looks_like_a_list
from lstmgui.text.series import holds_series
from lstmgui.text.source import Source, open_source
from lstmgui.text.tasks import TASKS, task_named, task_source
from lstmgui.text.tokenizers import TOKENIZERS
from lstmgui.training.datasets import TooShort, too_few_note
from lstmgui.training.material import Material
from lstmgui.training.run import check_setup
from lstmgui.training.settings import Settings


def add_corpus(parser: ArgumentParser) -> None:
    parser.add_argument(
        "corpus",
        metavar="CORPUS",
        help=tr("a file or a folder, or builtin:stories-en, task:recall-20 and the like"),
    )
    add_reading(parser)


def add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(tr("reading the text")).add_argument
    add(
        "--tokenizer",
        choices=["auto", *TOKENIZERS],
        help=tr("space is the book's; word also splits punctuation"),
    )
    add("--encoding", metavar="NAME", help=tr("such as utf-8 or cp932; detected if not given"))
    add("--max-tokens", type=int, metavar="COUNT", help=tr("read only the first tokens; 0 is all"))
    add("--max-vocabulary", type=int, metavar="COUNT", help=tr("rarer tokens become <unk>"))
    add(
        "--keep-boilerplate",
        dest="clean",
        action="store_false",
        default=None,
        help=tr("keep what Project Gutenberg and Aozora Bunko add"),
    )
    add("--column", metavar="NAME", help=tr("the column of a table, or the field of JSON, to read"))
    add("--raw", action=BooleanOptionalAction, help=tr("read a table, JSON or HTML as plain text"))
    add("--lines", action=BooleanOptionalAction, help=tr("one example to a line, for names and titles"))
    add("--answers", metavar="FILE", help=tr("for pairs: a second file, with the answer to each line"))
    add("--question-column", metavar="NAME", help=tr("for pairs in a table: a heading, or a number from 1"))
    add("--answer-column", metavar="NAME", help=tr("the answers' column, likewise"))
    series.add_reading(parser)


def source_given(name: str, answers: str | None) -> Source:
    source = source_named(name)
    return replace(source, answers=source_named(answers)) if answers else source


def source_for_model(material: Material, arguments: Namespace) -> Source:
    return as_named(source_given(arguments.corpus, arguments.answers), material.text)


def source_named(name: str) -> Source:
    scheme, colon, key = name.partition(":")
    if colon and scheme == "builtin":
        if key in BUILTIN:
            return builtin_source(key)
        known = [f"builtin:{key}" for key in BUILTIN]
    elif colon and scheme == "task":
        if task := task_named(key):
            return task_source(*task)
        known = [f"task:{kind}-{task.sizes[0]}…{task.sizes[-1]}" for kind, task in TASKS.items()]
    elif is_model_file(Path(name)):
        raise UserError(
            tr("{name} is a model, where a text is needed. Check the order of the files.", name=name)
        )
    else:
        return open_source(name)
    raise UserError(tr("There is no corpus {name}. Choose from: {known}.", name=name, known=", ".join(known)))


def new_reading(
    source: Source, arguments: Namespace, base: Reading | None = None, network: str = ""
) -> Reading:
    """For a vocabulary of its own. Unless `network` is given, the text and the options say what it holds."""
    reading = replace(base or usual_reading(source), **given(arguments, Reading))
    if network:
        reading = replace(reading, pairs="auto" if network == "seq2seq" else "", series=network == "series")
    reading = _with_pair_options(reading, arguments, may_be_pairs=network in ("", "seq2seq"))
    if not network and (reading.series or holds_series(source, reading)):
        return replace(reading, series=not reading.is_plain)
    return reading


def _with_pair_options(reading: Reading, arguments: Namespace, may_be_pairs: bool) -> Reading:
    columns = arguments.question_column or arguments.answer_column
    if not (arguments.answers or columns):
        return reading
    if not may_be_pairs:
        raise UserError(tr("A language model reads one text. Leave out --answers and the columns."))
    if arguments.answers and columns:
        raise UserError(
            tr("Give only one of {first} and {second}.", first="--answers", second="--answer-column")
        )
    return replace(reading, pairs="table" if columns else "files")


def reading_for_model(material: Material, source: Source, arguments: Namespace, as_trained: bool) -> Reading:
    """The model's tokenizer. Its own text is decoded as it was then and, with `as_trained`, also cut."""
    stored, changes = material.text.reading, given(arguments, Reading)
    series.check_options(arguments, stored.series, source.name)
    if changes.pop("tokenizer", "auto") not in ("auto", stored.tokenizer):
        raise UserError(
            tr(
                "This model's tokenizer is {name}, and cannot change. Leave out --tokenizer.",
                name=stored.tokenizer,
            )
        )
    if changes.pop("max_vocabulary", stored.max_vocabulary) != stored.max_vocabulary:
        raise UserError(tr("A model keeps its vocabulary. Leave out --max-vocabulary."))
    if material.text.hashes != source.hashes:
        stored = stored.for_another_file()
    elif not (as_trained or stored.series):
        stored = replace(stored.for_another_file(), encoding=stored.encoding, edition=stored.edition)
    if "column" in changes or changes.get("raw") is False:
        stored = replace(stored, raw=False, edition=EDITION)
    return _with_pair_options(replace(stored, **changes), arguments, may_be_pairs=bool(material.pairs))


def read(source: Source, reading: Reading, arguments: Namespace, like: Material | None = None) -> Material:
    if arguments.column and arguments.raw:
        raise UserError(tr("Give only one of {first} and {second}.", first="--column", second="--raw"))
    series.check_options(arguments, reading.series, source.name)
    material = Material.read(source, reading, like)
    if arguments.column and not material.text.reading.column:
        raise UserError(
            tr("{name} is not a table or JSON, so it has no columns. Leave out --column.", name=source.name)
        )
    say_notes(material.corpus)
    if not like and arguments.lines is None and material.corpus and looks_like_a_list(material.corpus):
        output.note(
            tr("{name} looks like a list. To learn each line by itself, add --lines.", name=source.name)
        )
    return material


def say_notes(corpus: Corpus | None) -> None:
    for note in corpus.notes if corpus else ():
        output.note(note)


def note_unknown(material: Material) -> None:
    for corpus in (material.corpus, material.held_out):
        if corpus and corpus.unknown_rate:
            output.note(
                tr(
                    "{share} of the tokens in {name} are unknown to the model's vocabulary.",
                    share=f"{100 * corpus.unknown_rate:.3g}%",
                    name=corpus.source.name,
                )
            )


def fitted(settings: Settings, material: Material, arguments: Namespace) -> Settings:
    """Shrink whichever of N and T was not asked for, if the text cannot fill a batch."""
    if any(map(material.decides, given(arguments, Settings))):
        output.note(tr("Each line is read whole and from a zero state, so -T and --stateful have no effect."))
    try:
        check_setup(settings, material)
        return settings
    except TooShort as short:
        asked = given(arguments, Settings)
        N, T = short.N, short.T
        if "N" in asked and "T" not in asked and not material.series:
            N, T = settings.N, short.pairs // settings.N
        if T < 1 or (asked.get("N", N), asked.get("T", T)) != (N, T):
            raise
    shrunken = replace(settings, N=N, T=T)
    output.note(
        too_few_note(shrunken, material.lines)
        or tr("The text is too short for the usual batch, so N={N} and T={T}.", N=N, T=T)
    )
    return shrunken
