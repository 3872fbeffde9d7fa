"""lstmgui export"""

from argparse import ArgumentParser, Namespace

from lstmgui.cli import options, output
from lstmgui.storage.model_file import read_contents
from lstmgui.storage.pytorch import export_pytorch


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    options.add_output(parser, "FILE")


def run(arguments: Namespace) -> int:
    options.check_output(arguments, arguments.model, replaces="export")
    saved = read_contents(arguments.model).run
    options.check_replaceable(arguments, "export")
    export_pytorch(arguments.output, saved)
    output.say_result({"module": saved.model.cell.torch_module, **saved.model.sizes}, arguments.json)
    return 0
