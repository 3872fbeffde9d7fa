"""The rows of a workbook's sheet, as the text that a CSV file would hold."""

import io
import re
from collections.abc import Iterator
from datetime import timedelta
from zipfile import ZipFile

from lxml import etree
from python_calamine import CalamineWorkbook

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.readers.reading import FOURTH_EDITION
from lstmgui.readers.source import Source
from lstmgui.readers.tables.cells import Row
from lstmgui.readers.tables.questions import Question, listed
from lstmgui.readers.tables.table import check_shape

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_FEWEST_ROWS = 10  # a sheet with fewer, beside a longer one, holds notes
_DAMAGED = mark("{name} is a damaged or locked workbook. Save it again, or as CSV.")
_TOO_LARGE = mark("{name} unpacks to over {limit} MB. Save the sheet as CSV.")
_NO_SHEET = mark("{name} has no sheet {sheet}. It has: {names}")


def sheet_rows(source: Source, sheet: str, fills_merged: bool) -> tuple[str, tuple[str, ...], Iterator[Row]]:
    """The sheet's name, those of all sheets, and its rows that are not blank."""
    try:
        if source.data.startswith(b"PK"):
            _check_size(source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        sheet = _chosen(book, sheet, source.name)
        is_ods = b"opendocument" in source.data[:100]
        found = book.get_sheet_by_name(sheet, load_merged_cells=not is_ods)
        cells = found.to_python(skip_empty_area=False)
        merges = [*_merges_in_ods(source, sheet)] if is_ods else found.merged_cell_ranges
    except (UserError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in the library's Rust is no Exception
        raise UserError(tr(_DAMAGED, name=source.name)) from error
    for (top, left), (bottom, _) in merges if fills_merged else ():
        for row in cells[top + 1 : bottom + 1]:  # downwards only, or a title would look like headings
            row[left : left + 1] = cells[top][left : left + 1]
    rows = enumerate(([_text(cell) for cell in row] for row in cells), 1)
    return sheet, tuple(book.sheet_names), ((line, row) for line, row in rows if "".join(row).strip())


def _merges_in_ods(source: Source, sheet: str) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """The top and the bottom cell of each, as (row, column). calamine reports them for other formats only."""
    if source.edition < FOURTH_EDITION:
        return
    top = 0
    with ZipFile(io.BytesIO(source.data)).open("content.xml") as content:
        for _, row in etree.iterparse(content, tag=f"{_ODS}table-row", resolve_entities=False):
            if next(row.iterancestors(f"{_ODS}table")).get(f"{_ODS}name") == sheet:
                left = 0
                for cell in row:
                    if rows_below := int(cell.get(f"{_ODS}number-rows-spanned", 1)) - 1:
                        yield (top, left), (top + rows_below, left)
                    left += int(cell.get(f"{_ODS}number-columns-repeated", 1))
                top += int(row.get(f"{_ODS}number-rows-repeated", 1))
            row.clear()  # or the whole sheet would stay in memory


def _check_size(source: Source) -> None:
    """First, because the reader makes room for every cell up to a sheet's farthest."""
    archive = ZipFile(io.BytesIO(source.data))
    if sum(member.file_size for member in archive.infolist()) > limits.MAX_WORKBOOK_BYTES:
        raise UserError(tr(_TOO_LARGE, name=source.name, limit=limits.MAX_WORKBOOK_BYTES // 2**20))
    for stream in (archive.open(name) for name in archive.namelist() if name.startswith("xl/worksheets/")):
        columns, rest = 0, b""
        while block := stream.read(2**18):
            if cells := _FILLED_CELL.findall(rest + block):
                columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
                check_shape(source.name, int(cells[-1][1]), columns)
            rest = block[-200:]


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))


def _chosen(book: CalamineWorkbook, sheet: str, name: str) -> str:
    names = book.sheet_names
    if sheet and sheet not in names:
        raise UserError(tr(_NO_SHEET, name=name, sheet=sheet, names=listed(names)))
    if sheet or len(names) == 1:
        return sheet or names[0]
    heights = {each: book.get_sheet_by_name(each, load_merged_cells=False).height for each in names}
    long = {each: each for each in names if heights[each] >= _FEWEST_ROWS}
    if len(long) > 1:
        raise Question(tr("{name} has several sheets. Which one is to be read?", name=name), "sheet", long)
    return max(names, key=heights.__getitem__)


def _text(value: object) -> str:
    if isinstance(value, timedelta):  # such as 24:00
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
