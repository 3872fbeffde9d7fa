"""A table's cells, still as text."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.readers.tables.cells import Kind, plain
from lstmgui.readers.tables.questions import listed

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: "dict[str, pl.Series]"  # by heading; one that has none goes by its number, from 1
    kinds: dict[str, Kind]  # what most of each column's cells hold
    lines: NDArray[np.int64]  # where each row begins in the file
    separator: str  # empty in a workbook
    sheet: str
    sheets: tuple[str, ...]  # all of a workbook's
    encoding: str
    notes: tuple[str, ...]  # what the user should know of how it was read

    def __len__(self) -> int:
        return len(self.lines)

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
        """Without the white space around each. Line breaks inside a cell are kept."""
        return self.columns[self.find(column)].to_list()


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
