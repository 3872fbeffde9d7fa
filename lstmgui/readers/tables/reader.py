"""From a source to a table."""

from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lstmgui.errors import UserError
from lstmgui.i18n import tr, tr_count
from lstmgui.progress import Report, unwatched
from lstmgui.readers.archives import TABLES, is_workbook
from lstmgui.readers.decoding import Decoder
from lstmgui.readers.source import Source
from lstmgui.readers.tables.cells import Row, kind_of, kind_of_most
from lstmgui.readers.tables.delimited import split_rows
from lstmgui.readers.tables.headings import Outline, first_full_row, outline_of
from lstmgui.readers.tables.questions import excerpt
from lstmgui.readers.tables.table import Table, check_shape
from lstmgui.readers.tables.workbook import sheet_rows

if TYPE_CHECKING:
    import polars as pl

_HEAD_ROWS = 200
_FOOTER_ROWS = 30
_SUBTOTAL = (
    r"(?i)計|平均|\b(?:(?:sub)?totals?|average|mean|summe|gesamt)\b"  # in place of a date, or beside it
)
_CHUNK_CELLS = 20_000  # a few milliseconds of work, so other threads get their turn


class _Opened(NamedTuple):
    head: list[Row]
    rest: Iterator[Row]
    outline: Outline
    separator: str
    sheet: str
    sheets: tuple[str, ...]
    decoder: Decoder | None


def is_table(source: Source, encoding: str = "auto") -> bool:
    """By its name; or, as pasted cells have none, because nearly all of it is numbers and dates in rows."""
    if is_workbook(source.data) or source.suffix in TABLES:
        return True
    if source.origin in ("builtin", "task"):
        return False
    try:
        opened = _open(source, encoding, "")
    except UserError:
        return False
    kinds = [kind for kind in opened.outline.kinds if kind != "missing"]
    rows = [cells for _, cells in opened.head[opened.outline.start :]]
    if (
        "number" not in kinds
        or len(rows) < 5
        or (opened.separator != "\t" and 2 * kinds.count("text") > len(kinds))
    ):
        return False
    at = opened.outline.kinds.index("number")
    fitting = sum(len(row) > at and kind_of(row[at]) != "text" for row in rows)
    return fitting >= 0.9 * len(rows) and (
        kinds.count("text") == 0 or "date" in kinds or kinds.count("number") > 1
    )


def table_rows(source: Source, encoding: str = "auto", sheet: str = "") -> Iterator[Row]:
    """The rows that are not blank, from the first below any titles, whatever their cells hold."""
    opened = _open(source, encoding, sheet)
    return chain(opened.head[first_full_row([cells for _, cells in opened.head]) :], opened.rest)


def read_table(
    source: Source,
    encoding: str = "auto",
    sheet: str = "",
    report: Report = unwatched,
    most_rows: int | None = None,
) -> Table:
    import polars as pl

    if len(source.parts) > 1:
        message = tr(
            "{name} holds several files, and a series is read from one table. Join them, or open one.",
            name=source.name,
        )
        raise UserError(message)
    lines_in_all = 0 if is_workbook(source.data) else source.data.count(b"\n")
    check_shape(source.name, lines_in_all - _HEAD_ROWS, 0)
    opened = _open(source, encoding, sheet)
    outline, width = opened.outline, len(opened.outline.names)
    rows = islice(chain(opened.head[outline.start :], opened.rest), most_rows)
    parts, numbers, count = [], [], 0
    while chunk := list(islice(rows, max(1, _CHUNK_CELLS // width))):
        lines, cells = zip(*chunk, strict=True)
        count += len(lines)
        check_shape(source.name, count, width)
        report(min(lines[-1] / lines_in_all, 1) if lines_in_all else 0.5)
        columns = list(zip_longest(*cells, fillvalue=""))
        if any("".join(extra).strip() for extra in columns[width:]):
            _check_widths(chunk, outline, source.name)
        columns += [("",) * len(lines)] * (width - len(columns))
        parts.append(pl.DataFrame([pl.Series(str(at), columns[at], pl.String) for at in range(width)]))
        numbers.append(np.array(lines))
    if not parts:
        raise _no_rows(source.name)
    frame = pl.concat(parts, rechunk=True).select(pl.all().str.strip_chars())
    is_data = _data_rows(frame, outline, opened.head[outline.top][1])
    all_lines = np.concatenate(numbers)
    notes = [*getattr(opened.decoder, "notes", ()), *_left_out(all_lines[~is_data])]
    if outline.start > 1:
        note = tr("The data begins on line {line}. Above it are titles and headings.", line=all_lines[0])
        notes.append(note)
    frame = frame.filter(is_data)
    if frame.is_empty():
        raise _no_rows(source.name)
    named = {
        name: column
        for number, (name, column) in enumerate(zip(outline.names, frame.get_columns(), strict=True), 1)
        if name != str(number) or (column != "").any()
    }
    kinds = {name: kind_of_most(_spread_sample(column)) for name, column in named.items()}
    encoding = opened.decoder.encoding if opened.decoder else "utf-8"
    return Table(
        source.name,
        named,
        kinds,
        all_lines[is_data],
        opened.separator,
        opened.sheet,
        opened.sheets,
        encoding,
        tuple(notes),
    )


def _open(source: Source, encoding: str, sheet: str) -> _Opened:
    if is_workbook(source.data):
        decoder, separator = None, ""
        sheet, sheets, rows = sheet_rows(source, sheet)
    else:
        decoder, sheet, sheets = Decoder(source, encoding), "", ()
        separator, rows = split_rows(decoder, source.name)
    head = list(islice(rows, _HEAD_ROWS))
    if not head:
        raise _no_rows(source.name)
    check_shape(source.name, len(head), max(len(cells) for _, cells in head))
    return _Opened(head, rows, outline_of([cells for _, cells in head]), separator, sheet, sheets, decoder)


def _no_rows(name: str) -> UserError:
    return UserError(tr("{name} has no rows of data. Choose another file, or export it again.", name=name))


def _check_widths(rows: list[Row], outline: Outline, name: str) -> None:
    for line, cells in rows:
        if "".join(cells[len(outline.names) :]).strip() and not outline.is_footer(cells):
            raise too_many_cells(line, name, cells[len(outline.names) :])


def too_many_cells(line: int, name: str, extra: list[str]) -> UserError:
    message = tr(
        "Line {line} of {name} has more cells than the first: “{extra}” is left over. "
        "Remove it, or put quotes around a cell that has a comma or a space.",
        line=line,
        name=name,
        extra=excerpt(" ".join(extra)),
    )
    return UserError(message)


def _data_rows(frame: "pl.DataFrame", outline: Outline, headings: list[str]) -> np.ndarray:
    """Not the totals, nor the notes at the end, nor the headings again where files were joined."""
    is_data = np.ones(len(frame), bool)
    if outline.top < outline.start and {"number", "date"} & set(outline.kinds):
        same = [(column == cell.strip()).to_numpy() for column, cell in zip(frame, headings, strict=False)]
        is_data &= ~np.logical_and.reduce(same)
    for column, kind in zip(frame, outline.kinds, strict=True):
        if kind == "date":
            is_data &= ~column.str.contains(_SUBTOTAL).to_numpy()
    for at in range(len(frame) - 1, max(len(frame) - _FOOTER_ROWS, 0), -1):
        if not outline.is_footer(list(frame.row(at))):
            break
        is_data[at] = False
    return is_data


def _left_out(lines: np.ndarray) -> Iterator[str]:
    if len(lines):
        yield tr_count(
            "Line {line} is a total, a heading or a note, and was left out.",
            "{count} rows of totals, headings or notes were left out, the first on line {line}.",
            len(lines),
            line=lines[0],
        )


def _spread_sample(column: "pl.Series") -> list[str]:
    filled = column.filter(column != "")
    return filled.gather_every(max(1, len(filled) // 50)).to_list()
