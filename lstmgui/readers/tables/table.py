"""A table's cells, still as text: as the file has them, and as a layout arranges them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr, tr_count
from lstmgui.readers.layout import Layout
from lstmgui.readers.tables.cells import Cells, Kind, kind_of_most, plain, spread_sample
from lstmgui.readers.tables.questions import excerpt, listed

HEAD_ROWS = 400  # titles and headings are looked for in so many


@dataclass(frozen=True, eq=False)
class Grid:
    """Every row of the file that is not blank."""

    name: str
    cells: Cells  # (rows, columns), without the white space around each
    lines: np.ndarray  # where each row begins in the file
    splitting: Layout  # only its first part counts
    encoding: str = "utf-8"
    sheet: str = ""
    sheets: tuple[str, ...] = ()  # all of a workbook's
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Table:
    """The rows of data."""

    grid: Grid
    layout: Layout
    columns: dict[str, Cells]  # by name
    lines: np.ndarray
    notes: tuple[str, ...]  # what the user should know of how it was read

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def name(self) -> str:
        return self.grid.name

    @property
    def headings(self) -> list[str]:
        return list(self.columns)

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        """What most of each column's cells hold."""
        return {name: kind_of_most(spread_sample(cells)) for name, cells in self.columns.items()}

    def of_kind(self, kind: Kind) -> list[str]:
        return [heading for heading, found in self.kinds.items() if found == kind]

    def find(self, column: str) -> str:
        """The heading that a user means, whatever its case, or by its number."""
        if column in self.columns:
            return column
        numbered = {str(number): heading for number, heading in enumerate(self.columns, 1)}
        alike = [heading for heading in self.columns if plain(heading) == plain(column)]
        if len(alike) == 1 or column in numbered:
            return alike[0] if alike else numbered[column]
        message = mark("{name} has no column {column}. It has: {columns}")
        raise UserError(tr(message, name=self.name, column=column, columns=listed(self.columns)))

    def cells(self, column: str) -> Cells:
        return self.columns[self.find(column)]

    def written(self, row: int, *columns: str) -> str:
        return excerpt(" ".join(self.cells(column)[row] for column in columns))

    def about(self, message: str, row: int, /, *columns: str, **values: object) -> str:
        """A marked message about a row's cells, with {name}, {line}, {column} and {cell} filled in."""
        cell = self.written(row, *columns)
        return tr(message, name=self.name, line=self.lines[row], column=columns[0], cell=cell, **values)


def lines_in_words(lines: np.ndarray, rows: np.ndarray) -> str:
    """The lines of these rows, which are in order. Neighbouring rows make a range, such as 4–39."""
    gaps = np.diff(rows) > 1
    firsts = lines[rows[np.append(True, gaps)]]
    lasts = lines[rows[np.append(gaps, True)]]
    ranges = (
        first if first == last else f"{first}–{last}" for first, last in zip(firsts, lasts, strict=True)
    )
    return tr_count("line {lines}", "lines {lines}", len(np.unique(lines[rows])), lines=listed(ranges))


def no_rows(name: str) -> UserError:
    return UserError(tr("{name} has no rows of data. Choose another file, or export it again.", name=name))


def check_shape(name: str, rows: int, columns: int) -> None:
    for count, limit, message in (
        (rows, limits.MAX_TABLE_ROWS, mark("{name} has over {limit:,} rows. Use a part of it.")),
        (columns, limits.MAX_TABLE_COLUMNS, mark("{name} has over {limit:,} columns. Remove some.")),
        (rows * columns, limits.MAX_TABLE_CELLS, mark("{name} has over {limit:,} cells. Use a part of it.")),
    ):
        if count > limit:
            raise UserError(tr(message, name=name, limit=limit))
