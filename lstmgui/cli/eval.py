"""lstmgui eval"""

import math
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from lstmgui.cli import options, output, series, texts
from lstmgui.errors import UserError
from lstmgui.generation import too_large
from lstmgui.i18n import tr
from lstmgui.storage.model_file import read_contents
from lstmgui.training.datasets import dataset_of
from lstmgui.training.memory import check_memory


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    texts.add_corpus(parser)
    parser.add_argument("-N", type=int, help=tr("rows in a mini-batch"))
    parser.add_argument("-T", type=int, help=tr("timesteps in a mini-batch"))
    parser.add_argument(
        "--valid-fraction", type=float, metavar="SHARE", help=tr("of a series, the share at its end to score")
    )
    options.add_output(parser, "FILE.csv", False, tr("for a series: write the forecasts here"))


def run(arguments: Namespace) -> int:
    saved = read_contents(arguments.model).run
    options.check_forecast_output(arguments, bool(saved.material.series), arguments.model, arguments.corpus)
    if arguments.valid_fraction is not None and not saved.material.series:
        raise UserError(
            tr(
                "{option} is only for --network {network}. Leave it out.",
                option="--valid-fraction",
                network="series",
            )
        )
    settings = replace(options.changed_settings(saved.settings, arguments), valid_fraction=0)
    check_memory(settings, saved.material)
    source = texts.source_for_model(saved.material, arguments)
    reading = texts.reading_for_model(saved.material, source, arguments, as_trained=False)
    material = texts.read(source, reading, arguments, saved.material)
    check_memory(settings, material)  # pairs may be longer than those that it learnt from
    if material.series:
        series.evaluate(saved, material, arguments)
        return 0
    dataset = dataset_of(settings, material)
    score = dataset.evaluation(saved.model, dataset.all_batches())
    if score.tokens and not math.isfinite(score.loss):
        raise too_large()
    result = {
        "loss": score.loss,
        "perplexity": output.perplexity(score.loss),
        "accuracy": score.accuracy,
        "unknown_rate": material.corpus and material.corpus.unknown_rate,
        "tokens": score.tokens,
    }
    output.say_result(result, arguments.json)
    return 0
