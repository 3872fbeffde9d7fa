"""The positional arguments. Each command's options are declared beside its work, in lstmgui.api."""

from argparse import ArgumentParser
from pathlib import Path

from lstmgui.i18n import tr


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help=tr("a .lstm file"))


def add_corpus(parser: ArgumentParser, required: bool = True) -> None:
    parser.add_argument(
        "corpus",
        nargs=None if required else "?",
        metavar="CORPUS",
        help=tr("a file or a folder, or builtin:stories-en, task:recall-20 and the like"),
    )
