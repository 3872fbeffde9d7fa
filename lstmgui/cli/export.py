"""lstmgui export"""

from argparse import ArgumentParser, Namespace

from lstmgui.cli import options, output
from lstmgui.storage.model_file import read_contents
from lstmgui.storage.pytorch import export_pytorch


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    options.add_output(parser, "FILE")


def run(arguments: Namespace) -> int:
    options.check_output(arguments.output, arguments.model)
    saved = read_contents(arguments.model).run
    export_pytorch(arguments.output, saved)
    output.say_result({"module": saved.model.cell.torch_module, **saved.model.sizes}, arguments.json)
    return 0
