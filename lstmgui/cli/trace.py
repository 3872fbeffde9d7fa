"""lstmgui trace"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from lstmgui.cli import options, output, texts
from lstmgui.readers.corpus import Corpus
from lstmgui.stepping.trace import record
from lstmgui.storage.exports import export_trace
from lstmgui.storage.model_file import load_model, read_contents
from lstmgui.training.memory import check_memory


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    texts.add_corpus(parser)
    options.add_output(parser, "FILE.npz")


def run(arguments: Namespace) -> int:
    options.check_output(arguments, arguments.model, arguments.corpus, arguments.answers, replaces="trace")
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
    trace = record(saved.with_material(material, settings))
    options.check_replaceable(arguments, "trace")
    export_trace(arguments.output, trace)
    result = {"iteration": saved.iteration + 1, "position": trace.run.state.position, "loss": trace.loss}
    output.say_result(result, arguments.json)
    return 0


def _held_out_examples(arguments: Namespace) -> Corpus | None:
    """They decide which pairs or lines are trained on, and so what the next batch is."""
    return load_model(arguments.model, [Path(arguments.corpus)]).run.material.held_out
