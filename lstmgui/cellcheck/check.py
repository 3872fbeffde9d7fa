"""From a learner's file to the verdict on it."""

import re
from pathlib import Path

from lstmgui.cellcheck.forms import KNOWN_NAMES
from lstmgui.cellcheck.judging import judge
from lstmgui.cellcheck.process import run_file
from lstmgui.cellcheck.source import read_source
from lstmgui.cellcheck.verdict import Verdict, no_class
from lstmgui.cellcheck.written import check_written
from lstmgui.equations import cell_file
from lstmgui.progress import Report, unwatched

TIME_LIMIT = 10
SUFFIXES = (".py", ".ipynb")  # of the files that a folder's check and the window's chooser take
_KNOWN_NAME = re.compile(rf"\b({'|'.join(KNOWN_NAMES)})\b")


def check_cell(
    path: Path | str, time_limit: float = TIME_LIMIT, report: Report = unwatched, *, wary: bool = False
) -> Verdict:
    """Run the file in another process, and compare its classes with the textbook's.

    If `wary`, a file that names no such class is refused without being run.
    """
    if Path(path).suffix.lower() == cell_file.SUFFIX:
        return check_written(Path(path))
    source = read_source(Path(path).absolute())
    if wary and not any(_KNOWN_NAME.search(piece.text) for piece in source.pieces):
        raise no_class(source.path.name, [node.name for node in source.classes])
    return judge(source, run_file(source.path, time_limit, report), time_limit, report)
