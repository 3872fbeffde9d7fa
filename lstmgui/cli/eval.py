"""lstmgui eval"""

import math
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from lstmgui.cli import options, output, texts
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.storage.model_file import read_contents
from lstmgui.text.batches import split
from lstmgui.text.corpus import read_corpus
from lstmgui.training.datasets.text import scoring_batches
from lstmgui.training.evaluation import evaluate
from lstmgui.training.memory import check_memory
from lstmgui.training.settings import Settings


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    texts.add_corpus(parser)
    parser.add_argument("-N", type=int, help=tr("rows in a mini-batch"))
    parser.add_argument("-T", type=int, help=tr("timesteps in a mini-batch"))


def run(arguments: Namespace) -> int:
    saved = read_contents(arguments.model).run
    settings, material = replace(saved.settings, **options.given(arguments, Settings)), saved.material
    settings.check()
    check_memory(settings, material)
    source = texts.source_named(arguments.corpus)
    reading = texts.reading_for_model(material, source, arguments, as_trained=False)
    corpus = read_corpus(source, reading, material.vocabulary)
    score = evaluate(
        saved.model, scoring_batches(split(corpus, 0)[0], settings.N, settings.T), settings.stateful
    )
    if score.tokens and not math.isfinite(score.loss):
        raise UserError(tr("The model's weights are too large to give probabilities. Reset or rewind it."))
    result = {
        "loss": score.loss,
        "perplexity": output.perplexity(score.loss),
        "accuracy": score.accuracy,
        "unknown_rate": corpus.unknown_rate,
        "tokens": score.tokens,
    }
    output.say_result(result, arguments.json)
    return 0
