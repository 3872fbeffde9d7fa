"""A table other than the model's own, to forecast on from without training."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import Report, unwatched
from lstmgui.text.series import Series
from lstmgui.text.source import Source
from lstmgui.training.material import Material
from lstmgui.training.run import Run


def read_other_table(
    run: Run, source: Source, answers: Mapping[str, Any], report: Report = unwatched
) -> Series:
    """The columns that the model reads. `answers` replace fields of its reading."""
    reading = replace(run.material.text.reading.for_another_file(), **answers)
    table = Material.read(source, reading, run.material, report).corpus
    assert isinstance(table, Series)
    needed, rows = run.settings.T + 1, table.end - table.first
    if rows < needed:
        message = tr(
            "This model forecasts from the last {needed} rows, and {name} has only {rows}. Add earlier rows.",
            needed=needed,
            name=source.name,
            rows=rows,
        )
        raise UserError(message)
    return table
