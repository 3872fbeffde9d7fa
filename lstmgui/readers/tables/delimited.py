"""The rows of a table that is saved as text."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, pairwise

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.readers.tables.cells import Row, kind_of

ONE_COLUMN = "\x1f"  # a separator that no table holds
_SEPARATORS = ("\t", ";", "|", ",")  # a comma is the likeliest to be part of a cell
_SAMPLE_LINES = 200
_NOT_A_ROW = re.compile(r'\s*(```\w*|"?sep=."?)\s*')

csv.field_size_limit(limits.MAX_TEXT_BYTES)


def split_rows(blocks: Iterable[str], name: str) -> tuple[str, Iterator[Row]]:
    """The separator, and the rows that are not blank."""
    lines = _lines(blocks)
    head = ["\n" if _NOT_A_ROW.fullmatch(line) else line for line in islice(lines, _SAMPLE_LINES)]
    separator = _separator([line[:20_000] for line in head if line.strip()])
    return separator, _rows(chain(head, lines), separator, separator != "\t" or _quotes_cells(head), name)


def _lines(blocks: Iterable[str]) -> Iterator[str]:
    rest: list[str] = []
    for block in blocks:
        *lines, last = block.split("\n")
        if lines:
            lines[0], rest = "".join(rest) + lines[0], []
        rest.append(last)
        yield from [line + "\n" for line in lines]
    yield "".join(rest)


def _rows(lines: Iterable[str], separator: str, quoted: bool, name: str) -> Iterator[Row]:
    reader = csv.reader(
        (line.strip() for line in lines) if separator == " " else lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,  # or one stray quote would swallow the rows after it
    )
    line = 1
    try:
        for cells in reader:
            if "".join(cells).strip(" \t\n\u3000`"):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        message = tr(
            "Line {line} of {name} is not a row of a table ({reason}). Check its quotes.",
            line=line,
            name=name,
            reason=error,
        )
        raise UserError(message) from None


def _sample(lines: list[str], separator: str, quoted: bool = True) -> list[list[str]]:
    rows = []
    with suppress(UserError):  # the sample may end inside a cell
        for _, cells in _rows(lines, separator, quoted, ""):
            rows.append(cells)
    return rows


def _quotes_cells(lines: list[str]) -> bool:
    """Between tabs a quote is just a character of the sentence, unless a program has put it there."""
    bare, rows = _sample(lines, "\t", quoted=False), _sample(lines, "\t")
    cells = [cell.strip() for row in bare for cell in row]
    if any(cell.startswith('"') and not re.fullmatch(r'"([^"]|"")*"?', cell) for cell in cells):
        return False
    needed = any('"' in cell or "\n" in cell for row in rows for cell in row if cell not in cells)
    return needed or 2 * sum(any(cell.startswith('"') for cell in row) for row in bare) > len(bare)


def _separator(lines: list[str]) -> str:
    lines = [line for line in lines if not line.startswith("#")] or lines
    if _one_column_of_numbers(lines):
        return ONE_COLUMN
    fits = {separator: _fit(_sample(lines, separator, separator != "\t")) for separator in _SEPARATORS}
    fits["\t"] = max(fits["\t"], _fit(_sample(lines, "\t")))
    best = max(fits, key=fits.__getitem__)
    spaced = _fit(_sample(lines, " "))
    if spaced[0] and spaced[1] > max(0.9 if fits[best][0] else 0.5, fits[best][1]):
        return " "
    return best if fits[best][2] >= 0.5 else ONE_COLUMN


def _fit(rows: list[list[str]]) -> tuple[bool, float, float]:
    """Whether the rows are of one width, the share of numbers and dates in them, and the share that wide."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return False, 0, 0
    width = widths.most_common(1)[0][0]
    late = rows[len(rows) // 2 :]
    cells = [cell for row in late[:10] for cell in row[:20]]
    typed = sum(kind_of(cell) != "text" for cell in cells) / len(cells)
    return sum(len(row) == width for row in late) >= 0.7 * len(late), typed, widths[width] / len(rows)


def _one_column_of_numbers(lines: list[str]) -> bool:
    """Such as 8,5 or 1 200, which could also be two columns. Then the first would count upwards."""
    late = [line.strip() for line in lines[len(lines) // 2 :]]
    whole = r"\D{0,3}(\d+([.,]\d+)?|\d{1,3}([ ,.]\d{3})+([.,]\d+)?) ?\D{0,3}"
    numbers = [line for line in late if kind_of(line) == "number" and re.fullmatch(whole, line)]
    if len(numbers) <= 0.8 * sum(kind_of(line) != "missing" for line in late):
        return False
    if "," in lines[0] and kind_of(lines[0]) == "text" and all("," in line for line in numbers):
        return False
    firsts = [int(found[1]) for line in numbers if (found := re.match(r"(\d+)[, ]\d", line))]
    return len(firsts) < len(numbers) or {b - a for a, b in pairwise(firsts)} not in ({1}, {-1})
