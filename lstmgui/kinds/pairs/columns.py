"""Pairs in two columns of a table, or in two fields of JSON records."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.pairs.reading import PairReading
from lstmgui.readers.archives import JSON, is_workbook, suffix_of
from lstmgui.readers.decoding import Decoder, normalise
from lstmgui.readers.layout import Layout
from lstmgui.readers.reading import MENDING_EDITION
from lstmgui.readers.records import is_json_lines
from lstmgui.readers.source import Source
from lstmgui.readers.tables.cells import Row, plain
from lstmgui.readers.tables.outline import distinct_names, first_full_row, row_at
from lstmgui.readers.tables.reader import gathered, read_grid, table_in
from lstmgui.readers.tables.table import HEAD_ROWS, Grid

QUESTIONS = {
    "question",
    "questions",
    "q",
    "prompt",
    "problem",
    "input",
    "source",
    "src",
    "質問",
    "問題",
    "原文",
}
ANSWERS = {"answer", "answers", "a", "response", "reply", "completion", "output", "target", "tgt"}
ANSWERS |= {"translation", "solution", "答え", "回答", "解答", "訳文"}
_LANGUAGES = {"english", "japanese", "french", "german", "spanish", "chinese", "英語", "日本語"}
_LANGUAGES |= {"en", "ja", "fr", "de", "es", "zh"}


def holds_json(source: Source) -> bool:
    start = source.data[:100_000].decode("utf-8-sig", "replace")
    return source.suffix in JSON or (not is_workbook(source.data) and is_json_lines(start))


def are_headings(cells: Sequence[str]) -> bool:
    """They name a question and an answer, or two languages."""
    names = set(map(plain, cells))
    return bool(names & QUESTIONS and names & ANSWERS) or len(names & _LANGUAGES) > 1


def pair_grid(source: Source, reading: PairReading, most_rows: int | None = None) -> Grid:
    if holds_json(source):
        return _json_grid(source, reading)
    return read_grid(source, reading, most_rows=most_rows)


def pair_layout(grid: Grid, reading: PairReading) -> Layout:
    """The first full row holds the headings, unless the columns are chosen by number."""
    if reading.layout:
        return reading.layout
    if grid.splitting.names:  # JSON's keys
        return replace(grid.splitting, first_row=reading.first_row or 1, last_row=reading.last_row)
    top = row_at(grid, reading.header_row) if reading.header_row else first_full_row(grid)
    first = grid.cells[top].tolist()
    headed = _is_headed(grid, first, reading)
    filled = (grid.cells[top : top + HEAD_ROWS] != "").mean(axis=0)
    width = max(at + 1 for at, cell in enumerate(first) if cell or filled[at] > 0.5)
    line = int(grid.lines[top])
    first_row = line + 1 if headed else line
    return replace(
        grid.splitting,
        header_row=line if headed else 0,
        first_row=reading.first_row or first_row,
        last_row=reading.last_row,
        names=distinct_names(first[:width] if headed else [""] * width),
    )


def _is_headed(grid: Grid, first: list[str], reading: PairReading) -> bool:
    """Are the cells of the first row headings, and not a pair?"""
    if reading.header_row is not None:
        return reading.header_row > 0
    if chosen := {reading.question_column, reading.answer_column} - {""}:
        by_number = all(each.isdecimal() and each not in first for each in chosen)
        return not by_number
    if grid.splitting.separator != "\t" or suffix_of(grid.name) == ".csv":
        return True
    # Lines with tabs mostly have no headings. Older rules took the first row of any table for them.
    return reading.edition < MENDING_EDITION or are_headings(first)


def with_columns(source: Source, reading: PairReading) -> PairReading:
    """With the table's layout, and the columns that its headings call the question and the answer."""
    if reading.layout:
        return reading
    layout = pair_layout(pair_grid(source, reading, HEAD_ROWS), reading)
    questions = [name for name in layout.names if plain(name) in QUESTIONS]
    answers = [name for name in layout.names if plain(name) in ANSWERS]
    is_open = not (reading.question_column or reading.answer_column) and reading.edition >= MENDING_EDITION
    if is_open and len(questions) == len(answers) == 1:
        reading = replace(reading, question_column=questions[0], answer_column=answers[0])
    return replace(reading, layout=layout)


def chosen_columns(layout: Layout, reading: PairReading) -> list[str]:
    """The question's and the answer's, as the layout names them. One that is not known is empty."""
    chosen = [" ".join(each.split()) for each in (reading.question_column, reading.answer_column)]
    if not any(chosen) and len(layout.names) == 2:
        return list(layout.names)
    known = {str(number): name for number, name in enumerate(layout.names, 1)}
    known |= {name: name for name in layout.names}
    return [known.get(each, "") for each in chosen]


def column_rows(source: Source, reading: PairReading, most_rows: int | None = None) -> Iterator[Row]:
    grid = pair_grid(source, reading, most_rows)
    layout = pair_layout(grid, reading)
    chosen = chosen_columns(layout, reading)
    if not all(chosen):
        message = tr(
            "Choose the question's and the answer's column of {name} (--question-column, --answer-column), "
            "by heading or by number: {columns}.",
            name=source.name,
            columns=", ".join(name[:30] for name in layout.names[:20]),
        )
        raise UserError(message)
    table = table_in(grid, layout, strict=reading.edition >= MENDING_EDITION)
    sides = [table.columns.get(name, [""] * len(table)) for name in chosen]
    for line, *cells in zip(table.lines.tolist(), *sides, strict=True):
        yield line, [cell.replace("\n", " ") for cell in cells]


def _json_grid(source: Source, reading: PairReading) -> Grid:
    """A record to a row, numbered from 1. A field inside another is named like translation.en."""
    import pandas as pd

    decoder = Decoder(source, reading.encoding, by_lines=True, mends=reading.mends)
    text = "".join(decoder)
    try:
        if is_json_lines(text) and "\n" in text.strip():
            records = [json.loads(line) for line in text.split("\n") if line.strip()]
        else:
            records = json.loads(text)
        if isinstance(records, dict):  # such as {"data": [...]}
            records = max((each for each in records.values() if isinstance(each, list)), key=len)
        frame = pd.DataFrame(records) if isinstance(records[0], list) else pd.json_normalize(records)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        message = tr(
            "{name} is not a list of JSON records. Mend it, or save the pairs as CSV.", name=source.name
        )
        raise UserError(message) from None
    names = [name if isinstance(name, str) else "" for name in frame.columns]
    cells = frame.convert_dtypes().astype(object).fillna("").to_numpy()
    rows = ((number, [*map(_text, row)]) for number, row in enumerate(cells, 1))
    layout = Layout(names=distinct_names([*map(_text, names)]))
    return Grid(source.name, *gathered(rows, source.name), layout, decoder.encoding)


def _text(value: object) -> str:
    """JSON can spell half a character."""
    return normalise(str(value).encode("utf-8", "ignore").decode())
