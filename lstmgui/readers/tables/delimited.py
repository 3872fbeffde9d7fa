"""The rows of a table that is saved as text."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, pairwise
from typing import NamedTuple

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.readers.layout import Layout, Separator
from lstmgui.readers.tables.cells import COMMENT, Row, kind_of

_SEPARATORS: tuple[Separator, ...] = ("\t", ";", "|", ",")  # a comma is the likeliest to be part of a cell
_SAMPLE_LINES = 400
_NOT_A_ROW = re.compile(r'\s*(```\w*|"?sep=."?|#|%)\s*')
_WORD = re.compile(r'"[^"]*"|\S+')
# With a decimal mark or groups of thousands, and perhaps a sign or a unit on either side.
_ONE_NUMBER = re.compile(r"\D{0,3}(\d+([.,]\d+)?|\d{1,3}([ ,.]\d{3})+([.,]\d+)?) ?\D{0,3}")

csv.field_size_limit(limits.MAX_TEXT_BYTES)


class _Fit(NamedTuple):
    """How well a separator splits the rows."""

    is_even: bool  # most are of one width
    figures: float  # the share of cells that are numbers or dates
    usual: float  # the share of rows that have the usual width


def split_rows(blocks: Iterable[str], name: str, layout: Layout | None) -> tuple[Layout, Iterator[Row]]:
    """The rows that are not blank. Without a layout, the first lines propose how to split them."""
    rest = _lines(blocks)
    head = ["\n" if _NOT_A_ROW.fullmatch(line) else line for line in islice(rest, _SAMPLE_LINES)]
    layout = layout or _proposed([line[:20_000] for line in head if line.strip()])
    lines = chain(head, rest)
    if layout.separator == " ":
        return layout, ((at, _spaced(line, layout)) for at, line in enumerate(lines, 1) if line.strip())
    return layout, _rows(lines, layout.separator, layout.quoted, name)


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
        lines,
        delimiter=separator or "\x1f",  # which no table holds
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


def _words(line: str) -> list[str]:
    return [word.strip('"') for word in _WORD.findall(line)] if '"' in line else line.split()


def _spaced(line: str, layout: Layout) -> list[str]:
    """A word to a cell, unless the row has too many or too few, or they stand in the wrong places."""
    words = _words(line)
    if not layout.words:
        return words
    if re.match(COMMENT, line):  # it may hold the headings, so its sign must not count as a word
        first, *others = _spaced(" " + line[1:].replace(",", " "), layout) or [""]
        return [f"{line[0]} {first}", *others]
    spans = layout.spans
    is_data = re.match(r"\s*[-+]?\d", line) is not None
    if len(words) == layout.words:
        lacks_first_cells = len(spans) > 1 and not line[: spans[1][1]].strip()
        ends_beyond_columns = bool(spans) and line.rfind(words[-1]) > spans[-1][1]
        has_remark = is_data and ends_beyond_columns and words[-1].isalpha()
        return _by_place(line, spans) if lacks_first_cells or has_remark else words
    if not spans:
        return words if is_data else [line]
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
    lines = [line for line in head if not re.match(COMMENT, line)] or head
    separator = _separator(lines)
    if separator != " ":
        return Layout(separator=separator, quoted=separator != "\t" or _quotes_cells(head))
    rows = _of_figures(lines)
    words = Counter(len(_words(line)) for line in rows).most_common(1)[0][0]
    whole = [list(_WORD.finditer(line)) for line in rows[len(rows) // 2 :] if len(_words(line)) == words]
    columns = zip(*whole, strict=False)
    spans = tuple((min(w.start() for w in column), max(w.end() for w in column)) for column in columns)
    lined_up = all(left[1] < right[0] for left, right in pairwise(spans))
    return Layout(separator=" ", words=words, spans=spans if lined_up else ())


def _of_figures(lines: list[str]) -> list[str]:
    """Without the titles and the notes, if most lines are mainly digits."""
    figures = [line for line in lines if sum(map(str.isdigit, line)) > sum(map(str.isalpha, line))]
    return figures if 2 * len(figures) > len(lines) else lines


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


def _separator(lines: list[str]) -> Separator:
    if _one_column_of_numbers(lines):
        return ""
    fits = {separator: _fit(_sample(lines, separator, separator != "\t")) for separator in _SEPARATORS}
    fits["\t"] = max(fits["\t"], _fit(_sample(lines, "\t")))
    best = max(fits, key=fits.__getitem__)
    spaced = _fit([_words(line) for line in _of_figures(lines)])
    needed = 0.9 if fits[best].is_even else 0.5
    if spaced.is_even and spaced.figures > max(needed, fits[best].figures):
        return " "
    return best if fits[best].usual >= 0.5 else ""


def _fit(rows: list[list[str]]) -> _Fit:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return _Fit(False, 0, 0)
    width = widths.most_common(1)[0][0]
    late = rows[len(rows) // 2 :]
    cells = [cell for row in late[:10] for cell in row[:20]]
    is_even = sum(len(row) == width for row in late) >= 0.7 * len(late)
    figures = sum(kind_of(cell) != "text" for cell in cells) / len(cells)
    usual = widths[width] / len(rows)
    return _Fit(is_even, figures, usual)


def _one_column_of_numbers(lines: list[str]) -> bool:
    """Such as 8,5 or 1 200. They are two columns only below two headings, or if the first counts the rows."""
    late = [line.strip() for line in lines[len(lines) // 2 :] if kind_of(line) != "missing"]
    numbers = [line for line in late if kind_of(line) == "number" and _ONE_NUMBER.fullmatch(line)]
    if len(numbers) <= 0.8 * len(late):
        return False
    has_two_headings = kind_of(lines[0]) == "text" and all("," in line for line in (lines[0], *numbers))
    firsts = [int(found[1]) for line in numbers if (found := re.match(r"(\d+)[, ]\d", line))]
    steps = {after - before for before, after in pairwise(firsts)}
    counts_rows = len(firsts) == len(numbers) and steps in ({1}, {-1})
    return not (has_two_headings or counts_rows)
