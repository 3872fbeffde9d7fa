"""From a source to a grid, and from that to a table."""

from array import array
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.progress import Report, unwatched
from lstmgui.readers.archives import TABLES, is_workbook
from lstmgui.readers.decoding import Decoder
from lstmgui.readers.layout import Layout
from lstmgui.readers.reading import MENDING_EDITION, Reading
from lstmgui.readers.source import Source
from lstmgui.readers.tables.cells import Cells, Row, kind_of
from lstmgui.readers.tables.delimited import split_rows
from lstmgui.readers.tables.outline import outlined
from lstmgui.readers.tables.questions import excerpt
from lstmgui.readers.tables.table import HEAD_ROWS, Grid, Table, check_shape, lines_in_words, no_rows

_CHUNK_CELLS = 20_000  # a few milliseconds of work, so other threads get their turn
_NO_OPTIONS = Reading()
_SEVERAL = mark("{name} holds several files, and a table is read from one. Join them, or open one.")
_TOO_MANY_CELLS = mark(
    "Line {line} of {name} has more cells than the first: “{extra}” is left over. "
    "Put quotes around a cell that has a comma or a space, or say where the headings are: --header-row."
)


def read_table(
    source: Source, reading: Reading = _NO_OPTIONS, report: Report = unwatched, most_rows: int | None = None
) -> Table:
    """By the reading's layout or, if it has none, by one that is proposed. `most_rows` is for a glance."""
    grid = read_grid(source, reading, report, most_rows)
    return table_in(grid, reading.layout or outlined(grid, reading), strict=most_rows is None)


def is_table(source: Source, encoding: str = "auto") -> bool:
    """By its name; or, as pasted cells have none, because it is rows of numbers and dates."""
    if is_workbook(source.data) or source.suffix in TABLES:
        return True
    try:
        table = read_table(source, Reading(encoding=encoding), most_rows=HEAD_ROWS)
    except UserError:
        return False
    numbers, dates, texts = table.of_kind("number"), table.of_kind("date"), table.of_kind("text")
    if not numbers or len(table) < max(5, len(table.grid.lines) / 5):
        return False
    figures = len(numbers + dates)
    if texts and (figures < 2 or (len(texts) > figures and table.layout.separator != "\t")):
        return False
    found = [*map(kind_of, table.columns[numbers[0]])]
    return found.count("text") <= 0.1 * len(table) and found.count("number") > 0.3 * len(table)


def read_grid(
    source: Source, reading: Reading, report: Report = unwatched, most_rows: int | None = None
) -> Grid:
    if len(source.parts) > 1:
        raise UserError(tr(_SEVERAL, name=source.name))
    source = source.in_edition(reading.edition)
    if is_workbook(source.data):
        from lstmgui.readers.tables.workbook import sheet_rows

        layout = reading.layout or Layout()
        sheet, sheets, rows = sheet_rows(source, reading.sheet, layout.fills_merged)
        cells, lines = gathered(islice(rows, most_rows), source.name, lambda _: report(0.5))
        return Grid(source.name, cells, lines, layout, sheet=sheet, sheets=sheets)
    line_count = source.data.count(b"\n")
    if line_count > limits.MAX_TABLE_ROWS and most_rows is None:  # refuse it without reading it all
        head = read_grid(source, reading, most_rows=HEAD_ROWS)
        above = outlined(head, _NO_OPTIONS).first_row - 1  # the rows that are given may lie beyond the head
        check_shape(source.name, line_count - above, 0)
    by_lines = reading.edition >= MENDING_EDITION  # older models ended a row at any of Unicode's line breaks
    decoder = Decoder(source, reading.encoding, by_lines, reading.mends)
    layout, rows = split_rows(decoder.lines(source), source.name, reading.layout)
    cells, lines = gathered(islice(rows, most_rows), source.name, lambda at: report(at / max(line_count, at)))
    return Grid(source.name, cells, lines, layout, decoder.encoding, notes=decoder.notes)


def gathered(rows: Iterator[Row], name: str, report_line: Report = unwatched) -> tuple[Cells, np.ndarray]:
    """The cells, and the rows' lines. The first rows decide the width, and one more column takes the rest."""
    head = list(islice(rows, HEAD_ROWS))
    if not head:
        raise no_rows(name)
    width = max(len(row) for _, row in head)
    rows = chain(head, rows)
    parts: list[Cells] = []
    lines = array("q")
    while True:
        cells: list[str] = []  # one flat list, since a list of rows would keep the garbage collector busy
        for line, row in islice(rows, _CHUNK_CELLS // width + 1):
            lines.append(line)
            if len(row) == width:
                cells += *row, ""
            else:
                padding = [""] * (width - len(row))
                left_over = " ".join(row[width:])
                cells += *row[:width], *padding, left_over
        if not cells:
            return np.concatenate(parts).reshape(-1, width + 1), np.array(lines)
        check_shape(name, len(lines) - HEAD_ROWS, width)  # the first rows may be titles
        report_line(lines[-1])
        parts.append(np.array([*map(str.strip, cells)], np.dtypes.StringDType()))


def table_in(grid: Grid, layout: Layout, strict: bool = True) -> Table:
    """With `strict`, a row is refused if it has a cell beyond the last column."""
    start, end = grid.lines.searchsorted([layout.first_row, (layout.last_row or grid.lines[-1]) + 1])
    rows = np.s_[start:end]  # which copies nothing
    if layout.skipped_rows:
        rows = start + np.flatnonzero(~np.isin(grid.lines[rows], layout.skipped_rows))
    cells, lines = grid.cells[rows], grid.lines[rows]
    if not (len(lines) and layout.names):
        raise no_rows(grid.name)
    check_shape(grid.name, len(lines), len(layout.names))
    beyond = cells[:, len(layout.names) :]
    for row in np.flatnonzero((beyond != "").any(axis=1)) if strict else ():
        extra = " ".join(beyond[row]).strip()
        if not (layout.spans and kind_of(extra) == "text"):  # a remark beside columns that are lined up
            raise too_many_cells(lines[row], grid.name, extra)
    columns = {
        name: column
        for number, (name, column) in enumerate(zip(layout.names, cells.T, strict=False), 1)
        if name != str(number) or (column != "").any()
    }
    notes = grid.notes
    is_passed = grid.lines != layout.header_row
    is_passed[rows] = False
    if is_passed.any():
        passed = lines_in_words(grid.lines, np.flatnonzero(is_passed))
        notes += (tr("Titles, totals or notes were passed over, on {lines}.", lines=passed),)
    return Table(grid, layout, columns, lines, notes)


def too_many_cells(line: int, name: str, extra: str) -> UserError:
    return UserError(tr(_TOO_MANY_CELLS, line=line, name=name, extra=excerpt(extra)))
