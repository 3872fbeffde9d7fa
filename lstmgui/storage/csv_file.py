"""Tables for spreadsheets, in which text stays text."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from lstmgui.storage.atomic import write_atomically

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_text(value: object) -> object:
    """A spreadsheet would run a name such as =1+1 as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def tab_separated(rows: Iterable[Sequence[object]]) -> str:
    """As spreadsheets paste it. NaN, which stands for what is not computed yet, is left empty."""
    text = io.StringIO()
    cells = (["" if value != value else str(as_text(value)) for value in row] for row in rows)
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(cells)
    return text.getvalue()


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    write_rows(path, [columns, *([row.get(column, "") for column in columns] for row in rows)])


def write_rows(path: Path, rows: Iterable[Sequence[object]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    written = text.getvalue()
    # Without a byte order mark, Excel reads Japanese names in the system's code page.
    write_atomically(path, written.encode("ascii" if written.isascii() else "utf-8-sig", "replace"))
