"""Recording one iteration, or the learner's own input: `lstmgui trace`, and `Run.trace`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from lstmgui.api import options, texts
from lstmgui.api.kind_flags import add_flags, asked_of, given_flags, own_input_of, reading_of
from lstmgui.api.models import AnyModel
from lstmgui.api.streams import harmless, note
from lstmgui.data.result import Result
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.readers.corpus import Corpus
from lstmgui.stepping.trace import Trace, record
from lstmgui.storage.exports import export_trace
from lstmgui.training.memory import check_memory
from lstmgui.training.run import Run


def add_arguments(parser: ArgumentParser, needs_output: bool = False) -> None:
    texts.add_reading(parser)
    add_flags(parser.add_argument_group(tr("your own input")), own_input_of)
    options.add_output(parser, "FILE.npz", needs_output)


def trace(model: AnyModel, arguments: Namespace) -> tuple[Trace, Result]:
    if arguments.output:
        options.check_output(arguments, model.path, arguments.corpus, arguments.answers, replaces="trace")
    if not model.run.material.kind.learns:
        recorded = _replayed(model, arguments)
        values: dict[str, float] = {"N": recorded.N, "T": recorded.T}
    elif given_flags(arguments, own_input_of):
        recorded = _own_input(model, arguments)
        values = {"T": recorded.T, "loss": recorded.loss}
    else:
        run = _on_corpus(model, arguments) if arguments.corpus else _on_its_own_data(model, arguments)
        recorded = record(run)
        values = {"iteration": run.iteration + 1, "position": run.state.position, "loss": recorded.loss}
    if arguments.output:
        options.check_replaceable(arguments, "trace")
        export_trace(arguments.output, recorded)
    return recorded, Result(values)


def _says_how_to_read(arguments: Namespace) -> bool:
    return bool(arguments.answers or given_flags(arguments, reading_of))


def _replayed(model: AnyModel, arguments: Namespace) -> Trace:
    """A recording is inside its model's file, and no other input can take its place."""
    if arguments.corpus or _says_how_to_read(arguments) or given_flags(arguments, own_input_of):
        raise UserError(tr(model.run.material.kind.refusal))
    saved = model.with_texts()
    if saved.text_problem:
        raise UserError(saved.text_problem)
    check_memory(saved.run.settings, saved.run.material, stepping=True)
    return record(saved.run)


def _own_input(model: AnyModel, arguments: Namespace) -> Trace:
    run = model.run
    kind = run.material.kind
    own = kind.own_input(**asked_of(kind, arguments, own_input_of, run.material.text.name))
    if arguments.corpus and kind.example_needs_data:
        run = _on_corpus(model, arguments)
    elif arguments.corpus or _says_how_to_read(arguments):
        raise UserError(
            tr("Your own input is recorded alone. Leave out CORPUS and the options for reading it.")
        )
    elif kind.example_needs_data:
        run = model.with_texts().run
    recorded = record(run, own=own)
    for each in recorded.notes:
        note(harmless(each))
    return recorded


def _on_its_own_data(model: AnyModel, arguments: Namespace) -> Run:
    """Only a model in memory has its data at hand without being given it."""
    run = model.run
    if not run.material.complete or _says_how_to_read(arguments):
        raise UserError(tr("Give a CORPUS, or your own input with --text."))
    check_memory(run.settings, run.material, stepping=True)
    return run


def _on_corpus(model: AnyModel, arguments: Namespace) -> Run:
    run = model.run
    source = texts.source_for_model(run.material, arguments)
    reading = texts.reading_for_model(run.material, source, arguments, as_trained=True)
    material = texts.read(source, reading, arguments, run.material)
    if second := run.material.held_out_text:
        held_out = _held_out_examples(model, arguments) if material.kind.shuffles else None
        material = replace(material, held_out_text=second, held_out=held_out)
    settings = texts.fitted(run.settings, material, arguments)
    check_memory(settings, material, stepping=True)
    texts.note_unknown(material)
    return run.with_material(material, settings)


def _held_out_examples(model: AnyModel, arguments: Namespace) -> Corpus | None:
    """They decide which pairs or lines are trained on, and so what the next batch is."""
    return model.with_texts(options.paths_among(arguments.corpus)).run.material.held_out
