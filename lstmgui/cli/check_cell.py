"""lstmgui check-cell"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lstmgui.cellcheck import TIME_LIMIT, check_cell
from lstmgui.cli import options, output
from lstmgui.i18n import tr


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE.py", help=tr("a Python file, which will be run"))
    parser.add_argument(
        "--time-limit",
        type=options.whole_number(1, 3600),
        default=TIME_LIMIT,
        metavar="SECONDS",
        help=tr("stop it after this long"),
    )


def run(arguments: Namespace) -> int:
    verdict = check_cell(arguments.file, time_limit=arguments.time_limit)
    if arguments.json:
        output.say_json(verdict.as_json())
    else:
        output.say(verdict.as_text())
    return 0 if verdict.ok else output.FAILED
