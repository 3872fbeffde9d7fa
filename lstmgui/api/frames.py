"""A pandas DataFrame or Series as a CSV file in memory, which is then read like any other table."""

import sys
from typing import Any

from lstmgui.readers.archives import check_size
from lstmgui.readers.source import Source

FRAME_NAME = "dataframe.csv"


def is_frame(value: object) -> bool:
    pandas = sys.modules.get("pandas")  # whoever has a frame has imported it
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def only_column(value: Any) -> str | None:
    """The heading of a Series. Any other data has no one column that is meant."""
    if not is_frame(value) or value.ndim != 1:
        return None
    return value.name if isinstance(value.name, str) and value.name else "value"


def frame_source(frame: Any) -> Source:
    import pandas as pd

    if column := only_column(frame):
        frame = frame.to_frame(column)
    frame = frame.set_axis(_headings(frame.columns), axis="columns")
    if isinstance(frame.index, pd.PeriodIndex):
        frame = frame.to_timestamp()
    only_counts_rows = frame.index.name is None and pd.api.types.is_integer_dtype(frame.index)
    if not only_counts_rows:
        frame = frame.reset_index(allow_duplicates=True)
    # A missing number is spelt out, or in a table of one column it would be a blank line.
    has_text = len(frame.select_dtypes(["number", "datetime", "datetimetz"]).columns) < len(frame.columns)
    text = frame.to_csv(index=False, na_rep="" if has_text else "NA", lineterminator="\n")
    data = text.encode("utf-8", "replace")
    check_size(FRAME_NAME, len(data))
    return Source(FRAME_NAME, data, "file")


def _headings(columns: Any) -> list[str]:
    if list(columns) == list(range(len(columns))):  # as headings, these numbers would pass for a row of data
        return [f"column {number + 1}" for number in columns]
    if columns.nlevels > 1:
        return [" ".join(map(str, levels)).strip() for levels in columns]
    return [str(name) for name in columns]
