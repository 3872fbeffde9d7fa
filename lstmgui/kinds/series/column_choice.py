"""Which columns of a table are the series, and how their numbers are written."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np

from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.kinds.series.reading import SeriesReading
from lstmgui.readers.decoding import ENCODINGS
from lstmgui.readers.layout import Layout
from lstmgui.readers.tables.cells import Cells, kind_of, spread_sample
from lstmgui.readers.tables.numbers import Numbers, has_decimal_comma, number_in, stand_in
from lstmgui.readers.tables.questions import NONE, Question, excerpt, listed
from lstmgui.readers.tables.table import Table

_NO_MEASURE = mark("{name} has no column of numbers to forecast. It has: {columns}")
_NO_NUMBERS = mark(
    "The column {column} of {name} does not hold numbers: line {line} has “{cell}”. These do: {columns}"
)
_FAR = mark("{value} is far from every other value of {column}. Does it mean “missing”?")
_WHICH_ENCODING = mark("Which encoding has {name}? As {guess}, a cell reads “{cell}”.")


def varies(cells: Cells) -> bool:
    """It neither counts the rows nor stays the same."""
    with suppress(ValueError, OverflowError):
        if np.unique(np.diff(cells.astype(np.int64))).tolist() in ([1], [-1]):
            return False
    return bool((cells != cells[0]).any())


def only_measure(table: Table, layout: Layout) -> str:
    numeric = [name for name in table.of_kind("number") if name not in layout.time_columns]
    found = [name for name in numeric if varies(table.columns[name])] or numeric
    if not found:
        raise UserError(tr(_NO_MEASURE, name=table.name, columns=listed(table.columns)))
    if len(found) > 1:
        question = tr("{name} has several columns of numbers. Which one is to be forecast?", name=table.name)
        raise Question(question, "column", {heading: heading for heading in found})
    return found[0]


def with_numbers(table: Table, layout: Layout, columns: tuple[str, ...], reading: SeriesReading) -> Layout:
    for name in columns:
        _check_numbers(table, name)
    commas = tuple(name for name in columns if has_decimal_comma(table, name, reading.decimal))
    stand_ins = [number_in(each, comma="," in each) for each in reading.missing.splitlines()]
    missing = tuple(product(columns, filter(np.isfinite, stand_ins)))  # any other text is missing anyway
    return replace(layout, decimal_commas=commas, missing=missing)


def _check_numbers(table: Table, name: str) -> None:
    kind = table.kinds[name]
    if kind != "number":
        cells = table.columns[name][:200]
        example = next((row for row, cell in enumerate(cells) if kind_of(cell) == kind), 0)
        numeric = listed(table.of_kind("number")) or "—"
        raise UserError(table.about(_NO_NUMBERS, example, name, columns=numeric))


def ask_of_stand_ins(column: str, values: Numbers, missing: str) -> None:
    if NONE not in missing.splitlines() and (found := stand_in(values)) is not None:
        answers = {f"{found:.12g}": tr("Yes, it is missing"), NONE: tr("No, it is a real value")}
        raise Question(tr(_FAR, value=f"{found:.12g}", column=column), "missing", answers, missing)


def ask_of_encoding(table: Table) -> None:
    """For an encoding that was guessed: it is in doubt if another makes numbers or dates of some text."""
    guess = table.grid.encoding
    if guess.lower().startswith("utf"):
        return
    for name in table.of_kind("text"):
        cell = spread_sample(table.columns[name])[0]
        choices = {}
        for encoding in ENCODINGS:
            with suppress(UnicodeError):
                other = cell.encode(guess).decode(encoding)
                if re.search(r"[0-9]", other) and kind_of(other) in ("number", "date"):
                    choices[encoding] = f"{other}  ({encoding})"
        if choices:
            question = tr(_WHICH_ENCODING, name=table.name, guess=guess, cell=excerpt(cell))
            raise Question(question, "encoding", choices | {guess: f"{cell}  ({guess})"})
