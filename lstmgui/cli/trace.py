"""lstmgui trace"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from lstmgui.cli import options, output, texts
from lstmgui.stepping.trace import record
from lstmgui.storage.exports import export_trace
from lstmgui.storage.model_file import read_contents
from lstmgui.text.corpus import read_corpus
from lstmgui.training.material import TextName
from lstmgui.training.memory import check_memory


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    texts.add_corpus(parser)
    options.add_output(parser, "FILE.npz")


def run(arguments: Namespace) -> int:
    options.check_output(arguments, arguments.model, arguments.corpus, replaces="trace")
    saved = read_contents(arguments.model).run
    source, vocabulary = texts.source_named(arguments.corpus), saved.material.vocabulary
    reading = texts.reading_for_model(saved.material, source, arguments, as_trained=True)
    corpus = read_corpus(source, reading, vocabulary)
    material = replace(saved.material, text=TextName.of(corpus), corpus=corpus)
    settings = texts.fitted(saved.settings, material, arguments)
    check_memory(settings, material, stepping=True)
    texts.note_unknown(corpus)
    trace = record(saved.with_material(material, settings))
    options.check_replaceable(arguments, "trace")
    export_trace(arguments.output, trace)
    result = {"iteration": saved.iteration + 1, "position": trace.run.state.position, "loss": trace.loss}
    output.say_result(result, arguments.json)
    return 0
