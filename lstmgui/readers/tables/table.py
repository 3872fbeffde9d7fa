"""A table's cells, still as text: as the file has them, and as a layout arranges them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.readers.layout import Layout
from lstmgui.readers.tables.cells import Cells, Kind, kind_of_most, plain, spread_sample
from lstmgui.readers.tables.questions import listed

HEAD_ROWS = 400  # titles and headings are looked for in so many


@dataclass(frozen=True, eq=False)
class Grid:
    """Every row of the file that is not blank."""

    name: str
    cells: Cells  # (rows, columns), without the white space around each
    lines: NDArray[np.int64]  # where each row begins in the file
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
    lines: NDArray[np.int64]
    notes: tuple[str, ...]  # what the user should know of how it was read

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def name(self) -> str:
        return self.grid.name

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        """What most of each column's cells hold."""
        return {name: kind_of_most(spread_sample(cells)) for name, cells in self.columns.items()}

    @property
    def headings(self) -> list[str]:
        return list(self.columns)

    def of_kind(self, kind: Kind) -> list[str]:
        return [heading for heading, found in self.kinds.items() if found == kind]

    def find(self, column: str) -> str:
        """The heading that a user means, whatever its case, or by its number."""
        numbered = {str(number): heading for number, heading in enumerate(self.columns, 1)}
        alike = [heading for heading in self.columns if plain(heading) == plain(column)]
        if column in self.columns:
            return column
        if len(alike) == 1 or column in numbered:
            return alike[0] if alike else numbered[column]
        message = tr(
            "{name} has no column {column}. It has: {columns}",
            name=self.name,
            column=column,
            columns=listed(self.columns),
        )
        raise UserError(message)

    def cells(self, column: str) -> list[str]:
        """Line breaks inside a cell are kept."""
        return self.columns[self.find(column)].tolist()


def no_rows(name: str) -> UserError:
    return UserError(tr("{name} has no rows of data. Choose another file, or export it again.", name=name))


def check_shape(name: str, rows: int, columns: int) -> None:
    if rows > limits.MAX_TABLE_ROWS:
        message = tr(
            "{name} has over {limit:,} rows. Use a part of it.", name=name, limit=limits.MAX_TABLE_ROWS
        )
    elif columns > limits.MAX_TABLE_COLUMNS:
        limit = limits.MAX_TABLE_COLUMNS
        message = tr("{name} has over {limit:,} columns. Remove some.", name=name, limit=limit)
    elif rows * columns > limits.MAX_TABLE_CELLS:
        limit = limits.MAX_TABLE_CELLS
        message = tr("{name} has over {limit:,} cells. Remove some rows or columns.", name=name, limit=limit)
    else:
        return
    raise UserError(message)
