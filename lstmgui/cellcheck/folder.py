"""A class's submissions: every file in a folder, each in its own process, as a table."""

import os
import re
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lstmgui.cellcheck.check import SUFFIXES, TIME_LIMIT, check_cell
from lstmgui.cellcheck.failures import Failure
from lstmgui.cellcheck.forms import EVERY_FORM
from lstmgui.cellcheck.verdict import OUTCOMES, Verdict
from lstmgui.equations.cell_file import is_cell_file
from lstmgui.errors import UserError
from lstmgui.i18n import tr, tr_count
from lstmgui.progress import Cancelled, Report, unwatched

MOST_FILES = 2_000
MOST_AT_ONCE = 4  # each may take 2 GB
_NOBODYS_WORK = {"__pycache__", "__MACOSX", "common", "site-packages"}


@dataclass(frozen=True)
class Submissions:
    verdicts: dict[str, Verdict]  # by the file's path within the folder
    skipped: tuple[str, ...] = ()  # files of other kinds

    @property
    def ok(self) -> bool:
        return all(verdict.ok for verdict in self.verdicts.values())

    @property
    def classes(self) -> list[str]:
        """The classes that are found in any of the files."""
        found = {cell.name for verdict in self.verdicts.values() for cell in verdict.cells}
        return [name for name in EVERY_FORM if name in found]

    @property
    def columns(self) -> list[str]:
        return ["file", "outcome", *self.classes, "first_difference", "cause", "unchecked"]

    @property
    def rows(self) -> list[dict[str, str]]:
        return [
            {
                "file": file,
                "outcome": verdict.outcome,
                **{cell.name: cell.outcome for cell in verdict.cells},
                "first_difference": verdict.first_difference or "",
                "cause": verdict.cause,
                "unchecked": ", ".join(verdict.unchecked),
            }
            for file, verdict in self.verdicts.items()
        ]

    @property
    def summary(self) -> str:
        counts = Counter(verdict.outcome for verdict in self.verdicts.values())
        parts = [f"{tr(OUTCOMES[each])} {counts[each]}" for each in reversed(OUTCOMES) if counts[each]]
        return tr_count(
            "{count} file: {parts}", "{count} files: {parts}", counts.total(), parts=", ".join(parts)
        )

    @property
    def note(self) -> str:
        names = ", ".join(self.skipped[:20])
        if len(self.skipped) > 20:
            names += ", …"
        return tr("Files of other kinds, not checked: {names}", names=names) if names else ""

    def as_json(self) -> dict[str, Any]:
        files = [{"file": file, **verdict.as_json()} for file, verdict in self.verdicts.items()]
        return {"ok": self.ok, "files": files, "skipped": list(self.skipped)}


def check_folder(folder: Path, time_limit: float = TIME_LIMIT, report: Report = unwatched) -> Submissions:
    files = files_in(folder)
    chosen = {
        name: path for name, path in files.items() if path.suffix.lower() in SUFFIXES or is_cell_file(path)
    }
    if not chosen:
        text = tr("{name} holds no file that ends in {endings}. Choose the folder with the submissions.")
        raise UserError(text.format(name=folder, endings=", ".join(SUFFIXES)))
    stop = threading.Event()

    def unless_stopped(share: float) -> None:
        if stop.is_set():
            raise Cancelled

    def check(path: Path) -> Verdict:
        unless_stopped(0)
        try:
            return check_cell(path, time_limit, unless_stopped, wary=True)
        except UserError as error:
            return Verdict((), Failure("refused", str(error), path.name))

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_AT_ONCE)) as pool:
        try:
            checks = {name: pool.submit(check, path) for name, path in chosen.items()}
            while pending := wait(checks.values(), 0.05).not_done:
                report(1 - len(pending) / len(checks))
            verdicts = {name: each.result() for name, each in checks.items()}
        finally:
            stop.set()
    return Submissions(verdicts, tuple(name for name in files if name not in chosen))


def files_in(folder: Path) -> dict[str, Path]:
    """By name, with 2 before 10. It looks into folders too, since course sites make one for each student."""

    def refuse(error: OSError) -> None:
        text = tr("{name} cannot be read: {cause}. Choose another folder.")
        raise UserError(text.format(name=error.filename, cause=error.strerror))

    found: dict[str, Path] = {}
    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not _is_passed_over(Path(parent, name))]
        for path in (Path(parent, name) for name in files if not name.startswith(".")):
            # A zip made on another system may leave names that are not text.
            name = path.relative_to(folder).as_posix().encode("utf-8", "backslashreplace").decode()
            found[name] = path
        if len(found) > MOST_FILES:
            text = tr("{name} holds more than {most} files. Choose the folder with the submissions.")
            raise UserError(text.format(name=folder, most=f"{MOST_FILES:,}"))
    order = sorted(found, key=lambda name: (re.sub(r"\d+", lambda n: n[0].zfill(20), name.casefold()), name))
    return {name: found[name] for name in order}


def _is_passed_over(folder: Path) -> bool:
    return (
        folder.name.startswith(".") or folder.name in _NOBODYS_WORK or os.path.lexists(folder / "pyvenv.cfg")
    )
