"""Scoring data with a model: `lstmgui eval`, and `Run.evaluate`."""

from argparse import ArgumentParser, Namespace

from lstmgui.api import options, texts
from lstmgui.api.models import AnyModel
from lstmgui.data.registry import all_kinds
from lstmgui.data.result import Result
from lstmgui.i18n import tr
from lstmgui.training.memory import check_memory


def add_arguments(parser: ArgumentParser) -> None:
    texts.add_reading(parser)
    parser.add_argument("-N", type=int, help=tr("rows in a mini-batch"))
    parser.add_argument("-T", type=int, help=tr("timesteps in a mini-batch"))
    parser.add_argument(
        "--valid-fraction", type=float, metavar="SHARE", help=tr("of a series, the share at its end to score")
    )
    options.add_output(parser, "FILE.csv", False, tr("for a series: write the forecasts here"))


def evaluate(model: AnyModel, arguments: Namespace) -> Result:
    run = model.run
    kind = run.material.kind
    kind.check_learns()
    options.check_csv_output(arguments, kind, model.path, arguments.corpus)
    if arguments.valid_fraction is not None and not kind.scores_a_share:
        raise options.only_for("--valid-fraction", next(each for each in all_kinds() if each.scores_a_share))
    settings = options.changed_settings(run.settings, arguments)
    check_memory(settings, run.material)
    source = texts.source_for_model(run.material, arguments)
    reading = texts.reading_for_model(run.material, source, arguments, as_trained=False)
    material = texts.read(source, reading, arguments, run.material)
    check_memory(settings, material)  # its examples may be longer than those that the model learnt from
    result = material.kind.evaluate(run, material, settings)
    options.write_csv_output(arguments, result)
    return result
