"""lstmgui trace"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from lstmgui.cli import options, output, texts
from lstmgui.cli.kind_flags import add_flags, asked_of, given_flags, own_input_of, reading_of
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import unwatched
from lstmgui.readers.corpus import Corpus
from lstmgui.stepping.trace import Trace, record
from lstmgui.storage.exports import export_trace
from lstmgui.storage.model_file import load_model, read_contents, with_texts_near
from lstmgui.training.memory import check_memory
from lstmgui.training.run import Run


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    texts.add_corpus(parser, required=False)
    add_flags(parser.add_argument_group(tr("your own input")), own_input_of)
    options.add_output(parser, "FILE.npz")


def run(arguments: Namespace) -> int:
    options.check_output(arguments, arguments.model, arguments.corpus, arguments.answers, replaces="trace")
    if given_flags(arguments, own_input_of):
        trace = _own_input(arguments)
        result = {"T": trace.T, "loss": trace.loss}
    elif arguments.corpus:
        trace = record(_on_corpus(arguments))
        result = {
            "iteration": trace.run.iteration + 1,
            "position": trace.run.state.position,
            "loss": trace.loss,
        }
    else:
        raise UserError(tr("Give a CORPUS, or your own input with --text."))
    options.check_replaceable(arguments, "trace")
    export_trace(arguments.output, trace)
    output.say_result(result, arguments.json)
    return 0


def _own_input(arguments: Namespace) -> Trace:
    contents = read_contents(arguments.model)
    saved = contents.run
    kind = saved.material.kind
    own = kind.own_input(**asked_of(kind, arguments, own_input_of, saved.material.text.name))
    if arguments.corpus and kind.example_needs_data:
        saved = _on_corpus(arguments)
    elif arguments.corpus or arguments.answers or given_flags(arguments, reading_of):
        raise UserError(
            tr("Your own input is recorded alone. Leave out CORPUS and the options for reading it.")
        )
    elif kind.example_needs_data:
        saved = with_texts_near(contents, arguments.model.parent, (), unwatched).run
    trace = record(saved, own=own)
    for note in trace.notes:
        output.note(output.harmless(note))
    return trace


def _on_corpus(arguments: Namespace) -> Run:
    saved = read_contents(arguments.model).run
    source = texts.source_for_model(saved.material, arguments)
    reading = texts.reading_for_model(saved.material, source, arguments, as_trained=True)
    material = texts.read(source, reading, arguments, saved.material)
    if second := saved.material.held_out_text:
        held_out = _held_out_examples(arguments) if material.kind.shuffles else None
        material = replace(material, held_out_text=second, held_out=held_out)
    settings = texts.fitted(saved.settings, material, arguments)
    check_memory(settings, material, stepping=True)
    texts.note_unknown(material)
    return saved.with_material(material, settings)


def _held_out_examples(arguments: Namespace) -> Corpus | None:
    """They decide which pairs or lines are trained on, and so what the next batch is."""
    return load_model(arguments.model, [Path(arguments.corpus)]).run.material.held_out
