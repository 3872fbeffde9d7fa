"""A column's cells as numbers, and the questions that they raise."""

import math
import re
from contextlib import suppress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lstmgui.i18n import mark, tr
from lstmgui.readers.layout import Layout
from lstmgui.readers.tables.cells import FOOTNOTE, UNITS, Cells, plain, spread_sample
from lstmgui.readers.tables.questions import Question, excerpt
from lstmgui.readers.tables.table import Table

Numbers = NDArray[np.float64]

_BESIDE = re.compile(rf"{UNITS}|[\s'’]")
_FOOTNOTE = re.compile(FOOTNOTE)
_SIGNS = "-+−–▲△()"
_NEGATIVE = re.compile(r"[-−–▲△].*|.*-|\(.*\)")
# With each decimal mark. India groups by twos above the thousands.
_POINT = re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d*)?(?:e[-+]?\d+)?")
_COMMA = re.compile(r"(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?(?:e[-+]?\d+)?")
NINES = (99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 9999.99, 99999)
_LARGEST = 1e100  # its square must be a number too
_WHICH = mark("Is “{cell}” in the column {column} {point} (a decimal point) or {comma} (a decimal comma)?")


def numbers_in(cells: Cells, comma: bool = False, drops_footnotes: bool = True) -> Numbers:
    """NaN where a cell holds none."""
    if not comma:
        with suppress(ValueError):  # most columns hold plain numbers and nothing else
            return cells.astype(np.float64)
    places, distinct = pd.factorize(cells.astype(object))
    return np.array([number_in(cell, comma, drops_footnotes) for cell in distinct])[places]


def values_in(cells: Cells, column: str, layout: Layout) -> Numbers:
    """NaN where a value is missing."""
    values = numbers_in(cells, column in layout.decimal_commas, layout.drops_footnotes)
    stand_ins = [value for name, value in layout.missing if name == column]
    return np.where((np.abs(values) < _LARGEST) & ~np.isin(values, stand_ins), values, np.nan)


def number_in(cell: str, comma: bool, drops_footnotes: bool = True) -> float:
    """A cell that only the other decimal mark can read was typed with that one."""
    signed = _BESIDE.sub("", _FOOTNOTE.sub("", plain(cell)) if drops_footnotes else plain(cell))
    digits = signed.strip(_SIGNS)
    sign = -1 if _NEGATIVE.fullmatch(signed) else 1
    with suppress(ValueError):  # it has no digits
        if _COMMA.fullmatch(digits) and (comma or not _POINT.fullmatch(digits)):
            return sign * float(digits.replace(".", "").replace(",", "."))
        if _POINT.fullmatch(digits):
            return sign * float(digits.replace(",", ""))
    return math.nan


def _marked(cells: Cells) -> list[str]:
    return [cell for cell in spread_sample(cells, 2000) if re.search(r"\d[.,．，]|[.,]\d", cell)]


def _votes_for_comma(cells: Cells) -> int:
    digits = [_BESIDE.sub("", plain(cell)).strip(_SIGNS) for cell in _marked(cells)]
    return sum(bool(_COMMA.fullmatch(each)) - bool(_POINT.fullmatch(each)) for each in digits)


def has_decimal_comma(table: Table, column: str, chosen: str) -> bool:
    """1.234 and 1,234 say nothing. Then the other columns may, or the separator, or the currency."""
    marked = _marked(table.columns[column])
    if chosen or not marked:
        return chosen == "comma"
    votes = _votes_for_comma(table.columns[column])
    if not votes:
        votes = sum(_votes_for_comma(table.columns[other]) for other in table.of_kind("number"))
    if votes:
        return votes > 0
    cell = marked[0]
    separator = table.layout.separator
    is_usual = separator == "," or (separator not in (";", "\t") and "." in cell)
    if is_usual or re.search("[$£¥円]", cell):
        return False
    readings = {"point": f"{number_in(cell, False):.12g}", "comma": f"{number_in(cell, True):.12g}"}
    raise Question(tr(_WHICH, cell=excerpt(cell), column=column, **readings), "decimal", readings)


def stand_in(values: Numbers) -> float | None:
    """The lowest or highest value, if it stands so far apart that it may mean "no reading", as -999 does."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(distinct) < 2:
        return None
    gaps = np.diff(distinct)
    spread = distinct[-2] - distinct[1]
    for end, sign, spreads in ((0, -1, 3), (-1, 1, 10)):  # real values reach further up than down
        value = float(distinct[end])
        is_far_nines = sign * value in NINES and gaps[end] > abs(value) / 2  # a price may well be 99.99
        recurs = len(distinct) > 10 and counts[end] > 2 and value != 0
        is_the_only_negative = value < 0 <= distinct[1] and gaps[0] > 20 * np.median(gaps)
        if is_far_nines or (recurs and (gaps[end] > spreads * spread or is_the_only_negative)):
            return value
    return None
