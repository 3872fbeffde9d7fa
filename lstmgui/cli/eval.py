"""lstmgui eval"""

from argparse import ArgumentParser, Namespace

from lstmgui.cli import options, output, texts
from lstmgui.data.registry import all_kinds
from lstmgui.i18n import tr
from lstmgui.storage.model_file import read_contents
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
    kind = saved.material.kind
    options.check_csv_output(arguments, kind, arguments.model, arguments.corpus)
    if arguments.valid_fraction is not None and not kind.scores_a_share:
        raise options.only_for("--valid-fraction", next(each for each in all_kinds() if each.scores_a_share))
    settings = options.changed_settings(saved.settings, arguments)
    check_memory(settings, saved.material)
    source = texts.source_for_model(saved.material, arguments)
    reading = texts.reading_for_model(saved.material, source, arguments, as_trained=False)
    material = texts.read(source, reading, arguments, saved.material)
    check_memory(settings, material)  # its examples may be longer than those that the model learnt from
    result = material.kind.evaluate(saved, material, settings)
    options.write_csv_output(arguments, result)
    output.present(result, arguments.json)
    return 0
