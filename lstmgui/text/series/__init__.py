"""A table's column over time, and how its numbers are scaled for a network."""

from lstmgui.text.series.calendar import Calendar
from lstmgui.text.series.corpus import Series, holds_series, is_named_as_text, read_series, series_in
from lstmgui.text.series.format import HELD_OUT_SHARE, PREDICTS, Scale, SeriesFormat, floored

__all__ = [
    "HELD_OUT_SHARE",
    "PREDICTS",
    "Calendar",
    "Scale",
    "Series",
    "SeriesFormat",
    "floored",
    "holds_series",
    "is_named_as_text",
    "read_series",
    "series_in",
]
