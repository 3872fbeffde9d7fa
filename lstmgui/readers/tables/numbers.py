"""A column's cells as numbers."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lstmgui.i18n import tr, tr_count
from lstmgui.readers.tables.cells import MISSING, UNITS
from lstmgui.readers.tables.questions import Question, excerpt
from lstmgui.readers.tables.table import Table

_NEGATIVE = r"^[-−–▲△]|-$|^\(.*\)$"
# With each decimal mark. India groups by twos above the thousands.
_SPELLINGS = {
    "point": r"^(?:\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d*)?(?:e[-+]?\d+)?$",
    "comma": r"^(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?(?:e[-+]?\d+)?$",
}
# What instruments write for "no reading", with either sign.
_STAND_INS = (99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 9999.99, 99999)
_APART = {-1: 2, 1: 8}  # how many times the next value's size one must be. A price may well be 99.99
_LARGEST = 1e100  # its square must be a number too
_SAMPLE = 2000


class Numbers(NamedTuple):
    values: NDArray[np.float64]  # NaN where missing
    unreadable: NDArray[np.bool_]  # missing, though the cell holds something


def numbers_in(table: Table, column: str, decimal: str = "") -> Numbers:
    cells = table.columns[column]
    mark = decimal or _decimal_mark(table, column)
    values = np.full(len(cells), np.nan)
    if mark == "point":
        values = cells.cast(pl.Float64, strict=False).to_numpy(writable=True)
    unreadable = np.zeros(len(cells), bool)
    if len(rest := np.flatnonzero(np.isnan(values))):
        spelt = plain_cells(cells.gather(rest))
        values[rest] = _parsed(spelt, mark)
        if np.isnan(values[rest]).any():  # some were typed with the other mark
            other = _parsed(spelt, "comma" if mark == "point" else "point")
            values[rest] = np.where(np.isnan(values[rest]), other, values[rest])
        unreadable[rest] = np.isnan(values[rest]) & ~spelt.str.contains(f"^(?:{MISSING})$").to_numpy()
    values[~(np.abs(values) < _LARGEST)] = np.nan
    for sign, apart in _APART.items():
        sizes = sign * values
        extreme = np.fmax.reduce(sizes)
        others = sizes[sizes < extreme]
        if extreme in _STAND_INS and (sign < 0 or len(others)) and others.max(initial=0) < extreme / apart:
            unreadable |= sizes == extreme
            values[sizes == extreme] = np.nan
    return Numbers(values, unreadable)


def unreadable_note(table: Table, column: str, rows: NDArray[np.intp]) -> str:
    return tr_count(
        "“{cell}” on line {line} is no value of {column}, and counts as missing.",
        "{count} cells are no values of {column}, and count as missing, such as “{cell}” on line {line}.",
        len(rows),
        column=column,
        cell=excerpt(table.columns[column][int(rows.min())]),
        line=table.lines[rows.min()],
    )


def plain_cells(cells: pl.Series) -> pl.Series:
    return cells.str.normalize("NFKC").str.to_lowercase()


def _signed(cells: pl.Series) -> pl.Series:
    return cells.str.replace_all(rf"{UNITS}|[\s'’]", "")


def _digits(signed: pl.Series) -> pl.Series:
    return signed.str.strip_chars("-+−–▲△()")


def _parsed(cells: pl.Series, mark: str) -> NDArray[np.float64]:
    signed = _signed(cells)
    digits = _digits(signed)
    bare = digits.str.replace_all("," if mark == "point" else ".", "", literal=True)
    values = bare.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False).to_numpy()
    values = np.where(digits.str.contains(_SPELLINGS[mark]).to_numpy(), values, np.nan)
    return np.where(signed.str.contains(_NEGATIVE).to_numpy(), -values, values)


def _marked(cells: pl.Series) -> pl.Series:
    marked = cells.filter(cells.str.contains(r"\d[.,．，]|[.,]\d"))
    return marked.gather_every(max(1, len(marked) // _SAMPLE))


def _evidence(cells: pl.Series) -> int:
    """How many more cells can be read with a decimal point than with a decimal comma."""
    digits = _digits(_signed(plain_cells(cells)))
    point, comma = (int(digits.str.contains(spelling).sum()) for spelling in _SPELLINGS.values())
    return point - comma


def _decimal_mark(table: Table, column: str) -> str:
    """1.234 and 1,234 say nothing. Then the other columns may, or the separator, or the currency."""
    marked = _marked(table.columns[column])
    if marked.is_empty():
        return "point"
    votes = _evidence(marked) or sum(_evidence(_marked(table.columns[c])) for c in table.of_kind("number"))
    if votes:
        return "point" if votes > 0 else "comma"
    example = marked[0]
    usual = table.separator == "," or (table.separator not in (";", "\t") and "." in example)
    if usual or any(currency in example for currency in "$£¥円"):
        return "point"
    readings = {mark: f"{_parsed(plain_cells(marked[:1]), mark)[0]:.12g}" for mark in _SPELLINGS}
    question = tr(
        "Is “{cell}” in the column {column} {point} (a decimal point) or {comma} (a decimal comma)?",
        cell=excerpt(example),
        column=column,
        **readings,
    )
    raise Question(question, "decimal", readings)
