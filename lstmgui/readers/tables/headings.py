"""Where a table's data begins and ends, among titles, headings, units, totals and footnotes."""

import re
from collections import Counter
from dataclasses import dataclass

from lstmgui.readers.tables.cells import Kind, kind_of, kind_of_most, names_time, plain

_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum|summe|gesamt|average|mean|合計|総計|計|平均):?")


@dataclass(frozen=True)
class Outline:
    kinds: list[Kind]  # of each column
    top: int  # the row that names the columns; without one, `start`
    start: int  # the first row of data
    names: list[str]
    usual_length: int  # of a cell in the first column

    def is_footer(self, cells: list[str]) -> bool:
        typed = [(kind, kind_of(cell)) for kind, cell in zip(self.kinds, cells, strict=False) if _typed(kind)]
        filled = [plain(cell) for cell in cells if cell.strip()]
        if not any(map(_typed, self.kinds)) or not filled:
            return False
        words = any(found == "text" for _, found in typed)
        note = words and not any(kind == found for kind, found in typed)
        note |= len(filled) == 1 < len(self.kinds) and len(cells[0]) > 3 * self.usual_length + 10
        return note or ("date", "text") in typed[:1] or _TOTAL.fullmatch(filled[0]) is not None


def outline_of(rows: list[list[str]]) -> Outline:
    """From the first rows that are not blank."""
    late = rows[len(rows) // 2 :]
    width = Counter(map(len, late)).most_common(1)[0][0]
    kinds = [kind_of_most(row[at] for row in late[:25] if at < len(row)) for at in range(width)]
    start = _first_data(rows, kinds)
    width = max([width, *(len(row) for row in rows[max(start - 1, 0) : start])])
    kinds += ["missing"] * (width - len(kinds))
    above = [[" ".join(cell.split()) for cell in (row + [""] * width)[:width]] for row in rows[:start]]
    first, usual = start, max(len(row[0]) for row in late[: len(late) // 2 + 1])
    while first and _is_heading(above[first - 1], kinds, nearest=first == start):
        first -= 1
    if first == start:
        return Outline(kinds, start, start, _distinct([""] * width), usual)
    top = max(range(first, start), key=lambda at: (*_fullness(above[at]), at))
    return Outline(kinds, top, start, _names(above[top], above[top + 1 :], above[first:top]), usual)


def first_full_row(rows: list[list[str]]) -> int:
    """Those above it are titles."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows[:10]]
    return next(at for at, count in enumerate(filled) if count >= min(2, max(filled)))


def _typed(kind: Kind) -> bool:
    return kind in ("number", "date")


def _first_data(rows: list[list[str]], kinds: list[Kind]) -> int:
    if not any(map(_typed, kinds)):  # words below words: the first full row is taken for the headings
        return first_full_row(rows) + 1

    def is_data(row: list[str]) -> bool:
        found = [(kind, kind_of(cell)) for kind, cell in zip(kinds, row, strict=False) if _typed(kind)]
        if "date" in kinds:
            return ("date", "date") in found
        votes = Counter(kind for _, kind in found)
        gap = all(kind == "missing" for _, kind in found) and any(re.search(r"\w", cell) for cell in row)
        return votes["number"] > votes["text"] or (gap and len(row) == len(kinds) and row is not rows[0])

    def begins(at: int) -> bool:  # a date or a number alone may be a title
        alone = len(kinds) > 1 and sum(bool(cell.strip()) for cell in rows[at]) == 1
        return is_data(rows[at]) and (not alone or all(map(is_data, rows[at + 1 : at + 2])))

    def has_an_odd_date(row: list[str]) -> bool:  # it is then refused, like one further down
        cells = list(zip(kinds, row, strict=False))
        found = {kind_of(cell) for kind, cell in cells if kind == "number"} - {"missing"}
        return found == {"number"} and any(kind == "date" and re.search(r"\d", cell) for kind, cell in cells)

    start = next(filter(begins, range(len(rows))), 1)
    while 0 < start <= len(rows) and has_an_odd_date(rows[start - 1]):
        start -= 1
    return start


def _is_heading(row: list[str], kinds: list[Kind], nearest: bool) -> bool:
    """Not a title or a comment, which stand in the first column."""
    used = [cell for cell, kind in zip(row, kinds, strict=True) if kind != "missing" or cell]
    if not used or (row[0].startswith("#") and not nearest):
        return False
    return any(used[1:]) or (nearest and (len(used) == 1 or names_time(used[0])))


def _fullness(row: list[str]) -> tuple[int, int, bool]:
    words = [cell for cell in row if re.search(r"\w", cell) and cell[0] not in "(["]
    return len(words), len(set(words)), any(map(names_time, words))


def _names(main: list[str], below: list[list[str]], above: list[list[str]]) -> list[str]:
    """Other rows of the header are added only where they tell columns apart."""
    names = [main[0].lstrip("# ") or main[0], *main[1:]]
    for row in below + [_spread(row) for row in reversed(above)]:
        cells: dict[str, set[str]] = {}
        for name, cell in zip(names, row, strict=True):
            cells.setdefault(name, set()).add(cell)
        names = [
            f"{name} {cell}".strip() if len(cells[name]) > 1 or not name else name
            for name, cell in zip(names, row, strict=True)
        ]
    return _distinct(names)


def _spread(row: list[str]) -> list[str]:
    """A merged cell is saved in the first of its columns."""
    last = ""
    return [last := cell or last for cell in row]


def _distinct(names: list[str]) -> list[str]:
    found: list[str] = []
    for number, name in enumerate(names, 1):
        name = name or str(number)
        while name in found:
            name = f"{name} ({number})"
        found.append(name)
    return found
