"""The series of a model of format 2, which stored no layout, and whose reader guessed and repaired more.

The model remembers its scales and its last rows. Layouts are tried until one gives exactly those.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

import numpy as np

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.series.codec import ColumnScale, SeriesCodec
from lstmgui.kinds.series.corpus import Series, series_in
from lstmgui.kinds.series.reading import SeriesReading
from lstmgui.progress import Report
from lstmgui.readers.layout import Layout
from lstmgui.readers.source import Source
from lstmgui.readers.tables.dates import MIXED, SPREADSHEET
from lstmgui.readers.tables.numbers import NINES, Numbers, has_decimal_comma, values_in
from lstmgui.readers.tables.outline import distinct_names, outlined
from lstmgui.readers.tables.questions import Question
from lstmgui.readers.tables.reader import read_grid, table_in
from lstmgui.readers.tables.table import Grid, Table
from lstmgui.readers.tables.time_axis import with_time

_MOST_NAMINGS = 20
_MOST_HEADINGS = 10


def remembered_series(source: Source, reading: SeriesReading, model: SeriesCodec, report: Report) -> Series:
    for table in _tables(source, reading, report):
        for named in islice(_namings(table, reading, model), _MOST_NAMINGS):
            for layout in _times(named, reading, model):
                report(0.9)
                with suppress(UserError):
                    series = series_in(replace(named, layout=layout), source, reading)
                    if _is_remembered(series, model, reading.scaled_without):
                        return series
    message = tr(
        "No way of reading {name} gives the series that this model learnt. It still forecasts. "
        "To train it further, open the table again and keep the model, or give --resume and --header-row.",
        name=source.name,
    )
    raise UserError(message)


def _tables(source: Source, reading: SeriesReading, report: Report) -> Iterator[Table]:
    """The old reader gave words to columns in their order, wherever they stood, and filled no merged cell."""
    grid = read_grid(source, reading, report)
    plainer = replace(grid.splitting, words=0, spans=(), fills_merged=False, drops_footnotes=False)
    if grid.sheet or grid.splitting.words:
        grids = [read_grid(source, replace(reading, layout=plainer), report), grid]
    else:
        grids = [grid]
    for each in grids:
        for layout in _outlines(each, reading):
            with suppress(UserError):
                yield table_in(each, replace(layout, drops_footnotes=False), strict=False)


def _outlines(grid: Grid, reading: SeriesReading) -> Iterator[Layout]:
    """The old reader may have taken a heading or a note for data, or a few rows of data for headings."""
    layout = outlined(grid, reading)
    width = grid.cells.shape[1]
    layout = replace(layout, names=distinct_names([*layout.names, *[""] * (width - len(layout.names))]))
    lines = grid.lines
    first, last = lines.searchsorted([layout.first_row, layout.last_row]).tolist()

    # Each list of guesses has the likeliest first, and none twice.
    earlier = range(first - 2, first - _MOST_HEADINGS, -1)
    later = range(first + 2, first + _MOST_HEADINGS)  # below a small table that stands above this one
    near_first = (first, first - 1, first + 1, *earlier, 0, *later)
    near_last = (last, len(lines) - 1, last + 1, last - 1)
    first_rows = [int(lines[at]) for at in dict.fromkeys(near_first) if 0 <= at <= last]
    last_rows = [int(lines[at]) for at in dict.fromkeys(near_last) if first <= at < len(lines)]
    skips = [layout.skipped_rows, ()] if layout.skipped_rows else [()]
    for skipped, last_row, first_row in product(skips, last_rows, first_rows):
        yield replace(layout, first_row=first_row, last_row=last_row, skipped_rows=skipped)


def _namings(table: Table, reading: SeriesReading, model: SeriesCodec) -> Iterator[Table]:
    """The table again and again, with the model's names on columns that hold the model's last values.

    The old reader may have put a heading over the wrong column, so the names alone do not tell.
    """
    commas = [name for name in table.of_kind("number") if _has_comma(table, name, reading)]
    layout = replace(table.layout, decimal_commas=tuple(commas))
    values = {name: values_in(table.columns[name], name, layout) for name in table.of_kind("number")}
    wanted = (reading.column, *reading.inputs)
    choices = []
    for name, ending in zip(wanted, zip(*model.ending, strict=True), strict=False):
        holders = [each for each in values if np.isin(ending, values[each]).all()]
        choices.append(sorted(holders, key=lambda each: each != name))  # one that still has the name first
    for chosen in product(*choices):
        renamed = {name: f"{name} ({at})" for at, name in enumerate(layout.names, 1) if name in wanted}
        renamed |= dict(zip(chosen, wanted, strict=False))
        nines = [(renamed[name], value) for name in chosen for value in _far_nines(values[name])]
        named = replace(
            layout,
            names=tuple(renamed.get(name, name) for name in layout.names),
            decimal_commas=tuple(renamed.get(name, name) for name in commas),
            missing=tuple(nines),
        )
        yield table_in(table.grid, named, strict=False)


def _far_nines(values: Numbers) -> Iterator[float]:
    """The old reader took these for missing values, without asking."""
    for sign, times_the_next in ((-1, 2), (1, 8)):
        sizes = sign * values
        extreme = np.fmax.reduce(sizes)
        others = sizes[sizes < extreme]
        stands_apart = others.max(initial=0) < extreme / times_the_next
        if extreme in NINES and stands_apart and (sign < 0 or len(others)):
            yield float(sign * extreme)


def _has_comma(table: Table, name: str, reading: SeriesReading) -> bool:
    with suppress(Question):
        return has_decimal_comma(table, name, reading.decimal)
    return False


def _times(table: Table, reading: SeriesReading, model: SeriesCodec) -> Iterator[Layout]:
    """By the dates, also with days and months swapped up to the 12th; or else in the file's order."""
    if model.calendar.counts != "rows":
        for asked, order in product(("", *table.of_kind("date")), (reading.dates, MIXED, SPREADSHEET)):
            with suppress(UserError):
                dated = replace(with_time(table, asked, order, reading.column), fiscal_years=False)
                yield dated
                if dated.clock_columns:  # the old reader knew fewer headings for minutes
                    yield replace(dated, clock_columns=dated.clock_columns[:-1])
    yield replace(table.layout, order="oldest first")
    yield replace(table.layout, order="newest first")


def _is_remembered(series: Series, model: SeriesCodec, share: float | None) -> bool:
    """The scales tell only if they were fitted to this table, with that `share` held out."""
    if not np.array_equal(series.filled[-len(model.ending) :], model.ending):
        return False
    if model.calendar.counts == "rows" and series.rows != model.calendar.last:
        return False
    if share is None:
        return series.times is None or series.calendar.last == model.calendar.last
    for scale, values in zip(model.scales, series.values[: series.training_rows(share)].T, strict=True):
        found = ColumnScale.fitted(scale.column, values, "change" if scale.changes else "level")
        error = abs(found.mean - scale.mean) + abs(found.spread - scale.spread)
        if error > 1e-9 * scale.spread:
            return False
    return True
