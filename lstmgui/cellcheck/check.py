"""From a learner's file to the verdict on it."""

from pathlib import Path

import numpy as np

from lstmgui.cellcheck.case import CLASSES, inputs, results, signature
from lstmgui.cellcheck.diagnosis import diagnose
from lstmgui.cellcheck.failures import Failure, explain
from lstmgui.cellcheck.process import Event, run_file
from lstmgui.cellcheck.verdict import CellCheck, Comparison, Verdict
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import Report, unwatched

TIME_LIMIT = 10
MAX_FILE_BYTES = 2**20


def check_cell(path: Path | str, time_limit: float = TIME_LIMIT, report: Report = unwatched) -> Verdict:
    """Run the file in another process, and compare its LSTM and RNN classes with the textbook's."""
    path = Path(path).absolute()
    _check_file(path)
    events = run_file(path, time_limit, report)
    names = next((event["names"] for event in events if event["event"] == "classes"), None)
    failures = {e["class"]: explain(e, path, time_limit) for e in events if e["event"] == "failure"}
    printed = "".join(event["text"] for event in events if event["event"] == "printed")
    printed = printed.encode("utf-8", "replace").decode("utf-8")
    if names is None:
        return Verdict((), failures[""], printed)
    if not names:
        raise UserError(
            tr("{name} defines no class named LSTM or RNN. Give yours one of those names.", name=path.name)
        )
    cells = []
    for name in names:
        own = [event for event in events if event["class"] == name]
        finished = any(event["event"] == "inputs" for event in own)
        # A sudden end names no class: it belongs to the one that was running.
        failure = failures.get(name) or (None if finished else failures.pop("", None))
        cells.append(_judge(name, own, failure, report))
    return Verdict(tuple(cells), None, printed)


def _check_file(path: Path) -> None:
    try:
        if not path.is_file():
            raise UserError(tr("There is no file {name}. Choose the Python file with your cell.", name=path))
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UserError(
            tr("{name} cannot be read: {cause}. Choose another file.", name=path.name, cause=error.strerror)
        ) from error
    if path.suffix == ".ipynb":
        raise UserError(tr("{name} is a notebook. Copy your class into a .py file.", name=path.name))
    if b"\0" in data:
        raise UserError(tr("{name} is not text that Python reads. Save it as UTF-8.", name=path.name))
    if len(data) > MAX_FILE_BYTES:
        raise UserError(tr("{name} is over 1 MB. Choose the Python file with your cell.", name=path.name))


def _judge(name: str, events: list[Event], failure: Failure | None, report: Report) -> CellCheck:
    cell = CLASSES[name]
    theirs = {event["name"]: np.array(event["values"]) for event in events if event["event"] == "result"}
    comparisons = [Comparison(key, expected, theirs.get(key)) for key, expected in results(cell).items()]
    afterwards: Event = next((event["arrays"] for event in events if event["event"] == "inputs"), {})
    # Nothing reads the incoming gradients again, so those alone may be changed in place.
    for key in (key for key in afterwards if key not in signature(cell)["backward_takes"]):
        kept = Comparison(key, inputs(cell)[key], np.array(afterwards[key]), is_input=True)
        comparisons += [kept] if kept.differs else []
    return CellCheck(name, tuple(comparisons), diagnose(cell, theirs, report), failure)
