"""Proposing where a table's data is, among titles, headings, units, totals and footnotes."""

import re
from dataclasses import replace
from itertools import accumulate

import numpy as np

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.readers.layout import Layout
from lstmgui.readers.reading import Reading
from lstmgui.readers.tables.cells import COMMENT, Cells, Kind, is_time, kind_of, kind_of_most, names_time
from lstmgui.readers.tables.table import HEAD_ROWS, Grid, no_rows

TOTAL = r"(?i)(?:grand )?(?:totals?|sum|summe|gesamt|average|mean|合計|総計|計|平均):?"
SUBTOTAL = r"(?i)計|平均|\b(?:(?:sub)?totals?|average|mean|summe|gesamt)\b|^# "  # or a comment

Figures = dict[int, Kind]  # the columns of numbers or of dates, by their places


def outlined(grid: Grid, reading: Reading) -> Layout:
    """The rows that the reading does not give are proposed."""
    kinds = _column_kinds(grid.cells)
    used = [at for at, kind in enumerate(kinds) if kind != "missing"] or [0]
    figures: Figures = {at: kind for at, kind in enumerate(kinds) if kind in ("number", "date")}
    top = row_at(grid, reading.header_row) if reading.header_row else -1
    if reading.first_row:
        start = row_at(grid, reading.first_row)
    elif figures:
        rows = range(top + 1, min(top + HEAD_ROWS, len(grid.lines)))
        start = next((at for at in rows if _begins_data(grid.cells, at, figures)), max(top, 0) + 1)
    else:  # words below words: the first full row is taken for the headings
        start = (first_full_row(grid) if reading.header_row is None else top) + 1
    end = int(grid.lines.searchsorted(reading.last_row or grid.lines[-1], "right"))
    if figures and not reading.last_row:
        while end > start + 1 and _is_footer(grid.cells[end - 1], kinds, figures):
            end -= 1
    if start >= end:
        raise no_rows(grid.name)
    if reading.header_row is None:
        top = _heading(grid.cells[:start, used[0] : used[-1] + 1])
    skipped = _not_data(grid, top, figures)[start:end]
    return replace(
        grid.splitting,
        header_row=int(grid.lines[top]) if top >= 0 else 0,
        first_row=int(grid.lines[start]),
        last_row=int(grid.lines[end - 1]),
        skipped_rows=tuple(grid.lines[start:end][skipped].tolist()),
        names=distinct_names(_names(grid, top, start, used) if top >= 0 else [""] * (used[-1] + 1)),
    )


def row_at(grid: Grid, line: int) -> int:
    if line not in grid.lines:
        raise UserError(tr("No row of {name} begins on line {line}.", name=grid.name, line=line))
    return int(grid.lines.searchsorted(line))


def first_full_row(grid: Grid) -> int:
    """Those above it are titles."""
    filled = (grid.cells[:10] != "").sum(axis=1)
    return int(np.argmax(filled >= min(2, filled.max())))


def _column_kinds(cells: Cells) -> list[Kind]:
    """By a spread of rows, without the top ones. A column that few of them fill counts as empty."""
    rows = [row for row in cells[:: len(cells) // 60 + 1].tolist() if not re.match(COMMENT, row[0])]
    late = rows[len(rows) // 3 :] or cells[:1].tolist()
    columns = zip(*late, strict=True)
    return [kind_of_most(each) if 4 * sum(map(bool, each)) > len(late) else "missing" for each in columns]


def _begins_data(cells: Cells, at: int, figures: Figures) -> bool:
    row = cells[at].tolist()
    found = [kind_of(row[place]) for place in figures]
    dates = [row[place] for place in figures if figures[place] == "date"]
    if re.match(COMMENT, row[0]) or _numbers_the_columns(row, at):
        return False
    if sum(map(bool, row)) == 1 and max(figures) > 0:  # a title, unless it is a date with data just below
        is_figure = "number" in found or "date" in found
        return is_figure and at + 1 < len(cells) and _begins_data(cells, at + 1, figures)
    if dates and kind_of(dates[0]) == "text":  # a misspelt date is data, to be refused and not passed over
        has_number = ("number", "number") in zip(found, figures.values(), strict=True)
        return has_number and found.count("text") == 1 and any(map(str.isdigit, "".join(dates)))
    if dates:
        return "date" in map(kind_of, dates)
    is_labelled = 0 in figures and found[0] == "text"  # such as the columns' codes or weights
    is_gap = at > 0 and set(found) == {"missing"} and any(row[place].isalpha() for place in figures)
    return is_gap or (found.count("number") > found.count("text") and not is_labelled)


def _numbers_the_columns(row: list[str], at: int) -> bool:
    """With years, where time runs across; or from 0, as pandas does."""
    numbers = [cell for cell in row if kind_of(cell) == "number"]
    if len(numbers) < 3 or not all(map(is_time, numbers)):
        return at == 0 and row[:2] == ["", "0"]
    return set(np.abs(np.diff([*map(int, numbers)]))) <= {1, 2, 5, 10}


def _is_footer(row: Cells, kinds: list[Kind], figures: Figures) -> bool:
    """A total, or a note: words where figures belong, or a long remark that stands alone."""
    filled = row[row != ""].tolist() or [""]
    found = [kind_of(row[at]) for at in figures]
    first = figures[min(figures)]
    if re.fullmatch(TOTAL, filled[0]) or (first, found[0]) == ("date", "text"):
        return True
    is_alone = filled == [row[0]] and 0 not in figures
    is_note = is_alone and (len(row[0]) > 30 or kinds[0] == "missing")  # and not the name of a row
    return is_note or (found[0] != first and found.count("text") >= max(1, found.count("number")))


def _not_data(grid: Grid, top: int, figures: Figures) -> np.ndarray:
    """Subtotals, comments, and the headings again where files were joined."""
    skipped = np.zeros(len(grid.lines), bool)
    if top >= 0 and figures:
        alike = np.flatnonzero(grid.cells[:, 0] == grid.cells[top, 0])
        skipped[alike] = (grid.cells[alike] == grid.cells[top]).all(axis=1)
    for at in (at for at, kind in figures.items() if kind == "date" or at == 0):
        words = np.strings.strip(grid.cells[:, at], "0123456789-/.: ").tolist()  # few of these differ
        if odd := {each for each in set(words) if re.search(SUBTOTAL, each)}:
            skipped |= [each in odd for each in words]
    return skipped


def _heading(above: Cells) -> int:
    """The fullest of the rows of words that are nearest to the data, or -1."""
    fullness = {}
    for at in reversed(range(len(above))):
        row = above[at].tolist()
        rows_between = len(above) - 1 - at
        heads_the_time = rows_between == 0 and names_time(row[0])
        is_title = len(row) > 1 and not any(row[1:]) and not heads_the_time
        is_far_comment = rows_between >= 2 and re.match(COMMENT, row[0])
        if not (is_title or is_far_comment):
            words = [cell for cell in row if re.search(r"\w", cell) and cell[0] not in "(["]
            texts = {word for word in words if kind_of(word) == "text"}
            fullness[at] = len(words), len(texts), any(map(names_time, words))
        elif fullness:
            break
    return max(fullness, key=fullness.__getitem__, default=-1)


def _names(grid: Grid, top: int, start: int, used: list[int]) -> list[str]:
    """The header's other rows are added only where they tell columns apart."""
    width = max([*used, *np.flatnonzero(grid.cells[top] != "")]) + 1
    names = grid.cells[top, :width].tolist()
    if names[0] not in ("#", "%") or grid.splitting.separator == " ":
        names[0] = re.sub(r"^(#+|% |%$)", "", names[0])
    others = [row for row in grid.cells[top + 1 : start, :width].tolist() if not re.match(COMMENT, row[0])]
    for at in reversed(range(top)):
        row = grid.cells[at, :width].tolist()
        if grid.lines[at] + 1 < grid.lines[at + 1] or not any(row[1:]) or re.match(COMMENT, row[0]):
            break
        others.append(list(accumulate(row, lambda left, cell: cell or left)))  # as if they were merged
    for row in others:
        pairs = list(zip(names, row, strict=True))
        shared = {name for name, cell in pairs if not name or row[names.index(name)] != cell}
        names = [f"{name} {cell}".strip() if name in shared else name for name, cell in pairs]
    return names


def distinct_names(names: list[str]) -> tuple[str, ...]:
    found: list[str] = []
    for number, name in enumerate(names, 1):
        name = " ".join(name.split()) or str(number)
        while name in found:
            name = f"{name} ({number})"
        found.append(name)
    return tuple(found)
