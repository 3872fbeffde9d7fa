"""From a source to the text that is learnt: decoded, taken out of its markup or its column, and cleaned."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import Report
from lstmgui.readers import archives, decoding, pages, records
from lstmgui.readers.archives import is_workbook
from lstmgui.readers.decoding import Decoder, joined
from lstmgui.readers.layout import Layout
from lstmgui.readers.source import Source
from lstmgui.tokens.cleaning import Cleaner
from lstmgui.tokens.reading import TokenReading

_NAMED_FILES = 4


class Prose:
    """Iterates over the text in blocks. What it says of the text covers the part that has been read."""

    def __init__(self, source: Source, reading: TokenReading, report: Report) -> None:
        self.decoder = Decoder(source, reading.encoding, mends=reading.mends)
        self.cleaner = Cleaner(reading.edition)
        self.column = ""
        self.layout: Layout | None = None
        self.columns: tuple[str, ...] | None = None  # those that could have been read; a page has none
        self._table_notes: list[str] = []
        self._source, self._reading, self._report = source, reading, report

    @property
    def notes(self) -> tuple[str, ...]:
        notes, names = [], [part.name for part in self._source.parts]
        if len(names) > 1:
            shown = names if len(names) <= _NAMED_FILES else [*names[: _NAMED_FILES - 1], "…", names[-1]]
            notes.append(
                tr("{count} files, in this order: {names}", count=f"{len(names):,}", names=", ".join(shown))
            )
        if self.column and (not self._reading.column or self._reading.column.isdecimal()):
            notes.append(tr("The text is the column “{column}”.", column=self.column))
        return (*notes, *self.decoder.notes, *self._table_notes)

    def __iter__(self) -> Iterator[str]:
        texts = map(self._text_of, self._source.parts)
        blocks = joined(map(self.cleaner.clean, texts) if self._reading.clean else texts)
        return self._trimmed_lines(blocks) if self._reading.by_line else blocks

    def _trimmed_lines(self, blocks: Iterable[str]) -> Iterator[str]:
        """Without the blank ones."""
        count = 0
        for block in blocks:
            lines = [*filter(None, map(str.strip, block.split("\n")))]
            if (count := count + len(lines)) > limits.MAX_LINES:
                message = tr(
                    "{name} has more than {limit} lines, which is the limit. Use a part of it.",
                    name=self._source.name,
                    limit=f"{limits.MAX_LINES:,}",
                )
                raise UserError(message)
            yield "\n".join([*lines, ""])

    def _text_of(self, part: Source) -> Iterator[str]:
        reading = self._reading
        if is_workbook(part.data):
            return self._table_column(part)
        blocks = self.decoder.blocks(part)
        start = next(blocks, "")
        blocks = chain([start], blocks)
        if not start or reading.is_plain or part.origin in ("builtin", "task"):
            return blocks
        # A .txt file is what it says, whatever it quotes.
        suffix = "" if part.origin == "typed" else part.suffix
        if suffix in archives.PAGES or (suffix != ".txt" and pages.is_page(start)):
            self.columns = self.columns or ()
            return _in_blocks(pages.prose_of(self._whole(blocks), part).splitlines(keepends=True))
        if suffix in archives.JSON or ((suffix != ".txt" or reading.column) and records.is_json_lines(start)):
            columns = records.json_columns(self._whole(blocks), part, self.decoder.mends(part))
            return self._column_of(columns, self.column or reading.column, part)
        if suffix in archives.TABLES or reading.header_row is not None or _is_heading(reading.column, start):
            deque(blocks, maxlen=0)  # for the decoder's notes
            return self._table_column(part)
        return blocks

    def _table_column(self, part: Source) -> Iterator[str]:
        from lstmgui.readers.tables.reader import read_table

        try:
            table = read_table(part, self._reading, report=lambda _: self._report(0.0))
        except UserError as error:
            raise records.NoText(str(error)) from error
        if len(self._source.parts) == 1:  # each of several has its own
            self.layout = table.layout
        asked = self.column or self._reading.column
        with suppress(UserError):  # the refusal that follows lists the columns of text
            asked = asked and table.find(asked)
        headings = dict.fromkeys([*table.of_kind("text"), *([asked] if asked in table.columns else [])])
        self._table_notes += [note for note in table.notes if note not in self.decoder.notes]
        return self._column_of({each: table.cells(each).tolist() for each in headings}, asked, part)

    def _whole(self, blocks: Iterable[str]) -> str:
        read = []
        for block in blocks:
            self._report(0.0)
            read.append(block)
        return "".join(read)

    def _column_of(self, columns: records.Columns, asked: str, part: Source) -> Iterator[str]:
        self.column = records.chosen_column(columns, asked, part.name)
        self.columns = self.columns or tuple(dict.fromkeys([*records.text_columns(columns), self.column]))
        return _in_blocks(records.lines_of(columns[self.column], self._reading.by_line))


def _is_heading(column: str, start: str) -> bool:
    """A table that is not named as one, such as pasted cells, is known by the column that was asked for."""
    cells = [cell.strip(' "').casefold() for cell in re.split("[,;\t]", start.lstrip().partition("\n")[0])]
    return bool(column) and len(cells) > 1 and column.casefold() in cells


def _in_blocks(lines: Iterable[str]) -> Iterator[str]:
    block, length = [], 0
    for line in lines:
        block.append(line)
        length += len(line)
        if length >= decoding.BLOCK:
            yield "".join(block)
            block, length = [], 0
    yield "".join(block)
