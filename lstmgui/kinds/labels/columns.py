"""Examples in rows: a table, or lines with a tab between the text and the label."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.labels.example import Example
from lstmgui.kinds.labels.reading import LabelReading
from lstmgui.readers.archives import is_workbook
from lstmgui.readers.decoding import Decoder
from lstmgui.readers.source import Source
from lstmgui.readers.tables.questions import listed
from lstmgui.readers.tables.reader import read_grid, too_many_cells

Row = tuple[int, list[str]]  # a line's number, and its cells

LABEL_HEADINGS = ("label", "labels", "class", "category", "sentiment", "target", "ラベル", "カテゴリ", "分類")
TEXT_HEADINGS = ("text", "sentence", "review", "content", "body", "本文", "テキスト")


class NoLabelColumn(UserError):
    """The table does not say which of its columns has the labels."""

    def __init__(self, message: str, headings: Sequence[str]) -> None:
        super().__init__(message)
        self.headings = headings


@dataclass(frozen=True)
class LabelledRows:
    name: str  # of the file
    headings: list[str]  # numbers from 1, if the file has none
    rows: list[Row]
    text: int  # the place of each column
    label: int

    def examples(self) -> Iterator[Example]:
        for line, cells in self.rows:
            yield Example(cells[self.label], cells[self.text], self.name, line)


def lines_of(part: Source, decoder: Decoder) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, each with its number."""
    numbered = enumerate(decoder.lines(part), 1)
    return ((number, line.removesuffix("\n")) for number, line in numbered if line.strip())


def has_tabs(part: Source, encoding: str) -> bool:
    """Do most of the file's first lines have a tab?"""
    lines = [line for _, line in islice(lines_of(part, Decoder(part, encoding, by_lines=True)), 200)]
    return 2 * sum("\t" in line.strip() for line in lines) > len(lines)


def has_columns(part: Source, encoding: str) -> bool:
    return is_workbook(part.data) or part.suffix == ".csv" or has_tabs(part, encoding)


def labelled_rows(
    part: Source, reading: LabelReading, decoder: Decoder, most: int | None = None
) -> LabelledRows:
    rows = _rows(part, reading, decoder, most)
    heading = _heading(rows, reading)
    width = len(rows[0][1]) if rows else 0
    headings = [str(number) for number in range(1, width + 1)]
    first = reading.first_row
    if heading:
        headings = [cell or number for cell, number in zip(heading[1], headings, strict=True)]
        first = max(first, heading[0] + 1)
    last = reading.last_row or rows[-1][0]
    rows = [row for row in rows if first <= row[0] <= last]
    if width < 2 or not rows:
        raise no_labels(part.name)

    columns = list(zip(*(cells for _, cells in rows), strict=True))
    former_text, former_label = reading.former_columns
    text = _asked_for(reading.column, headings, part.name)
    label = _asked_for(reading.label_column, headings, part.name)
    if label is None:
        label = _headed(headings, (former_label, *LABEL_HEADINGS), besides=text)
    if text is None:
        text = _headed(headings, (former_text, *TEXT_HEADINGS), besides=label)
    if text is None:
        others = (place for place in range(width) if place != label)
        text = max(others, key=lambda place: sum(map(len, set(columns[place]))))
    if label is None:
        label = _column_of_labels(columns, headings, text, part.name)
    if text == label:
        raise UserError(tr("The texts and the labels cannot be the same column. Choose another for one."))
    return LabelledRows(part.name, headings, rows, text, label)


def no_labels(name: str) -> UserError:
    message = tr(
        "{name} has no labels. Put a tab and a label after each line, or give a table, "
        "or a folder with a folder or a list for each label.",
        name=name,
    )
    return UserError(message)


def _rows(part: Source, reading: LabelReading, decoder: Decoder, most: int | None) -> list[Row]:
    """The file's rows, each cut or padded to the same number of cells."""
    if is_workbook(part.data) or not has_tabs(part, reading.encoding):
        grid = read_grid(part, reading, most_rows=most)
        rows = list(zip(grid.lines.tolist(), grid.cells.tolist(), strict=True))
    else:
        # Not by the table reader: in such a file a quote is part of the text.
        lines = islice(lines_of(part, decoder), most)
        rows = [(number, [cell.strip() for cell in line.split("\t")]) for number, line in lines]
    if not rows:
        raise no_labels(part.name)
    filled = [max((at + 1 for at, cell in enumerate(cells) if cell), default=0) for _, cells in rows]
    usual_width, _ = Counter(filled).most_common(1)[0]
    width = max(filled[0], usual_width)
    for (line, cells), count in zip(rows, filled, strict=True):
        if count > width:
            raise too_many_cells(line, part.name, " ".join(cells[width:]))
    return [(line, [*cells, *[""] * width][:width]) for line, cells in rows]


def _heading(rows: list[Row], reading: LabelReading) -> Row | None:
    """A first row is taken for headings if it names a column, or has a label that no other row has."""
    if reading.header_row is not None:
        return next((row for row in rows if row[0] == reading.header_row), None)
    first = rows[0][1]
    asked = (reading.column, reading.label_column, *reading.former_columns)
    names = {name.casefold() for name in (*asked, *LABEL_HEADINGS, *TEXT_HEADINGS) if not name.isdigit()}
    below = [{cells[at] for _, cells in rows[1:]} for at in range(len(first))]
    columns = list(zip(first, below, strict=True))  # each first cell, with the values under it
    names_a_column = any(cell and cell.casefold() in names and cell not in seen for cell, seen in columns)
    # A column with few different values may hold the labels.
    repeating = [(cell, seen) for cell, seen in columns if 4 * len(seen) < len(rows)]
    has_odd_label = bool(repeating) and not any(cell in seen for cell, seen in repeating)
    return rows[0] if names_a_column or has_odd_label else None


def _asked_for(column: str, headings: list[str], name: str) -> int | None:
    if not column:
        return None
    numbers = [str(number) for number in range(1, len(headings) + 1)]
    for names, wanted in (
        (headings, column),
        ([heading.casefold() for heading in headings], column.casefold()),
        (numbers, column),
    ):
        if wanted in names:
            return names.index(wanted)
    message = tr(
        "{name} has no column {column}. It has: {columns}", name=name, column=column, columns=listed(headings)
    )
    raise UserError(message)


def _headed(headings: list[str], names: Sequence[str], besides: int | None) -> int | None:
    """The first of the names that is a heading. A mere number means nothing in another file."""
    folded = [heading.casefold() for heading in headings]
    places = (folded.index(name.casefold()) for name in names if name.casefold() in folded)
    return next((at for at in places if at != besides and not headings[at].isdigit()), None)


def _column_of_labels(columns: list[tuple[str, ...]], headings: list[str], text: int, name: str) -> int:
    others = [place for place in range(len(columns)) if place != text]
    repeating = [place for place in others if 1 < len(set(columns[place])) <= len(columns[place]) / 2]
    choices = repeating or others
    if len(choices) == 1:
        return choices[0]
    message = tr(
        "Choose the column of {name} that has the labels (--label-column): {columns}",
        name=name,
        columns=listed(headings[place] for place in choices),
    )
    raise NoLabelColumn(message, headings)
