"""The ways in which files hold pairs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, zip_longest
from typing import NamedTuple

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.pairs.codec import BOOK_START
from lstmgui.kinds.pairs.columns import (
    are_headings,
    column_rows,
    holds_json,
    pair_grid,
    pair_layout,
    with_columns,
)
from lstmgui.kinds.pairs.reading import PairReading
from lstmgui.readers.archives import PAGES, TABLES, is_workbook
from lstmgui.readers.decoding import BLOCK, Decoder
from lstmgui.readers.records import is_prose
from lstmgui.readers.source import Source
from lstmgui.readers.tables.cells import Row
from lstmgui.readers.tables.outline import first_full_row
from lstmgui.readers.tables.table import HEAD_ROWS

SAMPLE_LINES = 200
_NUMERIC = re.compile(r"[\d\s:/.,T-]+")


class Pair(NamedTuple):
    line: int
    question: str
    answer: str


def with_layout(source: Source, reading: PairReading) -> PairReading:
    """With the layout that most of the first lines have, in place of "auto"."""
    if reading.pairs == "auto":
        reading = _proposed(source, reading)
    return with_columns(source, reading) if reading.pairs == "table" else reading.without_layout()


def _proposed(source: Source, reading: PairReading) -> PairReading:
    if not source.answers and reading.question_column and _has_columns(source, reading):
        return replace(reading, pairs="table")  # as the file that the model learnt from
    reading = replace(reading, question_column="", answer_column="")
    if source.answers:
        return replace(reading, pairs="files")
    has_rows = reading.header_row is not None or reading.first_row or reading.last_row
    if has_rows or is_workbook(source.data) or holds_json(source):
        return replace(reading, pairs="table")
    if source.suffix == ".csv" and len(columns_of(source, reading)) > 1:
        return replace(reading, pairs="table")
    lines = [line.strip() for line in islice(_lines(source, reading.encoding, reading.mends), SAMPLE_LINES)]
    if 2 * sum("\t" in line for line in lines) >= sum(map(bool, lines)):
        return replace(reading, pairs="table" if _is_a_table(lines) else "tab")
    if 2 * sum(BOOK_START in line for line in lines) >= sum(map(bool, lines)):
        return replace(reading, pairs="book")
    if source.suffix in TABLES and len(columns_of(source, reading)) > 1:
        return replace(reading, pairs="table")
    message = tr(
        "{name} holds no pairs: line {line} has no answer. Put a tab between each question and its answer, "
        "or give the answers as a second file.",
        name=source.name,
        line=next(number for number, line in enumerate(lines, 1) if line and "\t" not in line),
    )
    raise UserError(message)


def _is_a_table(lines: list[str]) -> bool:
    """Lines with tabs are, if they have headings, quotes around every question, or more columns."""
    rows = [[cell for cell in line.split("\t") if cell.strip()] for line in lines if line]
    if not rows:
        return False
    is_quoted = all(re.fullmatch(r'"([^"]|"")*"', row[0]) for row in rows[1:] or rows)
    first = next((row for row in rows if len(row) > 1), [])  # below any titles
    return are_headings(first) or is_quoted or all(len(row) > 2 for row in rows)


def columns_of(source: Source, reading: PairReading) -> tuple[str, ...]:
    """As they are named if the table has headings."""
    grid = pair_grid(source, reading, HEAD_ROWS)
    header_row = reading.header_row or int(grid.lines[first_full_row(grid)])
    return pair_layout(grid, replace(reading, layout=None, header_row=header_row)).names


def _has_columns(source: Source, reading: PairReading) -> bool:
    headings = columns_of(source, reading)
    numbers = map(str, range(1, len(headings) + 1))
    return {reading.question_column, reading.answer_column} <= {*headings, *numbers}


def looks_like_pairs(source: Source, encoding: str = "auto") -> bool:
    """Nearly all of its first lines have two parts, and those are not the times and values of a series."""
    if any(part.suffix in (*PAGES, ".log") for part in source.parts):
        return False
    if holds_json(source):  # records are a text until they are asked for as pairs
        return False
    try:
        reading = with_layout(source, PairReading(encoding=encoding))
        found = (
            column_rows(source, reading, SAMPLE_LINES)
            if reading.layout
            else _ROWS[reading.pairs](source, reading)
        )
        rows = [cells for _, cells in islice(found, SAMPLE_LINES) if any(cells)]
    except UserError:
        return False
    pairs = [(cells[0].strip(), cells[1].strip()) for cells in rows if all(map(str.strip, cells[:2]))]
    if reading.pairs == "book":  # or it is code, or prose with _emphasis_
        pairs = [(question, answer) for question, answer in pairs if BOOK_START not in answer]
    series = all(_NUMERIC.fullmatch(cell) for pair in pairs[1:] for cell in pair)
    sides = list(zip(*pairs[1:], strict=True))
    numbered_texts = bool(sides) and all(map(_NUMERIC.fullmatch, sides[0])) and is_prose(sides[1])
    return len(pairs) >= max(2, 0.9 * len(rows)) and not (series or numbered_texts)


def is_headed_as_pairs(source: Source, encoding: str) -> bool:
    layout = with_layout(source, PairReading(encoding=encoding)).layout
    return layout is not None and are_headings(layout.names)


def pairs_in(source: Source, reading: PairReading, gaps: list[int]) -> Iterator[Pair]:
    """Without the white space around each question and answer. Blank lines are passed over.

    So are the lines that only one of two files leaves blank, which are added to `gaps`.
    """
    for line, cells in _ROWS[reading.pairs](source, reading):
        question = cells[0].strip()
        answer = cells[1].strip()
        if question and answer:
            yield Pair(line, question, answer)
        elif source.answers and (question or answer):
            gaps.append(line)
        elif question:
            raise UserError(
                tr(
                    "Line {line} of {name} has no answer. Add one, or remove the pair.",
                    line=line,
                    name=source.name,
                )
            )
        elif answer:
            message = tr(
                "Line {line} of {name} has no question. Add one, or remove the pair.",
                line=line,
                name=source.name,
            )
            raise UserError(message)


def _lines(source: Source, encoding: str, mends: bool) -> Iterator[str]:
    rest, count = "", 0
    for block in Decoder(source, encoding, by_lines=True, mends=mends):
        *lines, rest = (rest + block).split("\n")
        yield from lines
        count += len(lines)
        if len(rest) > BLOCK:  # far past the limit on tokens, and it might go on to the end of the file
            message = tr(
                "Line {line} of {name} is far too long for a pair. Put each pair on a line of its own.",
                line=count + 1,
                name=source.name,
            )
            raise UserError(message)
    if rest:
        yield rest


def _book_rows(source: Source, reading: PairReading) -> Iterator[Row]:
    for number, line in enumerate(_lines(source, reading.encoding, reading.mends), 1):
        question, _, answer = line.partition(BOOK_START)
        yield number, [question, answer]


def _tab_rows(source: Source, reading: PairReading) -> Iterator[Row]:
    for number, line in enumerate(_lines(source, reading.encoding, reading.mends), 1):
        cells = line.rstrip().split("\t")
        if len(cells) > 2:  # tabs may have been repeated to line the answers up
            cells = [cells[0], *filter(str.strip, cells[1:])]
        if len(cells) > 2:
            message = tr(
                "Line {line} of {name} has {count} columns, where a pair has two. "
                "Remove the others, or choose two with --question-column and --answer-column.",
                line=number,
                name=source.name,
                count=len(cells),
            )
            raise UserError(message)
        yield number, [*map(_unquoted, cells), ""]


def _unquoted(cell: str) -> str:
    """A spreadsheet puts a cell that has a quote between quotes, and doubles those inside."""
    inner = cell[1:-1]
    quoted = len(cell) > 2 and cell[0] == cell[-1] == '"' and '""' in inner
    return inner.replace('""', '"') if quoted and '"' not in inner.replace('""', "") else cell


def _aligned_rows(source: Source, reading: PairReading) -> Iterator[Row]:
    if source.answers is None:
        raise UserError(tr("Choose the file that holds the answers to {name}.", name=source.name))
    questions = _lines(source, reading.encoding, reading.mends)
    answers = _lines(source.answers, reading.answers_encoding, reading.mends)
    for number, (question, answer) in enumerate(zip_longest(questions, answers), 1):
        if None in (question, answer) and (question or answer or "").strip():
            longer, shorter = (source, source.answers) if answer is None else (source.answers, source)
            message = tr(
                "The files differ in length: {longer} has a line {line}, and {shorter} has ended by then. "
                "Each line needs its partner in the other file.",
                longer=longer.name,
                line=number,
                shorter=shorter.name,
            )
            raise UserError(message)
        yield number, [question or "", answer or ""]


_ROWS = {"book": _book_rows, "tab": _tab_rows, "table": column_rows, "files": _aligned_rows}
