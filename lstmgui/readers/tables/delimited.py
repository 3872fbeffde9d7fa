"""The rows of a table that is saved as text."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, pairwise
from statistics import mode
from typing import NamedTuple

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.readers.layout import Layout
from lstmgui.readers.tables.cells import COMMENT, Row, kind_of
from lstmgui.readers.tables.table import HEAD_ROWS

_NOT_A_ROW = r'\s*(```\w*|"?sep=."?|#|%)\s*'
_WORD = re.compile(r'"[^"]*"|\S+')
# With a decimal mark or groups of thousands, and perhaps a sign or a unit on either side.
_ONE_NUMBER = r"\D{0,3}(\d+([.,]\d+)?|\d{1,3}([ ,.]\d{3})+([.,]\d+)?) ?\D{0,3}"
_BAD_QUOTES = mark("Line {line} of {name} is not a row of a table ({reason}). Check its quotes.")

csv.field_size_limit(limits.MAX_TEXT_BYTES)


class _Fit(NamedTuple):
    """How well a separator splits the rows."""

    is_even: bool  # most are of one width
    figures: float  # the share of cells that are numbers or dates
    usual: float  # the share of rows that have the usual width


def split_rows(lines: Iterator[str], name: str, layout: Layout | None) -> tuple[Layout, Iterator[Row]]:
    """The rows that are not blank. Without a layout, the first lines propose how to split them."""
    head = ["\n" if re.fullmatch(_NOT_A_ROW, line) else line for line in islice(lines, HEAD_ROWS)]
    layout = layout or _proposed([line[:20_000] for line in head if line.strip()])
    return layout, _rows(chain(head, lines), layout, name)


def _rows(lines: Iterable[str], layout: Layout, name: str = "") -> Iterator[Row]:
    if layout.separator == " ":
        yield from ((at, _spaced(line, layout)) for at, line in enumerate(lines, 1) if line.strip())
        return
    reader = csv.reader(
        lines,
        delimiter=layout.separator or "\x1f",  # which no table holds
        quoting=csv.QUOTE_MINIMAL if layout.quoted else csv.QUOTE_NONE,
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
        raise UserError(tr(_BAD_QUOTES, line=line, name=name, reason=error)) from None


def _spaced(line: str, layout: Layout) -> list[str]:
    """A word to a cell, unless the row has too many or too few, or they stand in the wrong places."""
    if layout.words and re.match(COMMENT, line):  # it may hold the headings, so its sign is no word
        first, *others = _spaced(" " + line[1:].replace(",", " "), layout) or [""]
        return [f"{line[0]} {first}", *others]
    words = [word.strip('"') for word in _WORD.findall(line)] if '"' in line else line.split()
    spans = layout.spans
    is_data = re.match(r"\s*[-+]?\d", line)
    if not spans:
        return words if is_data or layout.words in (0, len(words)) else [line]
    if len(words) == layout.words:
        lacks_first_cells = len(spans) > 1 and not line[: spans[1][1]].strip()
        has_remark = is_data and words[-1].isalpha() and line.rfind(words[-1]) > spans[-1][1]
        return _by_place(line, spans) if lacks_first_cells or has_remark else words
    is_sentence = "  " not in line.strip() or re.search(r"\S( \S+){3}", line)
    return [line] if is_sentence and not is_data else _by_place(line, spans)


def _by_place(line: str, spans: tuple[tuple[int, int], ...]) -> list[str]:
    """Each word goes to the column that it overlaps most. One more cell takes a remark beyond them."""
    cells = [""] * (len(spans) + 1)
    for word in _WORD.finditer(line):
        overlaps = [min(end, word.end()) - max(start, word.start()) for start, end in spans]
        place = -1 if word.start() > spans[-1][1] else overlaps.index(max(overlaps))
        cells[place] += " " + word[0]
    return cells


def _proposed(head: list[str]) -> Layout:
    """The separator that fits best. Spaces and commas come last, since cells may hold them."""
    lines = [line for line in head if not re.match(COMMENT, line)] or head
    if not lines or _is_one_column_of_numbers(lines):
        return Layout()
    layouts = [Layout(separator="\t", quoted=_quotes_cells(head))]
    layouts += [Layout(separator=";"), Layout(separator="|"), Layout(separator=",")]
    fits = {layout: _fit(lines, layout) for layout in layouts}
    best = max(fits, key=fits.__getitem__)
    figures_to_beat = max(fits[best].figures, 0.9 if fits[best].is_even else 0.5)
    rows = _of_figures(lines)
    if _are_spaced(rows, figures_to_beat):
        return _lined_up(rows[len(rows) // 2 :])
    return best if fits[best].usual >= 0.5 else Layout()


def _of_figures(lines: list[str]) -> list[str]:
    """Without the titles and the notes, if over a third of the lines are mainly digits."""
    figures = [line for line in lines if sum(map(str.isdigit, line)) > sum(map(str.isalpha, line))]
    return figures if 3 * len(figures) > len(lines) else lines


def _are_spaced(lines: list[str], figures_to_beat: float) -> bool:
    """Some rows may be longer by a remark at the end, such as "provisional"."""
    spaces = Layout(separator=" ")
    fit = _fit(lines, spaces)
    if fit.figures <= figures_to_beat:
        return False
    without_remarks = [re.sub(r"(?<=\s)[a-zA-Z]+\s*$", "", line) for line in lines]
    return fit.is_even or _fit(without_remarks, spaces).is_even


def _lined_up(lines: list[str]) -> Layout:
    rows = [list(_WORD.finditer(line)) for line in lines]
    words = mode(map(len, rows))
    columns = zip(*(row for row in rows if len(row) == words), strict=True)
    spans = tuple((min(w.start() for w in column), max(w.end() for w in column)) for column in columns)
    are_apart = all(left[1] < right[0] for left, right in pairwise(spans))
    return Layout(separator=" ", words=words, spans=spans if are_apart else ())


def _sample(lines: list[str], layout: Layout) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(UserError):  # the sample may end inside a cell
        rows.extend(cells for _, cells in _rows(lines, layout))
    return rows


def _fit(lines: list[str], layout: Layout) -> _Fit:
    rows = _sample(lines, layout)
    if not (widths := [len(row) for row in rows if len(row) > 1]):
        return _Fit(False, 0, 0)
    width = mode(widths)
    late = rows[len(rows) // 2 :]
    is_even = sum(len(row) == width for row in late) >= 0.7 * len(late)
    are_figures = [kind_of(cell) != "text" for row in late[:10] for cell in row[:20]]
    figures = sum(are_figures) / len(are_figures)
    usual = widths.count(width) / len(rows)
    return _Fit(is_even, figures, usual)


def _quotes_cells(lines: list[str]) -> bool:
    """Between tabs a quote is just a character of the sentence, unless a program has put it there."""
    bare, rows = (_sample(lines, Layout(separator="\t", quoted=quoted)) for quoted in (False, True))
    cells = [cell.strip() for row in bare for cell in row]
    if any(cell.startswith('"') and not re.fullmatch(r'"([^"]|"")*"?', cell) for cell in cells):
        return False
    needed = any('"' in cell or "\n" in cell for row in rows for cell in row if cell not in cells)
    return needed or 2 * sum(any(cell.startswith('"') for cell in row) for row in bare) > len(bare)


def _is_one_column_of_numbers(lines: list[str]) -> bool:
    """Such as 8,5 or 1 200. They are two columns only below two headings, or if the first counts the rows."""
    late = [line.strip() for line in lines[len(lines) // 2 :] if kind_of(line) != "missing"]
    numbers = [line for line in late if kind_of(line) == "number" and re.fullmatch(_ONE_NUMBER, line)]
    has_two_headings = kind_of(lines[0]) == "text" and all("," in line for line in (lines[0], *numbers))
    firsts = [int(found[1]) for line in numbers if (found := re.match(r"(\d+)[, ]\d", line))]
    steps = {after - before for before, after in pairwise(firsts)}
    counts_rows = len(firsts) == len(numbers) and steps in ({1}, {-1})
    return len(numbers) > 0.8 * len(late) and not (has_two_headings or counts_rows)
