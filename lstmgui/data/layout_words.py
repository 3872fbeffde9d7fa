"""A table's layout in words, as the preview paints it."""

from dataclasses import asdict
from typing import Any

from lstmgui.i18n import mark, tr
from lstmgui.readers.layout import Layout
from lstmgui.readers.tables.questions import listed

_SEPARATORS = {
    ",": mark("separated by commas"),
    ";": mark("separated by semicolons"),
    "\t": mark("separated by tabs"),
    "|": mark("separated by bars"),
    " ": mark("separated by spaces"),
}


def layout_entry(layout: Layout | None) -> dict[str, Any]:
    """For a command's JSON."""
    return {"table": asdict(layout)} if layout else {}


def layout_in_words(layout: Layout | None) -> dict[str, str | None]:
    if layout is None:
        return {}
    headings = listed(layout.names)
    if layout.header_row:
        headings = tr("line {line}: {names}", line=layout.header_row, names=headings)
    data = tr("from line {first} on", first=layout.first_row)
    if layout.last_row:
        data = tr("lines {first} to {last}", first=layout.first_row, last=layout.last_row)
    return {
        "cells": tr(_SEPARATORS[layout.separator]) if layout.separator else None,
        "headings": headings,
        "data": data,
        "skipped lines": listed(map(str, layout.skipped_rows)) or None,
        "time": tr("runs across, in the headings") if layout.across else listed(layout.time_columns) or None,
        "decimal commas": listed(layout.decimal_commas) or None,
        "means missing": listed(dict.fromkeys(f"{value:.12g}" for _, value in layout.missing)) or None,
    }
