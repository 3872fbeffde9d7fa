"""lstmgui check-cell"""

import sys
import unicodedata
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tqdm import tqdm

from lstmgui.api import options
from lstmgui.api.streams import NoteStream, harmless
from lstmgui.cellcheck import TIME_LIMIT, Submissions, check_cell, check_folder
from lstmgui.cellcheck.folder import files_in
from lstmgui.cellcheck.verdict import OUTCOMES, SIGNS
from lstmgui.cli import output
from lstmgui.flags import whole_number
from lstmgui.i18n import tr
from lstmgui.storage.csv_file import write_csv


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        type=Path,
        metavar="FILE|FOLDER",
        help=tr("a Python file or a notebook, which will be run; a cell's .toml; or a folder of them"),
    )
    parser.add_argument(
        "--time-limit",
        type=whole_number(1, 3600),
        default=TIME_LIMIT,
        metavar="SECONDS",
        help=tr("stop each file after this long"),
    )
    options.add_output(parser, "TABLE.csv", required=False)


def run(arguments: Namespace) -> int:
    path = arguments.file
    is_folder = arguments.file.is_dir()
    if arguments.output:
        inputs = files_in(path).values() if is_folder else [path]
        options.check_output(arguments, *(each for each in inputs if each.suffix.lower() != ".csv"))
    if is_folder:
        checked = _check_folder(path, arguments.time_limit)
        result = checked.as_json()
        text = _table(checked)
    else:
        verdict = check_cell(path, arguments.time_limit)
        checked = Submissions({path.name: verdict})
        result = verdict.as_json()
        text = verdict.as_text()
    if arguments.json:
        output.say_json(result)
    else:
        output.say(harmless(text))
    if arguments.output:
        options.check_replaceable(arguments)
        rows = ({column: harmless(cell) for column, cell in row.items()} for row in checked.rows)
        write_csv(arguments.output, checked.columns, rows)
    return 0 if checked.ok else output.FAILED


def _check_folder(folder: Path, time_limit: float) -> Submissions:
    watched = bool(sys.stderr and sys.stderr.isatty())
    with tqdm(total=1, file=NoteStream(), disable=not watched, leave=False, bar_format="{l_bar}{bar}") as bar:

        def report(share: float) -> None:
            bar.update(share - bar.n)

        return check_folder(folder, time_limit, report)


def _table(checked: Submissions) -> str:
    rows = [[tr("File"), tr("Verdict"), *checked.classes, ""]]
    for row, verdict in zip(checked.rows, checked.verdicts.values(), strict=True):
        signs = (SIGNS.get(row.get(name, ""), "") for name in checked.classes)
        rows.append([row["file"], tr(OUTCOMES[row["outcome"]]), *signs, verdict.remark])
    # A name or a message must not break its row.
    rows = [
        ["".join(c if c.isprintable() or c == "\u3000" else " " for c in text) for text in r] for r in rows
    ]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    padded = ([text + " " * (w - _width(text)) for text, w in zip(row, widths, strict=True)] for row in rows)
    return "\n".join(
        [*("  ".join(row).rstrip() for row in padded), "", checked.summary, checked.note]
    ).rstrip()


def _width(text: str) -> int:
    spacing = [c for c in text if not unicodedata.combining(c)]
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)
