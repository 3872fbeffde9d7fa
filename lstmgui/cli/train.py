"""lstmgui train"""

import signal
from argparse import ArgumentParser, Namespace

from lstmgui.api import training
from lstmgui.api.streams import note
from lstmgui.cli import options, output
from lstmgui.endings import ending_signals
from lstmgui.i18n import tr


def add_arguments(parser: ArgumentParser) -> None:
    options.add_corpus(parser)
    training.add_arguments(parser, needs_output=True)


def run(arguments: Namespace) -> int:
    trained = training.train(arguments, signals=[signal.SIGINT, *ending_signals()])
    if trained.not_written:
        raise trained.not_written
    assert trained.writer
    path = trained.writer.path
    output.say_result(trained.summary, arguments.json)
    if trained.stopped == "interrupted":
        note(tr("Stopped and saved. Go on with --resume {name}.", name=path))
        return output.INTERRUPTED
    if trained.advice:
        note(trained.advice)
    # A script must not take the other program's file for this model.
    return output.FAILED if trained.stopped or path != arguments.output else 0
