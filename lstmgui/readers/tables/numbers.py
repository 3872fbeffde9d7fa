"""A column's cells as numbers, and the questions that they raise."""

import math
import re
from contextlib import suppress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lstmgui.i18n import tr
from lstmgui.readers.layout import Layout
from lstmgui.readers.tables.cells import FOOTNOTE, UNITS, Cells, plain, spread_sample
from lstmgui.readers.tables.questions import Question, excerpt
from lstmgui.readers.tables.table import Table

Numbers = NDArray[np.float64]

_BESIDE = re.compile(rf"{UNITS}|[\s'’]")
_FOOTNOTE = re.compile(FOOTNOTE)
# With each decimal mark. India groups by twos above the thousands.
_POINT = re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d*)?(?:e[-+]?\d+)?")
_COMMA = re.compile(r"(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?(?:e[-+]?\d+)?")
NINES = (99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 9999.99, 99999)
_LARGEST = 1e100  # its square must be a number too


def numbers_in(cells: Cells, column: str, layout: Layout) -> Numbers:
    """NaN where a value is missing."""
    comma = column in layout.decimal_commas
    values = None
    if not comma:
        with suppress(ValueError):  # most columns hold plain numbers and nothing else
            values = cells.astype(np.float64)
    if values is None:
        places, distinct = pd.factorize(cells.astype(object))
        values = np.array([number_in(cell, comma, layout.drops_footnotes) for cell in distinct])[places]
    stand_ins = [value for name, value in layout.missing if name == column]
    return np.where((np.abs(values) < _LARGEST) & ~np.isin(values, stand_ins), values, np.nan)


def number_in(cell: str, comma: bool, drops_footnotes: bool = True) -> float:
    """A cell that only the other decimal mark can read was typed with that one."""
    cell = plain(cell)
    signed = _BESIDE.sub("", _FOOTNOTE.sub("", cell) if drops_footnotes else cell)
    digits = signed.strip("-+−–▲△()")
    if (comma or not _POINT.fullmatch(digits)) and _COMMA.fullmatch(digits):
        digits = digits.replace(".", "").replace(",", ".")
    elif _POINT.fullmatch(digits):
        digits = digits.replace(",", "")
    else:
        return math.nan
    is_negative = (
        signed.startswith(tuple("-−–▲△")) or signed.endswith("-") or signed[:1] + signed[-1:] == "()"
    )
    try:
        return -float(digits) if is_negative else float(digits)
    except ValueError:  # it has no digits
        return math.nan


def _marked(cells: Cells) -> list[str]:
    return [cell for cell in spread_sample(cells, 2000) if re.search(r"\d[.,．，]|[.,]\d", cell)]


def _votes_for_comma(cells: Cells) -> int:
    digits = [_BESIDE.sub("", plain(cell)).strip("-+−–▲△()") for cell in _marked(cells)]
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
    example = marked[0]
    separator = table.layout.separator
    is_usual = separator == "," or (separator not in (";", "\t") and "." in example)
    if is_usual or any(currency in example for currency in "$£¥円"):
        return False
    readings = {"point": f"{number_in(example, False):.12g}", "comma": f"{number_in(example, True):.12g}"}
    question = tr(
        "Is “{cell}” in the column {column} {point} (a decimal point) or {comma} (a decimal comma)?",
        cell=excerpt(example),
        column=column,
        **readings,
    )
    raise Question(question, "decimal", readings)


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
