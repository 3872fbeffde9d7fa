"""Weights for PyTorch: `lstmgui export`, and `Run.export`."""

from argparse import ArgumentParser, Namespace

from lstmgui.api import options
from lstmgui.api.models import AnyModel
from lstmgui.data.result import Result
from lstmgui.storage.pytorch import export_pytorch


def add_arguments(parser: ArgumentParser) -> None:
    options.add_output(parser, "FILE")


def export(model: AnyModel, arguments: Namespace) -> Result:
    options.check_output(arguments, model.path, replaces="export")
    run = model.run
    options.check_replaceable(arguments, "export")
    export_pytorch(arguments.output, run)
    return Result({"module": run.model.cell.torch_module, **run.model.sizes})
