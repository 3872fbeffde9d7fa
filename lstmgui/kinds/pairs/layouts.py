"""The ways in which files hold pairs."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, zip_longest
from typing import NamedTuple

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.pairs.codec import BOOK_START
from lstmgui.kinds.pairs.reading import PairReading
from lstmgui.readers.archives import JSON, PAGES, is_workbook
from lstmgui.readers.decoding import BLOCK, Decoder
from lstmgui.readers.records import is_json_lines, is_prose
from lstmgui.readers.source import Source
from lstmgui.readers.tables.cells import Row
from lstmgui.readers.tables.reader import table_rows, too_many_cells

SAMPLE_LINES = 200
_NUMERIC = re.compile(r"[\d\s:/.,T-]+")


class Pair(NamedTuple):
    line: int
    question: str
    answer: str


def with_layout(source: Source, reading: PairReading) -> PairReading:
    """With the layout that most of the first lines have, in place of "auto"."""
    if reading.pairs != "auto":
        return reading
    if not source.answers and reading.question_column and _has_columns(source, reading):
        return replace(reading, pairs="table")  # as the file that the model learnt from
    reading = replace(reading, question_column="", answer_column="")
    if source.answers:
        return replace(reading, pairs="files")
    if is_workbook(source.data) or (source.suffix == ".csv" and len(columns_of(source, reading)) > 1):
        return replace(reading, pairs="table")
    lines = [line.strip() for line in islice(_lines(source, reading.encoding), SAMPLE_LINES)]
    if is_json_lines("\n".join(lines)) or source.suffix in JSON:
        message = tr(
            "{name} holds JSON, from which pairs are not read. Save them as two columns of a CSV file.",
            name=source.name,
        )
        raise UserError(message)
    for layout, separator in (("tab", "\t"), ("book", BOOK_START)):
        if 2 * sum(separator in line for line in lines) >= sum(map(bool, lines)):
            return replace(reading, pairs=layout)
    message = tr(
        "{name} holds no pairs: line {line} has no answer. Put a tab between each question and its answer, "
        "or give the answers as a second file.",
        name=source.name,
        line=next(number for number, line in enumerate(lines, 1) if line and "\t" not in line),
    )
    raise UserError(message)


def _has_columns(source: Source, reading: PairReading) -> bool:
    headings = columns_of(source, reading)
    numbers = map(str, range(1, len(headings) + 1))
    return {reading.question_column, reading.answer_column} <= {*headings, *numbers}


def looks_like_pairs(source: Source, encoding: str = "auto") -> bool:
    """Nearly all of its first lines have two parts, and those are not the times and values of a series."""
    if any(part.suffix in (*JSON, *PAGES, ".log") for part in source.parts):
        return False
    try:
        reading = with_layout(source, PairReading(encoding=encoding))
        rows = [
            cells for _, cells in islice(_ROWS[reading.pairs](source, reading), SAMPLE_LINES) if any(cells)
        ]
    except UserError:
        return False
    pairs = [(cells[0].strip(), cells[1].strip()) for cells in rows if all(map(str.strip, cells[:2]))]
    if reading.pairs == "book":  # or it is code, or prose with _emphasis_
        pairs = [(question, answer) for question, answer in pairs if BOOK_START not in answer]
    series = all(_NUMERIC.fullmatch(cell) for pair in pairs[1:] for cell in pair)
    sides = list(zip(*pairs[1:], strict=True))
    numbered_texts = bool(sides) and all(map(_NUMERIC.fullmatch, sides[0])) and is_prose(sides[1])
    return len(pairs) >= max(2, 0.9 * len(rows)) and not (series or numbered_texts)


def pairs_in(source: Source, reading: PairReading) -> Iterator[Pair]:
    """Without the white space around each question and answer. Blank lines are passed over."""
    for line, cells in _ROWS[reading.pairs](source, reading):
        question, answer = cells[0].strip(), cells[1].strip()
        if question and answer:
            yield Pair(line, question, answer)
        elif question:
            name = (source.answers or source).name
            raise UserError(
                tr("Line {line} of {name} has no answer. Add one, or remove the pair.", line=line, name=name)
            )
        elif answer:
            message = tr(
                "Line {line} of {name} has no question. Add one, or remove the pair.",
                line=line,
                name=source.name,
            )
            raise UserError(message)


def _lines(source: Source, encoding: str) -> Iterator[str]:
    rest, count = "", 0
    for block in Decoder(source, encoding, by_lines=True):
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
    for number, line in enumerate(_lines(source, reading.encoding), 1):
        question, _, answer = line.partition(BOOK_START)
        yield number, [question, answer]


def _tab_rows(source: Source, reading: PairReading) -> Iterator[Row]:
    for number, line in enumerate(_lines(source, reading.encoding), 1):
        cells = line.rstrip().split("\t")
        if len(cells) > 2:  # tabs may have been repeated to line the answers up
            cells = [cells[0], *filter(str.strip, cells[1:])]
        if len(cells) > 2:
            message = tr(
                "Line {line} of {name} has {count} columns, where a pair has two. "
                "Remove the others, or choose the question's and the answer's column.",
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
    files = _lines(source, reading.encoding), _lines(source.answers, reading.answers_encoding)
    for number, (question, answer) in enumerate(zip_longest(*files), 1):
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


def columns_of(source: Source, reading: PairReading) -> list[str]:
    with suppress(StopIteration):
        return [heading.strip() for heading in next(table_rows(source, reading.encoding, reading.sheet))[1]]
    return []


def _chosen_columns(source: Source, reading: PairReading) -> Iterator[Row]:
    """Columns that are chosen by their numbers have no headings."""
    headings = columns_of(source, reading)
    chosen = [reading.question_column, reading.answer_column]
    if len(headings) == 2 and not any(chosen):
        places, headed = [0, 1], True
    else:
        places = [_place_of(column, headings, source) for column in chosen]
        headed = any(column in headings for column in chosen)
    for line, cells in islice(table_rows(source, reading.encoding, reading.sheet), headed, None):
        if any(map(str.strip, cells[len(headings) :])):
            raise too_many_cells(line, source.name, cells[len(headings) :])
        yield line, [cells[place].replace("\n", " ") if place < len(cells) else "" for place in places]


def _place_of(column: str, headings: list[str], source: Source) -> int:
    if column and column in headings:
        return headings.index(column)
    if column in (str(number + 1) for number in range(len(headings))):
        return int(column) - 1
    message = tr(
        "Choose the question's and the answer's column of {name} (--question-column, --answer-column), "
        "by heading or by number: {columns}.",
        name=source.name,
        columns=", ".join(heading[:30] for heading in headings[:20]),
    )
    raise UserError(message)


_ROWS = {"book": _book_rows, "tab": _tab_rows, "table": _chosen_columns, "files": _aligned_rows}
