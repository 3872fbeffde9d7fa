"""How far the preview's reading of a table got, and what a click on its grid can change."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from lstmgui.data.codec import Codec
from lstmgui.data.material import Material
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.series.corpus import Series, series_in
from lstmgui.kinds.series.reading import SeriesReading
from lstmgui.progress import Report
from lstmgui.readers.layout import Layout
from lstmgui.readers.source import Source
from lstmgui.readers.tables.cells import is_time, kind_of
from lstmgui.readers.tables.outline import outlined
from lstmgui.readers.tables.questions import NONE, excerpt
from lstmgui.readers.tables.reader import read_grid, table_in
from lstmgui.readers.tables.table import Grid, Table
from lstmgui.ui.corpora.layout_grid import Change, ColumnRole, PaintedGrid
from lstmgui.ui.kinds.series.form import Offers
from lstmgui.ui.theme import colours


@dataclass(frozen=True, eq=False)
class TableLook:
    """Its grid serves the next reading too, unless that is of another sheet or encoding."""

    reading: SeriesReading
    grid: Grid | None = None
    layout: Layout | None = None
    offers: Offers | None = None
    material: Material | None = None
    problem: UserError | None = None

    def again(
        self, source: Source, reading: SeriesReading, learnt: Codec | None, report: Report
    ) -> "TableLook":
        look = TableLook(reading)
        try:
            grid = self._grid_for(reading) or read_grid(source, reading, report)
            look = replace(look, grid=grid, layout=self.layout if grid is self.grid else None)
            layout = reading.layout or outlined(grid, reading)
            look = replace(look, layout=layout)
            table = table_in(grid, layout)
            look = replace(look, offers=self._offers_in(table))
            series = series_in(table, source, reading)
            return replace(look, layout=series.reading.layout, material=Material.of(series, learnt=learnt))
        except UserError as error:
            return replace(look, problem=error)

    def _grid_for(self, reading: SeriesReading) -> Grid | None:
        if self.grid is None or self.reading.layout:  # a stored layout may split the cells in its own way
            return None
        is_same = reading.encoding == self.reading.encoding and reading.sheet in ("", self.grid.sheet)
        return self.grid if is_same else None

    def _offers_in(self, table: Table) -> Offers:
        from lstmgui.kinds.series.column_choice import varies
        from lstmgui.kinds.series.row_choice import groups, runs_across
        from lstmgui.readers.tables.time_axis import part_of

        if self.offers and table.grid is self.grid and _rows_of(self.layout) == _rows_of(table.layout):
            return self.offers
        numbers = [] if runs_across(table) else table.of_kind("number")
        # Those that measure something come first.
        numbers.sort(key=lambda name: part_of(table, name) != "number" or not varies(table.columns[name]))
        return Offers(numbers, groups(table), table.grid.sheets)

    @property
    def _time_columns(self) -> tuple[str, ...]:
        """While a question is open, those that the user has chosen."""
        assert self.layout
        chosen = tuple(name for name in self.reading.time_column.split("\n") if name in self.layout.names)
        return self.layout.time_columns if self.material else chosen

    def painted(self) -> PaintedGrid | None:
        if self.grid is None or self.layout is None:
            return None
        layout = self.layout
        forecast = ColumnRole(tr("forecast"), colours().forward)
        if layout.across:
            roles = {name: forecast for name in layout.names if is_time(name)}
        else:
            roles = dict.fromkeys(self._time_columns, ColumnRole(tr("time"), colours().good))
            roles |= {self.reading.column: forecast} if self.reading.column else {}
            roles |= dict.fromkeys(self.reading.inputs, ColumnRole(tr("input"), colours().what_if))
        if self.material is None:
            return PaintedGrid(self.grid, layout, roles)
        series = self.material.corpus
        assert isinstance(series, Series) and series.lines is not None
        return PaintedGrid(self.grid, layout, roles, np.sort(series.lines), partial(_is_missing, layout))

    def changes_at(self, name: str, cell: str) -> dict[str, Change]:
        reading = self.reading
        layout = self.layout
        if self.offers is None or layout is None:
            return {}
        changes: dict[str, Change] = {}
        if name in self.offers.numbers and name != reading.column:
            changes[tr("Forecast this column")] = {"column": name}
            others = tuple(each for each in reading.inputs if each != name)
            if name in reading.inputs:
                changes[tr("Do not read this column")] = {"inputs": others}
            elif reading.column:
                changes[tr("Read this column too")] = {"inputs": (*others, name)}
        if cell and name in self.offers.groups and name not in self.offers.numbers:
            changes[tr("Read only the rows of “{cell}”", cell=excerpt(cell, 30))] = {
                "where": f"{name}={cell}"
            }
        if name != reading.column and not layout.across:
            changes |= _time_changes(self._time_columns, name)
        if kind_of(cell) == "number" and (layout.across or name in (reading.column, *reading.inputs)):
            changes |= _missing_changes(reading, layout, name, cell)
        return changes


def _rows_of(layout: Layout | None) -> object:
    return layout and (layout.names, layout.first_row, layout.last_row)


def _time_changes(time_columns: tuple[str, ...], name: str) -> dict[str, Change]:
    others = [each for each in time_columns if each != name]
    if name in time_columns:
        return {tr("This column is not the time"): {"time_column": "\n".join(others) or NONE}}
    changes: dict[str, Change] = {tr("This column is the time"): {"time_column": name}}
    if others:
        changes[tr("This column is a further part of the time")] = {"time_column": "\n".join([*others, name])}
    return changes


def _missing_changes(reading: SeriesReading, layout: Layout, name: str, cell: str) -> dict[str, Change]:
    from lstmgui.readers.tables.numbers import number_in

    value = f"{number_in(cell, name in layout.decimal_commas):.12g}"
    listed = reading.missing.splitlines()
    if not _is_missing(layout, name, cell):
        return {tr("{value} means “missing”", value=value): {"missing": "\n".join([*listed, value])}}
    kept = [each for each in listed if each != NONE and f"{number_in(each, ',' in each):.12g}" != value]
    return {tr("{value} is a real value", value=value): {"missing": "\n".join([*kept, NONE])}}


def _is_missing(layout: Layout, name: str, cell: str) -> bool:
    from lstmgui.readers.tables.numbers import values_in

    if name in layout.time_columns and not layout.across:
        return False
    cells = np.array([cell], np.dtypes.StringDType())
    return bool(np.isnan(values_in(cells, "value" if layout.across else name, layout)[0]))
